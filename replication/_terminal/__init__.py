"""Plumbing for the terminal: tables, messages and progress bars."""
