"""The ABX test: how often a line is nearer to one of its own group than to one of another.

A triple is X and A from one group and B from another, all of one stratum (a token count), and of
three different sentences. A share is found with X from each group in turn, and the two are
averaged: pooling the triples is biased when groups differ in size and spread. Chance is a half.

Only the distances within strata are needed. They come in the order of `equal_pairs`.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from replication._compute import Array
from replication._compute.compiling import jit
from replication._compute.threads import share_out
from replication.stats.effect import FEWEST_GROUPS, Effect, finite, jackknifed
from replication.stats.permutation import PermutationResult, generator, greater, shuffles

# Counting the ABX triples of some lines without listing them, for many labellings at once.
#
# From each X the other lines are visited, nearest first. A line B then loses to every A visited
# before it, so the time goes as the pairs and not as the triples.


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


CHANCE = 0.5
_SHUFFLES_AT_ONCE = 512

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
    part: Array = condensed[..., i * (2 * len(strata) - i - 3) // 2 + j - 1]
    return part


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

    share: float
    lines: tuple[int, int]  # of each group; their sum is the cell's weight


@dataclass(frozen=True)
class Tally:
    """The shares by (stratum, pair of groups). These are named by value, so any two align."""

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
        return float(_mean(*self._weighted().sum(1)))

    @property
    def left_out(self) -> Array:
        """The value without each of `strata` in turn."""
        weighted = self._weighted()
        return _mean(*(weighted.sum(1, keepdims=True) - weighted))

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
        found = jackknifed(name, self.value, self.left_out, self.lines)
        more: dict[str, float | None] = {}
        if found.low is not None and found.high is not None:
            more |= {"low": max(found.low, 0.0), "high": min(found.high, 1.0)}
        if test:
            more |= {"p": finite(test.p), "z": finite(test.z), "smallest_p": test.smallest_p}
        return found.model_copy(update=more)

    def minus(self, other: "Tally", name: str) -> Effect:
        """This value less the other's at the strata that both have, jackknifed as one number."""
        a, b = self.only(other.strata), other.only(self.strata)
        return jackknifed(name, a.value - b.value, a.left_out - b.left_out, b.lines)

    def _of(self, places: Collection[tuple[Any, Pair]]) -> Self:
        return type(self)({place: cell for place, cell in self.cells.items() if place in places})

    def _weighted(self) -> Array:
        """(2, stratum, pair): each share times its weight, and the weight."""
        row, column = ({x: at for at, x in enumerate(each)} for each in (self.strata, self.pairs))
        weighted = np.zeros((2, len(row), len(column)))
        for (stratum, pair), (share, lines) in self.cells.items():
            weighted[:, row[stratum], column[pair]] = share * sum(lines), sum(lines)
        return weighted


def tally(
    distances: Array,
    strata: Array,
    groups: Array,
    sentences: Array | None = None,
    words: Array | None = None,
) -> Tally:
    """Lines with one value of `sentences` never stand in one triple.

    With `words`, each line's word count, a triple's counts may differ by at most one.
    """
    names, labels = np.unique(groups, return_inverse=True)
    pairs, cells = list(combinations(range(len(names)), 2)), {}
    for rows, triples in _by_stratum(distances, strata, sentences):
        own, sizes = labels[rows, None], np.bincount(labels[rows], minlength=len(names)).tolist()
        if words is None:
            counts = triples.count(own, len(names))
        else:
            counts = _count_among_like(triples, own, len(names), words[rows])
        for (a, b), share in zip(pairs, _shares(counts)[0].tolist(), strict=True):
            if not np.isnan(share):
                place = strata.item(rows[0]), (names.item(a), names.item(b))
                cells[place] = AbxCell(share, (sizes[a], sizes[b]))
    return Tally(cells)


def shuffle_test(
    distances: Array,
    strata: Array,
    groups: Array,
    sentences: Array | None = None,
    *,
    permutations: int,
    seed: int = 0,
) -> PermutationResult:
    """The value against shuffles of the groups within strata, one-sided.

    A group's lines of one sentence are not independent, so they are shuffled as one.
    """
    names, labels = np.unique(groups, return_inverse=True)
    sentences = np.arange(len(labels)) if sentences is None else sentences
    keys = [np.unique(each, return_inverse=True)[1] for each in (strata, sentences, labels)]
    (stratum, _, label), unit = np.unique(keys, axis=1, return_inverse=True)
    blocks, (a, b) = list(_by_stratum(distances, strata, sentences)), np.triu_indices(len(names), 1)

    def values(labellings: Array) -> Array:
        weighted = np.zeros((2, len(labellings), len(a)))
        for rows, triples in blocks:
            own = labellings.T[unit[rows]]
            shares = _shares(triples.count(own, len(names)))
            sizes = np.stack([(own == group).sum(0) for group in range(len(names))], 1)
            weights = np.isfinite(shares) * (sizes[:, a] + sizes[:, b])
            weighted += np.nan_to_num(shares) * weights, weights
        return _mean(*weighted)

    def null(start: int) -> Array:
        count, rng = min(_SHUFFLES_AT_ONCE, permutations - start), generator(seed, "abx", start)
        return np.nan_to_num(values(shuffles(label, count, rng, stratum)[1:]), nan=CHANCE)

    nulls = share_out(null, range(0, permutations, _SHUFFLES_AT_ONCE))
    return greater(np.concatenate([values(label[None]), *nulls]))


def _by_stratum(
    distances: Array, strata: Array, sentences: Array | None
) -> Iterator[tuple[Array, Triples]]:
    """Each stratum that has lines enough for two of each of two groups."""
    sentences = np.arange(len(strata)) if sentences is None else sentences
    blocks = members(strata)
    ends = np.cumsum([len(rows) * (len(rows) - 1) // 2 for rows in blocks])
    if distances.shape != (ends[-1],) or np.isnan(distances).any():
        raise ValueError(f"these strata need {ends[-1]} distances, in the order of `equal_pairs`")
    for rows, own in zip(blocks, np.split(distances, ends[:-1]), strict=True):
        if len(rows) >= 4:
            yield rows, Triples(squareform(own, checks=False), sentences[rows])


def _count_among_like(triples: Triples, labels: Array, groups: int, words: Array) -> Array:
    """A triple whose least count is w lies among the lines of w or w + 1, and not all in w + 1."""

    def among(chosen: Array) -> Array:
        return triples.among(chosen).count(labels[chosen], groups)

    each = [among(np.isin(words, [w, w + 1])) - among(words == w + 1) for w in np.unique(words)]
    counts: Array = np.sum(each, 0)
    return counts


def _shares(counts: Array) -> Array:
    """(labelling, pair of groups). NaN unless there is a triple with X from each of the two."""
    won, triples = counts
    one_way, (a, b) = won / np.where(triples, triples, np.nan), np.triu_indices(len(won), 1)
    shares: Array = (one_way[a, b] + one_way[b, a]).T / 2
    return shares


def _mean(totals: Array, weights: Array) -> Array:
    """Of the pairs of groups that have any weight, along the last axis."""
    present = np.count_nonzero(weights, axis=-1)
    mean: Array = (totals / np.maximum(weights, 1)).sum(-1) / np.where(present, present, np.nan)
    return mean
