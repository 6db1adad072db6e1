"""Exact persistent homology of small graphs, and exact distances between persistence diagrams.

A *diagram* lists *bars*: the lengths at which a connected component (H0) or a loop (H1) is born and
dies, as a graph's edges are added from the shortest to the longest.

- Graph to diagrams: `matrices` and `attention` prepare the graphs for `rips`, which rests on
  `filtration` and `cocycles`.
- Diagrams to distances: `distances`, which rests on `packed` and `matching`.
- `crosscheck` asks other libraries for the same results.
"""

from replication.topology.distances import distance_matrix
from replication.topology.matrices import persistence

__all__ = ["distance_matrix", "persistence"]
