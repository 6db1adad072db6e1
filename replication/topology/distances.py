"""`distance_matrix`: exact Wasserstein and bottleneck distances between all pairs of diagrams.

Pairs of any shape go to `matching`. This module has a faster kernel for *anchored* diagrams, whose
bars are all born at 0, as in H0. Such a diagram is a sorted list of deaths, and the cost of a pair
is convex in their difference, so some best matching has no two pairs that cross.

That leaves no search and no branch, and a *block* of `LANES` diagrams is compared with another
diagram at once, one in each SIMD lane. Bars of length 0 bring the block to one size: they go to the
diagonal for nothing, and change no bit of a result.
"""

from collections.abc import Sequence
from enum import StrEnum
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import squareform

from replication._compute.compiling import bare, kernel, step
from replication._compute.simd import LANES, Lanes, buffer, lane, load, spread, store
from replication._compute.threads import map_ranges
from replication.errors import InputError, one_of
from replication.topology import packed
from replication.topology.matching import general_distances
from replication.topology.packed import Diagram, Integers, KernelInput, PackedDiagrams, Reals

MAX_DIAGRAMS = 20_000  # their square matrix takes 3.2 GB
MAX_BARS = 2_000  # in one diagram; the time for a pair can grow with the cube
MAX_VALUE = 1e150  # so that sums of squares stay finite
_WORK_AT_ONCE = 2e7  # as `_work` counts it: about a tenth of a second
# A bar over this share of another's length costs less paired with it than if both are dropped.
_SHORT = 0.46


class Metric(StrEnum):
    """A distance between diagrams: the cost of the best matching, the diagonal taking any point."""

    WASSERSTEIN = "wasserstein"
    """The root of the sum of the squared L-infinity distances."""
    BOTTLENECK = "bottleneck"
    """The largest L-infinity distance."""
    WASSERSTEIN_1 = "wasserstein-1"
    """The sum of the Euclidean distances, which is what `persim.wasserstein` gives."""


METRICS = [each.value for each in Metric]
_GROUND = {
    Metric.WASSERSTEIN: packed.SQUARED_CHEBYSHEV,
    Metric.BOTTLENECK: packed.CHEBYSHEV,
    Metric.WASSERSTEIN_1: packed.EUCLIDEAN,
}


def distance_matrix(diagrams: Sequence[ArrayLike], metric: str) -> NDArray[np.float64]:
    """The exact Wasserstein or bottleneck distance between every two persistence diagrams.

    A distance is the cost of the best matching of two diagrams' points, in which any point may go
    to the diagonal instead. To the last bit, it depends on its two diagrams alone.

    Args:
        diagrams: Up to 20,000 arrays, each of up to 2,000 finite (birth, death) rows with
            birth <= death. A diagram may be empty.
        metric: `"wasserstein"` is the root of the summed squared L-infinity distances (order 2),
            `"bottleneck"` the largest L-infinity distance, and `"wasserstein-1"` the sum of the
            Euclidean distances, as in persim.

    Returns:
        A symmetric float64 matrix, with a row and a column for each diagram.

    Raises:
        InputError: If either argument is anything else. It names the first faulty bar.

    Examples:
        >>> from replication.topology import distance_matrix
        >>> distance_matrix([[(3, 8)], [(3, 7)], []], "bottleneck")
        array([[0. , 1. , 2.5],
               [1. , 0. , 2. ],
               [2.5, 2. , 0. ]])
    """
    one_of("metric", metric, METRICS)
    given = PackedDiagrams.of(diagrams)
    if len(given) > MAX_DIAGRAMS:
        raise InputError(f"there are {len(given):,} diagrams; give at most {MAX_DIAGRAMS:,}.")
    matrix: NDArray[np.float64] = squareform(pairwise(given, Metric(metric)))
    return matrix if len(given) else np.zeros((0, 0))


