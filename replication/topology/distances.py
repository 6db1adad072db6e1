"""Exact distances between all pairs of many persistence diagrams."""

from collections.abc import Sequence
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import squareform

from replication.errors import InputError
from replication.topology.compiled import kernel, step
from replication.topology.diagrams import Diagrams
from replication.topology.threads import map_ranges


class Metric(StrEnum):
    """A distance between diagrams: the cost of the best matching, the diagonal taking any point."""

    WASSERSTEIN = "wasserstein"
    BOTTLENECK = "bottleneck"
    WASSERSTEIN_1 = "wasserstein-1"


MAX_BARS = 2_000
MAX_DIAGRAMS = 20_000
MAX_VALUE = 1e150  # so that sums of squares stay finite


def distance_matrix(diagrams: Sequence[ArrayLike], metric: str) -> NDArray[np.float64]:
    """The N x N matrix of distances between N diagrams."""
    chosen, packed = _metric(metric), Diagrams.of(diagrams)
    condensed = pairwise(packed, chosen)
    matrix: NDArray[np.float64] = squareform(condensed) if len(packed) else np.zeros((0, 0))
    return matrix


def _metric(name: str) -> Metric:
    if name not in list(Metric):
        known = ", ".join(repr(metric.value) for metric in Metric)
        raise InputError(f"metric is {name!r}; give one of {known}.")
    return Metric(name)


def _check(diagrams: Diagrams) -> None:
    if len(diagrams) > MAX_DIAGRAMS:
        raise InputError(f"there are {len(diagrams):,} diagrams; give at most {MAX_DIAGRAMS:,}.")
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


def pairwise(diagrams: Diagrams, metric: Metric, threads: int | None = None) -> NDArray[np.float64]:
    """The distances between all pairs, in the order of scipy's `pdist`."""
    metric = _metric(metric)
    _check(diagrams)
    count = len(diagrams)
    points = diagrams.points.astype(np.float64)
    owner = np.repeat(np.arange(count), diagrams.sizes)
    points = points[np.lexsort((points[:, 0], points[:, 0] - points[:, 1], owner))]
    aligned = np.bincount(owner, points[:, 0] != 0, count) == 0
    out = np.empty(count * (count - 1) // 2)
    size = int(diagrams.sizes.max(initial=0)) + 1
    kind = list(Metric).index(metric)

    def task(start: int, stop: int) -> None:
        _rows(points, diagrams.offsets, kind, aligned, start, stop, np.empty((size + 3, size)), np.empty((3, size), np.int64), out)

    map_ranges(task, np.arange(count)[::-1], threads)
    return out


@kernel
def _rows(points, offsets, kind, aligned, start, stop, reals, ints, out):
    count = len(offsets) - 1
    at = start * (2 * count - start - 1) // 2
    for i in range(start, stop):
        for j in range(i + 1, count):
            a, b = points[offsets[i] : offsets[i + 1]], points[offsets[j] : offsets[j + 1]]
            if len(a) > len(b):
                a, b = b, a
            if kind == 1:
                out[at] = _cover(b, a, _cover(a, b, 0.0, reals[0], ints), reals[0], ints)
            else:
                cost = _align(a, b, kind, reals[0]) if aligned[i] and aligned[j] else _assign(a, b, kind, reals, ints)
                out[at] = np.sqrt(cost) if kind == 0 else cost
            at += 1


@step
def _ground(a, i, b, j, kind):
    x, y = abs(a[i, 0] - b[j, 0]), abs(a[i, 1] - b[j, 1])
    return max(x, y) ** 2 if kind == 0 else max(x, y) if kind == 1 else np.sqrt(x * x + y * y)


@step
def _diagonal(a, i, kind):
    p = a[i, 1] - a[i, 0]
    return p * p / 4 if kind == 0 else p / 2 if kind == 1 else p * np.sqrt(0.5)


@step
def _align(a, b, kind, row):
    row[0] = 0
    for j in range(len(b)):
        row[j + 1] = row[j] + _diagonal(b, j, kind)
    for i in range(len(a)):
        corner, drop = row[0], _diagonal(a, i, kind)
        row[0] += drop
        for j in range(len(b)):
            best = min(corner + _ground(a, i, b, j, kind), row[j + 1] + drop)
            corner = row[j + 1]
            row[j + 1] = min(best, row[j] + _diagonal(b, j, kind))
    return row[len(b)]


@step
def _cover(a, b, bound, reach, ints):
    owner, via, seen = ints[0], ints[1], ints[2]
    for j in range(len(b)):
        owner[j] = -1
    for i in range(len(a)):
        half = _diagonal(a, i, 1)
        if half <= bound:
            break
        for j in range(len(b)):
            reach[j], seen[j] = np.inf, 0
        row, column = i, -1
        while row >= 0:
            best, nearest = np.inf, -1
            for j in range(len(b)):
                if not seen[j]:
                    cost = _ground(a, row, b, j, 1)
                    if cost < reach[j]:
                        reach[j], via[j] = cost, column
                    if reach[j] < best:
                        best, nearest = reach[j], j
            if best >= half:
                return half
            bound, column = max(bound, best), nearest
            seen[column] = 1
            row = owner[column]
        while column >= 0:
            owner[column] = owner[via[column]] if via[column] >= 0 else i
            column = via[column]
    return bound


@step
def _assign(a, b, kind, reals, ints):
    owner, via, seen = ints[0], ints[1], ints[2]
    reach, price, cost = reals[0], reals[1], reals[2:]
    for j in range(len(b)):
        owner[j], price[j] = -1, 0
    for i in range(len(a)):
        for j in range(len(b)):
            cost[i, j] = min(0.0, _ground(a, i, b, j, kind) - _diagonal(a, i, kind) - _diagonal(b, j, kind))
            reach[j], seen[j] = np.inf, 0
        row, column, base, best = i, -1, 0.0, 0.0
        while row >= 0:
            best, nearest = np.inf, -1
            for j in range(len(b)):
                if not seen[j]:
                    length = base + cost[row, j] + price[j]
                    if length < reach[j]:
                        reach[j], via[j] = length, column
                    if reach[j] < best or (reach[j] == best and owner[j] < 0):
                        best, nearest = reach[j], j
            column = nearest
            seen[column] = 1
            row = owner[column]
            if row >= 0:
                base = best - cost[row, column] - price[column]
        for j in range(len(b)):
            if seen[j]:
                price[j] += best - reach[j]
        while column >= 0:
            owner[column] = owner[via[column]] if via[column] >= 0 else i
            column = via[column]
    total = 0.0
    for j in range(len(b)):
        i = owner[j]
        if i < 0:
            total += _diagonal(b, j, kind)
        else:
            total += min(_ground(a, i, b, j, kind), _diagonal(a, i, kind) + _diagonal(b, j, kind))
    return total
