"""Diagrams laid out for the distance kernels.

A diagram is *anchored* if all its bars are born at 0, as in H0. Anchored diagrams are ranked first,
and each kind by size, so that neighbours need about the same work. Within a diagram the longest bar
comes first, and bars at infinity, which nothing can be matched to, fill up the last vector.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from replication._compute.compiling import bare, kernel, step, tail
from replication._compute.simd import LANES, buffer
from replication.topology.costs import diagonal_cost
from replication.topology.diagrams import Diagrams, Integers, offsets_of

Reals = NDArray[np.float64]


class Diagram(NamedTuple):
    """One diagram of a batch. `diagonal` is what each point pays to go there."""

    births: Reals
    deaths: Reals
    diagonal: Reals
    size: int


class Batch(NamedTuple):
    """The diagrams by rank, and the condensed matrix that the kernels fill."""

    births: Reals
    deaths: Reals
    diagonal: Reals
    starts: Integers
    sizes: Integers
    positions: Integers  # in the caller's list
    distances: Reals
    anchored: int
    size: int


def batches_of(
    diagrams: Diagrams, ground: int, counts: Integers, distances: Reals
) -> Iterator[Batch]:
    """Rank and sort the diagrams, and price the diagonal by a ground cost.

    Each batch has the next of `counts` diagrams, and fills the next part of `distances`.
    """
    count, points = len(diagrams), np.array(diagrams.points, np.float64, order="C")
    floating = np.diff(offsets_of(points[:, 0] != 0)[diagrams.offsets]) > 0
    positions = np.lexsort((diagrams.sizes, floating, np.arange(len(counts)).repeat(counts)))
    sizes = diagrams.sizes[positions].astype(np.int64)
    starts = offsets_of(-(-sizes // LANES) * LANES)
    births, deaths, diagonal = (buffer(starts[-1]) for _ in range(3))
    births[:] = deaths[:] = np.inf
    whole = Batch(births, deaths, diagonal, starts, sizes, positions, distances, 0, count)
    _lay_out(points, diagrams.offsets.astype(np.int64), ground, whole)
    first = filled = 0
    for size in counts.tolist():
        own = slice(first, first + size)
        yield whole._replace(
            starts=starts[own],
            sizes=sizes[own],
            positions=positions[own] - first,
            distances=distances[filled:],
            anchored=size - int(np.count_nonzero(floating[own])),
            size=size,
        )
        first, filled = first + size, filled + size * (size - 1) // 2


@step
def ranked(batch: Batch, rank: int) -> Diagram:
    """The diagram of that rank."""
    at, size = batch.starts[rank], batch.sizes[rank]
    return Diagram(tail(batch.births, at), tail(batch.deaths, at), tail(batch.diagonal, at), size)


@step
def record(batch: Batch, p: int, q: int, distance: float) -> None:
    """Write the distance of two ranks where scipy's `pdist` would."""
    i, j = min(batch.positions[p], batch.positions[q]), max(batch.positions[p], batch.positions[q])
    batch.distances[(i * (2 * batch.size - i - 3) >> 1) + j - 1] = distance


@kernel
def _lay_out(points: Reals, offsets: Integers, ground: int, arrays: Batch) -> None:
    batch = bare(arrays)
    for rank in range(batch.size):
        diagram, end = ranked(batch, rank), offsets[batch.positions[rank] + 1]
        # From the end, because bars in order of death are then sorted, or nearly.
        for k in range(diagram.size):
            _insert(diagram, k, points[end - 1 - k, 0], points[end - 1 - k, 1])
        for k in range(diagram.size):
            diagram.diagonal[k] = diagonal_cost(diagram.deaths[k] - diagram.births[k], ground)


@step
def _insert(diagram: Diagram, at: int, birth: float, death: float) -> None:
    """Insertion sort. Ties are broken by the coordinates, so the given order leaves no trace."""
    births, deaths, key = diagram.births, diagram.deaths, (birth - death, birth, death)
    while at > 0 and key < (births[at - 1] - deaths[at - 1], births[at - 1], deaths[at - 1]):
        births[at], deaths[at] = births[at - 1], deaths[at - 1]
        at -= 1
    births[at], deaths[at] = birth, death
