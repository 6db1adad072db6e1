"""Correlations along the last axis. That of a constant vector is NaN, never 0."""

import math

import numpy as np
from scipy.spatial.distance import squareform
from scipy.stats import rankdata

from replication._compute import Array
from replication.stats.permutation import Permuted, greater, shuffles

_ROUNDING = 1e-13  # of a value's size: a few hundred roundings in float64, less than one in float32


def unit(values: Array) -> Array:
    """Centred and scaled so that inner products are correlations."""
    centred = values - values.mean(-1, keepdims=True)
    length = np.linalg.norm(centred, axis=-1, keepdims=True)
    scaled: Array = centred / np.where(length > 1e-9, length, np.nan)
    return scaled


def ranks(values: Array) -> Array:
    """Mean ranks. Values that differ only by float64's rounding are ties."""
    ranked: Array = rankdata(_without_rounding(np.asarray(values)), axis=-1)
    return ranked


def _without_rounding(values: Array) -> Array:
    """Each run of nearly equal values is replaced by its least."""
    if values.dtype.kind != "f":
        return values
    ordered = np.sort(values)
    below, above = ordered[..., :-1], ordered[..., 1:]
    with np.errstate(invalid="ignore", over="ignore"):  # infinities
        tied = above - below <= _ROUNDING * np.minimum(abs(below), abs(above))
    if not (tied & (above != below)).any():
        return values
    above[tied] = -np.inf
    merged = np.empty_like(values)
    np.put_along_axis(merged, np.argsort(values), np.maximum.accumulate(ordered, -1), -1)
    return merged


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
