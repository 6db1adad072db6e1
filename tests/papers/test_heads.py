"""The test in one attention head, where nearly no line has a loop."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from replication.papers.attention_loops.heads import z_and_p
from replication.papers.attention_loops.sample import matched_design
from replication.stats.design import Draws
from replication.stats.distances import Distances


@pytest.mark.parametrize("looped", [[0], [0, 4], [0, 1, 7]])
def test_rounding_does_not_shape_its_resamples(looped):
    """The first nine lines are each alone in their stratum, so no resample moves their weight."""
    language, tokens = np.arange(36) % 3, np.minimum(np.arange(36) // 3, 3)
    design = matched_design("heads", language, tokens, Draws(0, 199, 40))
    bars = np.zeros((36, 1))
    bars[looped, 0] = 1 + np.arange(len(looped))
    first, again = (z_and_p(Distances(scale * pdist(bars)), design)[0] for scale in (1, 0.0137))
    assert np.abs(first).max() < 100
    np.testing.assert_allclose(first, again, atol=0.02)
