"""The routines that are arranged for speed, against their definitions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from scipy.stats import rankdata
from support.naive import SEEDS, quick

from replication.stats.bootstrap import Resampling, pair_sums
from replication.stats.correlation import ranks, spearman
from replication.stats.label_sums import PairDistances, above_median_of_others
from replication.stats.permutation import shuffles
from replication.stats.regression import Regression, permuted_products

rng = np.random.default_rng


def symmetric(seed, count, size):
    upper = np.triu(rng(seed).normal(size=(count, size, size)), 1).astype(np.float32)
    return upper + upper.swapaxes(1, 2)


def test_pair_sums_by_hand():
    matrix, noise = np.array([[0, 5], [5, 0]]), np.array([[1], [0.5]], np.float32)
    assert pair_sums(matrix, noise, np.array([0, 0])).ravel().tolist() == [10, 30, 0]


@quick
@given(SEEDS, st.sampled_from([1, 7, 96, 97, 200]), st.sampled_from([1, 3, 12]))
def test_pair_sums_equal_their_definition(seed, size, count):
    (matrix,), labels = symmetric(seed, 1, size), rng(seed).integers(0, count, size)
    resampling = Resampling(np.zeros(size), 3, rng(seed))
    weighted = resampling.weights[:, :, None] * np.eye(labels.max() + 1)[labels]
    expected = weighted.swapaxes(1, 2) @ matrix @ weighted
    assert np.allclose(pair_sums(matrix, resampling.noise, labels), expected, rtol=0, atol=1e-3)


def test_permuted_products_by_hand():
    x = np.array([[0, 1, 10], [1, 0, 100], [10, 100, 0]])
    y = np.array([[0, 1, 2], [1, 0, 3], [2, 3, 0]])
    found = permuted_products(x[None], (y, -y), np.array([[0, 1, 2], [1, 2, 0]]))
    assert found[:, :, 0].tolist() == [[321, 213], [-321, -213]]


@quick
@given(SEEDS, st.integers(2, 21), st.sampled_from([1, 8, 9, 17]))
def test_permuted_products_equal_their_definition(seed, size, count):
    x, y = symmetric(seed, count, size), symmetric(seed + 1, 2, size)
    orders = shuffles(np.arange(size), 260, rng(seed))
    expected = np.einsum("rkij,pij->rkp", y[:, orders[:, :, None], orders[:, None]], x) / 2
    assert np.allclose(permuted_products(x, tuple(y), orders), expected, rtol=0, atol=1e-4)


def test_no_bit_of_a_regression_depends_on_the_threads(monkeypatch):
    y, *x = (pdist(each) for each in rng(0).random((4, 210, 2)))
    found = []
    for threads in 1, 3:
        monkeypatch.setattr("numba.config.NUMBA_NUM_THREADS", threads)
        resampling = Resampling(np.zeros(210), 20, rng(0))
        fit = Regression(x, resampling, shuffles(np.arange(210), 600, rng(0)))
        tests = *fit.raw_tests(PairDistances(y))["full"], *fit.freedman_lane(PairDistances(y))
        beta, alone = (
            fit.betas(PairDistances(y))["full"],
            resampling.pair_sum(PairDistances(y).centred),
        )
        found.append(np.concatenate([beta, *(test.null for test in tests), alone]))
    assert np.array_equal(*found)


def test_dropped_controls_are_listed():
    (a, b), flat = rng(0).random((2, 10)), np.full(10, 0.1)
    design = Resampling(np.zeros(5), 2, rng(0)), shuffles(np.arange(5), 2, rng(0))
    assert Regression([a, flat, b, 0 * b], *design).constant == [1, 3]
    assert Regression([flat, b], *design).constant == []


def test_above_median_of_others_by_hand():
    found = above_median_of_others(np.array([[1, 2, 9], [1, np.nan, 2]]))
    assert found[0].tolist() == [-4.5, -3, 7.5]
    assert np.isnan(found[1]).all()


@quick
@given(SEEDS, st.integers(2, 9))
def test_above_median_of_others_equals_numpys(seed, size):
    means = rng(seed).integers(0, 6, (20, size)) / 7
    medians = [np.median(np.delete(means, at, 1), 1) for at in range(size)]
    assert np.array_equal(above_median_of_others(means), means - np.transpose(medians))


def test_values_equal_but_for_rounding_are_ties():
    assert spearman(np.array([0.1 + 0.2, 0.3, 1]), np.array([1, 2, 3])) == pytest.approx(0.75**0.5)


@pytest.mark.parametrize(
    "values",
    [
        [2e-300, 1e-300, 0, 1],
        [np.inf, 1, -np.inf, np.inf],
        [1 + 1e-11, 1, 2],
        np.float32([1 + 2**-23, 1]),
        [0.1 + 0.2, 0.3, np.nan],
    ],
)
def test_real_differences_keep_their_ranks(values):
    assert np.array_equal(ranks(np.asarray(values)), rankdata(values), equal_nan=True)


@quick
@given(SEEDS)
def test_rounding_moves_no_rank(seed):
    whole, factor = rng(seed).integers(-5, 5, (3, 20)), rng(seed).random((3, 20)) + 0.1
    assert np.array_equal(ranks(whole / 10 * factor / factor), rankdata(whole, axis=-1))
