"""From word centroids to an RDM."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from replication._compute import Array
from replication.geometry.settings import Centring


def merging(concept: Array) -> Array:
    """The (concept, word) matrix that averages each concept's words."""
    member = (concept == np.unique(concept)[:, None]).astype(np.float32)
    weights: Array = member / member.sum(1, keepdims=True)
    return weights


def rdm(centroids: Array, concept: Array, centring: Centring = "words") -> Array:
    """Cosine distances between concepts in pdist order, for (..., word, width) centroids.

    `concept` numbers each word's concept. A concept at the origin has NaN distances.
    """
    if centring == "words":
        centroids = centroids - centroids.mean(-2, keepdims=True)
    vectors = merging(concept) @ centroids
    if centring == "concepts":
        vectors -= vectors.mean(-2, keepdims=True)
    vectors = vectors.astype(np.float64)
    gram = vectors @ vectors.swapaxes(-1, -2)
    length = np.sqrt(np.diagonal(gram, axis1=-2, axis2=-1))
    length = np.where(length > 0, length, np.nan)
    i, j = np.triu_indices(gram.shape[-1], 1)
    distances: Array = 1 - gram[..., i, j] / (length[..., i] * length[..., j])
    return distances


def centroids(occurrences: list[Array], weights: list[Array]) -> Array:
    """(sample, word, width), from each word's (line, width) vectors and (sample, line) weights."""
    return np.stack(
        [
            (weight / weight.sum(1, keepdims=True)).astype(np.float32) @ vectors
            for vectors, weight in zip(occurrences, weights, strict=True)
        ],
        axis=1,
    )


def spearman_brown(reliability: Array, factor: Array | float) -> Array:
    """Reliability with `factor` times the data. A negative one predicts nothing and counts as 0."""
    r = np.maximum(reliability, 0)
    projected: Array = factor * r / (1 + (factor - 1) * r)
    return projected


def labelled(condensed: Array, concepts: Sequence[str]) -> pd.DataFrame:
    square = squareform(condensed, checks=False)
    return pd.DataFrame(square, pd.Index(concepts, name="concept"), list(concepts))


def pairs_among(concepts: Sequence[str], chosen: Sequence[str]) -> Array:
    """Where the pairs of the `chosen` concepts lie in a condensed RDM of all of them."""
    at, count = [concepts.index(name) for name in chosen], len(concepts)
    pairs: Array = squareform(squareform(np.arange(count * (count - 1) // 2))[np.ix_(at, at)])
    return pairs
