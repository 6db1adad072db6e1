"""Separation: S = (between − within) / within, of the mean distances between and within groups.

A `Design` draws the shuffles for its permutation test and the resamples for its interval once, and
uses them for every distance matrix over the same lines.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from replication._compute import Array
from replication.stats.bootstrap import Resampling, ratio
from replication.stats.effect import Effect, effect, estimate_and_se
from replication.stats.label_sums import PairDistances, gap_test
from replication.stats.permutation import PermutationResult, generator, shuffles


class Draws(NamedTuple):
    """How many shuffles and resamples to draw, and from which seed."""

    seed: int
    permutations: int
    resamples: int


def numbered(labels: Array) -> Array:
    """Labels as 0, 1, … in the order in which they first appear."""
    return pd.factorize(labels)[0]


class Design:
    """The shuffles and resamples of some lines, shared by every matrix tested on them."""

    def __init__(self, name: str, group: Array, strata: Array, draws: Draws) -> None:
        self.name, self.group, self._strata, self._draws = name, group, strata, draws

    def shuffles(self, labels: Array, strata: Array | None = None, count: int = 0) -> Array:
        rng = generator(self._draws.seed, self.name, "shuffles")
        return shuffles(labels, count or self._draws.permutations, rng, strata)

    @cached_property
    def labellings(self) -> Array:
        return self.shuffles(self.group)

    @cached_property
    def resampling(self) -> Resampling:
        rng = generator(self._draws.seed, self.name, "resamples")
        return Resampling(self._strata, self._draws.resamples, rng)

    def within_and_between(self, distances: PairDistances) -> tuple[Array, Array]:
        blocks = self.resampling.blocks(distances, self.group)
        same = np.eye(self.group.max() + 1)
        return blocks.pooled(same), blocks.pooled(1 - same)

    def separation(self, distances: PairDistances) -> Array:
        within, between = self.within_and_between(distances)
        return ratio(between - within, within)

    def test(self, distances: PairDistances) -> PermutationResult:
        return gap_test(distances, self.labellings)

    def effect(self, name: str, statistic: Array, test: PermutationResult | None = None) -> Effect:
        return effect(name, *estimate_and_se(statistic), len(self.group), test)


class Within:
    """A design whose labels are shuffled only among lines of one stratum."""

    def __init__(self, design: Design, strata: Array) -> None:
        self._design, self._strata = design, strata

    def separation(self, distances: PairDistances) -> Array:
        """The separation less its mean under the shuffles."""
        pair_sum = self._design.resampling.pair_sum
        same, different = (pair_sum(distances.centred * x) / count for x, count in self._chances)
        within, between = self._design.within_and_between(distances)
        return ratio(between - within - (different - same), within)

    def test(self, distances: PairDistances) -> PermutationResult:
        return gap_test(distances, self._labellings)

    @cached_property
    def _labellings(self) -> Array:
        return self._design.shuffles(self._design.group, self._strata)

    @cached_property
    def _chances(self) -> list[tuple[Array, Array]]:
        """Each pair's chance of one label, and of two, each with its resampled total."""
        same = chance_of_same_label(self._design.group, self._strata)
        different = 1 - same - np.eye(len(same), dtype=np.float32)
        return [(each, self._design.resampling.pair_sum(each)) for each in (same, different)]


def chance_of_same_label(labels: Array, strata: Array) -> Array:
    """For each pair, the probability that a shuffle within `strata` gives both one label."""
    stratum = np.unique(strata, return_inverse=True)[1]
    counts = np.zeros((stratum.max() + 1, labels.max() + 1))
    np.add.at(counts, (stratum, labels), 1)
    sizes = counts.sum(1)
    possible = np.outer(sizes, sizes) - np.diag(sizes)
    chance = (counts @ counts.T - np.diag(sizes)) / np.maximum(possible, 1)
    pairs: Array = chance.astype(np.float32)[np.ix_(stratum, stratum)]
    np.fill_diagonal(pairs, 0)
    return pairs


def matched(groups: Array, values: Array, rng: np.random.Generator) -> Array:
    """A mask that keeps, for each value, the same number of items of each group, at random."""
    luck = rng.random(len(groups))
    kept = np.zeros(len(groups), bool)
    for value in np.unique(values):
        members = [np.flatnonzero((values == value) & (groups == g)) for g in np.unique(groups)]
        for each in members:
            kept[each[np.argsort(luck[each])][: min(map(len, members))]] = True
    return kept
