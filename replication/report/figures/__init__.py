"""The papers' figures from our values, and the plots that the report adds to them."""

from replication.report.figures.correlations import correlations_png

__all__ = ["correlations_png"]
