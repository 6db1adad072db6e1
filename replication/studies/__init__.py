"""Wiring the stages, through the cache, into evidence."""
