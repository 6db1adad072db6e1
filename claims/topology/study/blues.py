"""Moved: `Blues` to analysis.py, and the rest to subsets.py."""

from replication.claims.topology.study.analysis import Blues
from replication.claims.topology.study.subsets import LANGUAGE, blues_among

__all__ = ["LANGUAGE", "Blues", "blues_among"]
