"""ABX accuracy head by head: planted answers, noise, and the same as one head at a time."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, false_discovery_control

import replication as rp
from replication._storage import CHECK, SAMPLE
from replication.encoders.diagram_cache import HeadDiagrams
from replication.encoders.diagrams import Diagrams
from replication.encoders.settings import CrossCheck
from replication.stats import groups
from replication.stats.effect import table
from replication.topology.packed import PackedDiagrams

SHAPE, LINES = (3, 4), 120


class Planted(HeadDiagrams):
    """One loop a line, of random length. In one head, Spanish loops are longer by `shift`."""

    shape, identity = SHAPE, "planted"

    def __init__(self, model, seed, shift):
        deaths = 2 + np.random.default_rng(seed).random((LINES, *SHAPE))
        deaths[1::2, 2, 1] += shift
        points = np.column_stack([np.ones(deaths.size), deaths.ravel()])
        self.model, self._diagrams = (
            model,
            [None, PackedDiagrams(points, np.arange(deaths.size + 1))],
        )

    def crosscheck(self):
        return CrossCheck()


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield rp.Encoder(CHECK / "xlmr-base")


def planted(encoder, seed=0, shift=0):
    line = np.arange(LINES)
    lines = pd.DataFrame({"id": line, "language": ["en", "es"] * 60, "tokens": line // 12})
    return Diagrams(lines, line, Planted(encoder.model, seed, shift))


def test_the_one_head_that_differs_is_found(encoder):
    found = planted(encoder, shift=0.5).by_head(permutations=1999)
    assert found.index.names == ["layer", "head"] and len(found) == 12
    assert list(found) == ["estimate", "low", "high", "p", "q"]
    assert found.index[found.q <= 0.05].tolist() == [(2, 1)] == [found.estimate.idxmax()]
    assert found.low[2, 1] > 0.5
    np.testing.assert_allclose(found.q, false_discovery_control(found.p))


def test_on_noise_few_intervals_miss_chance_and_few_runs_find_a_head(encoder):
    # With 12 heads, one can pass only if there are 240 shuffles or more.
    runs = [planted(encoder, seed).by_head(permutations=499, seed=seed) for seed in range(30)]
    heads = pd.concat(runs)
    fewest, most = binom.interval(0.999, len(heads), 0.05)
    assert fewest <= (heads.p <= 0.05).sum() <= most
    assert (heads.low > 0.5).sum() <= binom.ppf(0.999, len(heads), 0.025)
    # Near chance the accuracy is skewed, so more intervals than 2.5% lie below .5: about 9% here.
    assert (heads.high < 0.5).mean() < 0.15
    assert sum(run.q.min() <= 0.05 for run in runs) <= binom.ppf(0.999, len(runs), 0.05)


@pytest.mark.parametrize(
    ("dim", "metric", "by"), [(1, "wasserstein", "language"), (0, "bottleneck", "warm")]
)
def test_each_row_is_that_heads_own_test(encoder, monkeypatch, dim, metric, by):
    diagrams = encoder.diagrams(rp.mine(SAMPLE, ["en", "es", "ru"], "color", 3))
    kept = diagrams.table.sort_values("id").iloc[5:]
    diagrams.table = kept.assign(warm=kept.concept < "p", sentence=np.arange(len(kept)) % 40)
    monkeypatch.setattr(groups, "_DISTANCES_AT_ONCE", 5000)  # so that the heads take turns
    found = diagrams.by_head(by, dim, metric=metric, permutations=99, seed=3)
    assert len(found) == encoder.layers * encoder.heads and found.estimate.nunique() > 1
    for head in [*found.index[::7], found.index[-1]]:
        distances = diagrams.distances(metric, dim, [head], "tokens")
        alone = table({head: rp.told_apart(distances, by, permutations=99, seed=3)})
        assert found.loc[head][:4].equals(alone.iloc[0, :5].drop("se").astype(float))


@pytest.mark.parametrize(
    ("given", "choices"),
    [
        ({"by": "langauge"}, "by is 'langauge'.*'language', 'tokens'"),
        ({"by": ["en"] * LINES}, "two groups"),
        ({"by": "tokens"}, "coarser"),
        ({"within": "id"}, "another `within`"),
        ({"within": "length"}, "within is 'length'.*'tokens'"),
        ({"dim": 2}, "0, 1"),
        ({"metric": "cosine"}, "'bottleneck'"),
        ({"permutations": 0}, "from 1 to 100,000"),
        ({"seed": -1}, "from 0"),
    ],
)
def test_a_bad_argument_is_refused_with_the_choices(encoder, given, choices):
    with pytest.raises(rp.InputError, match=choices):
        planted(encoder).by_head(**given)
