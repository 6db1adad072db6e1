"""From attention weights or distance matrices to persistence diagrams."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from replication._compute.compiling import bare, kernel, step, tail
from replication.errors import InputError
from replication.topology.diagrams import Diagrams, Floats, offsets_of, real_array
from replication.topology.rips import MAX_NODES, Bars, rips_bars
from replication.topology.threads import map_ranges

CUTOFF = 0.001

# d[i, j] and d[j, i] may differ by this share of the largest distance: a few float32 roundings.
ASYMMETRY = 1e-6

# Matrix entries per kernel call: enough to hide the call, few enough to stay in the cache.
_BATCH_ENTRIES = 2**18


def persistence(d: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The Vietoris-Rips persistence diagrams (H0, H1), over Z/2, of one distance matrix.

    `d` is square, with 1 to 1,024 nodes, finite, non-negative, zero on the diagonal and symmetric
    (up to rounding: the upper triangle counts). The triangle inequality is not needed.

    Each diagram is a float64 array of (birth, death) rows, sorted by birth and then by death. The
    values are entries of `d`, unrounded. Bars of length zero and the infinite H0 bar are left out.

    Raises `InputError` if `d` is anything else.
    """
    matrix = _distances(_square(d, "d", ndim=2), "d")
    lengths, ranks = np.unique(matrix.astype(np.float64), return_inverse=True)
    h0, h1 = rips_bars(ranks.astype(np.int32, order="C").reshape(1, *matrix.shape))
    return lengths[_by_birth(h0)], lengths[_by_birth(h1)]


def attention_graph(attention: ArrayLike, cutoff: float = CUTOFF) -> NDArray[np.float32]:
    """The distances 1 - max(a[i, j], a[j, i]) of one head's attention: the definition, in numpy.

    Rows are first scaled to sum to 1 (a zero row stays zero), and weights up to `cutoff` become 0.
    """
    weights = _square(attention, "attention", ndim=2).astype(np.float32)
    _check_entries(weights, "attention")
    totals = weights.sum(axis=1, keepdims=True, dtype=np.float64).astype(np.float32)
    weights /= np.where(totals > 0, totals, 1)
    weights[weights <= _cutoff(cutoff)] = 0
    distances: NDArray[np.float32] = np.float32(1) - np.maximum(weights, weights.T)
    np.fill_diagonal(distances, 0)
    return distances


def attention_diagrams(
    attention: ArrayLike, cutoff: float = CUTOFF, threads: int | None = None
) -> tuple[Diagrams, Diagrams]:
    """H0 and H1 of the `attention_graph` of each matrix in a (G, T, T) array.

    Points are float32, and in order of death within a diagram.
    """
    weights = np.require(_square(attention, "attention", ndim=3), np.float32, ["C", "W"])
    threshold = _cutoff(cutoff)

    def graphs(start: int, stop: int) -> Floats:
        batch = weights[start:stop]
        if not 0 <= batch.min() <= batch.max() < np.inf:
            _check_entries(weights, "attention")
        heads = _Heads(batch, np.empty_like(batch[0, 0]), np.empty_like(batch))
        _attention_graphs(heads, threshold)
        return heads.distances

    return _diagrams(graphs, weights.shape, threads)


def graph_diagrams(distances: ArrayLike, threads: int | None = None) -> tuple[Diagrams, Diagrams]:
    """H0 and H1 of each matrix in a (G, T, T) array of distances, rounded to float32.

    The matrices are as for `persistence`. Points are in order of death within a diagram.
    """
    rounded = _square(distances, "distances", ndim=3).astype(np.float32, order="C")
    matrices = _distances(rounded, "distances")
    return _diagrams(lambda start, stop: matrices[start:stop], matrices.shape, threads)


