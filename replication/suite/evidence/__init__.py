"""The seam between computing and judging: plain arrays and tables, with no text of a corpus."""
