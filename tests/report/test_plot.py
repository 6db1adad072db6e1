"""`rp.plot`."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

import replication as rp

TABLE = pd.DataFrame([[0, 0.9, 0.5], [0.9, 0, 0.1], [0.5, 0.1, 0]], list("abc"), list("abc"))


@pytest.mark.parametrize("table", [TABLE, TABLE[list("cab")]])
def test_an_rdm_is_shaded_by_rank_and_read_by_its_labels(table):
    ax = Figure().subplots()
    assert rp.plot.rdm(table, ax) is ax
    assert ax.images[0].get_array().tolist() == [
        [None, 5.5, 3.5],
        [5.5, None, 1.5],
        [3.5, 1.5, None],
    ]
    assert [label.get_text() for label in ax.get_xticklabels()] == list("abc")
    assert table.loc["a", "a"] == 0


def test_a_bar_runs_from_birth_to_death_or_to_the_edge():
    ax = rp.plot.barcode([[0, np.inf], [0, 0.25]], [[0.5, 0.75]])
    assert [(x.get_x(), x.get_width()) for x in ax.patches] == [(0, 0.25), (0, 1), (0.5, 0.25)]
    assert not rp.plot.barcode([], []).patches
    pyplot.close("all")


@pytest.mark.parametrize(
    ("draw", "arguments", "named"),
    [
        ("rdm", [None], "table"),
        ("rdm", [[1, 2, 3]], "table"),
        ("rdm", [TABLE.reset_index()], "table"),
        ("rdm", [TABLE.rename(columns={"a": "z"})], "table"),
        ("rdm", [TABLE, "left"], "ax"),
        ("barcode", [[0, 1], []], "h0"),
        ("barcode", [[], [[0.5, 0.2]]], "h1"),
        ("barcode", [[[np.nan, 1]], []], "h0"),
    ],
)
def test_bad_input_is_refused_by_name(draw, arguments, named):
    with pytest.raises(rp.InputError, match=f"^{named}: "):
        getattr(rp.plot, draw)(*arguments)
