"""Sums over the pairs of a distance matrix, for many labellings at once."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import squareform

from replication._compute import Array
from replication._compute.compiling import jit
from replication._compute.threads import thread_map
from replication.stats.label_sums import add_same_label_sums
from replication.stats.permutation import Permuted, two_sided

_ROWS_PER_TASK = 512  # labellings that share each pass over the matrix


class Distances:
    """A distance matrix as its mean and what is left, which float32 then sums accurately."""

    def __init__(self, condensed: Array) -> None:
        self.mean = float(condensed.mean(dtype=np.float64))
        residual = (condensed.astype(np.float64) - self.mean).astype(np.float32)
        self.centred: Array = squareform(residual, checks=False)
        self.sd = float(residual.std(dtype=np.float64))
        # Far above the rounding of any mean over pairs, far below its sampling noise.
        self.tolerance = 1e-6 * self.sd + 1e-12 * abs(self.mean)


def gap_test(distances: Distances, labellings: Array) -> Permuted:
    """Mean distance between labels minus within, for the first labelling against the others."""
    sizes = np.bincount(labellings[0])
    pairs, within = sizes.sum() * (sizes.sum() - 1) / 2, (sizes * (sizes - 1)).sum() / 2
    # The centred distances sum to 0, so the sum between labels is minus the sum within.
    sums = same_label_sums(distances.centred, labellings).sum(1)
    return two_sided(-sums / (pairs - within) - sums / within, distances.tolerance)


def same_label_sums(matrix: Array, labellings: Array) -> Array:
    """For each labelling and label, the sum of `matrix` over the pairs that both carry it."""
    sums = np.zeros((len(labellings), labellings[0].max() + 1))
    return over_rows(add_same_label_sums, matrix, labellings, sums)


def label_pair_means(distances: Distances, labellings: Array) -> Array:
    """For each labelling, the mean distance between every two different labels, in pdist order."""
    sizes = np.bincount(labellings[0])
    sums = np.zeros((len(labellings), len(sizes), len(sizes)))
    over_rows(_label_pair_sums, distances.centred, labellings, sums)
    a, b = np.triu_indices(len(sizes), 1)
    means: Array = distances.mean + (sums[:, a, b] + sums[:, b, a]) / (sizes[a] * sizes[b])
    return means


def over_rows(
    kernel: Callable[[Array, Array, Array], None], matrix: Array, rows: Array, out: Array
) -> Array:
    """Let `kernel` fill `out` from `rows`, in slices of a fixed size on several threads."""

    def fill(start: int) -> None:
        some = slice(start, start + _ROWS_PER_TASK)
        kernel(matrix, rows[some], out[some])

    list(thread_map(fill, range(0, len(rows), _ROWS_PER_TASK)))
    return out


@jit
def _label_pair_sums(matrix: Array, labellings: Array, sums: Array) -> None:
    """Rows are first added up by label, which vectorises; then each total is split by label."""
    size = len(matrix)
    totals = np.zeros((sums.shape[1], size), np.float32)
    for k in range(len(labellings)):
        totals[:] = 0
        for i in range(size):
            total, row = totals[labellings[k, i]], matrix[i]
            for j in range(i):
                total[j] += row[j]
        for label in range(len(totals)):
            for j in range(size):
                sums[k, label, labellings[k, j]] += totals[label, j]
