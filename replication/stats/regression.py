"""Multiple regression on distance matrices (MRM), with a bootstrap and permutation tests.

It gives β, the standardised coefficient of the first predictor, with the others as controls.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from replication._compute import Array
from replication._compute.compiling import bare, kernel, step, tail
from replication._compute.simd import LANES, Lanes, buffer, lane, load_half, multiply_add
from replication._compute.threads import share_out
from replication.stats.bootstrap import Resampling
from replication.stats.label_sums import PairDistances
from replication.stats.permutation import PermutationResult, greater

MODELS = ("full", "base")  # all the predictors, and the first two alone
_COLLINEAR = 1e-5
_TIES = 1e-6
_GROUP = LANES // 2  # predictors
_UNROLLED = 4  # sums that need not wait for each other
_ORDERS_PER_TASK = 250

_Both = tuple[Lanes, Lanes]


class Regression:
    """Some predictors, ready for any response. `constant` numbers the controls that never vary."""

    def __init__(self, predictors: Sequence[Array], resampling: Resampling, orders: Array) -> None:
        """`predictors` are condensed; `orders` permute the lines, the identity first."""
        given = [PairDistances(each) for each in predictors]
        # A constant control explains nothing and cannot be standardised.
        self.constant: list[int] = [at for at, x in enumerate(given) if at > 0 and x.sd == 0]
        kept = (x for at, x in enumerate(given) if at not in self.constant)
        self._x = np.stack([x.centred / np.float32(x.sd or 1) for x in kept])
        self._resampling, self._orders = resampling, orders
        self._pairs = resampling.pair_sum(1 - np.eye(orders.shape[1], dtype=np.float32))
        self._means = self._moments([(x, 1) for x in self._x])
        a, b = np.triu_indices(size := len(self._x))
        moments = self._moments([(self._x[i], self._x[j]) for i, j in zip(a, b, strict=True)])
        self._cov = np.empty((len(self._pairs), size, size))
        self._cov[:, a, b] = self._cov[:, b, a] = moments - self._means[:, a] * self._means[:, b]
        # (model, weighting, predictor): β is these times the response's covariances.
        self._rows = np.stack([self._first_row(size), self._first_row(2 - (1 in self.constant))])

    def betas(self, response: PairDistances) -> dict[str, Array]:
        """By model, a resampled vector as in stats.bootstrap."""
        y = _standardised(response)
        moments = self._moments([(y, 1), (y, y), *((y, x) for x in self._x)])
        mean, square = moments[:, :2].T
        cov = moments[:, 2:] - self._means * mean[:, None]
        with np.errstate(invalid="ignore"):
            scale = np.sqrt(self._cov[:, 0, 0] / (square - mean**2))
        return dict(zip(MODELS, (self._rows * cov).sum(2) * scale, strict=True))

    def raw_tests(self, *responses: PairDistances) -> dict[str, list[PermutationResult]]:
        """By model, the test of each response's |β| with its distances permuted.

        β is the response's product with one blend of the predictors. Permuting the two models'
        blends the other way round gives the same products, for eight responses in one pass.
        """
        blends = np.tensordot(self._rows[:, 0].astype(np.float32), self._x, 1)
        ys = np.stack([_standardised(each) for each in responses])
        betas = permuted_products(ys, blends, self._orders.argsort(1)) / (self._pairs[0] / 2)
        tests = ([greater(np.abs(each), _TIES) for each in own.T] for own in betas)
        return dict(zip(MODELS, tests, strict=True))

    def freedman_lane(self, *responses: PairDistances) -> list[PermutationResult]:
        """For one or two responses, the full model's |t| with the controls' residuals permuted."""
        residuals = np.stack([self._residual(_standardised(each)) for each in responses])
        covariances = permuted_products(self._x, residuals, self._orders) / (self._pairs[0] / 2)
        variances = (residuals**2).sum((1, 2), dtype=np.float64) / self._pairs[0]
        left = variances[:, None] - (covariances @ _inverse(self._cov[0]) * covariances).sum(2)
        # t but for a factor that is the same in every permutation.
        t = covariances @ self._rows[0, 0] / np.sqrt(np.maximum(left, 1e-12))
        return [greater(np.abs(each), _TIES) for each in t]

    def _first_row(self, count: int) -> Array:
        """Of the inverse covariance of the first `count` predictors, with 0 for the others."""
        cov, row = self._cov[:, :count, :count], np.zeros(self._cov.shape[:2])
        row[:, :count] = _inverse(cov)[:, 0]
        # The coefficient means nothing if the controls determine the predictor.
        return row if abs(row[0] @ self._cov[0, 0] - 1) < 1e-3 else row * np.nan

    def _residual(self, y: Array) -> Array:
        """What the controls leave of y."""
        cov = (self._x[1:] * y).sum((1, 2), dtype=np.float64) / self._pairs[0]
        gamma = _inverse(self._cov[0, 1:, 1:]) @ cov
        residual: Array = y - np.tensordot(gamma.astype(np.float32), self._x[1:], 1)
        return residual

    def _moments(self, products: Sequence[tuple[Array, Array | int]]) -> Array:
        """(weighting, product): the mean over pairs of each product of two factors."""
        sums = share_out(lambda both: self._resampling.pair_sum(both[0] * both[1]), products)
        moments: Array = np.stack(sums, 1) / self._pairs[:, None]
        return moments


def _inverse(covariance: Array) -> Array:
    return np.linalg.pinv(covariance, _COLLINEAR, hermitian=True)


def _standardised(response: PairDistances) -> Array:
    """A constant response is all NaN, and so is whatever follows from it."""
    return response.centred / np.float32(response.sd or np.nan)


class _Work(NamedTuple):
    predictors: Array  # (predictor, line, line)
    responses: Array  # (line, earlier line, response), with zeros up to `width`
    orders: Array
    inverses: Array  # of the orders, times `_GROUP`, with zeros up to `width`
    row: Array  # (line, predictor), for the row in hand
    products: Array  # (order, response, predictor)
    size: int
    width: int


def permuted_products(predictors: Array, responses: Array, orders: Array) -> Array:
    """(response, order, predictor): the sum of x[i, j] * y[order[i], order[j]] over i > j.

    There are one or two responses. Reordering the predictors by the inverse order gives the same
    products. Then one look-up fetches a pair's entry in eight predictors, which serves both.
    """
    size = orders.shape[1]
    lower = np.zeros((size, size + _UNROLLED, 2), np.float32)
    for at, response in enumerate(responses):
        lower[:, :size, at] = np.tril(response, -1)
    tasks = np.split(orders, range(_ORDERS_PER_TASK, len(orders), _ORDERS_PER_TASK))
    groups = np.split(predictors, range(_GROUP, len(predictors), _GROUP))
    products = [np.concatenate(share_out(partial(_products, x, lower), tasks)) for x in groups]
    return np.concatenate(products, 2).swapaxes(0, 1)[: len(responses)]


def _products(predictors: Array, lower: Array, orders: Array) -> Array:
    size, width, _ = lower.shape
    inverses = np.zeros((len(orders), width), np.int32)
    np.put_along_axis(inverses, orders, _GROUP * np.arange(size), 1)
    products, row = np.zeros((len(orders), 2, _GROUP)), buffer(size * _GROUP, np.float32)
    given = np.ascontiguousarray(predictors, np.float32), lower, orders.astype(np.int32, order="C")
    _add_rows(_Work(*given, inverses, row, products, size, width))
    return products[:, :, : len(predictors)]


@kernel
def _add_rows(arrays: _Work) -> None:
    work = bare(arrays)
    for i in range(work.size):  # outermost, so that the predictors' row stays in the CPU's cache
        for p in range(len(arrays.predictors)):
            for j in range(work.size):
                work.row[j * _GROUP + p] = work.predictors[(p * work.size + i) * work.size + j]
        for k in range(len(arrays.orders)):
            line = work.orders[k * work.size + i]
            responses = tail(work.responses, 2 * line * work.width)
            inverse = tail(work.inverses, k * work.width)
            _add_row(work.row, inverse, responses, line, tail(work.products, k * LANES))


@step
def _add_row(row: Array, inverse: Array, responses: Array, length: int, sums: Array) -> None:
    zeros = load_half(responses, 2 * length)  # the diagonal and beyond
    a = b = c = d = zeros, zeros
    for j in range(0, length, _UNROLLED):
        a = _add_pair(row, inverse, responses, j, a)
        b = _add_pair(row, inverse, responses, j + 1, b)
        c = _add_pair(row, inverse, responses, j + 2, c)
        d = _add_pair(row, inverse, responses, j + 3, d)
    first, second = (a[0] + b[0]) + (c[0] + d[0]), (a[1] + b[1]) + (c[1] + d[1])
    for p in range(_GROUP):
        sums[p] += lane(first, p)
        sums[_GROUP + p] += lane(second, p)


@step
def _add_pair(row: Array, inverse: Array, responses: Array, j: int, sums: _Both) -> _Both:
    x, first, second = load_half(row, inverse[j]), responses[2 * j], responses[2 * j + 1]
    return multiply_add(x, first, sums[0]), multiply_add(x, second, sums[1])
