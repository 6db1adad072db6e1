"""Gives pytest the options of `replication run`, and makes it write the same report."""

from replication.authoring import pytest_addoption, pytest_configure

__all__ = ["pytest_addoption", "pytest_configure"]
