"""One language's RDMs in one encoder, under every weighting of its lines that a claim needs."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import pdist

from replication._compute import Array
from replication.geometry.rdm import centroid_products, centroids, merging, rdm, rdm_of_products
from replication.geometry.settings import Method
from replication.stats.bootstrap import resample_counts, rescaled
from replication.stats.correlation import cross_pearson
from replication.stats.seeds import generator

FIFTHS, FEWEST_IN_A_FIFTH = 5, 3
_SPLITS_PER_RESAMPLE = 4


class Weights:
    """For each of one language's words, (draw, line) weights, which every encoder shares."""

    def __init__(self, language: str, lemmas: list[str], sizes: list[int], method: Method) -> None:
        self.language, self.lemmas, self.sizes, self.method = language, lemmas, sizes, method
        self._drawn: dict[str, list[Array]] = {}

    def resampled(self) -> list[Array]:
        """The sample's, then each resample's."""
        return self._once("whole", lambda: _resampled(self._counts("resamples", self.sizes)))

    def in_fifth(self, k: int) -> list[Array]:
        purpose, sizes = f"fifth {k}", [len(range(k, n, FIFTHS)) for n in self.sizes]
        return self._once(purpose, lambda: _resampled(self._counts(purpose, sizes)))

    def in_halves(self) -> list[Array]:
        """All the first halves, of the sample's splits and then the resamples', then the second."""
        return self._once(
            "halves",
            lambda: list(map(self._halves, self.lemmas, self._counts("resamples", self.sizes))),
        )

    def _halves(self, lemma: str, counts: Array) -> Array:
        draws = {"splits": np.ones((self.method.splits, counts.shape[1]), np.uint8)}
        draws |= {f"splits {k}": counts for k in range(_SPLITS_PER_RESAMPLE)}
        halves = [split_in_halves(x, self._generator(name, lemma)) for name, x in draws.items()]
        return np.concatenate([each[side] for side in (0, 1) for each in halves])

    def _counts(self, purpose: str, sizes: list[int]) -> list[Array]:
        return [
            resample_counts(n, self.method.resamples, self._generator(purpose, x)).astype(np.uint8)
            for x, n in zip(self.lemmas, sizes, strict=True)
        ]

    def _generator(self, purpose: str, lemma: str) -> np.random.Generator:
        return generator(self.method.seed, purpose, self.language, lemma)

    def _once(self, name: str, draw: Callable[[], list[Array]]) -> list[Array]:
        # Python 3.11's cached_property would make the languages' threads wait for each other.
        if name not in self._drawn:
            self._drawn[name] = draw()
        return self._drawn[name]


class Cell:
    def __init__(self, vectors: list[Array], concept: Array, weights: Weights) -> None:
        """For each word, its (line, width) vectors and its concept's number."""
        self.concept, self.weights, self.centring = concept, weights, weights.method.centring
        # What all words share would cost float32 its digits, and centring removes it anyway.
        shared = 0 if self.centring == "none" else np.mean([each.mean(0) for each in vectors], 0)
        self.vectors = [each - shared for each in vectors]

    def rdms(self, weights: list[Array]) -> Array:
        """(draw, pair), from each word's (draw, line) weights."""
        return rdm_of_products(
            centroid_products(self.vectors, weights), self.concept, self.centring
        )

    def whole(self) -> Array:
        """(1 + resample, pair)."""
        return self.rdms(self.weights.resampled())

    def without_each_concept(self) -> Array:
        words = centroid_products(self.vectors, self.weights.resampled())
        return np.stack([self._of(words, self.concept != x) for x in np.unique(self.concept)])

    def fifths(self, kept: Array) -> Array:
        """Of the words that are `kept`. Their lines are in random order."""
        words, found = np.flatnonzero(kept), []
        for k in range(FIFTHS):
            vectors, weights = [x[k::FIFTHS] for x in self.vectors], self.weights.in_fifth(k)
            found.append(centroid_products(*([x[at] for at in words] for x in (vectors, weights))))
        return rdm_of_products(np.stack(found), self.concept[kept], self.centring)

    def in_halves(self) -> Array:
        """(half, draw, pair): the RDMs of the sample's splits, then of each resample's."""
        return np.stack(np.split(self.rdms(self.weights.in_halves()), 2))

    def without_each_line(self, word: int) -> Array:
        """(line, pair): the RDM with each of one word's lines left out."""
        own, ones = self.vectors[word], [np.ones((1, len(each))) for each in self.vectors]
        centres = np.repeat(centroids(self.vectors, ones), len(own), 0)
        centres[:, word] += (own.mean(0) - own) / (len(own) - 1)
        return rdm(centres, self.concept, self.centring)

    def form(self, pieces: Array) -> Array:
        """(2, pair): RDMs of the words' spelling, and of their mean numbers of `pieces`."""
        merge = merging(self.concept)
        spelling = (merge @ spelling_distances(self.weights.lemmas) @ merge.T).round(6)
        counts = pdist((merge @ pieces)[:, None], "cityblock").round(6)
        return np.stack([spelling[np.triu_indices(len(merge), 1)], counts])

    def _of(self, words: Array, kept: Array) -> Array:
        """It is centred anew, or a dropped word would shape the others."""
        return rdm_of_products(words[:, kept][:, :, kept], self.concept[kept], self.centring)


def _resampled(counts: list[Array]) -> list[Array]:
    return [rescaled(np.vstack([np.ones(x.shape[1]), x])).astype(np.float32) for x in counts]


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
    first, resamples = ranked[:, :splits], np.split(ranked[:, splits:], _SPLITS_PER_RESAMPLE, 1)
    resampled = sum(cross_pearson(*each.astype(np.float64)) for each in resamples) / len(resamples)
    rho = np.concatenate([cross_pearson(*first.astype(np.float64)).mean(0)[None], resampled])
    symmetric: Array = ((rho + rho.swapaxes(1, 2)) / 2).astype(np.float32)
    return symmetric
