"""Sums over the pairs of a distance matrix, for many labellings at once."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import squareform

from replication._compute import Array
from replication._compute.compiling import jit
from replication._compute.threads import share_out
from replication.stats.label_sums import add_same_label_sums
from replication.stats.permutation import PermutationResult, two_sided

_ROWS_PER_TASK = 512  # labellings that share each pass over the matrix
_SMALL = 200  # lines; with fewer, a task takes more labellings, to be worth a thread


class PairDistances:
    """A distance matrix as its mean and what is left, which float32 then sums accurately."""

    def __init__(self, condensed: Array) -> None:
        self.mean = float(condensed.mean(dtype=np.float64))
        residual = (condensed.astype(np.float64) - self.mean).astype(np.float32)
        self.centred: Array = squareform(residual, checks=False)
        self.sd = float(residual.std(dtype=np.float64))
        # Far above the rounding of any mean over pairs, far below its sampling noise.
        self.tolerance = 1e-6 * self.sd + 1e-12 * abs(self.mean)


def gap_test(distances: PairDistances, labellings: Array) -> PermutationResult:
    """Mean distance between labels minus within, for the first labelling against the others."""
    sizes = np.bincount(labellings[0])
    pairs, within = sizes.sum() * (sizes.sum() - 1) / 2, (sizes * (sizes - 1)).sum() / 2
    # The centred distances sum to 0, so the sum between labels is minus the sum within.
    sums = np.zeros(len(labellings))
    over_rows(add_same_label_sums, distances.centred, labellings, sums[:, None])
    return two_sided(-sums / (pairs - within) - sums / within, distances.tolerance)


def same_label_sums(matrix: Array, labellings: Array) -> Array:
    """For each labelling and label, the sum of `matrix` over the pairs that both carry it."""
    sums = np.zeros((len(labellings), labellings[0].max() + 1))
    return over_rows(add_same_label_sums, matrix, labellings, sums)


def label_pair_means(distances: PairDistances, labellings: Array) -> Array:
    """For each labelling, the mean distance between every two different labels, in pdist order."""
    sizes = np.bincount(labellings[0])
    sums = np.zeros((len(labellings), len(sizes), len(sizes)))
    over_rows(_label_pair_sums, distances.centred, labellings, sums)
    a, b = np.triu_indices(len(sizes), 1)
    means: Array = distances.mean + (sums[:, a, b] + sums[:, b, a]) / (sizes[a] * sizes[b])
    return means


def above_median_of_others(means: Array) -> Array:
    """Each item less the median of the other items in its row, of which there must be one."""
    ordered, others = np.sort(means, 1), means.shape[1] - 1

    def middle(k: int) -> Array:
        """The k-th smallest of the others: the next in order, if the item is not above it."""
        here, after = ordered[:, k, None], ordered[:, k + 1, None]
        return np.where(means <= here, after, here)

    gaps: Array = means - (middle((others - 1) // 2) + middle(others // 2)) / 2
    gaps[np.isnan(ordered[:, -1])] = np.nan
    return gaps


def over_rows(
    kernel: Callable[[Array, Array, Array], None], matrix: Array, rows: Array, out: Array
) -> Array:
    """Let `kernel` fill `out` from `rows`, in slices of a fixed size on several threads."""
    size = _ROWS_PER_TASK * max(1, _SMALL // len(matrix)) ** 2

    def fill(start: int) -> None:
        some = slice(start, start + size)
        kernel(matrix, rows[some], out[some])

    share_out(fill, range(0, len(rows), size))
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
