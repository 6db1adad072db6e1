"""The test in one attention head, where nearly no line has a loop."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from replication.claims.topology.study.pipeline import differ_from_the_sample, z_and_p
from replication.claims.topology.study.subsets import matched_design
from replication.stats.design import Draws
from replication.stats.label_sums import PairDistances


@pytest.mark.parametrize("looped", [[0], [0, 4], [0, 1, 7]])
def test_rounding_does_not_shape_its_resamples(looped):
    """The first nine lines are each alone in their stratum, so no resample moves their weight."""
    language, tokens = np.arange(36) % 3, np.minimum(np.arange(36) // 3, 3)
    design = matched_design("heads", language, tokens, Draws(0, 199, 40))
    bars = np.zeros((36, 1))
    bars[looped, 0] = 1 + np.arange(len(looped))
    first, again = (z_and_p(PairDistances(scale * pdist(bars)), design)[0] for scale in (1, 0.0137))
    assert np.abs(first).max() < 100
    np.testing.assert_allclose(first, again, atol=0.02)


def test_a_resample_that_moves_no_loop_gives_exactly_z():
    language, tokens = np.arange(36) % 3, np.arange(36) // 6  # two lines in each stratum
    design = matched_design("heads", language, tokens, Draws(0, 199, 40))
    bars = np.zeros((36, 1))
    bars[[0, 7], 0] = 0.3, 0.7
    z = z_and_p(PairDistances(pdist(bars)), design)[0]
    still = ~design.resampling.noise[[0, 7]].any(0)
    assert 0 < still.sum() < 40
    assert (z[1:].astype(np.float32) == z[0]).tolist() == still.tolist()


@pytest.mark.parametrize(("tokens", "all_kept"), [([0, 0, 0, 0], False), ([0, 0, 1, 1], True)])
def test_a_resample_that_is_the_sample_is_left_out_unless_all_are(tokens, all_kept):
    design = matched_design("heads", np.arange(4) % 2, np.array(tokens), Draws(0, 9, 40))
    kept = differ_from_the_sample(design)
    changed = (design.resampling.weights[1:41] != 1).any(1)
    assert kept.all() == all_kept and kept.any()
    assert all_kept or kept.tolist() == changed.tolist()
