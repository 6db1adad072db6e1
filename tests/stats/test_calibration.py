"""A short run of the simulations in `benchmarks.calibration`: rates near 5% and near 95%.

The bounds are about three binomial standard errors wide at these numbers of trials.
"""

from functools import partial

import pytest

from benchmarks import calibration as simulate


def correlations(seed):
    """Without the two accuracies, whose intervals are documented as too narrow."""
    trials = simulate.geometry_intervals(seed, language=0, headline_only=True)
    return (trial for trial in trials if "accuracy" not in trial[0])


CASES = {
    "languages": (partial(simulate.languages, **simulate.NOTHING), 40, 0),
    "blues": (partial(simulate.blues, **simulate.NOTHING), 40, 0),
    "fertility": (partial(simulate.fertility, gap=0), 160, 0),
    "geometry tests": (simulate.geometry_tests, 120, None),
    "geometry intervals": (correlations, 120, None),
    "signature": (partial(simulate.signature, language=0), 120, 0),
    "told apart": (partial(simulate.told_apart, **simulate.LENGTH_ALONE), 80, 0.5),
}


@pytest.mark.parametrize("name", CASES)
def test_with_no_effect_few_tests_are_significant_and_intervals_cover(name):
    found = simulate.rates(*CASES[name]).values()
    significant = [each.significant for each in found if each.significant is not None]
    covered = [each.covered for each in found if each.covered is not None]
    assert significant or covered
    assert max(significant, default=0) <= 0.11 and min(covered, default=1) >= 0.89
    if significant:  # a test that never rejects would meet the bound above
        assert sum(significant) / len(significant) >= 0.015
