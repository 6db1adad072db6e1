from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import pdist, squareform
from scipy.stats import false_discovery_control
from support import naive
from support.naive import SEEDS, quick

from replication.stats.bootstrap import (
    Resampling,
    errors,
    ratio,
    resample_counts,
    rescaled,
    without_doubled_noise,
)
from replication.stats.effect import estimate_and_se
from replication.stats.label_sums import PairDistances
from replication.stats.permutation import benjamini_hochberg, shuffles
from replication.stats.regression import Regression


def rng(seed=0):
    return np.random.default_rng(seed)


def test_counts_are_multinomial():
    counts = resample_counts(5, 20_000, rng())
    assert (counts.sum(1) == 5).all()
    assert np.cov(counts.T) == pytest.approx(stats.multinomial(5, [0.2] * 5).cov(), abs=0.03)


def test_rescaling_by_hand():
    assert rescaled(np.array([[2, 0]]))[0] == pytest.approx([1 + 2**0.5, 1 - 2**0.5])
    assert rescaled(np.array([[1]])) == 1


@quick
@given(SEEDS)
def test_weights_keep_each_stratum_and_come_with_their_mirror_images(seed):
    strata = rng(seed).integers(0, 8, 20)
    weights = Resampling(strata, 10, rng(seed)).weights
    assert (weights[0] == 1).all()
    assert weights[1:11] + weights[11:] == pytest.approx(2, abs=1e-5)
    for stratum in set(strata):
        assert weights[:, strata == stratum].sum(1) == pytest.approx(sum(strata == stratum), 1e-5)


@pytest.mark.parametrize("size", [2, 3, 30])
def test_the_se_of_a_mean_is_the_textbook_one_however_few_the_lines(size):
    values = rng().normal(size=size)
    means = Resampling(np.zeros(size), 20_000, rng()).mean(values, np.ones(size, bool))
    assert estimate_and_se(means) == pytest.approx((values.mean(), stats.sem(values)), rel=0.03)


def test_lines_alone_in_their_stratum_vary_as_the_others_do():
    strata = np.concatenate([np.zeros(1000), 1 + np.arange(1000)])
    means = Resampling(strata, 2000, rng()).mean(rng().normal(size=2000), strata >= 0)
    assert estimate_and_se(means)[1] == pytest.approx(2000**-0.5, rel=0.1)


