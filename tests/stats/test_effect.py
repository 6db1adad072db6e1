"""Effects as a table, the bootstrap's standard error, and the shuffle of an RDM's concepts."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy.spatial.distance import pdist
from support.naive import SEEDS, quick

from replication.errors import InputError
from replication.stats.correlation import shuffled_concepts
from replication.stats.effect import Effect, bootstrap_se, table

WHOLE = Effect(name="Δ", estimate=1, low=2, high=3, se=4, p=5, z=6, n=7)


def test_a_table_keeps_the_labels_their_order_and_what_is_missing():
    found = table({"цвет": WHOLE, "<b>": Effect(name="Δ")})
    assert list(found) == ["estimate", "low", "high", "se", "p", "z", "n"]
    assert list(found.index) == ["цвет", "<b>"] and found.loc["цвет"].tolist() == [*range(1, 8)]
    assert found.loc["<b>"].isna().all() and found.z.dtype == float
    assert table({("en", 1): WHOLE}).index.nlevels == 2 and table({}).shape == (0, 7)


@pytest.mark.parametrize("effects", [[WHOLE], WHOLE, {"a": 0.3}, {"a": [WHOLE]}])
def test_a_table_of_anything_else_is_refused(effects):
    with pytest.raises(InputError, match="such as"):
        table(effects)


def test_a_bootstrap_error_by_hand():
    assert bootstrap_se(np.array([1, 3, np.nan, 5, np.inf])) == 2
    assert np.isnan(bootstrap_se(np.array([1, np.nan])))


@quick
@given(SEEDS)
def test_bootstrap_errors_are_those_of_pandas(seed):
    rng = np.random.default_rng(seed)
    values = np.where(rng.random((5, 6)) < 0.4, np.nan, rng.normal(size=(5, 6)))
    np.testing.assert_allclose(bootstrap_se(values), pd.DataFrame(values).std())


@quick
@given(SEEDS)
def test_shuffling_an_rdms_concepts_is_shuffling_their_points(seed):
    points, order = np.arange(7.0)[:, None] ** 3, np.random.default_rng(seed).permutation(7)
    pairs = shuffled_concepts(7, np.random.default_rng(seed))
    assert np.array_equal(pdist(points)[pairs], pdist(points[order]))
