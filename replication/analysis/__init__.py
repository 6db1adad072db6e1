"""The papers' statistics, computed from evidence alone."""
