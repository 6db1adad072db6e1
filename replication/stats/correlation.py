"""Pearson's and Spearman's correlations, and the Mantel test between two distance matrices.

Correlations run along the last axis. That of a constant vector is NaN, never 0.
"""

import math

import numpy as np

from replication._compute import Array
from replication.stats.permutation import PermutationResult, greater, shuffles

_ROUNDING = 1e-13  # of a value's size: a few hundred roundings in float64, less than one in float32


def unit(values: Array) -> Array:
    """Centred and scaled so that inner products are correlations."""
    centred = values - values.mean(-1, keepdims=True)
    length = np.linalg.norm(centred, axis=-1, keepdims=True)
    scaled: Array = centred / np.where(length > 1e-9, length, np.nan)
    return scaled


def ranks(values: Array) -> Array:
    """Mean ranks, or NaN in a row with one. Values that differ only by rounding are ties."""
    values = np.asarray(values, np.float64)
    order, place = np.argsort(values), np.arange(1.0, values.shape[-1] + 1)
    ordered, ranked = np.take_along_axis(values, order, -1), np.empty(values.shape)
    below, above = ordered[..., :-1], ordered[..., 1:]
    with np.errstate(invalid="ignore", over="ignore"):  # infinities
        tied = (above == below) | (above - below <= _ROUNDING * np.minimum(abs(below), abs(above)))
    np.put_along_axis(ranked, order, place, -1)
    if (rows := tied.any(-1)).any():
        merged = ranked[rows]
        np.put_along_axis(merged, order[rows], _middles(tied[rows], place), -1)
        ranked[rows] = merged
    ranked[np.isnan(ordered[..., -1:]).any(-1)] = np.nan
    return ranked


def _middles(tied: Array, place: Array) -> Array:
    """The middle of the run of ties that each place lies in."""
    first = np.maximum.accumulate(np.where(np.pad(tied, [(0, 0), (1, 0)]), 0, place), 1)
    ends = np.where(np.pad(tied, [(0, 0), (0, 1)]), np.inf, place)
    middles: Array = (first + np.minimum.accumulate(ends[:, ::-1], 1)[:, ::-1]) / 2
    return middles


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


def shuffled_concepts(concepts: int, rng: np.random.Generator) -> Array:
    """The pairs' places in a condensed RDM, after its concepts are renamed at random."""
    return _reordered(np.arange(math.comb(concepts, 2)), rng.permutation(concepts))


def mantel(a: Array, b: Array, count: int, rng: np.random.Generator) -> PermutationResult:
    """Pearson's r of two condensed matrices, one-sided, reordering the items of the second."""
    items = math.isqrt(2 * len(b)) + 1
    statistics = _reordered(unit(b), shuffles(np.arange(items), count, rng)) @ unit(a)
    return greater(statistics, smallest_p=1 / math.factorial(min(items, 20)))


def _reordered(condensed: Array, orders: Array) -> Array:
    """A condensed matrix, with its items in each of `orders`."""
    from scipy.spatial.distance import squareform  # here, as it is slow to import

    i, j = np.triu_indices(orders.shape[-1], 1)
    reordered: Array = squareform(condensed, checks=False)[orders[..., i], orders[..., j]]
    return reordered
