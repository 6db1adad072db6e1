"""The effects in a grid of RDMs. Unless they say otherwise, intervals are over lines."""

import math
from collections.abc import Callable
from functools import cached_property
from statistics import harmonic_mean
from typing import Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from replication._compute import Array
from replication._storage.records import Record, expect, pairs_of
from replication.errors import UnavailableError
from replication.rsa.cells import Cells
from replication.rsa.rdm import labelled, spearman_brown
from replication.rsa.signature import SignatureCondition, SplitHalfRdms, reader_pairs, signature_of
from replication.stats import correlation
from replication.stats.contrast import Contrast
from replication.stats.effect import Effect, effect
from replication.stats.permutation import PermutationResult, generator, greater, shuffles


class View(Record):
    """The RDMs of a part of the concepts or of the lines, and Δ in each resample of it."""

    name: str
    rdms: np.ndarray  # (cell, pair)
    resampled_advantage: np.ndarray
    lines: int | None = None  # older runs do not say


class Geometry(Record):
    languages: list[str] = Field(min_length=1, max_length=100)
    encoders: list[str] = Field(min_length=1, max_length=100)
    families: list[str]  # for each encoder, what it counts as
    concepts: list[str] = Field(min_length=3, max_length=100)
    lines: list[list[int]]  # by language, then word
    rdms: np.ndarray  # (cell, pair); cells by language, then encoder
    resampled_ranks: np.ndarray  # (resample, cell, pair), doubled to be whole; 0 if undefined
    without: list[View] = []
    fifths: list[View] = []
    # The aliases are the names in stored evidence.
    # (1 + resample, cell, cell): ρ across disjoint halves
    split_half_correlations: np.ndarray | None = Field(None, alias="halves")
    # (cell, 2, pair): spelling and piece-count RDMs
    baseline_rdms: np.ndarray | None = Field(None, alias="controls")
    # (half, cell, pair): the RDMs that the signature compares
    split_half_rdms: np.ndarray | None = Field(None, alias="sides")
    tokenizers: list[str] = []  # each encoder's
    left_out: list[str] = []  # concepts that some language has too few lines of
    not_in_fifths: list[str] = []  # those that have too few for five samples

    @property
    def cells(self) -> list[tuple[str, str]]:
        return [(language, encoder) for language in self.languages for encoder in self.encoders]

    @model_validator(mode="after")
    def _shapes(self) -> Self:
        cells, pairs = len(self.cells), pairs_of(len(self.concepts))
        if len(self.families) != len(self.encoders) or len(self.lines) != len(self.languages):
            raise ValueError("families or lines do not match the grid")
        expect("rdms", self.rdms, "f", cells, pairs)
        expect("resampled_ranks", self.resampled_ranks, "u", None, cells, pairs)
        for view in self.without + self.fifths:
            expect(view.name, view.rdms, "f", cells, None)
            expect(view.name, view.resampled_advantage, "f", None)
        if self.split_half_correlations is not None:
            expect(
                "halves",
                self.split_half_correlations,
                "f",
                len(self.resampled_ranks) + 1,
                cells,
                cells,
            )
        if self.baseline_rdms is not None:
            expect("controls", self.baseline_rdms, "f", cells, 2, pairs)
        if self.split_half_rdms is not None:
            expect("sides", self.split_half_rdms, "f", 2, cells, pairs)
        return self


Statistic = Callable[[Cells, Array], Array]
Bounds = tuple[float, float]
CORRELATION = (-1.0, 1.0)
_ENTRIES_AT_ONCE = 2**17  # of shuffled correlation matrices: they stay in the processor's cache


