"""Samples matched across groups."""

import numpy as np

from replication._compute import Array


def matched(groups: Array, values: Array, rng: np.random.Generator) -> Array:
    """A mask that keeps, for each value, the same number of items of each group, at random."""
    luck = rng.random(len(groups))
    kept = np.zeros(len(groups), bool)
    for value in np.unique(values):
        members = [np.flatnonzero((values == value) & (groups == g)) for g in np.unique(groups)]
        for each in members:
            kept[each[np.argsort(luck[each])][: min(map(len, members))]] = True
    return kept
