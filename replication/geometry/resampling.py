"""One language's RDMs in one encoder, under every weighting of its lines that a claim needs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import pdist

from replication._compute import Array
from replication.geometry.rdm import centroids, merging, rdm
from replication.geometry.settings import Method
from replication.stats.bootstrap import resample_counts, rescaled
from replication.stats.correlation import cross_pearson
from replication.stats.seeds import generator

FIFTHS, FEWEST_IN_A_FIFTH = 5, 3
_SPLITS_PER_RESAMPLE = 4


@dataclass
class Cell:
    """Random draws depend on the word alone, so every encoder gets the same ones."""

    language: str
    lemmas: list[str]
    concept: Array  # each word's number
    vectors: list[Array]  # each word's, (line, width)
    method: Method
    purpose: str = "resamples"

    def __post_init__(self) -> None:
        # What all words share would cost float32 its digits, and centring removes it anyway.
        if self.method.centring != "none":
            shared = np.mean([each.mean(0) for each in self.vectors], 0)
            self.vectors = [each - shared for each in self.vectors]

    def rdms(self, weights: list[Array]) -> Array:
        """(draw, pair), from each word's (draw, line) weights."""
        return rdm(centroids(self.vectors, weights), self.concept, self.method.centring)

    def whole(self, kept: Array | slice = slice(None)) -> Array:
        """(1 + resample, pair). It is centred anew, or a dropped word would shape the others."""
        return rdm(self._centres[:, kept], self.concept[kept], self.method.centring)

    def without_each_concept(self) -> Array:
        return np.stack([self.whole(self.concept != each) for each in np.unique(self.concept)])

    def fifths(self, kept: Array) -> Array:
        """Of the words that are `kept`. Their lines are in random order."""
        words, found = np.flatnonzero(kept), []
        labels = self.language, [self.lemmas[at] for at in words], self.concept[words]
        for k in range(FIFTHS):
            vectors = [self.vectors[at][k::FIFTHS] for at in words]
            found.append(Cell(*labels, vectors, self.method, f"fifth {k}").whole())
        return np.stack(found)

    def in_halves(self) -> Array:
        """(half, draw, pair): the RDMs of the sample's splits, then of each resample's."""
        once = [np.ones((self.method.splits, len(each))) for each in self.vectors]
        again = [counts[1:] for counts in self._counts]
        draws = [(once, "splits"), *((again, f"splits {k}") for k in range(_SPLITS_PER_RESAMPLE))]
        return np.concatenate([self._halves(*each) for each in draws], 1)

    def without_each_line(self, word: int) -> Array:
        """(line, pair): the RDM with each of one word's lines left out."""
        own = self.vectors[word]
        centres = np.repeat(self._centres[:1], len(own), 0)
        centres[:, word] += (own.mean(0) - own) / (len(own) - 1)
        return rdm(centres, self.concept, self.method.centring)

    def form(self, pieces: Array) -> Array:
        """(2, pair): RDMs of the words' spelling, and of their mean numbers of `pieces`."""
        merge = merging(self.concept)
        spelling = (merge @ spelling_distances(self.lemmas) @ merge.T).round(6)
        counts = pdist((merge @ pieces)[:, None], "cityblock").round(6)
        return np.stack([spelling[np.triu_indices(len(merge), 1)], counts])

    @cached_property
    def _counts(self) -> list[Array]:
        """For each word, how often each line is drawn: in the sample, then in each resample."""
        draws = zip(map(len, self.vectors), self._generators(self.purpose), strict=True)
        count = self.method.resamples
        return [np.vstack([np.ones(n), resample_counts(n, count, rng)]) for n, rng in draws]

    @cached_property
    def _centres(self) -> Array:
        return centroids(self.vectors, list(map(rescaled, self._counts)))

    def _halves(self, counts: list[Array], purpose: str) -> list[Array]:
        halves = map(split_in_halves, counts, self._generators(purpose))
        return [self.rdms(list(side)) for side in zip(*halves, strict=True)]

    def _generators(self, purpose: str) -> list[np.random.Generator]:
        return [generator(self.method.seed, purpose, self.language, x) for x in self.lemmas]


def split_in_halves(counts: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Deal each row's drawn lines into two random halves. A line's copies stay together."""
    order = np.argsort(np.where(counts > 0, rng.random(counts.shape), np.inf), axis=1)
    second = np.empty(counts.shape, bool)
    np.put_along_axis(second, order, np.arange(counts.shape[1]) % 2 == 1, axis=1)
    alone = (counts > 0).sum(1, keepdims=True) == 1  # then it has to serve both halves
    return counts * ~second, counts * (second | alone)


def spelling_distances(lemmas: list[str]) -> Array:
    """Jaccard distance between the words' sets of letters and letter pairs."""
    grams = [{*word, *map(str.__add__, word, word[1:])} for word in map(str.lower, lemmas)]
    return np.array([[1 - len(a & b) / len(a | b) for b in grams] for a in grams])


def across_halves(ranked: Array, splits: int) -> Array:
    """(1 + resample, cell, cell): ρ between disjoint halves, averaged over the splits.

    `ranked` is (half, draw, cell, pair), with the draws of `Cell.in_halves`.
    """
    each = cross_pearson(*ranked)
    resampled = each[splits:].reshape(_SPLITS_PER_RESAMPLE, -1, *each.shape[1:]).mean(0)
    rho = np.concatenate([each[:splits].mean(0, keepdims=True), resampled])
    symmetric: Array = ((rho + rho.swapaxes(1, 2)) / 2).astype(np.float32)
    return symmetric