def _diagrams(
    graphs: Callable[[int, int], Floats], shape: tuple[int, ...], threads: int | None
) -> tuple[Diagrams, Diagrams]:
    """Non-negative floats sort as their bit patterns do, so those serve as the levels."""
    count, nodes, _ = shape
    size = max(1, _BATCH_ENTRIES // nodes**2)

    def task(start: int, stop: int) -> list[tuple[Bars, Bars]]:
        batches = (graphs(at, min(at + size, stop)) for at in range(start, stop, size))
        return [rips_bars(batch.view(np.int32)) for batch in batches]

    parts = [part for parts in map_ranges(task, np.ones(count), threads) for part in parts]
    return _joined([h0 for h0, _ in parts]), _joined([h1 for _, h1 in parts])


def _joined(parts: list[Bars]) -> Diagrams:
    levels = np.concatenate([np.empty((0, 2), np.int32), *(part.levels for part in parts)])
    sizes = np.concatenate([np.empty(0, np.int64), *(np.diff(part.offsets) for part in parts)])
    return Diagrams(levels.view(np.float32), offsets_of(sizes))


def _by_birth(bars: Bars) -> NDArray[np.int32]:
    return bars.levels[np.lexsort(bars.levels.T[::-1])]


class _Heads(NamedTuple):
    attention: Floats
    divisors: Floats  # of one matrix's rows
    distances: Floats


@kernel
def _attention_graphs(heads: _Heads, cutoff: np.float32) -> None:
    """`attention_graph` of each matrix. The larger of two weights is cut off only if both are."""
    count, nodes, _ = heads.attention.shape
    attention, divisors, distances = bare(heads)
    zero, one = np.float32(0), np.float32(1)
    for g in range(count):
        weights, graph = tail(attention, g * nodes * nodes), tail(distances, g * nodes * nodes)
        _row_divisors(weights, nodes, divisors)
        for i in range(nodes):
            for j in range(i):
                ij, ji = i * nodes + j, j * nodes + i
                weight = max(weights[ij] / divisors[i], weights[ji] / divisors[j])
                graph[ij] = graph[ji] = one - (weight if weight > cutoff else zero)
            graph[i * nodes + i] = zero


@step
def _row_divisors(weights: Floats, nodes: int, divisors: Floats) -> None:
    """Each row's sum, or 1 if that is 0. Two rows at a time, so that their additions overlap."""
    for i in range(0, nodes, 2):
        k = min(i + 1, nodes - 1)
        first = second = 0.0
        for j in range(nodes):
            first += weights[i * nodes + j]
            second += weights[k * nodes + j]
        divisors[i], divisors[k] = first or 1.0, second or 1.0


def _square(value: ArrayLike, name: str, ndim: int) -> Floats:
    array = real_array(value, name)
    if array.ndim != ndim or array.shape[-1] != array.shape[-2]:
        wanted = "a square matrix" if ndim == 2 else "square matrices, shape (G, T, T)"
        raise InputError(f"{name} has shape {array.shape}; give {wanted}.")
    if not 1 <= array.shape[-1] <= MAX_NODES:
        raise InputError(f"{name} has {array.shape[-1]} nodes; give 1 to {MAX_NODES}.")
    return array


def _distances(array: Floats, name: str) -> Floats:
    """Checked distance matrices, made exactly symmetric and rid of negative zeros."""
    _check_entries(array, name)
    diagonal = np.eye(array.shape[-1], dtype=bool)
    _refuse(diagonal & (array != 0), array, name, "on the diagonal; set the diagonal to 0")
    tolerance = ASYMMETRY * array.max(axis=(-2, -1), keepdims=True)
    uneven = np.abs(array - array.swapaxes(-2, -1)) > tolerance
    _refuse(uneven, array, name, "unlike its mirror entry; give a symmetric matrix")
    upper = np.abs(np.triu(array))
    return np.ascontiguousarray(upper + upper.swapaxes(-2, -1))


def _check_entries(array: Floats, name: str) -> None:
    _refuse(np.isnan(array), array, name, "and NaN has no order; give finite numbers")
    _refuse(np.isinf(array), array, name, "which is infinite; give finite numbers")
    _refuse(array < 0, array, name, "which is negative; give numbers of at least 0")


def _refuse(faulty: NDArray[np.bool_], array: Floats, name: str, reason: str) -> None:
    if faulty.any():
        index = [int(i) for i in np.unravel_index(faulty.argmax(), faulty.shape)]
        raise InputError(f"{name}{index} is {array[tuple(index)]!s}, {reason}.")


def _cutoff(cutoff: float) -> np.float32:
    if not 0 <= cutoff <= 1:
        raise InputError(f"cutoff is {cutoff}; give a weight from 0 to 1.")
    return np.float32(cutoff)