def test_the_se_of_a_mean_over_independent_pairs_is_not_tripled():
    values = rng().normal(size=150 * 149 // 2)
    every_pair = 1 - np.eye(150, dtype=np.float32)
    means = Resampling(np.zeros(150), 2000, rng()).pair_mean(PairDistances(values), every_pair)
    assert estimate_and_se(means)[1] == pytest.approx(stats.sem(values), rel=0.2)


def test_se_and_errors_by_hand():
    statistic = np.array([10.0, 14, 8, 8, 10])  # odd parts 3 and -1, even parts 1 and -1
    assert estimate_and_se(statistic) == pytest.approx((10, (5 - 1) ** 0.5))
    assert errors(statistic) == pytest.approx(np.array([3, -1]) * 2 / 5**0.5)
    assert (errors(np.ones(5)) == 0).all()


def test_shrinking_by_hand():
    values, noise = np.array([8.0, 12]), np.array([[1, -1], [-1, 1]])
    expected = np.array([-1, 1]) * 3**0.5 + noise
    assert without_doubled_noise(values, values + noise) == pytest.approx(expected)
    assert without_doubled_noise(values, values + 3 * noise) == pytest.approx(3 * noise)


@quick
@given(SEEDS)
def test_shrunk_resamples_spread_as_far_as_the_vector(seed):
    values = rng(seed).normal(0, 2, 500)
    shrunk = without_doubled_noise(values, values + rng(seed + 1).normal(size=(40, 500)))
    assert shrunk.var() == pytest.approx(values.var(), rel=0.05)


@pytest.mark.filterwarnings("ignore:divide by zero")  # in the mirror image, which is not read
@quick
@given(SEEDS)
def test_weighted_means_equal_those_of_copied_lines_without_their_own_pairs(seed):
    labels, condensed = np.arange(15) % 3, rng(seed).random(105)
    counts = rng(seed).integers(1, 4, 15)
    resampling = Resampling(labels, 1, rng())
    resampling.noise[:, 0] = counts - 1
    lines = np.repeat(np.arange(15), counts)
    square, distinct = squareform(condensed)[np.ix_(lines, lines)], ~naive.same(lines)
    within = square[distinct & naive.same(labels[lines])].mean()
    blocks = resampling.blocks(PairDistances(condensed), labels)
    assert blocks.pooled(np.eye(3))[1] == pytest.approx(within, abs=1e-6)
    assert blocks.each(np.triu(np.ones((3, 3), bool), 1))[1] == pytest.approx(
        naive.label_pair_means(square, labels[lines]), abs=1e-6
    )
    pairs = naive.same(labels) - np.eye(15, dtype=np.float32)
    assert resampling.pair_mean(PairDistances(condensed), pairs)[1] == pytest.approx(
        within, abs=1e-6
    )


def test_a_ratio_to_0_is_undefined():
    assert ratio(np.array([1, 1]), np.array([4, 0])) == pytest.approx([0.25, np.nan], nan_ok=True)


def fit(y, predictors, size, weights=None, model="full"):
    resampling = Resampling(np.zeros(size), 20, rng())
    if weights is not None:
        resampling.noise[:, 0] = weights - 1
    orders = shuffles(np.arange(size), 39, rng())
    regression, y = Regression(predictors, resampling, orders), PairDistances(y)
    (_, raw), (freedman_lane, _) = (
        regression.raw_tests(PairDistances(predictors[0]), y)[model],
        regression.freedman_lane(y, PairDistances(predictors[0])),
    )
    beta = regression.betas(y)[model]
    return SimpleNamespace(beta=beta, raw=raw, freedman_lane=freedman_lane), orders


@quick
@given(st.lists(st.floats(0, 1), min_size=1))
def test_benjamini_hochberg_equals_scipys(p):
    assert benjamini_hochberg(np.array(p)) == pytest.approx(false_discovery_control(p))
    assert benjamini_hochberg(np.array([0.01, 0.04, 0.03])) == pytest.approx([0.03, 0.04, 0.04])


def test_beta_by_hand():
    a, b = np.array([1.0, 1, -1, -1, 0, 0]), np.array([1.0, -1, 1, -1, 0, 0])
    assert fit(9 + 3 * a + 4 * b, [a, b], 4)[0].beta[0] == pytest.approx(3 / 5)


@quick
@given(SEEDS)
def test_the_regression_equals_least_squares(seed):
    x = rng(seed).normal(size=(3, 14, 1))
    predictors = [pdist(x[0]), pdist(x[0] + x[1]), pdist(x[2])]
    y = predictors[1] + pdist(rng(seed + 1).normal(size=(14, 3)))
    counts = rng(seed).multinomial(14, np.full(14, 1 / 14)) + (np.arange(14) < 7)
    found, orders = fit(y, predictors, 14, counts)
    expected = naive.regression(squareform(y), predictors, orders)
    assert (found.beta[0], found.raw.p, found.freedman_lane.p) == pytest.approx(expected, abs=1e-5)
    copies = squareform(np.outer(counts, counts), checks=False)
    again = naive.beta_and_t(np.repeat(y, copies), np.repeat(predictors, copies, 1))[0]
    assert found.beta[1] == pytest.approx(again, abs=1e-4)


@pytest.mark.parametrize("second", [rng(1).random(45), np.ones(45)])
def test_the_base_model_is_the_regression_on_the_first_two_predictors(second):
    y, a, c = rng().random((3, 45))
    base, alone = fit(y, [a, second, c], 10, model="base")[0], fit(y, [a, second], 10)[0]
    assert base.beta == pytest.approx(alone.beta, nan_ok=True) and base.raw.p == alone.raw.p


def test_constant_and_repeated_controls_change_nothing():
    y, a, b = rng().random((3, 435))
    plain, padded = (fit(y, x, 30)[0] for x in ([a, b], [a, b, 2 * b, np.full(435, 0.1)]))
    assert padded.beta == pytest.approx(plain.beta, abs=1e-4)
    assert (padded.raw.p, padded.freedman_lane.p) == (plain.raw.p, plain.freedman_lane.p)


A, B, C = rng().random((3, 45))


@pytest.mark.parametrize(
    ("y", "predictors"),
    [(np.full(45, 0.1), [A, B]), (C, [A, B, A + B]), (C, [np.full(45, 0.1), B])],
    ids=["constant distances", "determined by the controls", "constant predictor"],
)
def test_a_coefficient_that_means_nothing_is_undefined(y, predictors):
    found = fit(y, predictors, 10)[0]
    assert np.isnan([found.beta[0], found.raw.p, found.freedman_lane.p]).all()


def test_a_lone_predictor_has_its_correlation_as_beta():
    found = fit(C, [A, np.ones(45)], 10)[0]
    assert found.beta[0] == pytest.approx(stats.pearsonr(A, C).statistic, abs=1e-6)
    assert found.freedman_lane.p == found.raw.p
