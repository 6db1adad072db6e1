"""Mean distances within and between groups of lines, under many shuffles of their labels at once.

These are the inner loops of the permutation tests of separation.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import squareform

from replication._compute import Array, simd
from replication._compute.compiling import bare, jit, kernel, step, tail
from replication._compute.simd import LANES, Lanes, buffer, load, spread, store
from replication._compute.threads import share_out
from replication.stats.permutation import PermutationResult, two_sided

_ROWS_PER_TASK = 512  # labellings that share each pass over the matrix
_SMALL = 200  # lines; with fewer, a task takes more labellings, to be worth a thread
_WORD, _SUBSET = 32, 4
_TABLES = _WORD // _SUBSET  # for each word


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
    _over_rows(_add_same_label_sums, distances.centred, labellings, sums[:, None])
    return two_sided(-sums / (pairs - within) - sums / within, distances.tolerance)


def same_label_sums(matrix: Array, labellings: Array) -> Array:
    """For each labelling and label, the sum of `matrix` over the pairs that both carry it."""
    sums = np.zeros((len(labellings), labellings[0].max() + 1))
    return _over_rows(_add_same_label_sums, matrix, labellings, sums)


def label_pair_means(distances: PairDistances, labellings: Array) -> Array:
    """For each labelling, the mean distance between every two different labels, in pdist order."""
    sizes = np.bincount(labellings[0])
    sums = np.zeros((len(labellings), len(sizes), len(sizes)))
    _over_rows(_label_pair_sums, distances.centred, labellings, sums)
    a, b = np.triu_indices(len(sizes), 1)
    return distances.mean + (sums[:, a, b] + sums[:, b, a]) / (sizes[a] * sizes[b])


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


def _over_rows(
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


class _Work(NamedTuple):
    """A block is `LANES` labellings. Item k of each vector belongs to its labelling k."""

    matrix: Array
    labellings: Array
    planes: Array  # (block, word, bit of the label): that bit of each of the word's lines
    tables: Array  # of the row in hand, a vector for every four columns
    own: Array  # for each bit of that row's label, a word of ones or of zeros
    sums: Array
    size: int
    rows: int  # of labellings
    labels: int
    words: int
    bits: int


def _add_same_label_sums(matrix: Array, labellings: Array, sums: Array) -> None:
    """Add to each (labelling, label) of `sums`, or, if it has one column, add up the labels.

    Four entries of a row have 16 subsets, whose sums fit in one vector. Which subset shares the
    row's label is a 4-bit number, so one look-up stands for four comparisons and additions in every
    lane (the method of the Four Russians). Labels are held as bit planes, 32 lines to a word, so
    that a few XORs compare a label with 32 others.
    """
    (count, size), labels = labellings.shape, sums.shape[1]
    words, bits = -(-size // _WORD), max(int(labellings.max()), 1).bit_length()
    padded = np.zeros(labellings.size + _WORD, np.int16)  # the last word may reach past the end
    padded[: labellings.size] = labellings.ravel()
    arrays = (
        np.ascontiguousarray(matrix, np.float32),
        padded,
        buffer(-(-count // LANES) * words * bits * LANES, np.int32),
        buffer(words * _TABLES * LANES, np.float32),
        buffer(bits * LANES, np.int32),
    )
    _add_rows(_Work(*arrays, sums, size, count, labels, words, bits))


@kernel
def _add_rows(arrays: _Work) -> None:
    work = bare(arrays)
    _slice_into_planes(work)
    for i in range(1, work.size):
        _tabulate(work, i)
        for first in range(0, work.rows, LANES):
            total = _row_sum(work, i, tail(work.planes, first * work.words * work.bits))
            if work.labels == 1 and first + LANES <= work.rows:
                for k in range(LANES):
                    work.sums[first + k] += simd.lane(total, k)
            else:
                for k in range(first, min(first + LANES, work.rows)):
                    label = work.labellings[k * work.size + i] if work.labels > 1 else 0
                    work.sums[k * work.labels + label] += simd.lane(total, k - first)


@step
def _slice_into_planes(work: _Work) -> None:
    for k in range(work.rows):
        planes = tail(work.planes, (k - k % LANES) * work.words * work.bits + k % LANES)
        for word in range(work.words):
            at = k * work.size + word * _WORD
            low, high = load(work.labellings, at), load(work.labellings, at + LANES)
            for bit in range(work.bits):
                plane = ((low & 1 << bit) != 0) | ((high & 1 << bit) != 0) << LANES
                planes[(word * work.bits + bit) * LANES] = plane


@step
def _tabulate(work: _Work, i: int) -> None:
    """Item m of a table sums the entries whose bit of m is 0. Only columns before i count."""
    for table in range(-(-i // _WORD) * _TABLES):
        sums, j = spread(np.float32(0)), table * _SUBSET
        for bit, without in enumerate((0x5555, 0x3333, 0x0F0F, 0x00FF)):
            if j + bit < i:
                sums = simd.where(without, sums + work.matrix[i * work.size + j + bit], sums)
        store(work.tables, table * LANES, sums)


@step
def _row_sum(work: _Work, i: int, planes: Array) -> Lanes:
    for bit in range(work.bits):
        plane = load(planes, (i // _WORD * work.bits + bit) * LANES)
        store(work.own, bit * LANES, simd.where((plane >> i % _WORD & 1) != 0, np.int32(-1), 0))
    total = spread(np.float32(0))
    for word in range(-(-i // _WORD)):
        unlike = spread(np.int32(0))
        for bit in range(work.bits):
            plane = load(planes, (word * work.bits + bit) * LANES)
            unlike = unlike | (plane ^ load(work.own, bit * LANES))
        # A sum of its own, so that it need not wait for the word before.
        part, tables = spread(np.float32(0)), tail(work.tables, word * _TABLES * LANES)
        for at in range(0, _TABLES * LANES, 2 * LANES):
            first = simd.look_up(load(tables, at), unlike)
            part = part + (first + simd.look_up(load(tables, at + LANES), unlike >> _SUBSET))
            unlike = unlike >> 2 * _SUBSET
        total = total + part
    return total
