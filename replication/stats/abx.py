"""ABX accuracy: how often a line is nearer to one of its own group than to one of another.

A triple is X and A from one group and B from another, all of one stratum (such as a token count),
and of three different sentences. It is won if X is nearer to A than to B, and half won in a tie.
The accuracy is found with X from each of two groups in turn, and the two are averaged: pooling the
triples is biased when groups differ in size and spread. Chance is a half.

Only the distances within strata are needed. They come in the order of `equal_pairs`.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from replication._compute import Array
from replication._compute.compiling import bare, jit, kernel, step
from replication._compute.simd import LANES, Lanes, buffer, load, spread, store, where
from replication._compute.threads import share_out
from replication.stats.effect import FEWEST_GROUPS, Effect, effect, jackknife_error
from replication.stats.permutation import PermutationResult, generator, greater, shuffles

CHANCE = 0.5
_PLACE = 2**31 - 1  # all bits of an int32 but the sign
_SHUFFLES_AT_ONCE = 512
_WEIGHTS_AT_ONCE = 2**21

Pair = tuple[Any, Any]  # two groups, the lesser first


def members(strata: Array) -> list[Array]:
    """The lines of each stratum, from the least stratum up."""
    starts = np.unique(strata, return_counts=True)[1].cumsum()[:-1]
    return np.split(np.argsort(strata, kind="stable"), starts)


def equal_pairs(strata: Array) -> tuple[Array, Array]:
    """The pairs i < j of equal stratum: from the least stratum up, and in pdist order in each."""
    i, j = np.hstack([rows[np.array(np.triu_indices(len(rows), 1))] for rows in members(strata)])
    return i, j


def of_equal_pairs(condensed: Array, strata: Array) -> Array:
    """Those pairs' part of all the distances, which lie in pdist order along the last axis."""
    i, j = equal_pairs(strata)
    return condensed[..., i * (2 * len(strata) - i - 3) // 2 + j - 1]


def same_text(distances: Array, strata: Array) -> Array:
    """A sentence number for each line, where the text is gone: equal texts are at distance 0."""
    i, j = equal_pairs(strata)
    return linked(i[distances == 0], j[distances == 0], len(strata))


def linked(i: Array, j: Array, size: int) -> Array:
    """A number for each of `size` lines, which lines `i[k]` and `j[k]` share."""
    numbers: Array = connected_components(coo_array((np.ones(len(i)), (i, j)), (size, size)))[1]
    return numbers


class AbxCell(NamedTuple):
    """Two groups in one stratum."""

    accuracy: float
    lines: tuple[int, int]  # of each group; their sum is the cell's weight


@dataclass(frozen=True)
class Tally:
    """ABX accuracy by (stratum, pair of groups). These are named by value, so any two align."""

    cells: dict[tuple[Any, Pair], AbxCell]

    @property
    def strata(self) -> list[Any]:
        return sorted({stratum for stratum, _ in self.cells})

    @property
    def pairs(self) -> list[Pair]:
        return sorted({pair for _, pair in self.cells})

    @property
    def lines(self) -> int:
        sizes = {
            (stratum, group): size
            for (stratum, pair), cell in self.cells.items()
            for group, size in zip(pair, cell.lines, strict=True)
        }
        return sum(sizes.values())

    @property
    def value(self) -> float:
        """The mean over pairs of groups, each with its strata weighted by their lines, or NaN."""
        return float(_mean(*self._weighted.sum(1)))

    @property
    def left_out(self) -> Array:
        """The value without each of `strata` in turn."""
        return _mean(*(self._weighted.sum(1, keepdims=True) - self._weighted))

    def only(
        self, strata: Collection[Any] | None = None, pairs: Collection[Pair] | None = None
    ) -> Self:
        strata = set(self.strata if strata is None else strata)
        pairs = {(min(pair), max(pair)) for pair in (self.pairs if pairs is None else pairs)}
        return self._of({(t, pair) for t, pair in self.cells if t in strata and pair in pairs})

    def with_intervals(self) -> Self:
        """Only the pairs of groups that have enough strata for an interval of their own."""
        counts = Counter(pair for _, pair in self.cells)
        return self.only(pairs=[pair for pair in counts if counts[pair] >= FEWEST_GROUPS])

    def shared_with(self, other: "Tally") -> Self:
        """Only the cells that `other` has too."""
        return self._of(other.cells)

    def effect(self, name: str, test: PermutationResult | None = None) -> Effect:
        """The value, with a jackknife over strata. n counts the lines."""
        se, t = jackknife_error(self.left_out)
        return effect(name, self.value, se, self.lines, test, (0, 1), t)

    def minus(self, other: "Tally", name: str) -> Effect:
        """This value less the other's at the strata that both have, jackknifed as one number."""
        a, b = self.only(other.strata), other.only(self.strata)
        se, t = jackknife_error(a.left_out - b.left_out)
        return effect(name, a.value - b.value, se, b.lines, critical=t)

    def _of(self, places: Collection[tuple[Any, Pair]]) -> Self:
        return type(self)({place: cell for place, cell in self.cells.items() if place in places})

    @cached_property
    def _weighted(self) -> Array:
        """(2, stratum, pair): each accuracy times its weight, and the weight."""
        row, column = ({x: at for at, x in enumerate(each)} for each in (self.strata, self.pairs))
        weighted = np.zeros((2, len(row), len(column)))
        for (stratum, pair), (accuracy, lines) in self.cells.items():
            weighted[:, row[stratum], column[pair]] = accuracy * sum(lines), sum(lines)
        return weighted


class AbxTest:
    """The ABX test of some lines, under one or more sets of distances, such as one for each head.

    `distances` is (set, pair). The other arguments label each line. Lines with one value of
    `sentences` never stand in one triple.
    """

    def __init__(self, distances: Array, strata: Array, groups: Array, sentences: Array) -> None:
        self._names, self._labels = np.unique(groups, return_inverse=True)
        self._sets, self._sentences = len(distances), np.unique(sentences, return_inverse=True)[1]
        self._strata, blocks = strata, members(strata)
        ends = np.cumsum([len(rows) * (len(rows) - 1) // 2 for rows in blocks])
        if distances.shape[1:] != (ends[-1],) or np.isnan(distances).any():
            raise ValueError(f"these strata need {ends[-1]} distances, ordered as `equal_pairs`")
        self._blocks = [
            _block(rows, own, self._sentences[rows], self._labels[rows])
            for rows, own in zip(blocks, np.split(distances, ends[:-1], 1), strict=True)
            if len(rows) >= 4  # two of each of two groups
        ]

    def tallies(self, words: Array | None = None) -> list[Tally]:
        """One for each set. With each line's word count, a triple's may differ by at most one."""
        cells: list[dict[tuple[Any, Pair], AbxCell]] = [{} for _ in range(self._sets)]
        words = np.zeros_like(self._labels) if words is None else words
        for block in self._blocks:
            present, labels = np.unique(self._labels[block.rows], return_inverse=True)
            names, sizes = self._names[present].tolist(), np.bincount(labels).tolist()
            won, triples = _count_among_like(block, labels, len(names), words[block.rows])
            for a, b in combinations(range(len(names)), 2):
                if triples[a, b] and triples[b, a]:
                    place = self._strata.item(block.rows[0]), (names[a], names[b])
                    accuracy = (won[:, a, b] / triples[a, b] + won[:, b, a] / triples[b, a]) / 2
                    for own, each in zip(cells, accuracy.tolist(), strict=True):
                        own[place] = AbxCell(each, (sizes[a], sizes[b]))
        return [*map(Tally, cells)]

    def permutation_tests(self, permutations: int, seed: int = 0) -> list[PermutationResult]:
        """Each set's accuracy against the same shuffles of the groups within strata, one-sided.

        A group's lines of one sentence are not independent, so they are shuffled as one.
        """
        keys = np.unique(self._strata, return_inverse=True)[1], self._sentences, self._labels
        (stratum, _, label), unit = np.unique(keys, axis=1, return_inverse=True)
        most = max(_WEIGHTS_AT_ONCE // (len(self._blocks) * len(self._names) ** 2), 1)

        def null(start: int) -> Array:
            count, rng = min(_SHUFFLES_AT_ONCE, permutations - start), generator(seed, "abx", start)
            labellings = shuffles(label, count, rng, stratum)[1:, unit]
            some = np.split(labellings, range(most, count, most))
            accuracies = np.hstack([*map(self._accuracies, some)])
            return np.where(np.isnan(accuracies), CHANCE, accuracies)

        nulls = share_out(null, range(0, permutations, _SHUFFLES_AT_ONCE))
        return [*map(greater, np.hstack([self._accuracies(self._labels[None]), *nulls]))]

    def _accuracies(self, labellings: Array) -> Array:
        """(set, labelling): `Tally.value`, as a weighted sum of the triples that are won.

        What a triple weighs depends on the labelling alone, so all sets share that work.
        """
        labels = [labellings[:, block.rows].astype(np.int16, order="C") for block in self._blocks]
        triples = np.zeros((len(labels), len(labellings), len(self._names), len(self._names)))
        lines, total = np.zeros_like(triples), np.zeros((self._sets, len(labellings)))
        for at, block in enumerate(self._blocks):
            _count_triples(block.twins, labels[at], triples[at], lines[at])
        pairs = np.count_nonzero(of_pair := lines.sum(0), axis=(1, 2), keepdims=True)
        weights = lines / np.maximum(triples * (of_pair * pairs), 1)
        for at, block in enumerate(self._blocks):
            total += _won(block, labels[at], weights[at], np.zeros_like(block.rows))[0]
        total[:, pairs.ravel() == 0] = np.nan
        return total


class _Block(NamedTuple):
    """The lines of one stratum."""

    rows: Array
    distances: Array  # (X, set, line)
    # (X, set, rank): the lines times `LANES`, nearest first. The sign marks a tie with the next.
    nearest: Array
    sentences: Array
    twins: Array  # the ordered pairs of lines of one sentence
    translations: Array  # those of them that lie in two groups


def _block(rows: Array, distances: Array, sentences: Array, labels: Array) -> _Block:
    i, j = np.triu_indices(len(rows), 1)
    squares = np.full((len(rows), len(distances), len(rows)), -np.inf)  # so that X comes first
    squares[i, :, j] = squares[j, :, i] = distances.T
    same = (sentences[:, None] == sentences) & ~np.eye(len(rows), dtype=bool)
    twins = (np.argwhere(each).copy() for each in (same, same & (labels[:, None] != labels)))
    nearest, ordered = squares.argsort().astype(np.int32) * LANES, np.sort(squares)
    nearest[..., :-1][ordered[..., :-1] == ordered[..., 1:]] |= ~_PLACE
    return _Block(rows, squares, nearest, sentences, *twins)


def _count_among_like(
    block: _Block, labels: Array, groups: int, words: Array
) -> tuple[Array, Array]:
    """The (set, X's group, B's group) triples that are won, and the (group, group) triples.

    A triple whose least word count is w lies among the lines of w or w + 1, and not all in w + 1.
    """
    size = groups + 1  # the lines that are not chosen make a group of their own
    won, triples = np.zeros((size, block.distances.shape[1], size)), np.zeros((size, size))
    each_group = np.repeat(np.eye(size)[:, None], size, 1)  # labelling k weighs only Bs of group k
    for w in np.unique(words):
        for sign, chosen in (1, np.isin(words, [w, w + 1])), (-1, words == w + 1):
            if chosen.any():
                own = np.where(chosen, labels, groups).astype(np.int16)
                counts = np.zeros((2, 1, size, size))
                _count_triples(block.twins, own[None], *counts)
                won += sign * _won(block, np.tile(own, (size, 1)), each_group, own, size)
                triples += sign * counts[0, 0]
    return won.swapaxes(0, 1), triples


@jit
def _count_triples(twins: Array, labels: Array, triples: Array, lines: Array) -> None:
    """Fill the (labelling, X's group, B's group) triples, and the lines of groups that have any."""
    groups = triples.shape[1]
    sizes, pairs, partners = np.zeros(groups), np.zeros(groups), np.zeros(labels.shape[1])
    for k, label in enumerate(labels):
        sizes[:] = pairs[:] = 0
        for own in label:
            sizes[own] += 1
        # A line's partners are those of its group and another sentence: any can be its A.
        for x, own in enumerate(label):
            partners[x] = sizes[own] - 1
        for a, b in twins:
            partners[a] -= label[a] == label[b]
        for x, own in enumerate(label):
            pairs[own] += partners[x]
        for a, b in twins:  # B may be of the sentence of neither X nor A
            triples[k, label[a], label[b]] -= 2 * partners[a]
        for g in range(groups):
            for h in range(g):
                triples[k, g, h] += pairs[g] * sizes[h]
                triples[k, h, g] += pairs[h] * sizes[g]
                if triples[k, g, h] and triples[k, h, g]:
                    lines[k, g, h] = lines[k, h, g] = sizes[g] + sizes[h]


def _won(block: _Block, labels: Array, weights: Array, bins: Array, size: int = 1) -> Array:
    """(X's bin, set, labelling): the weight of the triples that are won.

    `labels` is (labelling, line), and `weights` is (labelling, X's group, B's group).
    """
    whole = np.resize(labels, (-(-len(labels) // LANES), LANES, len(bins)))
    won = np.zeros((size, len(whole), block.distances.shape[1], LANES))
    places = whole.swapaxes(1, 2).copy() * LANES + np.arange(LANES, dtype=np.int16)
    scratch = tuple(buffer(x * LANES) for x in (len(bins), len(bins), weights.shape[2]))
    _add_won(block, places, weights, bins.astype(np.int64), scratch, won)
    return won.swapaxes(1, 2).reshape(size, won.shape[2], -1)[..., : len(labels)]


@kernel
def _add_won(
    block: _Block, places: Array, weights: Array, bins: Array, scratch: Any, won: Array
) -> None:
    """A vector holds `LANES` labellings, and `places` is (vector, line, lane).

    `won` is (bin, vector, set, lane), so that the sets' sums lie side by side in memory.

    For the X in hand, `table` has each (group, lane)'s weight, and a line's label is its place
    there. `a` is 1 where a line can be A, and `b` is its weight as B.
    """
    a, b, table, size = bare(scratch[0]), bare(scratch[1]), bare(scratch[2]), len(bins)
    for x in range(size):
        for first in range(0, len(weights), LANES):
            place, sums = bare(places[first // LANES]), bare(won[bins[x], first // LANES])
            for k in range(min(LANES, len(weights) - first)):
                weight = bare(weights[first + k, place[x * LANES + k] // LANES])
                for group in range(weights.shape[2]):
                    table[group * LANES + k] = weight[group]
            for line in range(size):
                counted, at = block.sentences[line] != block.sentences[x], line * LANES
                store(a, at, where(load(place, at) == load(place, x * LANES), 1.0 * counted, 0.0))
                for k in range(LANES):
                    b[at + k] = table[place[at + k]] if counted else 0.0
            for one in range(won.shape[2]):
                row = bare(block.distances[x, one])
                total = _scan(bare(block.nearest[x, one]), size, a, b)
                # That has counted the triples whose A and B are one sentence.
                for i, j in block.translations:
                    score = (row[i] < row[j]) + (row[i] == row[j]) / 2
                    total = total - load(a, i * LANES) * load(b, j * LANES) * score
                store(sums, one * LANES, load(sums, one * LANES) + total)


@step
def _scan(nearest: Array, size: int, as_a: Array, as_b: Array) -> Lanes:
    """Each B loses to every A that is nearer to X, so the time goes as pairs and not as triples."""
    total = nearer = spread(0.0)
    at = 1  # past X itself
    while at < size:
        a, b = load(as_a, nearest[at] & _PLACE), load(as_b, nearest[at] & _PLACE)
        if nearest[at] < 0:
            while nearest[at] < 0:
                at += 1
                a, b = a + load(as_a, nearest[at] & _PLACE), b + load(as_b, nearest[at] & _PLACE)
            total = total + a * b * 0.5
        total, nearer, at = total + nearer * b, nearer + a, at + 1
    return total


def _mean(totals: Array, weights: Array) -> Array:
    """Of the pairs of groups that have any weight, along the last axis."""
    present = np.count_nonzero(weights, axis=-1)
    mean: Array = (totals / np.maximum(weights, 1)).sum(-1) / np.where(present, present, np.nan)
    return mean
