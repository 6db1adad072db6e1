"""Resampling concepts, for an interval that speaks of other concepts of the same kind.

A concept that is drawn twice would be paired with itself at distance 0 in every RDM, which would
make any two RDMs agree. Those pairs are left out: pair (i, j) counts as often as i was drawn times
as often as j was.
"""

import numpy as np
from scipy.spatial.distance import num_obs_y

from replication._compute import Array
from replication.stats.bootstrap import resample_counts
from replication.stats.correlation import ranks

CONCEPT_RESAMPLES = 1000


def pair_weights(concepts: int, count: int, rng: np.random.Generator) -> Array:
    """(1 + resample, pair): how often each pair counts, in the sample and then in each resample."""
    drawn = np.vstack([np.ones(concepts), resample_counts(concepts, count, rng)])
    i, j = np.triu_indices(concepts, 1)
    weights: Array = drawn[:, i] * drawn[:, j]
    return weights


def weighted_ranks(values: Array, weights: Array) -> Array:
    """For each row of `weights`, the mid-ranks of `values` with each repeated that often."""
    if not np.isfinite(values).all():
        return np.full(weights.shape, np.nan)
    level = np.unique(ranks(values), return_inverse=True)[1]
    tied = np.zeros((len(weights), level.max() + 1))
    np.add.at(tied.T, level, weights.T)
    ranked: Array = (tied.cumsum(1) - (tied - 1) / 2)[:, level]
    return ranked


def weighted_spearman(rdms: Array, weights: Array) -> Array:
    """(row of weights, RDM, RDM) correlations of (RDM, pair) values. NaN where one is constant."""
    ranked = np.stack([weighted_ranks(rdm, weights) for rdm in rdms], 1)
    middle = (weights.sum(1) + 1) / 2
    centred = (ranked - middle[:, None, None]) * np.sqrt(weights)[:, None]
    length = np.linalg.norm(centred, axis=-1, keepdims=True)
    unit = centred / np.where(length > 1e-9, length, np.nan)
    correlations: Array = unit @ unit.swapaxes(1, 2)
    return correlations


def spearman_over_concepts(rdms: Array, count: int, rng: np.random.Generator) -> Array:
    """(1 + resample, RDM, RDM): the correlations of condensed RDMs, then of `count` resamples."""
    return weighted_spearman(rdms, pair_weights(num_obs_y(rdms[0]), count, rng))
