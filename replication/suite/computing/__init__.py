"""Computes a run's evidence from its profile. Only this part of the suite loads text and models."""
