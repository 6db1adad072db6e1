"""The sum of a matrix over the pairs that share a label, for `LANES` labellings at once.

Four entries of a row have 16 subsets, whose sums fit in one vector. Which subset shares the row's
label is a 4-bit number, so one look-up stands for four comparisons and additions in every lane
(the method of the Four Russians). Labels are held as bit planes, 32 lines to a word, so that a few
XORs compare a label with 32 others.
"""

from typing import NamedTuple

import numpy as np

from replication._compute import Array
from replication._compute.compiling import bare, kernel, step, tail
from replication._compute.simd import (
    LANES,
    Lanes,
    buffer,
    lane,
    load,
    look_up,
    spread,
    store,
    where,
)

_WORD, _SUBSET = 32, 4
_TABLES = _WORD // _SUBSET  # for each word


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


def add_same_label_sums(matrix: Array, labellings: Array, sums: Array) -> None:
    """Add to each (labelling, label) of `sums`, or, if it has one column, add up the labels."""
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
                    work.sums[first + k] += lane(total, k)
            else:
                for k in range(first, min(first + LANES, work.rows)):
                    label = work.labellings[k * work.size + i] if work.labels > 1 else 0
                    work.sums[k * work.labels + label] += lane(total, k - first)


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
                sums = where(without, sums + work.matrix[i * work.size + j + bit], sums)
        store(work.tables, table * LANES, sums)


@step
def _row_sum(work: _Work, i: int, planes: Array) -> Lanes:
    for bit in range(work.bits):
        plane = load(planes, (i // _WORD * work.bits + bit) * LANES)
        store(work.own, bit * LANES, where((plane >> i % _WORD & 1) != 0, np.int32(-1), 0))
    total = spread(np.float32(0))
    for word in range(-(-i // _WORD)):
        unlike = spread(np.int32(0))
        for bit in range(work.bits):
            plane = load(planes, (word * work.bits + bit) * LANES)
            unlike = unlike | (plane ^ load(work.own, bit * LANES))
        # A sum of its own, so that it need not wait for the word before.
        part, tables = spread(np.float32(0)), tail(work.tables, word * _TABLES * LANES)
        for at in range(0, _TABLES * LANES, 2 * LANES):
            first = look_up(load(tables, at), unlike)
            part = part + (first + look_up(load(tables, at + LANES), unlike >> _SUBSET))
            unlike = unlike >> 2 * _SUBSET
        total = total + part
    return total
