"""How much the tests of the blues can see, and what a more sensitive one finds."""

from functools import cache, cached_property
from itertools import combinations

import numpy as np
from scipy.spatial.distance import squareform
from scipy.stats import norm

from replication._compute import Array
from replication.papers.attention_loops import names
from replication.papers.attention_loops.blues import BluesAnalysis
from replication.papers.attention_loops.effects import TopologyAnalysis
from replication.papers.attention_loops.probes.rivals import share
from replication.papers.attention_loops.published import MEASURES, Measure
from replication.papers.attention_loops.settings import TopologySettings
from replication.stats.bootstrap import ratio
from replication.stats.design import Within, numbered
from replication.stats.effect import ALPHA, Z95, Effect, effect
from replication.stats.permutation import chance_of_same_label
from replication.suite.judging.case import Case
from replication.suite.judging.finding import with_holm
from replication.suite.schema import Measured

YARDSTICK = ("en", "es")
AT_EQUAL_LENGTH, AT_EQUAL_PIECES = (
    "S of the blues within token count",
    "S of the blues within pieces",
)
FINDABLE, AS_THE_BLUES = "smallest gap that the paper's test finds", "S between en, es, all lines"
_POWER = 0.8


def differing(tests: list[Measured]) -> list[Measured]:
    return [x for x in tests if x.significantly_positive and (x.p_holm or 1) <= ALPHA]


class Sensitivity:
    def __init__(self, case: Case[TopologySettings]) -> None:
        self._blues, self._topology = case.shared(BluesAnalysis), case.shared(TopologyAnalysis)
        self._centred = cache(
            lambda within, measure: within.separation(self._blues.both[0].distances(measure))
        )

    @cached_property
    def at_equal_length(self) -> list[Measured]:
        """All the blues' lines, shuffled within token count: a test for each of `MEASURES`."""
        return self._tests(self._by_length, AT_EQUAL_LENGTH, "at equal length")

    @cached_property
    def at_equal_pieces(self) -> list[Measured]:
        sample, design = self._blues.both
        strata = numbered(sample.tokens * (sample.target_pieces.max() + 1) + sample.target_pieces)
        name = "at equal length and equal pieces of the word"
        return self._tests(Within(design, strata), AT_EQUAL_PIECES, name)

    def share_of_yardstick(self, measure: Measure) -> Effect:
        ours = self._centred(self._by_length, measure)
        gap = self._topology.among(YARDSTICK, "matched").centred(measure)
        found = share(f"of the en, es gap, {measure}", ours, gap, len(self._blues.both[0].word))
        return found.called(
            f"The blues' separation as a share of English against Spanish:"
            f" {names.of_measure(measure)}"
        )

    def yardstick_as_the_blues(self, measure: Measure) -> Effect:
        """English against Spanish, measured as the rule measures the blues: on all lines."""
        sample = self._topology.among(YARDSTICK, "all")
        return sample.design.effect(
            f"{AS_THE_BLUES}, {measure}", sample.separation(measure)
        ).called(f"Separation (S) of English and Spanish on all lines: {names.of_measure(measure)}")

    def findable(self, measure: Measure) -> Effect:
        """The gap that one test at .05 finds four times in five, over the mean distance."""
        spread = self._blues.split_test(measure, self._blues.pair).null.std()
        mean = self._blues.russian[0].distances(measure).mean
        found = effect(
            f"{FINDABLE}, {measure}", (Z95 + norm.ppf(_POWER)) * spread / (mean or np.nan)
        )
        return found.called(
            "Smallest gap that the paper's test can find, over the mean distance: "
            f"{names.of_measure(measure)}"
        )

    def rank(self, measure: Measure) -> Effect:
        """Among all pairs of Russian words, on the main sample. 1 is the most separated."""
        square = squareform(self._blues.russian[0].condensed(measure), checks=False)
        each = np.array([_centred(square[at], same, chance) for at, same, chance in self._pairs])
        ours = each[self._blues.pair]
        found = effect(
            f"rank of the blues, {measure}",
            1 + (each > ours).sum() if np.isfinite(ours) else np.nan,
        )
        return found.called(
            f"The blues' rank among {len(each)} Russian pairs: {names.of_measure(measure)}"
        )

    @cached_property
    def _pairs(self) -> list[tuple[tuple[Array, ...], Array, Array]]:
        sample, found = self._blues.russian[0], []
        for pair in combinations(range(sample.word.max() + 1), 2):
            rows = np.flatnonzero(np.isin(sample.word, pair))
            word = numbered(sample.word[rows])
            chance = chance_of_same_label(word, sample.tokens[rows])
            found.append((np.ix_(rows, rows), word[:, None] == word, chance))
        return found

    @cached_property
    def _by_length(self) -> Within:
        sample, design = self._blues.both
        return Within(design, sample.tokens)

    def _tests(self, within: Within, key: str, name: str) -> list[Measured]:
        sample, design = self._blues.both
        return with_holm(
            [
                design.effect(
                    f"{key}, {measure}",
                    self._centred(within, measure),
                    within.test(sample.distances(measure)),
                ).called(f"Separation (S) of the two blues {name}: {names.of_measure(measure)}")
                for measure in MEASURES
            ]
        )


def _centred(square: Array, same: Array, chance: Array) -> Array:
    """The estimate of `Within.separation`, without its resamples."""
    pairs = np.triu_indices(len(square), 1)
    distances, same, chance = square[pairs].astype(np.float64), same[pairs], chance[pairs]
    expected = np.average(distances, weights=1 - chance) - np.average(distances, weights=chance)
    within = distances[same].mean()
    return ratio(distances[~same].mean() - within - expected, within)
