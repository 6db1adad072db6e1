"""The cells of a grid: one RDM for each language and encoder.

`Geometry` is what a run stores of them. `Cells` labels them, and computes the geometry paper's
statistics from `rho`, the matrix of Spearman correlations between every two cells.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from replication._compute import Array
from replication._storage.records import Record, expect, pairs_of
from replication.stats.correlation import ranks

_TIE = 1e-9


class View(Record):
    """The RDMs of a part of the concepts or of the lines, and Δ in each resample of it."""

    name: str
    rdms: np.ndarray  # (cell, pair)
    resampled_advantage: np.ndarray
    lines: int


class Geometry(Record):
    """What a run stores of its grid. The fields after `resampled_ranks` may be absent."""

    languages: list[str] = Field(min_length=1, max_length=100)
    encoders: list[str] = Field(min_length=1, max_length=100)
    families: list[str]  # for each encoder, what it counts as
    concepts: list[str] = Field(min_length=3, max_length=100)
    lines: list[list[int]]  # by language, then word
    rdms: np.ndarray  # (cell, pair); cells by language, then encoder
    resampled_ranks: np.ndarray  # (resample, cell, pair), from `doubled_ranks`
    without: list[View] = []  # each concept left out in turn
    fifths: list[View] = []  # five disjoint samples of the lines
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
            draws = 1 + len(self.resampled_ranks)
            expect("halves", self.split_half_correlations, "f", draws, cells, cells)
        if self.baseline_rdms is not None:
            expect("controls", self.baseline_rdms, "f", cells, 2, pairs)
        if self.split_half_rdms is not None:
            expect("sides", self.split_half_rdms, "f", 2, cells, pairs)
        return self


def doubled_ranks(rdms: Array) -> Array:
    """Twice the ranks, so that ties are whole and take two bytes. An undefined RDM has zeros."""
    doubled: Array = np.nan_to_num(2 * ranks(rdms)).astype(np.uint16)
    return doubled


@dataclass(frozen=True)
class Cells:
    """Each cell's language and encoder, as numbers.

    `rho` may carry a leading axis for resamples, or `language` one for shuffles.
    """

    language: Array  # (..., cell)
    encoder: Array  # (cell,); encoders counted as one family share a number

    @classmethod
    def of(cls, languages: int, families: Sequence[str]) -> Self:
        """Cells in the order of the paper's figure: by language, then by encoder."""
        family = np.array([list(dict.fromkeys(families)).index(each) for each in families])
        return cls(np.repeat(np.arange(languages), len(family)), np.tile(family, languages))

    @property
    def language_pairs(self) -> Array:
        return _same(self.language) & ~_same(self.encoder)

    @property
    def encoder_pairs(self) -> Array:
        return _same(self.encoder) & ~_same(self.language)

    def same_language(self, rho: Array) -> Array:
        return _mean(rho, self.language_pairs, (-2, -1))

    def same_encoder(self, rho: Array) -> Array:
        return _mean(rho, self.encoder_pairs, (-2, -1))

    def neither(self, rho: Array) -> Array:
        """The mean ρ of the pairs that share neither language nor encoder."""
        return _mean(rho, ~_same(self.language) & ~_same(self.encoder), (-2, -1))

    def advantage(self, rho: Array) -> Array:
        """The paper's Δ."""
        return self.same_language(rho) - self.same_encoder(rho)

    def same_language_by_cell(self, rho: Array) -> Array:
        return _mean(rho, self.language_pairs, (-1,))

    def lead_over(self, rho: Array, cells: Array) -> Array:
        """Same-language ρ of the pairs without any of `cells`, less that of the pairs with one."""
        touched, pairs = cells[:, None] | cells, self.language_pairs
        return _mean(rho, pairs & ~touched, (-2, -1)) - _mean(rho, pairs & touched, (-2, -1))

    def without_means(self, rho: Array) -> Array:
        """The entries in pdist order, each less the mean of its kind of pair."""
        i, j = np.triu_indices(rho.shape[-1], 1)
        kind, entries = (self.language_pairs + 2 * self.encoder_pairs)[i, j], rho[..., i, j]
        for each in np.unique(kind):
            entries[..., kind == each] -= entries[..., kind == each].mean(-1, keepdims=True)
        return entries

    def nearest_language(self, rho: Array) -> Array:
        return _nearest(rho, self.language, self.encoder)

    def nearest_encoder(self, rho: Array) -> Array:
        return _nearest(rho, self.encoder, self.language)

    def language_hits(self, rho: Array) -> Array:
        return _hits(rho, self.nearest_language(rho) == self.language)

    def encoder_hits(self, rho: Array) -> Array:
        return _hits(rho, self.nearest_encoder(rho) == self.encoder)

    def language_accuracy(self, rho: Array) -> Array:
        return _above_chance(self.language_hits(rho), self.language)

    def encoder_accuracy(self, rho: Array) -> Array:
        return _above_chance(self.encoder_hits(rho), self.encoder)

    def accuracy_lead(self, rho: Array) -> Array:
        return self.language_accuracy(rho) - self.encoder_accuracy(rho)


def _same(labels: Array) -> Array:
    same: Array = labels[..., :, None] == labels[..., None, :]
    return same


def _mean(rho: Array, pairs: Array, axes: tuple[int, ...]) -> Array:
    means: Array = np.where(pairs, rho, 0).sum(axes) / pairs.sum(axes)
    return means


def _nearest(rho: Array, group: Array, held_out: Array) -> Array:
    """The group whose prototype is nearest to each cell, with the cell's `held_out` label left out.

    A prototype is a mean of standardised rank vectors, so a cell's correlation with it is the sum
    of its correlations with the members, over the root of the members' summed correlations.
    """
    member, left_out = np.eye(group.max() + 1)[group], _same(held_out).astype(float)
    whole = rho @ member
    sums = (rho * (1 - left_out)) @ member
    # A group's summed correlations lose the rows and columns of the members that are left out.
    own, kept = (np.einsum("...g,...g->...", x, member)[..., None] for x in (whole, sums))
    squares = own.swapaxes(-1, -2) @ member - left_out @ (member * (own + kept))
    nearness = sums / np.sqrt(np.maximum(squares, 1e-12))
    # Equal RDMs give equal prototypes. The first wins, whatever the processor's rounding.
    nearest: Array = (nearness >= nearness.max(-1, keepdims=True) - _TIE).argmax(-1)
    return nearest


def _hits(rho: Array, right: Array) -> Array:
    return np.where(np.isfinite(rho).all((-2, -1)), right.sum(-1), np.nan)


def _above_chance(hits: Array, group: Array) -> Array:
    chance = 1 / (group.max() + 1)
    accuracy: Array = (hits / group.shape[-1] - chance) / (1 - chance)
    return accuracy
