"""Subsets of the stored lines: all, those matched for length, or those of some languages.

Each has its distance matrices, and keeps the shuffles and resamples that all its tests share.
"""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from scipy.spatial.distance import pdist, squareform

from replication._compute import Array
from replication.claims.topology.study import MIN_MATCHED_LINES
from replication.claims.topology.study.published import METRICS, Measure
from replication.claims.topology.study.records import Contexts
from replication.corpus.lines import WordLabel
from replication.errors import UnavailableError
from replication.stats.bootstrap import ratio
from replication.stats.design import Design, Draws, Within, numbered
from replication.stats.effect import Effect, effect, estimate_and_se
from replication.stats.label_sums import PairDistances
from replication.stats.permutation import PermutationResult
from replication.stats.regression import Regression

LANGUAGE, CONCEPT = "ru", "blue"  # of the two blues
PREDICTORS = (
    "language",
    "concept",
    "token count",
    "fertility",
    "the share of pieces that continue a word",
    "the target word's pieces",
)


def blues_among(words: list[WordLabel]) -> list[str]:
    found = [w.lemma for w in words if (w.language, w.concept) == (LANGUAGE, CONCEPT)]
    if len(found) != 2:
        raise UnavailableError("it needs Russian lines, with two words for blue")
    return found


def check_matched(languages: Array, matched: Array) -> None:
    if (each := matched.sum() // len(set(languages))) < MIN_MATCHED_LINES:
        raise UnavailableError(
            f"only {each} lines a language match in token count, and {MIN_MATCHED_LINES} are needed"
        )


def matched_design(name: str, language: Array, tokens: Array, draws: Draws) -> Design:
    """Resampling within each language and token count keeps the lines matched."""
    strata = tokens.astype(int) * (language.max() + 1) + language
    return Design(f"{name} matched", language, strata, draws)


def among(condensed: Array, lines: Array) -> Array:
    """The condensed matrix of some of the lines."""
    square = squareform(condensed, checks=False)[np.ix_(lines, lines)]
    return np.asarray(squareform(square, checks=False))


def quotient(key: str, part: Array, whole: Array, lines: int) -> Effect:
    """Undefined unless the whole is clearly above 0: a ratio to noise has no honest interval."""
    if (effect(key, *estimate_and_se(whole)).low or 0) <= 0:
        return Effect(name=key, n=lines)
    return effect(key, *estimate_and_se(ratio(part, whole)), lines)


class LineSubset:
    """The `chosen` lines of some contexts, or by default all."""

    def __init__(self, contexts: Contexts, chosen: Array | None = None) -> None:
        chosen = np.ones(len(contexts.word), bool) if chosen is None else chosen
        self._contexts, self._chosen = contexts, chosen
        words = [contexts.words[at] for at in contexts.word[chosen]]
        self.languages = np.array([word.language for word in words])
        self.concepts = np.array([word.concept for word in words])
        self.lemmas = np.array([word.lemma for word in words])
        self.language, self.word = numbered(self.languages), numbered(contexts.word[chosen])
        self.counts = contexts.counts[chosen]
        self.tokens = self.counts[:, 0]
        self.distances = cache(lambda measure: PairDistances(self.condensed(measure)))

    def condensed(self, measure: Measure) -> Array:
        whole = self._contexts.condensed(measure)
        return whole if self._chosen.all() else among(whole, self._chosen)


class Languages(LineSubset):
    """All lines of a domain, or those matched for length, compared between languages."""

    def __init__(
        self,
        name: str,
        contexts: Contexts,
        matched: bool,
        draws: Draws,
        regression_permutations: int = 0,
        only: Sequence[str] = (),
    ) -> None:
        """With `only`, only those languages' lines are taken."""
        languages = np.array([word.language for word in contexts.words])[contexts.word]
        if matched:
            check_matched(languages, contexts.matched)
        wanted = np.isin(languages, only) | (not only)
        super().__init__(contexts, wanted & (contexts.matched | (not matched)))
        self.codes: list[str] = list(dict.fromkeys(self.languages.tolist()))
        if len(self.codes) < 2:
            raise UnavailableError(f"it needs two languages, and has only {self.codes[0]}")
        self._regression_permutations = regression_permutations
        self.design = (
            matched_design(name, self.language, self.tokens, draws)
            if matched
            else Design(name, self.language, self.language, draws)
        )
        self.separation = cache(lambda measure: self.design.separation(self.distances(measure)))
        self.test = cache(lambda measure: self.design.test(self.distances(measure)))
        self.centred = cache(lambda measure: self.by_length.separation(self.distances(measure)))
        self.test_by_length = cache(lambda measure: self.by_length.test(self.distances(measure)))
        self.betas = cache(lambda measure: self.regression.betas(self.distances(measure)))
        self._freedman_lane = cache(
            lambda dim: self.regression.freedman_lane(
                *(self.distances(Measure(metric, dim)) for metric in METRICS)
            )
        )

    @cached_property
    def by_length(self) -> Within:
        return Within(self.design, self.tokens)

    @cached_property
    def regression(self) -> Regression:
        return self.regression_with()

    def regression_with(self, *controls: Array) -> Regression:
        """With some condensed distances as further controls."""
        return Regression([*self._predictors, *controls], self.design.resampling, self._orders)

    def raw_test(self, measure: Measure, model: str) -> PermutationResult:
        return self._raw_tests[model][self._contexts.measures.index(measure)]

    def freedman_lane(self, measure: Measure) -> PermutationResult:
        return self._freedman_lane(measure.dim)[METRICS.index(measure.metric)]

    @cached_property
    def _raw_tests(self) -> dict[str, list[PermutationResult]]:
        return self.regression.raw_tests(*map(self.distances, self._contexts.measures))

    @cached_property
    def _predictors(self) -> list[Array]:
        """In the order of `PREDICTORS`."""
        return [
            pdist(self.language[:, None], "hamming"),
            1 - pdist(numbered(self.concepts)[:, None], "hamming"),
            *(pdist(count[:, None], "cityblock") for count in self.counts.T),
        ]

    @cached_property
    def _orders(self) -> Array:
        count = self._regression_permutations
        return self.design.shuffles(np.arange(len(self.language)), count=count)
