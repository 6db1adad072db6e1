"""The edges of a graph in the order in which they enter its Vietoris-Rips filtration.

Persistence depends only on that order, so the kernels see each length as a *level*: a non-negative
int32 that sorts as the length does, with 0 for length 0. A graph is its flat matrix of levels.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from replication._compute.compiling import step, tail
from replication._compute.simd import buffer, fill
from replication.topology.packed import Integers

Levels = NDArray[np.int32]

_DIGITS = 256
_FEW_EDGES = 1024


class Filtration(NamedTuple):
    """An edge is one integer: its level in the upper half, and its two nodes in the lower."""

    edges: Integers
    spare: Integers
    tallies: NDArray[np.int32]  # of the values of two bytes of a level


def empty(nodes: int) -> Filtration:
    """Buffers for a graph of that size."""
    pairs = nodes * (nodes - 1) // 2
    return Filtration(
        buffer(pairs, np.int64), buffer(pairs, np.int64), buffer(2 * _DIGITS, np.int32)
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
    """List the edges below `radius` by level, with a radix sort. How many there are.

    A few edges are sorted by their leading 16 bits alone, which leaves little for insertion to do.
    """
    edges, count, least = filtration.edges, 0, radius
    for u in range(nodes):
        for v in range(u):
            level: Any = np.int64(graph[u * nodes + v])
            edges[count] = level << 32 | u << 16 | v
            count += level < radius
            least = min(least, level)
    few, shift = count <= _FEW_EDGES, 0
    while few and (radius >> shift) - (least >> shift) >= _DIGITS**2:
        shift += 1
    for half in range(1 if few else 2):
        _sort_by_16_bits(filtration, count, least >> shift if few else 0, 32 + shift + 16 * half)
    _insertion_sort(edges, count)
    return count


@step
def edge_at(filtration: Filtration, at: int) -> tuple[int, int, int]:
    """The level and the two nodes of an edge."""
    edge = filtration.edges[at]
    return edge >> 32, edge >> 16 & 0xFFFF, edge & 0xFFFF


@step
def _sort_by_16_bits(filtration: Filtration, count: int, least: int, shift: int) -> None:
    """A stable sort by the last 16 bits of `(edge >> shift) - least`, a byte at a time."""
    edges, spare, tallies = filtration
    low, high = tallies, tail(tallies, _DIGITS)
    fill(tallies, 2 * _DIGITS, 0)
    for at in range(count):
        key = (edges[at] >> shift) - least
        low[key & 255] += 1
        high[key >> 8 & 255] += 1
    before_low = before_high = 0
    for digit in range(_DIGITS):
        low[digit], before_low = before_low, before_low + low[digit]
        high[digit], before_high = before_high, before_high + high[digit]
    for at in range(count):
        _deal(edges[at], (edges[at] >> shift) - least & 255, low, spare)
    for at in range(count):
        _deal(spare[at], (spare[at] >> shift) - least >> 8 & 255, high, edges)


@step
def _deal(edge: int, digit: int, starts: NDArray[np.int32], target: Integers) -> None:
    start = starts[digit]
    target[start], starts[digit] = edge, start + 1


@step
def _insertion_sort(edges: Integers, count: int) -> None:
    for start in range(1, count):
        at, edge = start, edges[start]
        while at > 0 and edge < edges[at - 1]:
            edges[at], edges[at - 1] = edges[at - 1], edge
            at -= 1
