"""From word vectors to an RDM: average each word's lines, centre, and take cosine distances.

An RDM is held condensed, as scipy's `pdist` gives it: one distance for each pair of concepts.
Leading axes hold resamples, so that many RDMs are made in one call.
"""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from replication._compute import Array
from replication.rsa import Centring
from replication.stats import batches
from replication.stats.correlation import among, square

FEWEST_CONCEPTS, MOST_CONCEPTS = 4, 100
_DRAWS_AT_ONCE = 64
_AT_ORIGIN = 1e-14  # of the words' squared lengths: what float64's rounding leaves of a zero


def merging(concept: Array) -> Array:
    """The (concept, word) matrix that averages each concept's words."""
    member = (concept == np.unique(concept)[:, None]).astype(np.float64)
    weights: Array = member / member.sum(1, keepdims=True)
    return weights


def rdm(centroids: Array, concept: Array, centring: Centring = "words") -> Array:
    """Cosine distances between concepts in pdist order, for (..., word, width) centroids.

    `concept` numbers each word's concept. A concept at the origin has NaN distances.
    """
    return rdm_of_products(products(centroids), concept, centring)


def products(centroids: Array) -> Array:
    """(..., word, word) inner products, which are all that an RDM needs of the centroids."""
    exact, words = centroids.astype(np.float64), centroids.shape[-2]
    found = np.empty((*exact.shape[:-1], words))
    for i in range(words):  # with so few rows, BLAS's matrix product takes twice as long
        found[..., i, i:] = found[..., i:, i] = np.vecdot(exact[..., i:, :], exact[..., i, None, :])
    return found


def rdm_of_products(words: Array, concept: Array, centring: Centring) -> Array:
    """Centring and merging are linear, so they can be done to the inner products."""
    mix = merging(concept)
    mix -= {"words": 1 / len(concept), "concepts": mix.mean(0), "none": 0}[centring]
    gram = mix @ words @ mix.T
    squares = np.einsum("...ii->...i", gram)
    least = _AT_ORIGIN * np.einsum("...ii->...", words)[..., None] / len(concept)
    length = np.sqrt(np.where(squares > least, squares, np.nan))
    i, j = np.triu_indices(gram.shape[-1], 1)
    distances: Array = 1 - gram[..., i, j] / (length[..., i] * length[..., j])
    return distances


def centroids(occurrences: list[Array], weights: list[Array]) -> Array:
    """(draw, word, width), from each word's (line, width) vectors and (draw, line) weights."""
    found = np.empty((len(weights[0]), len(weights), occurrences[0].shape[1]), np.float32)
    for at, (vectors, weight) in enumerate(zip(occurrences, weights, strict=True)):
        shares = np.divide(weight, weight.sum(1, keepdims=True), dtype=np.float32)
        np.matmul(shares, vectors, out=found[:, at])
    return found


def centroid_products(occurrences: list[Array], weights: list[Array]) -> Array:
    """(draw, word, word). A few draws are made at a time, so that they stay in the cache."""
    parts = batches(len(weights[0]), 1, _DRAWS_AT_ONCE)
    return np.concatenate(
        [products(centroids(occurrences, [x[at] for x in weights])) for at in parts]
    )


def spearman_brown(reliability: Array, factor: Array | float) -> Array:
    """Reliability with `factor` times the data. A negative one predicts nothing and counts as 0."""
    r = np.maximum(reliability, 0)
    return factor * r / (1 + (factor - 1) * r)


def labelled(condensed: Array, concepts: Sequence[str]) -> pd.DataFrame:
    """A condensed RDM as a square table, with the concepts as its index and its columns."""
    return pd.DataFrame(square(condensed), pd.Index(concepts, name="concept"), list(concepts))


def pairs_among(concepts: Sequence[str], chosen: Sequence[str]) -> Array:
    """Where the pairs of the `chosen` concepts lie in a condensed RDM of all of them."""
    at = np.array([concepts.index(name) for name in chosen], int)
    return among(np.arange(math.comb(len(concepts), 2)), at)
