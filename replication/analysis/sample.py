"""A set of lines with their distances, and the language effect in it."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Literal

import numpy as np
from scipy.spatial.distance import pdist, squareform

from replication._compute import Array
from replication.errors import UnavailableError
from replication.evidence.parts import Contexts
from replication.published import METRICS, Cell
from replication.settings import Profile
from replication.stats.bootstrap import Resampling, estimate_and_se, ratio
from replication.stats.distances import Distances, gap_test
from replication.stats.effect import Effect, effect
from replication.stats.permutation import Permuted, chance_of_same_label, shuffles
from replication.stats.regression import Fit, Regression
from replication.stats.seeds import generator

RegressionModel = Literal["base", "full"]
MIN_MATCHED_LINES = 10  # a language


def numbered(labels: Array) -> Array:
    """Labels as 0, 1, … in the order in which they first appear."""
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    numbers: Array = np.argsort(np.argsort(first))[inverse]
    return numbers


def check_matched(languages: Array, matched: Array) -> None:
    if (each := matched.sum() // len(set(languages))) < MIN_MATCHED_LINES:
        raise UnavailableError(
            f"only {each} lines a language match in token count, and {MIN_MATCHED_LINES} are needed"
        )


class Design:
    """The shuffles and resamples of some lines, shared by every matrix tested on them."""

    def __init__(self, name: str, group: Array, strata: Array, settings: Profile) -> None:
        self.name, self.group, self._strata, self._settings = name, group, strata, settings

    def shuffles(self, labels: Array, strata: Array | None = None, count: int = 0) -> Array:
        rng = generator(self._settings.seed, self.name, "shuffles")
        return shuffles(labels, count or self._settings.permutations, rng, strata)

    @cached_property
    def labellings(self) -> Array:
        return self.shuffles(self.group)

    @cached_property
    def resampling(self) -> Resampling:
        rng = generator(self._settings.seed, self.name, "resamples")
        return Resampling(self._strata, self._settings.topology.resamples, rng)

    def within_and_between(self, distances: Distances) -> tuple[Array, Array]:
        blocks = self.resampling.blocks(distances, self.group)
        same = np.eye(self.group.max() + 1)
        return blocks.pooled(same), blocks.pooled(1 - same)

    def separation(self, distances: Distances) -> Array:
        within, between = self.within_and_between(distances)
        return ratio(between - within, within)

    def test(self, distances: Distances) -> Permuted:
        return gap_test(distances, self.labellings)

    def effect(self, name: str, statistic: Array, test: Permuted | None = None) -> Effect:
        return effect(name, *estimate_and_se(statistic), len(self.group), test)


def matched_design(name: str, language: Array, tokens: Array, settings: Profile) -> Design:
    strata = tokens.astype(int) * (language.max() + 1) + language
    return Design(f"{name} matched", language, strata, settings)


class Sample:
    """The `chosen` lines of some contexts."""

    def __init__(self, contexts: Contexts, chosen: Array, settings: Profile) -> None:
        self._contexts, self._chosen, self._settings = contexts, chosen, settings
        words = [contexts.words[at] for at in contexts.word[chosen]]
        self.languages = np.array([word.language for word in words])
        self.concepts = np.array([word.concept for word in words])
        self.lemmas = np.array([word.lemma for word in words])
        self.language, self.word = numbered(self.languages), numbered(contexts.word[chosen])
        self.counts = contexts.counts[chosen]
        self.distances: Callable[[Cell], Distances] = cache(self._distances)

    def condensed(self, cell: Cell) -> Array:
        whole: Array = self._contexts.distances[METRICS.index(cell.metric), cell.dim]
        if self._chosen.all():
            return whole
        square = squareform(whole, checks=False)[np.ix_(self._chosen, self._chosen)]
        part: Array = squareform(square, checks=False)
        return part

    def _distances(self, cell: Cell) -> Distances:
        return Distances(self.condensed(cell))


class Languages(Sample):
    """All lines of a domain, or those matched for length, compared between languages."""

    def __init__(self, name: str, contexts: Contexts, matched: bool, settings: Profile) -> None:
        if matched:
            languages = np.array([contexts.words[at].language for at in contexts.word])
            check_matched(languages, contexts.matched)
        super().__init__(contexts, contexts.matched | (not matched), settings)
        self.tokens = self.counts[:, 0]
        self.design = (
            matched_design(name, self.language, self.tokens, settings)
            if matched
            else Design(name, self.language, self.language, settings)
        )
        self.separation = cache(lambda cell: self.design.separation(self.distances(cell)))
        self.test = cache(lambda cell: self.design.test(self.distances(cell)))
        self.within_length = cache(lambda cell: self.against_length(self.distances(cell)))
        self.fit: Callable[[Cell, RegressionModel], Fit] = cache(self._fit)
        self._regression = cache(self._build_regression)

    def against_length(self, distances: Distances) -> tuple[Array, Permuted]:
        """S less its mean under shuffles within token count, and the test on those shuffles."""
        same = chance_of_same_label(self.language, self.tokens)
        different = 1 - same - np.eye(len(same), dtype=np.float32)
        mean = self.design.resampling.pair_mean
        expected = mean(distances, different) - mean(distances, same)
        within, between = self.design.within_and_between(distances)
        return ratio(between - within - expected, within), gap_test(distances, self._by_length)

    @cached_property
    def _by_length(self) -> Array:
        return self.design.shuffles(self.language, self.tokens)

    def _fit(self, cell: Cell, model: RegressionModel) -> Fit:
        return self._regression(model).fit(self.distances(cell))

    def _build_regression(self, model: RegressionModel) -> Regression:
        predictors = [
            pdist(self.language[:, None], "hamming"),
            1 - pdist(numbered(self.concepts)[:, None], "hamming"),
        ]
        if model == "full":
            predictors += [pdist(count[:, None], "cityblock") for count in self.counts.T]
        count = self._settings.topology.regression_permutations
        orders = self.design.shuffles(np.arange(len(self.language)), count=count)
        return Regression(predictors, self.design.resampling, orders)