def pairwise(
    diagrams: PackedDiagrams,
    metric: Metric,
    threads: int | None = None,
    counts: Integers | None = None,
) -> NDArray[np.float64]:
    """The distances between all pairs, in the order of scipy's `pdist`.

    With `counts`, the diagrams are in groups of these sizes, and each group's pairs come in turn.
    To the last bit, each depends on its two diagrams alone: not on the others, nor on `threads`.
    """
    ground = _GROUND[metric]
    _check(diagrams)
    counts = np.array([len(diagrams)]) if counts is None else counts
    distances = np.empty((counts * (counts - 1) // 2).sum())
    for batch in packed.batches_of(diagrams, ground, counts, distances):
        if batch.anchored > 1:
            blocks = _work(batch, 0, batch.anchored)[: batch.anchored : LANES]
            map_ranges(partial(_anchored_distances, batch, ground), blocks, threads, _WORK_AT_ONCE)
        if batch.anchored < batch.size:
            ranks = _work(batch, batch.anchored, batch.size)
            map_ranges(partial(general_distances, batch, ground), ranks, threads, _WORK_AT_ONCE)
    return distances


def _work(batch: KernelInput, start: int, stop: int) -> Integers:
    """For each rank, roughly the time to compare it with the later ranks from `start` to `stop`."""
    weights, others = batch.sizes + 4, np.zeros_like(batch.sizes)
    others[start:stop] = weights[start:stop]
    work: Integers = weights * (others.sum() - others.cumsum())
    return work


def _check(diagrams: PackedDiagrams) -> None:
    if (largest := diagrams.sizes.max(initial=0)) > MAX_BARS:
        raise InputError(
            f"diagrams[{diagrams.sizes.argmax()}] has {largest:,} bars; give at most {MAX_BARS:,}, "
            "or use gudhi."
        )
    births, deaths = diagrams.points.T.astype(np.float64)
    finite = (np.abs(births) <= MAX_VALUE) & (np.abs(deaths) <= MAX_VALUE)
    _refuse(diagrams, ~finite, f"; give finite numbers, of size at most {MAX_VALUE:g}")
    _refuse(diagrams, deaths < births, ", which dies before it is born; give (birth, death) rows")


def _refuse(diagrams: PackedDiagrams, faulty: NDArray[np.bool_], reason: str) -> None:
    if faulty.any():
        at = faulty.argmax()
        i = np.searchsorted(diagrams.offsets, at, side="right") - 1
        bar = tuple(diagrams.points[at].tolist())
        raise InputError(f"diagrams[{i}][{at - diagrams.offsets[i]}] is {bar}{reason}.")


class Block(NamedTuple):
    """Item `j * LANES + k` belongs to bar j of the diagram in lane k."""

    deaths: Reals
    diagonal: Reals
    costs: Reals  # one row of the alignment's table


def _anchored_distances(batch: KernelInput, ground: int, start: int, stop: int) -> None:
    """Compare the blocks from `start` to `stop` with every anchored diagram of a later rank."""
    size = int(batch.sizes[batch.anchored - 1]) * LANES
    _compare_blocks(batch, ground, start, stop, Block(buffer(size), buffer(size), buffer(size)))


@kernel
def _compare_blocks(
    arrays: KernelInput, ground: int, start: int, stop: int, scratch: Block
) -> None:
    batch, block = bare(arrays), bare(scratch)
    for first in range(start * LANES, stop * LANES, LANES):
        last = min(first + LANES, batch.anchored)
        depth = _transpose(batch, first, last, block)
        for p in range(first + 1, batch.anchored):
            a = packed.ranked(batch, p)
            if ground == packed.CHEBYSHEV:
                distances = _bottleneck(a, block)
            else:
                distances = packed.as_distance(_align(a, block, min(depth, a.size), ground), ground)
            for q in range(first, min(last, p)):
                packed.record(batch, p, q, lane(distances, q - first))


@step
def _transpose(batch: KernelInput, first: int, last: int, block: Block) -> int:
    """Put these ranks in the lanes. Sizes rise with rank, so the previous block is overwritten."""
    for rank in range(first, last):
        diagram = packed.ranked(batch, rank)
        for j in range(diagram.size):
            block.deaths[j * LANES + rank - first] = diagram.deaths[j]
            block.diagonal[j * LANES + rank - first] = diagram.diagonal[j]
    return int(batch.sizes[last - 1])


@step
def _bottleneck(a: Diagram, block: Block) -> Lanes:
    """Pair the i-th longest bars, or drop both. It holds for lanes with no more bars than `a`.

    Nothing does better: if the longer of the two is kept, so are the i - 1 before it, and one of
    them must be matched to the shorter of the two or to a bar shorter still.
    """
    worst = spread(0.0)
    for i in range(a.size):
        deaths = load(block.deaths, i * LANES)
        dropped = packed.diagonal_cost(max(deaths, a.deaths[i]), packed.CHEBYSHEV)
        worst = max(worst, min(abs(deaths - a.deaths[i]), dropped))
    return worst


@step
def _fewest_pairs(a: Diagram, block: Block, depth: int) -> int:
    """A number of pairs that the best matching of `a` with any lane has at least.

    With just k pairs, each side leaves out one of its k + 1 longest bars. If none of those is short
    beside the other side's longest, the two that are left out would cost less as a pair.
    """
    ours, theirs = a.deaths[0] * _SHORT, load(block.deaths, 0) * _SHORT
    for k in range(depth):
        long = (ours < load(block.deaths, k * LANES)) & (theirs < a.deaths[k])
        if long != (1 << LANES) - 1:
            return k
    return depth


@step
def _align(a: Diagram, block: Block, depth: int, ground: int) -> Lanes:
    """The least total cost, as an edit distance in which the diagonal deletes and inserts.

    Each deletion or insertion is a step away from the table's own diagonal. There can be only so
    many of them, so only a band of the table is filled.
    """
    pairs = _fewest_pairs(a, block, depth)
    deletions, insertions = a.size - pairs, depth - pairs
    cost = spread(0.0)
    for j in range(0, depth * LANES, LANES):
        cost = cost + load(block.diagonal, j)
        store(block.costs, j, cost if j < insertions * LANES else spread(np.inf))
    margin = 0.0
    for i in range(a.size):
        death, diagonal, corner = a.deaths[i], a.diagonal[i], spread(margin)
        margin += diagonal
        cost, first = spread(margin), max(i - deletions, 0)
        if first:
            cost, corner = spread(np.inf), load(block.costs, (first - 1) * LANES)
        for j in range(first * LANES, min(i + 1 + insertions, depth) * LANES, LANES):
            apart, above = load(block.deaths, j) - death, load(block.costs, j)
            matched = corner + (abs(apart) if ground == packed.EUCLIDEAN else apart * apart)
            cost = min(min(matched, above + diagonal), cost + load(block.diagonal, j))
            store(block.costs, j, cost)
            corner = above
    return cost
