"""`pytest claims/` takes the options of `replication run`, and writes the same report."""

from replication.authoring import pytest_addoption, pytest_configure

__all__ = ["pytest_addoption", "pytest_configure"]
