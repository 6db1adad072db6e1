"""Counting the ABX triples of some lines without listing them, for many labellings at once.

From each X the other lines are visited, nearest first. A line B then loses to every A visited
before it, so the time goes as the pairs and not as the triples.
"""

from typing import Self

import numpy as np

from replication._compute import Array
from replication._compute.compiling import jit


class Triples:
    """The triples of lines of three different sentences."""

    def __init__(self, square: Array, sentences: Array) -> None:
        self._square = np.ascontiguousarray(square, np.float64)
        self._sentences = np.unique(sentences, return_inverse=True)[1]
        self._order = np.argsort(square, axis=1).astype(np.int32)
        same = self._sentences[:, None] == self._sentences
        self._twins = np.ascontiguousarray(np.argwhere(same & ~np.eye(len(same), dtype=bool)))

    def among(self, chosen: Array) -> Self:
        return type(self)(self._square[np.ix_(chosen, chosen)], self._sentences[chosen])

    def count(self, labels: Array, groups: int) -> Array:
        """For (line, labelling) labels, counts by (won or all, X's group, B's group, labelling).

        A triple is won if X is nearer to A than to B, and half won in a tie.
        """
        labels = np.ascontiguousarray(labels, np.int32)
        sizes = np.stack([(labels == group).sum(0, dtype=np.int32) for group in range(groups)])
        counts = np.zeros((2, groups, *sizes.shape))
        _count(self._square, self._order, self._sentences, self._twins, labels, sizes, counts)
        return counts


@jit
def _count(
    square: Array,
    order: Array,
    sentences: Array,
    twins: Array,
    labels: Array,
    sizes: Array,
    counts: Array,
) -> None:
    for x in range(len(square)):
        own, row, others = labels[x], square[x], sizes.copy()
        halves = _halves_won(row, order[x][sentences[order[x]] != sentences[x]], own, labels, sizes)
        for line in np.flatnonzero(sentences == sentences[x]):
            for k in range(len(own)):
                others[labels[line, k], k] -= 1
        for group in range(len(sizes)):
            for k in range(len(own)):
                counts[0, own[k], group, k] += halves[group, k] / 2
                counts[1, own[k], group, k] += others[own[k], k] * others[group, k]
        # That has counted the triples whose A and B are one sentence, so they are taken out.
        for a, b in twins:
            if sentences[a] != sentences[x]:
                won = (row[a] < row[b]) + (row[a] == row[b]) / 2
                for k in range(len(own)):
                    counted = labels[a, k] == own[k]
                    counts[0, own[k], labels[b, k], k] -= counted * won
                    counts[1, own[k], labels[b, k], k] -= counted


@jit
def _halves_won(row: Array, order: Array, own: Array, labels: Array, sizes: Array) -> Array:
    """(B's group, labelling). The inner loops run over the labellings, and so vectorise."""
    halves, nearer, start = np.zeros_like(sizes), np.zeros_like(own), 0
    for stop in range(1, len(order) + 1):
        if stop < len(order) and row[order[stop]] == row[order[start]]:
            continue
        # An A counts one half against the lines that it ties with, and two against later ones.
        _add_own(order[start:stop], own, labels, nearer)
        for b in order[start:stop]:
            for group in range(len(halves)):
                for k in range(len(own)):
                    halves[group, k] += nearer[k] * (labels[b, k] == np.int32(group))
        _add_own(order[start:stop], own, labels, nearer)
        start = stop
    return halves


@jit
def _add_own(lines: Array, own: Array, labels: Array, nearer: Array) -> None:
    for a in lines:
        for k in range(len(own)):
            nearer[k] += labels[a, k] == own[k]
