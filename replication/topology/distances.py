"""Exact distances between all pairs of many persistence diagrams."""

from collections.abc import Sequence
from enum import StrEnum
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import squareform

from replication._compute.simd import LANES
from replication.errors import InputError
from replication.topology.anchored import anchored_distances
from replication.topology.batch import Batch, batches_of
from replication.topology.costs import CHEBYSHEV, EUCLIDEAN, SQUARED_CHEBYSHEV
from replication.topology.diagrams import Diagrams, Integers
from replication.topology.general import general_distances
from replication.topology.threads import map_ranges

MAX_DIAGRAMS = 20_000  # their square matrix takes 3.2 GB
MAX_BARS = 2_000  # in one diagram; the time for a pair can grow with the cube
MAX_VALUE = 1e150  # so that sums of squares stay finite
_WORK_AT_ONCE = 2e7  # as `_work` counts it: about a tenth of a second


class Metric(StrEnum):
    """A distance between diagrams: the cost of the best matching, the diagonal taking any point."""

    WASSERSTEIN = "wasserstein"
    """The root of the sum of the squared L-infinity distances."""
    BOTTLENECK = "bottleneck"
    """The largest L-infinity distance."""
    WASSERSTEIN_1 = "wasserstein-1"
    """The sum of the Euclidean distances, which is what `persim.wasserstein` gives."""


_GROUND = {
    Metric.WASSERSTEIN: SQUARED_CHEBYSHEV,
    Metric.BOTTLENECK: CHEBYSHEV,
    Metric.WASSERSTEIN_1: EUCLIDEAN,
}


def distance_matrix(diagrams: Sequence[ArrayLike], metric: str) -> NDArray[np.float64]:
    """The N x N matrix of exact distances between N diagrams.

    Each diagram is an array of finite (birth, death) rows with birth <= death, and may be empty.
    There may be 20,000 diagrams, of 2,000 bars each. `metric` is "wasserstein" (order 2, with the
    L-infinity ground metric), "bottleneck", or "wasserstein-1" (order 1, Euclidean, as in persim).

    Raises `InputError` for anything else.
    """
    chosen, packed = _metric(metric), Diagrams.of(diagrams)
    if len(packed) > MAX_DIAGRAMS:
        raise InputError(f"there are {len(packed):,} diagrams; give at most {MAX_DIAGRAMS:,}.")
    matrix: NDArray[np.float64] = squareform(pairwise(packed, chosen))
    return matrix if len(packed) else np.zeros((0, 0))


def pairwise(
    diagrams: Diagrams, metric: Metric, threads: int | None = None, counts: Integers | None = None
) -> NDArray[np.float64]:
    """The distances between all pairs, in the order of scipy's `pdist`.

    With `counts`, the diagrams are in groups of these sizes, and each group's pairs come in turn.
    To the last bit, each depends on its two diagrams alone: not on the others, nor on `threads`.
    """
    ground = _GROUND[_metric(metric)]
    _check(diagrams)
    counts = np.array([len(diagrams)]) if counts is None else counts
    distances = np.empty((counts * (counts - 1) // 2).sum())
    for batch in batches_of(diagrams, ground, counts, distances):
        if batch.anchored > 1:
            blocks = _work(batch, 0, batch.anchored)[: batch.anchored : LANES]
            map_ranges(partial(anchored_distances, batch, ground), blocks, threads, _WORK_AT_ONCE)
        if batch.anchored < batch.size:
            ranks = _work(batch, batch.anchored, batch.size)
            map_ranges(partial(general_distances, batch, ground), ranks, threads, _WORK_AT_ONCE)
    return distances


def _work(batch: Batch, start: int, stop: int) -> Integers:
    """For each rank, roughly the time to compare it with the later ranks from `start` to `stop`."""
    weights, others = batch.sizes + 4, np.zeros_like(batch.sizes)
    others[start:stop] = weights[start:stop]
    work: Integers = weights * (others.sum() - others.cumsum())
    return work


def _metric(name: str) -> Metric:
    if name not in list(Metric):
        known = ", ".join(repr(metric.value) for metric in Metric)
        raise InputError(f"metric is {name!r}; give one of {known}.")
    return Metric(name)


def _check(diagrams: Diagrams) -> None:
    if (largest := diagrams.sizes.max(initial=0)) > MAX_BARS:
        raise InputError(
            f"diagrams[{diagrams.sizes.argmax()}] has {largest:,} bars; give at most {MAX_BARS:,}, "
            "or use gudhi."
        )
    births, deaths = diagrams.points.T.astype(np.float64)
    finite = (np.abs(births) <= MAX_VALUE) & (np.abs(deaths) <= MAX_VALUE)
    _refuse(diagrams, ~finite, f"; give finite numbers, of size at most {MAX_VALUE:g}")
    _refuse(diagrams, deaths < births, ", which dies before it is born; give (birth, death) rows")


def _refuse(diagrams: Diagrams, faulty: NDArray[np.bool_], reason: str) -> None:
    if faulty.any():
        at = faulty.argmax()
        i = np.searchsorted(diagrams.offsets, at, side="right") - 1
        bar = tuple(diagrams.points[at].tolist())
        raise InputError(f"diagrams[{i}][{at - diagrams.offsets[i]}] is {bar}{reason}.")
