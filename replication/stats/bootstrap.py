"""The bootstrap for statistics of pairs: over lines (`Resampling`), and over an RDM's concepts.

Over lines, two faults of the plain bootstrap are corrected, both of which spoil coverage:

- In a stratum of n lines it finds only (n - 1)/n of the variance, and length-matched strata
  hold about three. The weights' deviations from 1 are rescaled to make that up. A line alone
  in its stratum cannot vary at all, and is taken to vary as the others do.
- The variance of a mean over pairs has a part from single lines and a part from pairs. The
  bootstrap counts the second three times, and with no effect it is the only one. So each
  resample w comes with its mirror image 2 - w, which separates the two parts.

Such a statistic is a vector: the estimate, the resamples, then their mirror images.
Arithmetic on such vectors gives the vector of the combined statistic.
"""

from functools import cached_property, partial

import numpy as np
from scipy.spatial.distance import num_obs_y

from replication._compute import Array
from replication._compute.threads import share_out
from replication.stats import batches
from replication.stats.correlation import ranks
from replication.stats.effect import estimate_and_se
from replication.stats.label_sums import PairDistances

CONCEPT_RESAMPLES = 1000
_RANKS_AT_ONCE = 2**23  # 64 MB
_STRIP = 96  # rows: enough for a fast matrix product, few enough to follow the diagonal closely


def pair_sums(matrix: Array, noise: Array, labels: Array) -> Array:
    """(weighting, label, label) sums of w[i] * matrix[i, j] * w[j], for many weightings w at once.

    The weightings are 1, then 1 + e and then 1 - e for each column e of `noise`. Each sum is a
    constant, plus or minus a part that is linear in e, plus a part that is quadratic in e. So one
    matrix product serves a resample and its mirror image. Folding the matrix onto its lower half
    halves the work again, so between two labels the sum is the mean of the two directions.
    """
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


def resample_counts(size: int, count: int, rng: np.random.Generator) -> Array:
    """How often each of `size` items is drawn, in each of `count` resamples."""
    drawn = (rng.random((count, size)) * size).astype(int) + size * np.arange(count)[:, None]
    return np.bincount(drawn.ravel(), minlength=count * size).reshape(count, size)


def rescaled(counts: Array) -> Array:
    """Weights that vary as much as the sample does, from (resample, item) counts."""
    size = counts.shape[1]
    weights: Array = 1 + (counts - 1) * np.sqrt(size / max(size - 1, 1))
    return weights


class Resampling:
    """`count` bootstrap resamples of lines within strata, as a weight for each line."""

    def __init__(self, strata: Array, count: int, rng: np.random.Generator) -> None:
        noise = np.zeros((len(strata), count), np.float32)
        names, sizes = np.unique(strata, return_counts=True)
        for stratum, size in zip(names[sizes > 1], sizes[sizes > 1], strict=True):
            noise[strata == stratum] = rescaled(resample_counts(size, count, rng)).T - 1
        noise *= np.sqrt(len(strata) / max(sizes[sizes > 1].sum(), 1))
        self.noise: Array = noise  # (line, resample): how far each weight is from 1
        self._counts: dict[tuple[int, ...], Array] = {}  # of pairs, for each labelling seen

    @cached_property
    def weights(self) -> Array:
        """(weighting, line): the sample's, the resamples', then their mirror images'."""
        noise = self.noise.T
        weights: Array = 1 + np.concatenate([np.zeros_like(noise[:1]), noise, -noise])
        return weights

    def mean(self, values: Array, chosen: Array) -> Array:
        weights = self.weights[:, chosen].astype(np.float64)
        means: Array = weights @ values[chosen] / weights.sum(1)
        return means

    def pair_sum(self, matrix: Array) -> Array:
        """The diagonal must be 0: a line's pairs with its own copies would bias everything."""
        return pair_sums(matrix, self.noise, np.zeros(len(matrix), int))[:, 0, 0]

    def pair_mean(self, distances: PairDistances, pair_weights: Array) -> Array:
        centred = self.pair_sum(distances.centred * pair_weights) / self.pair_sum(pair_weights)
        return distances.mean + centred

    def blocks(self, distances: PairDistances, labels: Array) -> "Blocks":
        sums = pair_sums(distances.centred, self.noise, labels)
        if (counts := self._counts.get(key := tuple(labels.tolist()))) is None:
            counts = self._counts[key] = self._pair_counts(labels)
        return Blocks(distances.mean, sums, counts)

    def _pair_counts(self, labels: Array) -> Array:
        member = np.eye(labels.max() + 1, dtype=np.float32)[labels]
        sizes = (self.weights @ member).astype(np.float64)
        copies = (self.weights**2 @ member)[:, :, None] * np.eye(member.shape[1])
        counts: Array = sizes[:, :, None] * sizes[:, None, :] - copies
        return counts


class Blocks:
    """Resampled sums and counts of pairs, for every two labels."""

    def __init__(self, offset: float, sums: Array, counts: Array) -> None:
        self._offset, self._sums, self._counts = offset, sums, counts

    def pooled(self, weights: Array) -> Array:
        """The mean over all pairs of lines in the blocks that `weights` picks."""
        sums, counts = ((each * weights).sum((1, 2)) for each in (self._sums, self._counts))
        means: Array = self._offset + sums / counts
        return means

    def each(self, chosen: Array) -> Array:
        """The mean of each block that the mask picks."""
        return self._offset + self._sums[:, chosen] / self._counts[:, chosen]


def errors(statistic: Array) -> Array:
    """Each resample's error, scaled to the statistic's se."""
    resampled, mirrored = np.split(statistic[1:], 2)
    error, se = resampled - mirrored, estimate_and_se(statistic)[1]
    # When the lines' part is 0, as in a head with a loop in one line only, that difference is
    # nothing but rounding, and the pairs' part has to give the errors their shape.
    if np.sqrt(np.mean(error**2)) < 1e-5 * se:
        error = resampled + mirrored - np.mean(resampled + mirrored)
    scaled: Array = error * se / (np.sqrt(np.mean(error**2)) or 1)
    return scaled


def without_doubled_noise(values: Array, resampled: Array) -> Array:
    """Resamples of a noisy vector, about a copy shrunk so that they spread as far as it does.

    The vector holds its noise once and a resample twice, which would distort a correlation's se.
    """
    noise = resampled - values
    signal = np.maximum(1 - np.mean(noise**2) / (values.var() or 1), 0)
    shrunk: Array = (values - values.mean()) * np.sqrt(signal) + noise
    return shrunk


def ratio(numerator: Array, denominator: Array) -> Array:
    """NaN where the denominator is 0."""
    return numerator / np.where(denominator == 0, np.nan, denominator)


def pair_weights(concepts: int, count: int, rng: np.random.Generator) -> Array:
    """(1 + resample, pair): how often each pair counts, in the sample and then in each resample.

    A concept that is drawn twice would be paired with itself at distance 0 in every RDM, which
    would make any two RDMs agree. Those pairs are left out: pair (i, j) counts as often as i was
    drawn times as often as j was.
    """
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
    """(1 + resample, RDM, RDM): the correlations of condensed RDMs, then of `count` resamples.

    Concepts are resampled, so an interval speaks of other concepts of the same kind.
    """
    weights = pair_weights(num_obs_y(rdms[0]), count, rng)
    parts = batches(len(weights), rdms.size, _RANKS_AT_ONCE)
    return np.concatenate([weighted_spearman(rdms, weights[at]) for at in parts])
