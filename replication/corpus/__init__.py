"""Finds a domain's words in text, and gives a sample of key-word-in-context lines."""
