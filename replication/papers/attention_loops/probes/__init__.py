"""Questions that the topology paper leaves open: each one's evidence and effects."""
