"""Multiple regression on distance matrices."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from replication._compute import Array
from replication._compute.compiling import jit
from replication._compute.threads import thread_map
from replication.stats.bootstrap import Resampling
from replication.stats.distances import Distances
from replication.stats.permutation import Permuted, greater

_COLLINEAR = 1e-5
_ORDERS_PER_TASK = 125


@dataclass(frozen=True)
class Fit:
    """The first predictor's standardised coefficient."""

    beta: Array  # a resampled vector, as in stats.bootstrap
    raw: Permuted  # |β| with the distances permuted
    freedman_lane: Permuted  # |t| with the residuals of the other predictors permuted


class Regression:
    def __init__(self, predictors: Sequence[Array], resampling: Resampling, orders: Array) -> None:
        """`predictors` are condensed; `orders` permute the lines, the identity first."""
        first, *others = map(Distances, predictors)
        # A constant control explains nothing and cannot be standardised.
        self._x = np.stack([_standardised(x) for x in [first, *(x for x in others if x.sd > 0)]])
        self._resampling, self._orders = resampling, orders
        self._pairs = resampling.pair_sum(1 - np.eye(orders.shape[1], dtype=np.float32))
        self._means = np.stack([self._moment(x) for x in self._x], 1)
        size = len(self._x)
        self._cov = np.empty((len(self._pairs), size, size))
        for a, b in zip(*np.triu_indices(size), strict=True):
            moment = self._moment(self._x[a] * self._x[b])
            self._cov[:, a, b] = self._cov[:, b, a] = moment - self._means[:, a] * self._means[:, b]
        self._inverse = np.linalg.pinv(self._cov, _COLLINEAR, hermitian=True)
        # The coefficient means nothing if the controls determine the predictor.
        self._identified = abs((self._inverse[0] @ self._cov[0])[0, 0] - 1) < 1e-3

    def fit(self, response: Distances) -> Fit:
        if response.sd == 0 or not self._identified:
            undefined = greater(np.full(len(self._orders), np.nan))
            return Fit(np.full(len(self._pairs), np.nan), undefined, undefined)
        y = _standardised(response)
        mean = self._moment(y)
        cov = np.stack([self._moment(x * y) for x in self._x], 1) - self._means * mean[:, None]
        with np.errstate(invalid="ignore"):
            scale = np.sqrt(self._cov[:, 0, 0] / (self._moment(y * y) - mean**2))
        beta = (self._inverse[:, 0] * cov).sum(1) * scale
        raw = greater(np.abs(self._permuted_covariances(y) @ self._inverse[0, 0]), 1e-6)
        return Fit(beta, raw, self._freedman_lane(y, cov[0]))

    def _freedman_lane(self, y: Array, cov: Array) -> Permuted:
        gamma = np.linalg.pinv(self._cov[0, 1:, 1:], _COLLINEAR, hermitian=True) @ cov[1:]
        residual = y - np.tensordot(gamma.astype(np.float32), self._x[1:], 1)
        covariances = self._permuted_covariances(residual)
        betas = covariances @ self._inverse[0]
        unexplained = self._moment(residual**2)[0] - (betas * covariances).sum(1)
        # t but for a factor that is the same in every permutation.
        return greater(np.abs(betas[:, 0]) / np.sqrt(np.maximum(unexplained, 1e-12)), 1e-6)

    def _moment(self, matrix: Array) -> Array:
        return self._resampling.pair_sum(matrix) / self._pairs

    def _permuted_covariances(self, y: Array) -> Array:
        starts = range(0, len(self._orders), _ORDERS_PER_TASK)
        tasks = [self._orders[start : start + _ORDERS_PER_TASK] for start in starts]
        products = np.concatenate(list(thread_map(partial(_products, y, self._x), tasks)))
        covariances: Array = products / (self._pairs[0] / 2)
        return covariances


def _standardised(distances: Distances) -> Array:
    return distances.centred / np.float32(distances.sd or 1)


@partial(jit, fastmath={"reassoc", "contract"})
def _products(y: Array, x: Array, orders: Array) -> Array:
    """Each predictor's inner product with y, its rows and columns reordered, over the pairs."""
    products = np.zeros((len(orders), len(x)))
    moved = np.empty(len(y), np.float32)
    for i in range(1, len(y)):  # outermost, so that the predictors' row stays in the CPU's cache
        for k in range(len(orders)):
            order, row = orders[k], y[orders[k, i]]
            for j in range(i):
                moved[j] = row[np.uint16(order[j])]
            for p in range(len(x)):
                total, predictor = np.float32(0), x[p, i]
                for j in range(i):
                    total += moved[j] * predictor[j]
                products[k, p] += total
    return products
