"""Agreement within a grid of languages by encoders, from its cells' correlation matrix.

Correlations and labels may each carry leading axes, for resamples or for shuffles.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from replication._compute import Array

_TIE = 1e-9


@dataclass(frozen=True)
class Cells:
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
