import os
import subprocess
import sys
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from scipy import stats
from scipy.spatial.distance import pdist, squareform
from support import naive
from support.naive import SEEDS, quick

from replication.stats.design import chance_of_same_label, matched
from replication.stats.effect import effect
from replication.stats.label_sums import PairDistances, gap_test, label_pair_means, same_label_sums
from replication.stats.permutation import (
    generator,
    greater,
    holm,
    shuffles,
    two_sided,
)


def rng(seed=0):
    return np.random.default_rng(seed)


def test_p_and_z_by_hand():
    statistics = np.array([4.0, 0, 1, 2, 3, 9])  # the null has mean 3 and variance 10
    assert two_sided(statistics).p == pytest.approx(5 / 6)
    assert greater(statistics).p == pytest.approx(2 / 6)
    assert greater(statistics).z == pytest.approx(10**-0.5)
    assert greater(statistics).smallest_p == pytest.approx(1 / 6)
    assert greater(statistics, smallest_p=0.5).smallest_p == 0.5


@pytest.mark.parametrize("test", [two_sided, greater])
@pytest.mark.parametrize("at", [0, 3])
def test_a_nan_statistic_is_undefined_and_never_significant(test, at):
    statistics = np.array([100.0, *range(99)])
    statistics[at] = np.nan
    found = effect("x", statistics[0], test=test(statistics))
    assert (found.p, found.z, found.significant) == (None, None, False)


def test_statistics_equal_but_for_rounding_tie():
    assert greater(np.array([0.1 + 0.2, *[0.3] * 99])).p == 1


def test_relabellings_of_one_partition_tie_in_float32():
    labels = np.repeat([0, 1, 2], 40)
    renamed = np.array([np.array(names)[labels] for names in permutations(range(3))])
    assert gap_test(PairDistances(1000 + rng().random(7140)), renamed).p == 1


@pytest.mark.parametrize("value", [0, 0.1, 1 / 3, 1e6])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_all_distances_equal(value, dtype):
    labellings = shuffles(np.arange(30) % 3, 99, rng())
    found = gap_test(PairDistances(np.full(435, value, dtype)), labellings)
    assert (found.z, found.p) == (0, 1)


def test_a_perfect_separation_has_the_smallest_p_and_never_0():
    labels = np.repeat([0, 1], 20)
    found = gap_test(PairDistances(pdist(labels[:, None])), shuffles(labels, 99, rng()))
    assert found.p == pytest.approx(0.01)


def test_gap_by_hand():
    distances = PairDistances(pdist([[0], [1], [10], [13]]))  # within 1, 3; between 10, 13, 9, 12
    found = gap_test(distances, np.array([[0, 0, 1, 1], [0, 1, 0, 1], [0, 1, 1, 0]]))
    assert found.observed == pytest.approx(11 - 2)
    assert found.null == pytest.approx([6.5 - 11, 6.5 - 11])


def test_sampled_permutations_agree_with_scipys_exhaustive_ones():
    square = squareform(pdist(rng().normal(size=(9, 3)) + np.repeat([0, 0.7], [4, 5])[:, None]))
    exact = stats.permutation_test(
        (np.arange(4), np.arange(4, 9)),
        lambda a, _: naive.gap(square, np.isin(np.arange(9), a)),
        n_resamples=np.inf,
    )
    null = exact.null_distribution
    p = np.mean(abs(null - null.mean()) >= abs(exact.statistic - null.mean()) - 1e-12)
    labellings = shuffles(np.repeat([0, 1], [4, 5]), 40_000, rng())
    found = gap_test(PairDistances(squareform(square)), labellings)
    assert found.observed == pytest.approx(exact.statistic, abs=1e-6)
    assert found.p == pytest.approx(p, abs=0.01)
    assert found.z == pytest.approx((exact.statistic - null.mean()) / null.std(), rel=0.03)


