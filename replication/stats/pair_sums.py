"""Sums of w[i] * matrix[i, j] * w[j] over pairs of lines, for many weightings w at once.

The weightings are 1, then 1 + e and then 1 - e for each column e of `noise`. Each sum is a
constant, plus or minus a part that is linear in e, plus a part that is quadratic in e. So one
matrix product serves a resample and its mirror image. Folding the matrix onto its lower half
halves the work again.
"""

from functools import partial

import numpy as np

from replication._compute import Array
from replication._compute.threads import share_out

_STRIP = 96  # rows: enough for a fast matrix product, few enough to follow the diagonal closely


def pair_sums(matrix: Array, noise: Array, labels: Array) -> Array:
    """(weighting, label, label) sums. Between two labels, it is the mean of the two directions."""
    if (np.diff(labels) < 0).any():
        order = np.argsort(labels, kind="stable")
        matrix, noise, labels = matrix[order][:, order], noise[order], labels[order]
    count = labels[-1] + 1
    parts = np.zeros((3, count, count, noise.shape[1]))
    starts = range(0, len(labels), _STRIP)[::-1]  # the longest first, so that threads end together
    strips = share_out(partial(_strip_sums, matrix, noise, labels), starts)
    for start, strip in zip(starts, strips, strict=True):
        parts[:, : strip.shape[1], labels[start] : labels[start] + strip.shape[2]] += strip
    constant, linear, quadratic = np.moveaxis(parts + parts.swapaxes(1, 2), 3, 1) / 2
    even = constant + quadratic
    return np.concatenate([constant[:1], even + linear, even - linear])


def _strip_sums(matrix: Array, noise: Array, labels: Array, start: int) -> Array:
    """(part, columns' label, rows' label, resample), for some rows as far as the diagonal."""
    stop = min(start + _STRIP, len(labels))
    strip, own = matrix[start:stop, :stop].astype(np.float32), noise[start:stop]
    strip[:, :start] += matrix[:start, start:stop].T
    present = np.arange(labels[start], labels[stop - 1] + 1)
    member = (labels[start:stop] == present[:, None]).astype(np.float32)
    bounds = np.searchsorted(labels[:stop], np.arange(present[-1] + 2))
    sums = np.empty((3, present[-1] + 1, len(present), noise.shape[1]))
    for label, columns in enumerate(map(slice, bounds, bounds[1:])):
        totals = member * strip[:, columns].sum(1, dtype=np.float64)
        products = strip[:, columns] @ noise[columns]
        sums[0, label] = totals.sum(1, keepdims=True)
        sums[1, label] = member @ products + totals.astype(np.float32) @ own
        products *= own
        sums[2, label] = member @ products
    return sums
