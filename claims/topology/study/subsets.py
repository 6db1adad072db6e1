"""Subsets of the stored lines: all, those matched for length, or those of some languages.

Each has its distance matrices, and keeps the shuffles and resamples that all its tests share.
"""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from scipy.spatial.distance import pdist, squareform

import replication as rp
from replication.claims.topology.study.published import METRICS, Measure
from replication.claims.topology.study.records import Contexts
from replication.corpus.lines import WordLabel
from replication.stats.design import Design, Draws, Within, numbered
from replication.stats.label_sums import PairDistances
from replication.stats.permutation import PermutationResult
from replication.stats.regression import Regression

LANGUAGE, CONCEPT = "ru", "blue"  # of the two blues
MIN_MATCHED_LINES = 10  # a language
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
        raise rp.UnavailableError("it needs Russian lines, with two words for blue")
    return found


def check_matched(languages: np.ndarray, matched: np.ndarray) -> None:
    if (each := matched.sum() // len(set(languages))) < MIN_MATCHED_LINES:
        raise rp.UnavailableError(
            f"only {each} lines a language match in token count, and {MIN_MATCHED_LINES} are needed"
        )


def matched_design(name: str, language: np.ndarray, tokens: np.ndarray, draws: Draws) -> Design:
    """Resampling within each language and token count keeps the lines matched."""
    strata = tokens.astype(int) * (language.max() + 1) + language
    return Design(f"{name} matched", language, strata, draws)


def among(condensed: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """The condensed matrix of some of the lines."""
    square = squareform(condensed, checks=False)[np.ix_(lines, lines)]
    return np.asarray(squareform(square, checks=False))


class LineSubset:
    """Some of the stored lines, in groups by word or by language, and how far those lie apart.

    Each attribute that takes a `Measure` computes its result once.

    Args:
        name: The purpose from which its shuffles and resamples are seeded.
        contexts: The stored lines.
        draws: How many shuffles and resamples to draw.
        by: "word" or "language".
        chosen: A mask of the lines to take; by default, all.
    """

    def __init__(
        self, name: str, contexts: Contexts, draws: Draws, by: str, chosen: np.ndarray | None = None
    ) -> None:
        chosen = np.ones(len(contexts.word), bool) if chosen is None else chosen
        self._contexts, self._chosen = contexts, chosen
        self.languages = contexts.labels("language")[chosen]
        self.concepts = contexts.labels("concept")[chosen]
        self.lemmas = contexts.labels("lemma")[chosen]
        self.language, self.word = numbered(self.languages), numbered(contexts.word[chosen])
        self.counts, self.tokens = contexts.counts[chosen], contexts.counts[chosen, 0]
        group = self.word if by == "word" else self.language
        self.design = Design(name, group, group, draws)
        self.distances = cache(lambda measure: PairDistances(self.condensed(measure)))
        self.blocks = cache(lambda x: self.design.resampling.blocks(self.distances(x), group))
        self.separation = cache(lambda measure: self.design.separation(self.distances(measure)))
        self.test = cache(lambda measure: self.design.test(self.distances(measure)))
        # The same two, against shuffles among lines of one token count.
        self.separation_by_length = cache(lambda x: self._by_length.separation(self.distances(x)))
        self.test_by_length = cache(lambda measure: self._by_length.test(self.distances(measure)))

    def condensed(self, measure: Measure) -> np.ndarray:
        whole = self._contexts.condensed(measure)
        return whole if self._chosen.all() else among(whole, self._chosen)

    def effect(self, key: str, measure: Measure) -> rp.Effect:
        """S, with its test."""
        return self.design.effect(key, self.separation(measure), self.test(measure))

    def effect_by_length(self, key: str, x: Measure) -> rp.Effect:
        """S beyond its mean under shuffles within token count, with their test."""
        return self.design.effect(key, self.separation_by_length(x), self.test_by_length(x))

    @cached_property
    def _by_length(self) -> Within:
        return Within(self.design, self.tokens)


class Languages(LineSubset):
    """A domain's lines by language, with the regression on their distances.

    With `matched` it takes the lines matched for length, and with `only` those of some languages.
    """

    def __init__(
        self,
        name: str,
        contexts: Contexts,
        draws: Draws,
        matched: bool,
        regression_permutations: int = 0,
        only: Sequence[str] = (),
    ) -> None:
        languages = contexts.labels("language")
        chosen = np.isin(languages, only or languages) & (contexts.matched if matched else True)
        super().__init__(name, contexts, draws, "language", chosen)
        if matched:
            check_matched(languages, contexts.matched)
            self.design = matched_design(name, self.language, self.tokens, draws)
        self.codes: list[str] = list(dict.fromkeys(self.languages.tolist()))
        if len(self.codes) < 2:
            raise rp.UnavailableError(f"it needs two languages, and has only {self.codes[0]}")
        self._regression_permutations = regression_permutations
        self.betas = cache(lambda measure: self.regression.betas(self.distances(measure)))
        self._freedman_lane = cache(self._freedman_lane_by_metric)

    @cached_property
    def regression(self) -> Regression:
        return self.regression_with()

    def regression_with(self, *controls: np.ndarray) -> Regression:
        """With some condensed distances as further controls."""
        return Regression([*self._predictors, *controls], self.design.resampling, self._orders)

    def raw_test(self, measure: Measure, model: str) -> PermutationResult:
        return self._raw_tests[model][self._contexts.measures.index(measure)]

    def freedman_lane(self, measure: Measure) -> PermutationResult:
        return self._freedman_lane(measure.dim)[METRICS.index(measure.metric)]

    def _freedman_lane_by_metric(self, dim: int) -> list[PermutationResult]:
        return self.regression.freedman_lane(*(self.distances(Measure(x, dim)) for x in METRICS))

    @cached_property
    def _raw_tests(self) -> dict[str, list[PermutationResult]]:
        return self.regression.raw_tests(*map(self.distances, self._contexts.measures))

    @cached_property
    def _predictors(self) -> list[np.ndarray]:
        """In the order of `PREDICTORS`."""
        return [
            pdist(self.language[:, None], "hamming"),
            1 - pdist(numbered(self.concepts)[:, None], "hamming"),
            *(pdist(count[:, None], "cityblock") for count in self.counts.T),
        ]

    @cached_property
    def _orders(self) -> np.ndarray:
        count = self._regression_permutations
        return self.design.shuffles(np.arange(len(self.language)), count=count)
