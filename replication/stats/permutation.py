"""Permutation tests: seeded shuffles of labels, p-values, and corrections for multiple tests."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from replication._compute import Array

_SHUFFLES_AT_ONCE = 512


def generator(seed: int, *purpose: object) -> np.random.Generator:
    """A random stream for each purpose, so that no draw depends on which others were made."""
    name = hashlib.sha256("\0".join(map(str, purpose)).encode()).digest()
    return np.random.default_rng([seed, int.from_bytes(name[:16])])


@dataclass(frozen=True)
class PermutationResult:
    """A finished test. p and z are NaN when the statistic is undefined."""

    observed: float
    null: Array
    p: float
    z: float
    smallest_p: float
    p_below: float = math.nan


def two_sided(statistics: Array, tolerance: float = 1e-12) -> PermutationResult:
    """Test `statistics[0]` against the rest, about their mean. Gaps within `tolerance` are ties."""
    return _compare(statistics, np.abs(statistics - statistics[1:].mean()), tolerance, 0)


def greater(
    statistics: Array, tolerance: float = 1e-12, smallest_p: float = 0
) -> PermutationResult:
    """The one-sided test. `smallest_p` is the design's own limit, if it has one."""
    below = _compare(statistics, -statistics, tolerance, smallest_p).p
    return replace(_compare(statistics, statistics, tolerance, smallest_p), p_below=below)


def _compare(
    statistics: Array, extremity: Array, tolerance: float, smallest_p: float
) -> PermutationResult:
    observed, null = float(statistics[0]), statistics[1:]
    smallest_p = max(smallest_p, 1 / len(statistics))
    # No comparison with NaN is true, so counting would give the smallest p of all.
    if not np.isfinite(statistics).all():
        return PermutationResult(observed, null, math.nan, math.nan, smallest_p)
    p = float(np.mean(extremity >= extremity[0] - tolerance))  # (b + 1)/(K + 1)
    gap, spread = observed - float(null.mean()), float(null.std())
    z = gap / spread if spread > tolerance else 0.0 if abs(gap) <= tolerance else math.nan
    return PermutationResult(observed, null, p, z, smallest_p)


def shuffles(
    labels: Array, count: int, rng: np.random.Generator, strata: Array | None = None
) -> Array:
    """`labels` itself, then `count` shuffles of it within `strata`, one a row."""
    strata = np.zeros(len(labels), int) if strata is None else strata
    order = np.argsort(strata, kind="stable")
    first = np.searchsorted(strata[order], strata[order])
    rows = np.tile(labels.astype(np.int16), (count + 1, 1))
    for start in range(1, count + 1, _SHUFFLES_AT_ONCE):
        some = rows[start : start + _SHUFFLES_AT_ONCE]
        # The raw stream, unlike Generator's methods, is the same in every numpy release.
        bits = rng.bit_generator.random_raw(some.size // 2 + 1).view(np.uint32)
        _compiled_shuffle()(some, order, first, bits)
    return rows


@cache
def _compiled_shuffle() -> Callable[..., None]:
    from replication._compute.compiling import jit  # here, as numba is slow to import

    return jit(_fisher_yates)


def _fisher_yates(rows: Array, order: Array, first: Array, bits: Array) -> None:
    size = len(order)
    for row in range(len(rows)):
        for i in range(size):
            j = first[i] + (np.int64(bits[row * size + i]) * (i - first[i] + 1) >> 32)
            a, b = np.uint32(order[i]), np.uint32(order[np.uint32(j)])
            rows[row, a], rows[row, b] = rows[row, b], rows[row, a]


def holm(p: Array) -> Array:
    """Holm's step-down adjustment."""
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def benjamini_hochberg(p: Array) -> Array:
    """The step-up adjustment. scipy.stats has it too, and takes half a second to import."""
    order = np.argsort(p)[::-1]
    adjusted = np.empty(len(p))
    adjusted[order] = np.minimum.accumulate(p[order] * (len(p) / np.arange(len(p), 0, -1)))
    return adjusted
