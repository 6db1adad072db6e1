"""The geometry study's effects. Intervals come from resampling lines within words."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.stats import hmean

from replication._compute import Array
from replication.errors import UnavailableError
from replication.geometry.grid import Grid
from replication.geometry.rdm import spearman_brown
from replication.papers.color_geometry.published import TEXT, PublishedGeometry
from replication.papers.color_geometry.records import Geometry, View
from replication.papers.color_geometry.settings import GeometrySettings
from replication.stats import correlation
from replication.stats.concepts import spearman_over_concepts
from replication.stats.effect import Effect, effect
from replication.stats.jackknife import jackknife
from replication.stats.permutation import Permuted, greater, shuffles
from replication.stats.seeds import generator
from replication.stats.shares import resampled
from replication.suite.judging.case import Case

Statistic = Callable[[Grid, Array], Array]
_CORRELATION = (-1.0, 1.0)
_SHUFFLES_AT_ONCE = 1000
CONCEPT_RESAMPLES = 1000
OVER_CONCEPTS, OVER_LANGUAGES = (
    "Δ, with its interval over concepts",
    "Δ, with its interval over languages",
)

# Stored runs know an effect by the name that it first had. These are what a reader sees.
_PLAIN = {
    "Δ: same-language ρ − same-encoder ρ": "the lead of language over encoder (Δ)",
    "same-language ρ": "agreement between encoders on one language (ρ)",
    "same-encoder ρ": "agreement between languages in one encoder (ρ)",
    "language accuracy above chance": "accuracy in naming the language (0 is chance, 1 is perfect)",
    "its lead over encoder accuracy": (
        "accuracy in naming the language minus that in naming the encoder"
    ),
    "Δ with the two cells on disjoint halves of the lines": (
        "Δ when the encoders read disjoint halves of the lines"
    ),
    "mean reliability at this size": "agreement between two samples of this run's size (ρ)",
    "mean reliability at 1,200 lines a word": (
        "agreement between two samples, projected to 1,200 lines a word (ρ)"
    ),
    "ρ of mBERT and XLM-R in English": "agreement of mBERT and XLM-R on English (ρ)",
    "the others' lead over mmbert in same-language ρ": (
        "how much more the other encoders agree with each other than with mmBERT (ρ)"
    ),
    "r over cells of reliability and same-language ρ": (
        "correlation of an RDM's reliability with its agreement with other encoders (r)"
    ),
    "r with the published matrix, beyond its three means": (
        "correlation with the published matrix, beyond its block means (r)"
    ),
    "Δ beyond spelling and piece counts": "Δ with spelling and piece counts taken out",
}


class GridAnalysis:
    """Arrays here hold the estimate first and then its resamples."""

    def __init__(self, data: Geometry, seed: int, permutations: int) -> None:
        self.data, self.seed, self.permutations = data, seed, permutations
        self.lines = sum(map(sum, data.lines))

    @cached_property
    def grid(self) -> Grid:
        languages, families = self.data.languages, self.data.families
        if len(languages) < 2 or len(set(families)) < 2:
            raise UnavailableError(
                f"it needs two languages and two encoders, and has {', '.join(languages)} "
                f"by {', '.join(dict.fromkeys(families))}"
            )
        return Grid.of(len(languages), families)

    @cached_property
    def published(self) -> PublishedGeometry:
        words = sum(map(len, self.data.lines))
        return PublishedGeometry(self.data.cells, self.data.families, words)

    @cached_property
    def ranks(self) -> Array:
        return np.concatenate([correlation.ranks(self.data.rdms)[None], self.data.resampled_ranks])

    @cached_property
    def rho(self) -> Array:
        return correlation.cross_pearson(self.ranks, self.ranks)

    def advantage(self) -> Effect:
        return self.effect("Δ: same-language ρ − same-encoder ρ", self.grid.advantage(self.rho))

    def same_language(self) -> Effect:
        return self._by_grid_test("same-language ρ", Grid.same_language, _CORRELATION)

    def same_encoder(self) -> Effect:
        return self.effect("same-encoder ρ", self.grid.same_encoder(self.rho))

    def baseline(self) -> Effect:
        name = "agreement between RDMs that share neither language nor encoder (ρ)"
        return self.effect(name, self.grid.neither(self.rho))

    def encoder_effect(self) -> Effect:
        name = "what sharing the encoder adds to that agreement"
        return self.effect(name, self.grid.same_encoder(self.rho) - self.grid.neither(self.rho))

    def concept_resamples(self, purpose: str = "concepts") -> Array:
        """Δ, and then Δ with the concepts drawn anew."""
        rng = generator(self.seed, purpose)
        return self.grid.advantage(spearman_over_concepts(self.data.rdms, CONCEPT_RESAMPLES, rng))

    def advantage_over_concepts(self) -> Effect:
        return resampled(OVER_CONCEPTS, self.concept_resamples(), len(self.data.concepts))

    def advantage_over_languages(self) -> Effect:
        grid, rho, count = self.grid, self.rho[0], len(self.data.languages)
        if count < 3:
            raise UnavailableError("an interval over languages needs three of them")
        without = [
            Grid(grid.language[kept], grid.encoder[kept]).advantage(rho[np.ix_(kept, kept)])
            for kept in (grid.language != each for each in range(count))
        ]
        return jackknife(OVER_LANGUAGES, float(grid.advantage(rho)), np.array(without))

    def language_accuracy(self) -> Effect:
        name = "language accuracy above chance"
        return self._by_grid_test(name, Grid.language_accuracy, _CORRELATION)

    def accuracy_lead(self) -> Effect:
        return self._by_grid_test("its lead over encoder accuracy", Grid.accuracy_lead, (-2, 2))

    def hits(self) -> tuple[float, float]:
        """By language, and by encoder."""
        rho = self.rho[0]
        return float(self.grid.language_hits(rho)), float(self.grid.encoder_hits(rho))

    def without_each_concept(self) -> list[Effect]:
        return [self._of_view(view, self.lines) for view in self.data.without]

    def in_each_fifth(self) -> list[Effect]:
        if not self.data.fifths:
            fewest = min(map(min, self.data.lines))
            raise UnavailableError(
                f"five samples need 15 lines of every word, and one has {fewest}"
            )
        return [self._of_view(view, self.lines // 5) for view in self.data.fifths]

    def advantage_on_disjoint_halves(self) -> Effect:
        name = "Δ with the two cells on disjoint halves of the lines"
        return self.effect(name, self.grid.advantage(self._halves))

    def reliability(self, projected: bool = False) -> Effect:
        lines = TEXT["lines_per_word"] if projected else None
        name = f"mean reliability at {f'{lines:,} lines a word' if lines else 'this size'}"
        return self.effect(name, self._reliability(lines).mean(1), bounds=(0, 1))

    def english_pair(self) -> Effect:
        a, b = self._cell("en", "mbert"), self._cell("en", "xlmr-base")
        test = self._mantel("english pair", self.ranks[0, a], self.ranks[0, b])
        return self.effect("ρ of mBERT and XLM-R in English", self.rho[:, a, b], test, _CORRELATION)

    def lead_over(self, encoder: str) -> Effect:
        if encoder not in self.data.encoders:
            raise UnavailableError(f"it is about the encoder {encoder}, which this run lacks")
        if (count := len(set(self.data.families))) < 3:
            raise UnavailableError(f"it needs three encoders in all, and this run has {count}")
        cells = np.array([each == encoder for _, each in self.data.cells])
        name = f"the others' lead over {encoder} in same-language ρ"
        return self.effect(name, self.grid.lead_over(self.rho, cells))

    def reliability_and_agreement(self) -> Effect:
        r = correlation.pearson(self._reliability(), self.grid.same_language_by_cell(self.rho))
        name = "r over cells of reliability and same-language ρ"
        return self.effect(name, r, bounds=_CORRELATION)

    def pattern(self) -> Effect:
        """Agreement with the published matrix, on the cells that both have."""
        if set(self.data.concepts) != set(TEXT["concepts"]):
            raise UnavailableError("the published matrix is for the paper's eleven colours only")
        shared = self.published.shared
        chosen = np.array(["/".join(cell) in shared for cell in self.data.cells])
        grid = Grid(self.grid.language[chosen], self.grid.encoder[chosen])
        if len(set(grid.language)) < 2 or len(set(grid.encoder)) < 2:
            raise UnavailableError("it needs two of the paper's languages and two of its encoders")
        ours = grid.without_means(self.rho[:, chosen][:, :, chosen])
        theirs = grid.without_means(self.published.rho(shared))
        name = "r with the published matrix, beyond its three means"
        test = self._mantel("pattern", ours[0], theirs)
        return self.effect(name, correlation.pearson(ours, theirs), test, _CORRELATION)

    def advantage_beyond_form(self) -> Effect:
        return self.effect("Δ beyond spelling and piece counts", self.beyond_form)

    @cached_property
    def beyond_form(self) -> Array:
        """Δ of partial Spearman correlations: each RDM less its spelling and piece-count RDMs."""
        if self.data.controls is None:
            raise UnavailableError("the evidence has no spelling RDMs")
        controls = correlation.ranks(self.data.controls)
        left = np.stack(
            [correlation.residual(self.ranks[:, at], each) for at, each in enumerate(controls)], 1
        )
        return self.grid.advantage(correlation.cross_pearson(left, left))

    def effect(
        self,
        name: str,
        values: Array,
        test: Permuted | None = None,
        bounds: tuple[float, float] = (-math.inf, math.inf),
    ) -> Effect:
        found = effect(name, values[0], values[1:].std(ddof=1), self.lines, test, bounds)
        return found.called(_PLAIN.get(name, name))

    def _of_view(self, view: View, lines: int) -> Effect:
        advantage = float(self.grid.advantage(correlation.cross_spearman(view.rdms, view.rdms)))
        return effect(f"Δ {view.name}", advantage, view.resampled_advantage.std(ddof=1), lines)

    @cached_property
    def _halves(self) -> Array:
        if self.data.halves is None:
            raise UnavailableError("the evidence has no split halves")
        return self.data.halves.astype(np.float64)

    def _reliability(self, lines: int | None = None) -> Array:
        # A centroid's noise goes as 1/n, so words of unequal size count by their harmonic mean.
        sizes = np.repeat([hmean(each) for each in self.data.lines], len(self.data.encoders))
        half = np.diagonal(self._halves, axis1=1, axis2=2).copy()
        # Resamples are less reliable than the sample, and the projection is steep near 0.
        half[1:] += half[0] - half[1:].mean(0)
        return spearman_brown(half, 2 if lines is None else 2 * lines / sizes)

    def _cell(self, language: str, encoder: str) -> int:
        if (language, encoder) not in self.data.cells:
            raise UnavailableError(f"it needs {encoder} on {language}")
        return self.data.cells.index((language, encoder))

    def _mantel(self, purpose: str, a: Array, b: Array) -> Permuted:
        rng = generator(self.seed, purpose)
        return correlation.mantel(a, b, self.permutations, rng)

    def _by_grid_test(self, name: str, statistic: Statistic, bounds: tuple[float, float]) -> Effect:
        grid, languages = self.grid, len(self.data.languages)
        families = int(grid.encoder.max()) + 1
        labels = shuffles(
            np.tile(np.arange(languages), families),
            self.permutations,
            generator(self.seed, "grid"),
            np.repeat(np.arange(families), languages),
        )[:, grid.encoder * languages + grid.language]
        parts = np.split(labels, range(_SHUFFLES_AT_ONCE, len(labels), _SHUFFLES_AT_ONCE))
        null = np.concatenate([statistic(Grid(each, grid.encoder), self.rho[0]) for each in parts])
        # Renaming the languages alike in every encoder changes nothing, so those shuffles tie.
        test = greater(null, smallest_p=1 / math.factorial(languages) ** (families - 1))
        return self.effect(name, statistic(grid, self.rho), test, bounds)


class GeometryAnalysis(GridAnalysis):
    """The run's main grid."""

    def __init__(self, case: Case[GeometrySettings]) -> None:
        super().__init__(case.need("grid"), case.seed, case.permutations)


def has_the_papers_concepts(case: Case[GeometrySettings]) -> bool:
    """A word list may put any words under the name "color"."""
    if (grid := case.evidence.parts.get("grid")) is None:
        return case.settings.domain == GeometrySettings().domain
    return set(grid.concepts) == set(TEXT["concepts"])
