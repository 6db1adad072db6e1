"""Effects from paired resamples. An array holds the estimate first, and then its resamples."""

import math

import numpy as np

from replication._compute import Array
from replication.stats.effect import Effect, effect
from replication.stats.permutation import Permuted


def resampled(
    name: str,
    values: Array,
    n: int | None = None,
    test: Permuted | None = None,
    bounds: tuple[float, float] = (-math.inf, math.inf),
) -> Effect:
    """A resample in which the statistic is undefined is passed over."""
    defined = values[1:][np.isfinite(values[1:])].astype(np.float64)
    se = defined.std(ddof=1) if len(defined) > 1 else math.nan
    return effect(name, float(values[0]), se, n, test, bounds)


def share(name: str, part: Array, whole: Array, n: int | None = None) -> Effect:
    """`part` over `whole`. It is undefined unless the whole's interval lies above 0.

    The interval is by the delta method, since single resamples of the whole may come near 0.
    """
    if (resampled(name, whole).low or 0) <= 0:
        return effect(name, math.nan, n=n)
    ratio = part[0] / whole[0]
    return resampled(name, ratio + (part - ratio * whole) / whole[0], n)
