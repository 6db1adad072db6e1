"""Pearson's and Spearman's correlations, and the Mantel test between two distance matrices.

Correlations run along the last axis. That of a constant vector is NaN, never 0. A distance matrix
is held condensed, as scipy's `pdist` gives it.
"""

import math

import numpy as np

from replication._compute import Array
from replication.stats import batches
from replication.stats.permutation import PermutationResult, greater, shuffles

_ROUNDING = 1e-13  # of a value's size: a few hundred roundings in float64, less than one in float32
_PAIRS_AT_ONCE = 2**23  # 64 MB


def unit(values: Array) -> Array:
    """Centred and scaled so that inner products are correlations."""
    centred = values - values.mean(-1, keepdims=True)
    length = np.linalg.norm(centred, axis=-1, keepdims=True)
    scaled: Array = centred / np.where(length > 1e-9, length, np.nan)
    return scaled


def ranks(values: Array) -> Array:
    """Mean ranks, or NaN in a row with one. Values that differ only by rounding are ties."""
    values = np.asarray(values, np.float64)
    order = np.argsort(values)
    place: Array = np.arange(1.0, values.shape[-1] + 1)
    ordered, ranked = np.take_along_axis(values, order, -1), np.empty(values.shape)
    below, above = ordered[..., :-1], ordered[..., 1:]
    with np.errstate(invalid="ignore", over="ignore"):  # infinities
        tied = (above == below) | (above - below <= _ROUNDING * np.minimum(abs(below), abs(above)))
    if tied.any():  # each run of ties shares its middle place
        starts = np.flatnonzero(np.insert(~tied, 0, True, -1))
        sizes = np.diff(starts, append=values.size)
        place = np.repeat(starts % len(place) + (sizes + 1) / 2, sizes).reshape(order.shape)
    np.put_along_axis(ranked, order, place, -1)
    ranked[np.isnan(ordered[..., -1:]).any(-1)] = np.nan
    return ranked


def pearson(a: Array, b: Array) -> Array:
    correlation: Array = (unit(a) * unit(b)).sum(-1)
    return correlation


def spearman(a: Array, b: Array) -> Array:
    return pearson(ranks(a), ranks(b))


def cross_pearson(a: Array, b: Array) -> Array:
    """Every row of `a` against every row of `b`."""
    return unit(a) @ unit(b).swapaxes(-1, -2)


def cross_spearman(a: Array, b: Array) -> Array:
    return cross_pearson(ranks(a), ranks(b))


def residual(values: Array, controls: Array) -> Array:
    """`values` less their least-squares fit on a constant and the rows of `controls`."""
    design = np.vstack([np.ones(controls.shape[1]), controls])
    left: Array = values - values @ np.linalg.pinv(design) @ design
    return left


def shuffled_concepts(concepts: int, rng: np.random.Generator) -> Array:
    """The pairs' places in a condensed RDM, after its concepts are renamed at random."""
    return among(np.arange(math.comb(concepts, 2)), rng.permutation(concepts))


def mantel(a: Array, b: Array, count: int, rng: np.random.Generator) -> PermutationResult:
    """Pearson's r of two condensed matrices, one-sided, reordering the items of the second."""
    items, ours, theirs = _items(b), unit(a), unit(b)
    orders = shuffles(np.arange(items), count, rng)
    parts = batches(len(orders), len(b), _PAIRS_AT_ONCE)
    statistics = np.concatenate([among(theirs, orders[at]) @ ours for at in parts])
    return greater(statistics, smallest_p=1 / math.factorial(min(items, 20)))


def among(condensed: Array, items: Array) -> Array:
    """The condensed matrix of these items, in their order. Each row of `items` gives one."""
    i, j = np.triu_indices(items.shape[-1], 1)
    return square(condensed)[items[..., i], items[..., j]]


def square(condensed: Array) -> Array:
    """As scipy's `squareform`, whose import would take a third of the time to open a stored run."""
    upper = np.zeros((_items(condensed),) * 2, condensed.dtype)
    upper[np.triu_indices_from(upper, 1)] = condensed
    return upper + upper.T


def _items(condensed: Array) -> int:
    return math.isqrt(2 * len(condensed)) + 1