class Analysis:
    """It needs only what a run stores. An array holds the estimate first, then its resamples."""

    def __init__(self, data: Geometry, seed: int = 0, permutations: int = 10_000) -> None:
        self.data, self.seed, self.permutations = data, seed, permutations
        self.size = sum(map(sum, data.lines))

    @property
    def complete(self) -> Geometry:
        """The data with the parts that the headline effects do without."""
        return self.data

    @cached_property
    def cells(self) -> Cells:
        languages, families = self.data.languages, self.data.families
        if len(languages) < 2 or len(set(families)) < 2:
            raise UnavailableError(
                f"it needs two languages and two encoders, and has {', '.join(languages)} "
                f"by {', '.join(dict.fromkeys(families))}"
            )
        return Cells.of(len(languages), families)

    @cached_property
    def ranks(self) -> Array:
        return np.concatenate([correlation.ranks(self.data.rdms)[None], self.data.resampled_ranks])

    @cached_property
    def rho(self) -> Array:
        return correlation.cross_pearson(self.ranks, self.ranks)

    @cached_property
    def rdms(self) -> dict[tuple[str, str], pd.DataFrame]:
        """By (language, encoder): the cosine distances between concepts."""
        cells = zip(self.data.cells, self.data.rdms, strict=True)
        return {cell: labelled(rdm, self.data.concepts) for cell, rdm in cells}

    @property
    def correlations(self) -> pd.DataFrame:
        """Spearman's ρ between every two RDMs."""
        return pd.DataFrame(self.rho[0], self._index, self._index)

    @property
    def prototypes(self) -> pd.DataFrame:
        """For each RDM, the language and the encoder whose prototype is nearest, and if rightly."""
        cells, rho, data = self.cells, self.rho[0], self.data
        language, encoder = cells.nearest_language(rho), cells.nearest_encoder(rho)
        columns = {
            "nearest_language": np.array(data.languages)[language],
            "language_hit": language == cells.language,
            "nearest_encoder": pd.unique(np.array(data.families))[encoder],
            "encoder_hit": encoder == cells.encoder,
        }
        return pd.DataFrame(columns, self._index)

    @property
    def delta(self) -> Effect:
        found = self.effect("Δ: same-language ρ − same-encoder ρ", self.cells.advantage(self.rho))
        return found.called("the lead of language over encoder (Δ)", "Δ")

    @cached_property
    def same_language(self) -> Effect:
        found = self._tested("same-language ρ", self._shuffled(Cells.same_language), CORRELATION)
        return found.called("agreement between encoders on one language (ρ)", "ρ")

    @property
    def same_encoder(self) -> Effect:
        found = self.effect("same-encoder ρ", self.cells.same_encoder(self.rho))
        return found.called("agreement between languages in one encoder (ρ)", "ρ")

    @cached_property
    def language_accuracy(self) -> Effect:
        found = self._tested("language accuracy above chance", self._language_accuracy, CORRELATION)
        return found.called("accuracy in naming the language (0 is chance, 1 is perfect)")

    @cached_property
    def accuracy_lead(self) -> Effect:
        lead = self._language_accuracy - self._shuffled(Cells.encoder_accuracy)
        found = self._tested("its lead over encoder accuracy", lead, (-2, 2))
        return found.called("accuracy in naming the language minus that in naming the encoder")

    @property
    def without_each_concept(self) -> list[Effect]:
        return [self._of_view(view, self.size) for view in self.complete.without]

    @property
    def in_each_fifth(self) -> list[Effect]:
        if not (fifths := self.complete.fifths):
            fewest = min(map(min, self.data.lines))
            raise UnavailableError(
                f"five samples need 15 lines of most words, and one has {fewest}"
            )
        return [self._of_view(view, self.size // 5) for view in fifths]

    @property
    def reliability(self) -> Effect:
        found = self.effect("mean reliability at this size", self.reliabilities().mean(1), (0, 1))
        return found.called("agreement between two samples of this run's size (ρ)", "ρ")

    @property
    def signature(self) -> Effect:
        """Own − other, across halves and tokenizers. The interval is over languages."""
        return self.full_signature().value

    def full_signature(self, same_tokenizer: bool = False) -> Contrast:
        sides = self.split_half_rdms
        if self.data.split_half_correlations is None or self.data.split_half_rdms is not None:
            return SignatureCondition(
                reading=sides, against=sides, same_tokenizer=same_tokenizer
            ).contrast()
        # An older run has no such halves, but it has the correlations across its random ones.
        rho = self.across_halves[0].reshape(sides.rdms.shape[1:3] * 2)
        weights = reader_pairs(sides, sides, same_tokenizer)
        return signature_of(np.einsum("lrme,re->lm", rho, weights))

    @cached_property
    def split_half_rdms(self) -> SplitHalfRdms:
        """The RDMs of the two halves of the sentences. An older run's whole ones stand in both."""
        data = self.data
        rdms = np.stack([data.rdms] * 2) if data.split_half_rdms is None else data.split_half_rdms
        return SplitHalfRdms(
            **data.model_dump(include={"languages", "concepts", "tokenizers"}),
            readers=data.encoders,
            rdms=rdms.reshape(2, len(data.languages), len(data.encoders), -1),
        )

    @cached_property
    def across_halves(self) -> Array:
        if (halves := self.complete.split_half_correlations) is None:
            raise UnavailableError("the evidence has no split halves")
        return halves.astype(np.float64)

    def reliabilities(self, lines: int | None = None) -> Array:
        """Each cell's, at this sample's size or projected to so many `lines` a word."""
        # A centroid's noise goes as 1/n, so words of unequal size count by their harmonic mean.
        sizes = np.repeat([harmonic_mean(x) for x in self.data.lines], len(self.data.encoders))
        half = np.diagonal(self.across_halves, axis1=1, axis2=2).copy()
        # Resamples are less reliable than the sample, and the projection is steep near 0.
        half[1:] += half[0] - half[1:].mean(0)
        return spearman_brown(half, 2 if lines is None else 2 * lines / sizes)

    def effect(
        self,
        key: str,
        values: Array,
        bounds: Bounds = (-math.inf, math.inf),
        test: PermutationResult | None = None,
    ) -> Effect:
        return effect(key, values[0], values[1:].std(ddof=1), self.size, test, bounds)

    @property
    def _index(self) -> pd.MultiIndex:
        return pd.MultiIndex.from_tuples(self.data.cells, names=["language", "encoder"])

    def _of_view(self, view: View, lines: int) -> Effect:
        delta = float(self.cells.advantage(correlation.cross_spearman(view.rdms, view.rdms)))
        se = view.resampled_advantage.std(ddof=1)
        return effect(f"Δ {view.name}", delta, se, view.lines or lines)

    @cached_property
    def _labellings(self) -> Array:
        """The cells' languages, and then those shuffled within each encoder."""
        cells, languages = self.cells, len(self.data.languages)
        families = int(cells.encoder.max()) + 1
        return shuffles(
            np.tile(np.arange(languages), families),
            self.permutations,
            generator(self.seed, "grid"),
            np.repeat(np.arange(families), languages),
        )[:, cells.encoder * languages + cells.language].copy()

    @cached_property
    def _language_accuracy(self) -> Array:
        return self._shuffled(Cells.language_accuracy)

    def _shuffled(self, statistic: Statistic) -> Array:
        """The estimate and its resamples, and then its value under each labelling."""
        cells, rho, labels = self.cells, self.rho, self._labellings
        step = max(_ENTRIES_AT_ONCE // rho[0].size, 1)
        parts = np.split(labels, range(step, len(labels), step))
        null = [statistic(Cells(part, cells.encoder), rho[0]) for part in parts]
        return np.concatenate([statistic(cells, rho), *null])

    def _tested(self, key: str, shuffled: Array, bounds: Bounds) -> Effect:
        values, null = np.split(shuffled, [len(self.rho)])
        least = smallest_p(len(self.data.languages), len(set(self.data.families)))
        return self.effect(key, values, bounds, greater(null, smallest_p=least))


def smallest_p(languages: int, encoders: int) -> float:
    """Renaming the languages alike in every encoder changes nothing, so those shuffles tie."""
    return float(1 / math.factorial(languages) ** (encoders - 1))
