"""Exact persistent homology of small graphs, and exact distances between persistence diagrams."""

from replication.topology.distances import distance_matrix
from replication.topology.matrices import persistence

__all__ = ["distance_matrix", "persistence"]
