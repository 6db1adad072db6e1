"""The language test beside scipy's permutation test of the same statistic, on one core."""

import numpy as np
from scipy.spatial.distance import squareform
from scipy.stats import permutation_test

from benchmarks.timing import Row, best_of, threads
from replication._compute import Array
from replication.stats.label_sums import PairDistances, gap_test
from replication.stats.permutation import shuffles

PERMUTATIONS = 10_000


def rows(condensed: Array, language: Array) -> list[Row]:
    square, total, found = squareform(condensed), condensed.sum(), {}

    def gap(*groups: Array) -> float:
        """Only the pairs within groups are visited; the rest follow from the total."""
        within = sum(square[group][:, group].sum() for group in groups) / 2
        pairs = sum(len(group) * (len(group) - 1) for group in groups) / 2
        return float((total - within) / (len(condensed) - pairs) - within / pairs)

    def run_ours() -> None:
        labellings = shuffles(language, PERMUTATIONS, np.random.default_rng(0))
        test = gap_test(PairDistances(condensed), labellings)
        found["ours"] = test.observed, test.null.std()

    def run_theirs() -> None:
        groups = [np.flatnonzero(language == each) for each in np.unique(language)]
        test = permutation_test(groups, gap, n_resamples=PERMUTATIONS, rng=0)
        found["theirs"] = test.statistic, test.null_distribution.std()

    with threads(1):
        ours, theirs = best_of(run_ours, 5), best_of(run_theirs, 1)
    np.testing.assert_allclose(found["ours"][0], found["theirs"][0], rtol=1e-5)
    np.testing.assert_allclose(found["ours"][1], found["theirs"][1], rtol=0.1)  # other shuffles
    stage = f"language test, N = {len(language)}"
    return [Row(stage, "scipy.stats.permutation_test", ours, theirs, "test")]
