"""The edges of a graph in the order in which they enter its Vietoris-Rips filtration.

Persistence depends only on that order, so the kernels see each length as a *level*: a non-negative
int32 that sorts as the length does, with 0 for length 0. A graph is its flat matrix of levels.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from replication._compute.compiling import step, tail
from replication._compute.simd import buffer, fill
from replication.topology.diagrams import Integers

Levels = NDArray[np.int32]

_DIGITS = 256


class Filtration(NamedTuple):
    """An edge is one integer: its level in the upper half, and its two nodes in the lower."""

    edges: Integers
    spare: Integers
    tallies: NDArray[np.int32]  # of the values of each of a level's four bytes


def empty_filtration(nodes: int) -> Filtration:
    """Buffers for a graph of that size."""
    pairs = nodes * (nodes - 1) // 2
    return Filtration(
        buffer(pairs, np.int64), buffer(pairs, np.int64), buffer(4 * _DIGITS, np.int32)
    )


@step
def enclosing_radius(graph: Levels, nodes: int) -> int:
    """The first level at which a node is joined to all others.

    From there on the complex is a cone, which has one component and no loop. So every bar still
    open ends there, and no edge of that level or above need be looked at.
    """
    radius = np.int32(2**31 - 1)
    for u in range(nodes):
        reach = np.int32(0)
        for v in range(nodes):
            reach = max(reach, graph[u * nodes + v])
        radius = min(radius, reach)
    return int(radius)


@step
def sort_edges(graph: Levels, nodes: int, radius: int, filtration: Filtration) -> int:
    """List the edges below `radius` by level, with a radix sort. How many there are."""
    edges, spare, tallies = filtration
    count = 0
    for u in range(nodes):
        for v in range(u):
            level: Any = np.int64(graph[u * nodes + v])
            edges[count] = level << 32 | u << 16 | v
            count += level < radius
    fill(tallies, 4 * _DIGITS, 0)
    for at in range(count):
        for place in range(4):
            tallies[place * _DIGITS + _digit(edges[at], place)] += 1
    _accumulate(tallies)
    for place in range(4):
        _distribute(edges, count, place, tail(tallies, place * _DIGITS), spare)
        edges, spare = spare, edges
    return count


@step
def edge_at(filtration: Filtration, at: int) -> tuple[int, int, int]:
    """The level and the two nodes of an edge."""
    edge = filtration.edges[at]
    return edge >> 32, edge >> 16 & 0xFFFF, edge & 0xFFFF


@step
def _digit(edge: int, place: int) -> int:
    return edge >> (32 + 8 * place) & (_DIGITS - 1)


@step
def _accumulate(tallies: NDArray[np.int32]) -> None:
    for place in range(4):
        before = 0
        for at in range(place * _DIGITS, (place + 1) * _DIGITS):
            tallies[at], before = before, before + tallies[at]


@step
def _distribute(
    source: Integers, count: int, place: int, starts: NDArray[np.int32], target: Integers
) -> None:
    for at in range(count):
        edge = source[at]
        start = starts[_digit(edge, place)]
        target[start], starts[_digit(edge, place)] = edge, start + 1
