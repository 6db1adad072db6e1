"""Intervals over concepts and over groups."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import squareform
from scipy.stats import spearmanr, ttest_1samp

from replication.stats.bootstrap import (
    pair_weights,
    resample_counts,
    spearman_over_concepts,
    weighted_ranks,
    weighted_spearman,
)
from replication.stats.effect import jackknife

quick = settings(max_examples=25, derandomize=True, deadline=None)
seeds = st.integers(0, 2**32 - 1)


def test_weighted_ranks_by_hand():
    # Written out, the values are 1 1 | 5 5 5 | 9.
    ranked = weighted_ranks(np.array([5.0, 1, 9, 5]), np.array([[1, 2, 1, 2]]))
    assert ranked.tolist() == [[4, 1.5, 6, 4]]


def test_the_first_row_of_weights_is_the_sample():
    assert pair_weights(4, 3, np.random.default_rng(0))[0].tolist() == [1] * 6


@quick
@given(seeds, st.integers(6, 9))
def test_a_resample_is_scipys_rho_without_the_pairs_of_a_concept_with_itself(seed, concepts):
    rdms = np.random.default_rng(seed).integers(0, 8, (2, concepts * (concepts - 1) // 2)) * 1.0
    found = spearman_over_concepts(rdms, 3, np.random.default_rng(seed))[:, 0, 1]
    counts = resample_counts(concepts, 3, np.random.default_rng(seed))
    for rho, drawn in zip(found, [np.ones(concepts, int), *counts], strict=True):
        items = np.repeat(np.arange(concepts), drawn)
        pairs = [(a, b) for a in items for b in items if a < b]
        written = [[squareform(rdm)[pair] for pair in pairs] for rdm in rdms]
        constant = min(len(set(each)) for each in written) < 2
        assert rho == pytest.approx(np.nan if constant else spearmanr(*written)[0], nan_ok=True)


def test_unrelated_rdms_do_not_agree_in_resamples():
    rng = np.random.default_rng(0)
    rho = spearman_over_concepts(rng.random((20, 55)), 100, rng)
    assert abs(rho[1:, *np.triu_indices(20, 1)].mean()) < 0.03


@pytest.mark.parametrize("value", [1.0, np.nan])
def test_a_constant_or_undefined_rdm_has_no_correlation(value):
    rdms = np.array([np.arange(6.0), np.full(6, value)])
    assert np.isnan(weighted_spearman(rdms, np.ones((1, 6)))[0, 0, 1])


def test_the_jackknife_by_hand():
    # The mean of 1, 2 and 6: se is the root of 7/3, and t with two degrees of freedom is 4.303.
    found = jackknife("mean", 3, np.array([4, 3.5, 1.5]))
    assert (found.se, found.high, found.n) == pytest.approx((1.5275, 9.5724, 3), abs=1e-4)
    assert jackknife("mean", 3, np.array([4, np.nan, 1.5])).low is None


@quick
@given(seeds, st.integers(3, 12))
def test_the_jackknife_of_a_mean_is_students_interval(seed, size):
    values = np.random.default_rng(seed).normal(size=size)
    found = jackknife("mean", values.mean(), (values.sum() - values) / (size - 1))
    assert (found.low, found.high) == pytest.approx(ttest_1samp(values, 0).confidence_interval())
