"""The two Russian blues: against each other, and against their translations."""

from collections.abc import Callable
from functools import cache, cached_property
from itertools import combinations

import numpy as np
from scipy.spatial.distance import squareform

from replication._compute import Array
from replication.claims.topology.study import names
from replication.claims.topology.study.published import Measure
from replication.claims.topology.study.records import Contexts
from replication.claims.topology.study.subsets import LineSubset
from replication.corpus.lines import WordLabel
from replication.errors import UnavailableError
from replication.stats.bootstrap import Blocks, ratio
from replication.stats.design import Design, Draws, Within, numbered
from replication.stats.effect import Effect
from replication.stats.pair_means import (
    PairDistances,
    above_median_of_others,
    gap_test,
    label_pair_means,
    same_label_sums,
)
from replication.stats.permutation import PermutationResult, two_sided

LANGUAGE, CONCEPT = "ru", "blue"


def blues_among(words: list[WordLabel]) -> list[str]:
    found = [w.lemma for w in words if (w.language, w.concept) == (LANGUAGE, CONCEPT)]
    if len(found) != 2:
        raise UnavailableError("it needs Russian lines, with two words for blue")
    return found


class Blues:
    def __init__(self, need: Callable[[str], Contexts], draws: Draws) -> None:
        self._need, self._draws = need, draws
        self.split, self.direct = cache(self._split), cache(self._direct)
        self.triples = cache(self._triples)
        self._gaps, self._sums = cache(self._permuted_gaps), cache(self._permuted_sums)
        self._shuffled, self._blocks = cache(self._shuffled_concepts), cache(self._language_blocks)
        self.centred = cache(lambda x: self.by_length.separation(self.both[0].distances(x)))

    @cached_property
    def lemmas(self) -> list[str]:
        return blues_among(self._need("color").words)

    @cached_property
    def russian(self) -> tuple[LineSubset, Design]:
        contexts: Contexts = self._need("color")
        russian = np.array([word.language == LANGUAGE for word in contexts.words])
        sample = LineSubset(contexts, russian[contexts.word])
        return sample, Design("russian", sample.word, sample.word, self._draws)

    @cached_property
    def pair(self) -> int:
        """The blues' place among the pairs of Russian words."""
        first, second = self.lemmas
        return list(combinations(dict.fromkeys(self.russian[0].lemmas), 2)).index((first, second))

    def _split(self, measure: Measure) -> Effect:
        """The paper's test."""
        pair, (sample, design) = self.pair, self.russian
        words = sample.word.max() + 1
        blocks = design.resampling.blocks(sample.distances(measure), sample.word)
        means = blocks.each(np.triu(np.ones((words, words), bool), 1))
        name = f"the blues' distance − the other pairs' median, {measure}"
        gap = above_median_of_others(means)[:, pair]
        told = "The blues' distance minus the median of other Russian pairs"
        return names.called(design.effect(name, gap, self.split_test(measure, pair)), told, measure)

    def every_split(self, measure: Measure) -> list[PermutationResult]:
        """The paper's test, put to each pair of Russian words in turn."""
        return [self.split_test(measure, pair) for pair in range(self._gaps(measure).shape[1])]

    def _direct(self, measure: Measure) -> Effect:
        sample, design = self.both
        distances = sample.distances(measure)
        name = f"S between the two blues, {measure}"
        found = design.effect(name, design.separation(distances), design.test(distances))
        return names.called(found, "Separation (S) of the two blues", measure)

    def every_direct(self, measure: Measure) -> list[PermutationResult]:
        """The direct test of each pair of Russian words, on the lines of the main sample."""
        sample, design = self.russian
        square = squareform(sample.condensed(measure), checks=False)
        labellings = cache(lambda a, b: design.shuffles(np.repeat([0, 1], [a, b])))
        rows = [np.flatnonzero(sample.word == word) for word in range(sample.word.max() + 1)]
        tests = []
        for a, b in combinations(rows, 2):
            both = np.concatenate([a, b])
            distances = PairDistances(squareform(square[np.ix_(both, both)], checks=False))
            tests.append(gap_test(distances, labellings(len(a), len(b))))
        return tests

    def _triples(self, blue: int, measure: Measure, blue_only: bool = False) -> Effect:
        """How much farther apart translations are than chance, with one of the Russian blues."""
        sample, design = self._all
        if sample.language.max() == 0:
            raise UnavailableError("it needs translations, and has only one language")
        concept = self._concept(blue)
        counted = np.arange(concept.max() + 1)
        if blue_only:
            counted = concept[sample.lemmas == self.lemmas[blue]][:1]
        foreign = sample.language[:, None] != sample.language
        pairs = foreign & (concept[:, None] == concept) & np.isin(concept, counted)
        distances = sample.distances(measure)
        means = distances.mean + self._sums(blue, measure)[:, counted].sum(1) / (pairs.sum() / 2)
        # Under the shuffles, each pair of languages keeps its number of matching pairs.
        member = np.eye(sample.language.max() + 1, dtype=np.float32)[sample.language]
        share = (member.T @ pairs @ member) / np.outer(member.sum(0), member.sum(0))
        chance = self._blocks(measure).pooled(share)
        observed = design.resampling.pair_mean(distances, pairs.astype(np.float32))
        name = f"{'blue alone' if blue_only else 'all triples'} with {self.lemmas[blue]}, {measure}"
        test = two_sided(means, distances.tolerance)
        return design.effect(name, ratio(observed - chance, chance), test).called(
            f"Translations' distance beyond chance, {'blue alone' if blue_only else 'all concepts'}"
            f", with {self.lemmas[blue]}: {names.of_measure(measure)}"
        )

    @cached_property
    def both(self) -> tuple[LineSubset, Design]:
        contexts: Contexts = self._need("blues")
        sample = LineSubset(contexts, np.ones(len(contexts.word), bool))
        return sample, Design("blues", sample.word, sample.word, self._draws)

    @cached_property
    def by_length(self) -> Within:
        return Within(self.both[1], self.both[0].tokens)

    @cached_property
    def _all(self) -> tuple[LineSubset, Design]:
        contexts: Contexts = self._need("color")
        sample = LineSubset(contexts, np.ones(len(contexts.word), bool))
        return sample, Design("triples", sample.language, sample.language, self._draws)

    def _concept(self, blue: int) -> Array:
        """The other blue stays among the shuffled lines, as a word that translates nothing."""
        other, sample = self.lemmas[1 - blue], self._all[0]
        concept = numbered(sample.concepts)
        concept[(sample.lemmas == other) & (sample.languages == LANGUAGE)] = concept.max() + 1
        return concept

    def _shuffled_concepts(self, blue: int) -> Array:
        sample, design = self._all
        return design.shuffles(self._concept(blue), sample.language)

    def _language_blocks(self, measure: Measure) -> Blocks:
        sample, design = self._all
        return design.resampling.blocks(sample.distances(measure), sample.language)

    def _permuted_sums(self, blue: int, measure: Measure) -> Array:
        sample = self._all[0]
        foreign = sample.distances(measure).centred * (sample.language[:, None] != sample.language)
        return same_label_sums(foreign, self._shuffled(blue))

    def _permuted_gaps(self, measure: Measure) -> Array:
        sample, design = self.russian
        means = label_pair_means(sample.distances(measure), design.labellings)
        return above_median_of_others(means)

    def split_test(self, measure: Measure, pair: int) -> PermutationResult:
        tolerance = self.russian[0].distances(measure).tolerance
        return two_sided(self._gaps(measure)[:, pair], tolerance)
