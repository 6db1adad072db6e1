"""Multiple regression on distance matrices."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from replication._compute import Array
from replication._compute.threads import share_out
from replication.stats.bootstrap import Resampling
from replication.stats.distances import Distances
from replication.stats.permutation import Permuted, greater
from replication.stats.permuted_products import permuted_products

_COLLINEAR = 1e-5


@dataclass(frozen=True)
class Fit:
    """The first predictor's standardised coefficient."""

    beta: Array  # a resampled vector, as in stats.bootstrap
    raw: Permuted  # |β| with the distances permuted
    freedman_lane: Permuted  # |t| with the residuals of the other predictors permuted


class Regression:
    """`constant` lists the controls that were dropped, by their places among the predictors."""

    def __init__(self, predictors: Sequence[Array], resampling: Resampling, orders: Array) -> None:
        """`predictors` are condensed; `orders` permute the lines, the identity first."""
        given = [Distances(each) for each in predictors]
        # A constant control explains nothing and cannot be standardised.
        self.constant: list[int] = [at for at, x in enumerate(given) if at > 0 and x.sd == 0]
        kept = (x for at, x in enumerate(given) if at not in self.constant)
        self._x = np.stack([_standardised(x) for x in kept])
        self._resampling, self._orders = resampling, orders
        self._pairs = resampling.pair_sum(1 - np.eye(orders.shape[1], dtype=np.float32))
        self._means = self._moments([(x, 1) for x in self._x])
        a, b = np.triu_indices(size := len(self._x))
        moments = self._moments([(self._x[i], self._x[j]) for i, j in zip(a, b, strict=True)])
        self._cov = np.empty((len(self._pairs), size, size))
        self._cov[:, a, b] = self._cov[:, b, a] = moments - self._means[:, a] * self._means[:, b]
        self._inverse = np.linalg.pinv(self._cov, _COLLINEAR, hermitian=True)
        # The coefficient means nothing if the controls determine the predictor.
        self._identified = abs((self._inverse[0] @ self._cov[0])[0, 0] - 1) < 1e-3

    def fit(self, response: Distances) -> Fit:
        if response.sd == 0 or not self._identified:
            undefined = greater(np.full(len(self._orders), np.nan))
            return Fit(np.full(len(self._pairs), np.nan), undefined, undefined)
        y = _standardised(response)
        moments = self._moments([(y, 1), (y, y), *((y, x) for x in self._x)])
        mean, square = moments[:, :2].T
        cov = moments[:, 2:] - self._means * mean[:, None]
        with np.errstate(invalid="ignore"):
            scale = np.sqrt(self._cov[:, 0, 0] / (square - mean**2))
        beta = (self._inverse[:, 0] * cov).sum(1) * scale
        residual = self._residual(y, cov[0])
        products = permuted_products(self._x, (y, residual), self._orders)
        of_y, of_residual = products / (self._pairs[0] / 2)
        raw = greater(np.abs(of_y @ self._inverse[0, 0]), 1e-6)
        return Fit(beta, raw, self._freedman_lane(residual, of_residual))

    def _residual(self, y: Array, cov: Array) -> Array:
        """What the controls leave of y."""
        gamma = np.linalg.pinv(self._cov[0, 1:, 1:], _COLLINEAR, hermitian=True) @ cov[1:]
        residual: Array = y - np.tensordot(gamma.astype(np.float32), self._x[1:], 1)
        return residual

    def _freedman_lane(self, residual: Array, covariances: Array) -> Permuted:
        betas = covariances @ self._inverse[0]
        variance = (residual**2).sum(dtype=np.float64) / self._pairs[0]
        unexplained = variance - (betas * covariances).sum(1)
        # t but for a factor that is the same in every permutation.
        return greater(np.abs(betas[:, 0]) / np.sqrt(np.maximum(unexplained, 1e-12)), 1e-6)

    def _moments(self, products: Sequence[tuple[Array, Array | int]]) -> Array:
        """(weighting, product): the mean over pairs of each product of two factors."""
        sums = share_out(lambda both: self._resampling.pair_sum(both[0] * both[1]), products)
        moments: Array = np.stack(sums, 1) / self._pairs[:, None]
        return moments


def _standardised(distances: Distances) -> Array:
    return distances.centred / np.float32(distances.sd or 1)
