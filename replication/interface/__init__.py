"""The engine with pandas labels: what `import replication` offers, and what papers use."""
