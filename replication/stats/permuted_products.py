"""Inner products of some matrices with one or two others, whose lines are reordered.

Reordering the predictors by the inverse order gives the same products. Then one look-up fetches a
pair's entry in eight predictors, which serves both responses.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from replication._compute import Array
from replication._compute.compiling import bare, kernel, step, tail
from replication._compute.simd import LANES, Lanes, buffer, lane, load_half, multiply_add
from replication._compute.threads import share_out

_GROUP = LANES // 2  # predictors
_UNROLLED = 4  # sums that need not wait for each other
_ORDERS_PER_TASK = 250

_Both = tuple[Lanes, Lanes]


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
    """(response, order, predictor): the sum of x[i, j] * y[order[i], order[j]] over i > j."""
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
