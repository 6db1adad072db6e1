"""Plumbing for the disk: settings files, bundled files and the cache."""
