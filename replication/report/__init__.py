"""Findings in; terminal, HTML, Markdown, JSON and JUnit out."""
