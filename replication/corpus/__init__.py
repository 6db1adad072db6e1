"""Text sources and word lists in, key-word-in-context lines out."""