@quick
@given(SEEDS)
def test_the_kernels_equal_masked_sums(seed):
    draw = rng(seed)
    size, kinds, count = draw.integers(20, 70), draw.integers(2, 11), draw.choice([1, 15, 16, 600])
    condensed = draw.random(size * (size - 1) // 2)
    square, distances = squareform(condensed), PairDistances(condensed)
    labellings = shuffles(np.arange(size) % kinds, count, draw)
    sums = same_label_sums(square.astype(np.float32), labellings)
    means, test = label_pair_means(distances, labellings), gap_test(distances, labellings)
    for at in (0, count // 2, count):
        labels = labellings[at]
        own = [square[np.ix_(labels == k, labels == k)].sum() / 2 for k in range(kinds)]
        assert sums[at] == pytest.approx(own, rel=1e-5)
        assert means[at] == pytest.approx(naive.label_pair_means(square, labels), abs=1e-6)
        gap = [test.observed, *test.null][at]
        assert gap == pytest.approx(naive.gap(square, labels), abs=1e-6)


def test_a_processor_without_wide_vectors_gives_the_same_sums():
    program = (
        "import numpy as np; from replication.stats.label_sums import same_label_sums as sums;"
        "r = np.random.default_rng(0); print(sums(r.random((70, 70)), r.integers(3, size=(9, 70))))"
    )
    plain, own = (
        subprocess.check_output([sys.executable, "-c", program], env=os.environ | cpu)
        for cpu in ({"NUMBA_CPU_NAME": "generic"}, {})
    )
    assert plain == own


def test_every_order_is_equally_likely():
    counts = Counter(map(tuple, shuffles(np.arange(4), 24_000, rng())[1:]))
    assert len(counts) == 24
    assert stats.chisquare(list(counts.values())).pvalue > 0.001


@quick
@given(SEEDS)
def test_shuffles_stay_within_strata(seed):
    labels, strata = rng(seed).integers(0, 4, (2, 25))
    rows = shuffles(labels, 20, rng(seed), strata)
    assert (rows[0] == labels).all()
    for stratum in set(strata):
        assert (np.sort(rows[:, strata == stratum]) == np.sort(labels[strata == stratum])).all()


def test_chance_of_same_label_by_hand():
    chance = chance_of_same_label(np.array([0, 0, 1, 1]), np.array([7, 7, 7, 9]))
    assert squareform(chance) == pytest.approx([1 / 3] * 6)


@quick
@given(SEEDS)
def test_chance_of_same_label_is_the_share_among_all_orders(seed):
    labels, strata = rng(seed).integers(0, 3, (2, 6))
    orders = np.array(list(permutations(range(6))))
    rows = labels[orders[(strata[orders] == strata).all(1)]]
    share = (rows[:, :, None] == rows[:, None]).mean(0) - np.eye(6)
    assert chance_of_same_label(labels, strata) == pytest.approx(share, abs=1e-6)


def test_holm_by_hand():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


@quick
@given(SEEDS)
def test_holm_rejects_what_the_step_down_rule_does(seed):
    p, rejected = rng(seed).random(8) ** 4, set()
    for step, at in enumerate(np.argsort(p)):
        if p[at] > 0.05 / (8 - step):
            break
        rejected.add(at)
    assert set(np.flatnonzero(holm(p) <= 0.05)) == rejected
    assert ((p <= holm(p)) & (holm(p) <= 1)).all()


def test_matching_by_hand():
    kept = matched(np.array([0, 0, 0, 1, 1, 1]), np.array([5, 5, 6, 5, 7, 7]), rng())
    assert (kept[:2].sum(), *kept[2:]) == (1, False, True, False, False)


@quick
@given(SEEDS)
def test_matching_keeps_as_many_as_the_rarest_group_has(seed):
    groups, values = np.arange(60) % 3, rng(seed).integers(0, 8, 60)
    kept = matched(groups, values, rng(seed))
    had = Counter(zip(values, groups, strict=True))
    left = Counter(zip(values[kept], groups[kept], strict=True))
    for value, group in had:
        assert left[value, group] == min(had[value, each] for each in range(3))


def test_matching_favours_no_line():
    groups = np.array([0, 0, 0, 0, 1])
    kept = np.mean([matched(groups, np.zeros(5), rng(seed)) for seed in range(1000)], 0)
    assert kept == pytest.approx([0.25, 0.25, 0.25, 0.25, 1], abs=0.05)


def test_each_seed_and_purpose_has_its_own_stream():
    keys = [(0, "a", "b"), (1, "a", "b"), (0, "ab"), (0, "b", "a"), (0, "a", "b")]
    draws = [generator(*key).random() for key in keys]
    assert len(set(draws)) == 4
    assert draws[0] == draws[-1]


def test_an_interval_is_cut_to_its_bounds_and_never_nan():
    found = effect("r", 0.9, 0.1, bounds=(-1, 1))
    assert (found.low, found.high) == pytest.approx((0.704, 1))
    assert effect("r", 0.9).low is None
    undefined = effect("r", np.nan, 0.1)
    assert (undefined.estimate, undefined.low, undefined.high) == (None, None, None)
