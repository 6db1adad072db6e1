"""Questions that the geometry paper leaves open: each one's evidence and effects."""
