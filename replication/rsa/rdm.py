"""From word vectors to an RDM: average each word's lines, centre, and take cosine distances.

An RDM is held condensed, as scipy's `pdist` gives it: one distance for each pair of concepts.
Leading axes hold resamples, so that many RDMs are made in one call.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from replication._compute import Array
from replication.rsa import Centring

FEWEST_CONCEPTS, MOST_CONCEPTS = 4, 100
_DRAWS_AT_ONCE = 64
_ENTRIES_AT_ONCE = 2**17  # so many stay in the processor's cache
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


def batches(count: int, size: int, most: int = _ENTRIES_AT_ONCE) -> list[slice]:
    """Slices that cover `count` items of `size` entries each, with up to `most` entries in each."""
    step = max(most // size, 1)
    return [slice(at, at + step) for at in range(0, count, step)]


def batched(function: Callable[[Array], Array], items: Array) -> Array:
    """`function(items)`, a few items at a time, so that its temporary arrays stay small."""
    return np.concatenate([function(items[at]) for at in batches(len(items), items[0].size)])


def spearman_brown(reliability: Array, factor: Array | float) -> Array:
    """Reliability with `factor` times the data. A negative one predicts nothing and counts as 0."""
    r = np.maximum(reliability, 0)
    projected: Array = factor * r / (1 + (factor - 1) * r)
    return projected


def labelled(condensed: Array, concepts: Sequence[str]) -> pd.DataFrame:
    """A condensed RDM as a square table, with the concepts as its index and its columns."""
    square = _square(condensed, len(concepts))
    return pd.DataFrame(square, pd.Index(concepts, name="concept"), list(concepts))


def pairs_among(concepts: Sequence[str], chosen: Sequence[str]) -> Array:
    """Where the pairs of the `chosen` concepts lie in a condensed RDM of all of them."""
    at, count = [concepts.index(name) for name in chosen], len(concepts)
    places = _square(np.arange(count * (count - 1) // 2), count)[np.ix_(at, at)]
    pairs: Array = places[np.triu_indices(len(at), 1)]
    return pairs


def _square(condensed: Array, size: int) -> Array:
    """As scipy's `squareform`, whose import would take a third of the time to open a stored run."""
    square = np.zeros((size, size), condensed.dtype)
    square[np.triu_indices(size, 1)] = condensed
    return square + square.T
