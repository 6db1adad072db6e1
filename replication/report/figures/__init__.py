"""Figures as data. Only `canvas` imports matplotlib, so their words can be had without it."""
