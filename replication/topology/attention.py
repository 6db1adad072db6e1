"""From attention weights to packed persistence diagrams."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from replication._compute.compiling import bare, kernel, step, tail
from replication._compute.threads import map_ranges
from replication.errors import InputError
from replication.topology.matrices import check_entries, square
from replication.topology.packed import Floats, PackedDiagrams, offsets_of
from replication.topology.rips import BATCH_ENTRIES, Bars, rips_bars

CUTOFF = 0.001


def attention_graph(attention: ArrayLike, cutoff: float = CUTOFF) -> NDArray[np.float32]:
    """The distances 1 - max(a[i, j], a[j, i]) of one head's attention: the definition, in numpy.

    Rows are first scaled to sum to 1 (a zero row stays zero), and weights up to `cutoff` become 0.
    """
    weights = square(attention, "attention", ndim=2).astype(np.float32)
    check_entries(weights, "attention")
    totals = weights.sum(axis=1, keepdims=True, dtype=np.float64).astype(np.float32)
    weights /= np.where(totals > 0, totals, 1)
    weights[weights <= _cutoff(cutoff)] = 0
    distances: NDArray[np.float32] = np.float32(1) - np.maximum(weights, weights.T)
    np.fill_diagonal(distances, 0)
    return distances


def attention_diagrams(
    attention: ArrayLike, cutoff: float = CUTOFF, threads: int | None = None
) -> tuple[PackedDiagrams, PackedDiagrams]:
    """H0 and H1 of the `attention_graph` of each matrix in a (G, T, T) array.

    Points are float32, and in order of death within a diagram.
    """
    weights = np.require(square(attention, "attention", ndim=3), np.float32, ["C", "W"])
    threshold, (count, nodes, _) = _cutoff(cutoff), weights.shape
    size = max(1, BATCH_ENTRIES // nodes**2)

    def bars(batch: Floats) -> tuple[Bars, Bars]:
        if not 0 <= batch.min() <= batch.max() < np.inf:
            check_entries(weights, "attention")
        heads = _Heads(batch, np.empty_like(batch[0, 0]), np.empty_like(batch))
        _attention_graphs(heads, threshold)
        # Non-negative floats sort as their bit patterns do, so those serve as the levels.
        return rips_bars(heads.distances.view(np.int32))

    def task(start: int, stop: int) -> list[tuple[Bars, Bars]]:
        return [bars(weights[at : min(at + size, stop)]) for at in range(start, stop, size)]

    parts = [part for parts in map_ranges(task, np.ones(count), threads) for part in parts]
    return _joined([h0 for h0, _ in parts]), _joined([h1 for _, h1 in parts])


def _joined(parts: list[Bars]) -> PackedDiagrams:
    levels = np.concatenate([np.empty((0, 2), np.int32), *(part.levels for part in parts)])
    sizes = np.concatenate([np.empty(0, np.int64), *(np.diff(part.offsets) for part in parts)])
    return PackedDiagrams(levels.view(np.float32), offsets_of(sizes))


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


def _cutoff(cutoff: float) -> np.float32:
    if not 0 <= cutoff <= 1:
        raise InputError(f"cutoff is {cutoff}; give a weight from 0 to 1.")
    return np.float32(cutoff)
