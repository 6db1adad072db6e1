"""Correlations along the last axis. That of a constant vector is NaN, never 0."""

import math

import numpy as np
from scipy.spatial.distance import squareform
from scipy.stats import rankdata

from replication._compute import Array
from replication.stats.permutation import Permuted, greater, shuffles


def unit(values: Array) -> Array:
    """Centred and scaled so that inner products are correlations."""
    centred = values - values.mean(-1, keepdims=True)
    length = np.linalg.norm(centred, axis=-1, keepdims=True)
    scaled: Array = centred / np.where(length > 1e-9, length, np.nan)
    return scaled


def ranks(values: Array) -> Array:
    ranked: Array = rankdata(values, axis=-1)
    return ranked


def pearson(a: Array, b: Array) -> Array:
    correlation: Array = (unit(a) * unit(b)).sum(-1)
    return correlation


def spearman(a: Array, b: Array) -> Array:
    return pearson(ranks(a), ranks(b))


def cross_pearson(a: Array, b: Array) -> Array:
    """Every row of `a` against every row of `b`."""
    correlations: Array = unit(a) @ unit(b).swapaxes(-1, -2)
    return correlations


def cross_spearman(a: Array, b: Array) -> Array:
    return cross_pearson(ranks(a), ranks(b))


def residual(values: Array, controls: Array) -> Array:
    """`values` less their least-squares fit on a constant and the rows of `controls`."""
    design = np.vstack([np.ones(controls.shape[1]), controls])
    left: Array = values - values @ np.linalg.pinv(design) @ design
    return left


def mantel(a: Array, b: Array, count: int, rng: np.random.Generator) -> Permuted:
    """Pearson's r of two condensed matrices, one-sided, reordering the items of the second."""
    square = squareform(unit(b), checks=False)
    orders = shuffles(np.arange(len(square)), count, rng)
    i, j = np.triu_indices(len(square), 1)
    statistics = square[orders[:, i], orders[:, j]] @ unit(a)
    return greater(statistics, smallest_p=1 / math.factorial(min(len(square), 20)))
