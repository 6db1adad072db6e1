"""A set of lines with their distances, and the language effect in it."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Literal

import numpy as np
from scipy.spatial.distance import pdist, squareform

from replication._compute import Array
from replication.errors import UnavailableError
from replication.papers.attention_loops.published import METRICS, Cell
from replication.papers.attention_loops.records import Contexts
from replication.papers.attention_loops.settings import TopologySettings
from replication.stats.design import Design, Draws, numbered
from replication.stats.distances import Distances, gap_test
from replication.stats.permutation import Permuted
from replication.stats.regression import Fit, Regression
from replication.suite.judging.case import Case

RegressionModel = Literal["base", "full"]
MIN_MATCHED_LINES = 10  # a language


def draws_of(case: Case[TopologySettings]) -> Draws:
    return Draws(case.seed, case.permutations, case.settings.resamples)


def check_matched(languages: Array, matched: Array) -> None:
    if (each := matched.sum() // len(set(languages))) < MIN_MATCHED_LINES:
        raise UnavailableError(
            f"only {each} lines a language match in token count, and {MIN_MATCHED_LINES} are needed"
        )


def matched_design(name: str, language: Array, tokens: Array, draws: Draws) -> Design:
    strata = tokens.astype(int) * (language.max() + 1) + language
    return Design(f"{name} matched", language, strata, draws)


class Sample:
    """The `chosen` lines of some contexts."""

    def __init__(self, contexts: Contexts, chosen: Array) -> None:
        self._contexts, self._chosen = contexts, chosen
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

    def __init__(
        self,
        name: str,
        contexts: Contexts,
        matched: bool,
        draws: Draws,
        regression_permutations: int = 0,
    ) -> None:
        if matched:
            languages = np.array([contexts.words[at].language for at in contexts.word])
            check_matched(languages, contexts.matched)
        super().__init__(contexts, contexts.matched | (not matched))
        if len(set(self.languages)) < 2:
            raise UnavailableError(f"it needs two languages, and has only {self.languages[0]}")
        self._regression_permutations = regression_permutations
        self.tokens = self.counts[:, 0]
        self.design = (
            matched_design(name, self.language, self.tokens, draws)
            if matched
            else Design(name, self.language, self.language, draws)
        )
        self.separation = cache(lambda cell: self.design.separation(self.distances(cell)))
        self.test = cache(lambda cell: self.design.test(self.distances(cell)))
        self.within_length = cache(lambda cell: self.against_length(self.distances(cell)))
        self.fit: Callable[[Cell, RegressionModel], Fit] = cache(self._fit)
        self._regression = cache(self._build_regression)

    def against_length(self, distances: Distances) -> tuple[Array, Permuted]:
        """S less its mean under shuffles within token count, and the test on those shuffles."""
        centred = self.design.centred_separation(distances, self.tokens)
        return centred, gap_test(distances, self._by_length)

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
        count = self._regression_permutations
        orders = self.design.shuffles(np.arange(len(self.language)), count=count)
        return Regression(predictors, self.design.resampling, orders)
