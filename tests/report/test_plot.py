"""`rp.plot` puts each number in its place, keeps its labels readable, and refuses bad input."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

import replication as rp
from replication.stats import effect
from replication.topology.attention import AttentionGraph

TABLE = pd.DataFrame([[0, 0.9, 0.5], [0.9, 0, 0.1], [0.5, 0.1, 0]], list("abc"), list("abc"))
EFFECTS = pd.DataFrame({"estimate": [0.3, -0.1], "low": [0.2, -0.4], "high": [0.5, 0]}, ["a", "b"])
HEADS = pd.DataFrame(
    {"estimate": [0.5, 0.7, 0.45, 0.6], "q": [0.9, 0.05, np.nan, 0.051]},
    pd.MultiIndex.from_product([[2, 10], [0, 7]], names=["layer", "head"]),
)


@pytest.fixture
def ax():
    yield Figure().subplots()
    pyplot.close("all")


def texts(labels):
    return [label.get_text() for label in labels]


def dots(ax):
    return [tuple(x) for line in ax.lines if line.get_marker() == "o" for x in line.get_xydata()]


def two_squares(tokens="abcdef"):
    """The cycles 0-1-2-3 and 2-3-4-5, which share an edge. All else is 1 apart."""
    distances = 1 - np.eye(6)
    edges = {(0, 1): 0.1, (1, 2): 0.2, (2, 3): 0.3, (0, 3): 0.4, (3, 4): 0.5, (4, 5): 0.6}
    for (i, j), distance in (edges | {(2, 5): 0.7, (0, 2): 0.95}).items():
        distances[i, j] = distances[j, i] = distance
    return AttentionGraph(list(tokens), distances)


@pytest.mark.parametrize("value", ["estimate", "signature", "shift"])
def test_an_effect_is_a_dot_on_its_interval(value, ax):
    assert rp.plot.effects(EFFECTS.rename(columns={"estimate": value}), ax, chance=0.5) is ax
    assert dots(ax) == [(0.3, 0), (-0.1, 1)] and ax.yaxis_inverted()
    assert [x[:, 0].tolist() for x in ax.collections[0].get_segments()] == [[0.2, 0.5], [-0.4, 0]]
    assert (ax.lines[0].get_xdata()[0], texts(ax.get_yticklabels())) == (0.5, ["a", "b"])


def test_an_effect_may_lack_its_interval_and_have_two_labels(ax):
    table = effect.table({("red", "blue"): rp.Effect(name="Δ", estimate=0.2)})
    for each in (table, table.convert_dtypes()):
        assert dots(rp.plot.effects(each, ax))[-1] == (0.2, 0)
    assert texts(ax.get_yticklabels()) == ["red–blue"]


@pytest.mark.parametrize("table", [TABLE, TABLE[list("cab")], TABLE - 1e-9 * np.eye(3)])
def test_an_rdm_is_shaded_by_rank_and_read_by_its_labels(table, ax):
    assert rp.plot.rdm(table, ax) is ax
    (image,) = ax.images
    assert image.get_array().tolist() == [[None, 5.5, 3.5], [5.5, None, 1.5], [3.5, 1.5, None]]
    assert image.colorbar.get_ticks().tolist() == [1.5, 3.5, 5.5]
    assert texts(image.colorbar.ax.get_yticklabels()) == ["0.1", "0.5", "0.9"]
    assert texts(ax.get_xticklabels()) == list("abc")
    assert TABLE.loc["a", "a"] == 0


def test_a_difference_is_shaded_by_value_around_zero(ax):
    (image,) = rp.plot.rdm(TABLE - 0.3, ax).images
    assert image.get_clim() == pytest.approx((-0.6, 0.6))
    assert image.get_array()[1, 2] == pytest.approx(-0.2)


@pytest.mark.parametrize(("count", "given"), [(35, False), (100, False), (35, True)])
def test_the_labels_of_many_concepts_neither_overlap_nor_leave_the_figure(count, given, ax):
    names = ["granddaughter", *map(str, range(1, count))]
    values = np.random.default_rng(0).random((count, count))
    ax = rp.plot.rdm(pd.DataFrame(values + values.T, names, names), ax if given else None)
    ax.figure.draw_without_rendering()
    for labels in (ax.get_xticklabels(), ax.get_yticklabels()):
        boxes = [label.get_window_extent() for label in labels]
        assert len(boxes) == count and not any(a.overlaps(b) for a, b in pairwise(boxes))
        assert given or (min(boxes[0].min) >= 0 and labels[0].get_size() >= 7)


def test_alike_languages_are_neighbours_and_the_tree_joins_them_first(ax):
    names = ["pl", "es", "uk", "pt"]
    rho = [[0.7, 0.1, 0.6, 0], [0.1, 0.8, 0.2, 0.4], [0.6, 0.2, 0.5, 0.1], [0, 0.4, 0.1, 0.6]]
    table = pd.DataFrame(rho, names, names)
    order = texts(rp.plot.languages(table[names[::-1]], ax).get_yticklabels())
    assert ax.images[0].get_array().tolist() == table.loc[order, order].to_numpy().tolist()
    joins = sorted((line.get_xydata() for line in ax.lines), key=lambda x: x[1, 0])
    joined = [{order[int(x[0, 1])], order[int(x[3, 1])]} for x in joins[:2]]
    assert joined == [{"pl", "uk"}, {"es", "pt"}]


def test_a_head_is_shaded_around_chance_and_dotted_if_significant(ax):
    (image,) = rp.plot.heads(HEADS.iloc[::-1].swaplevel(), ax).images
    assert image.get_array().tolist() == [[0.5, 0.7], [0.45, 0.6]]
    assert image.get_clim() == pytest.approx((0.3, 0.7))
    assert (dots(ax), texts(ax.get_yticklabels())) == ([(1, 0)], ["2", "10"])


def test_a_stored_runs_heads_are_shaded_around_zero(ax):
    table = pd.DataFrame({"z": [1, -4, 3, 0], "significant": [False, False, True, False]})
    rp.plot.heads(pd.concat({1: table.set_index(HEADS.index)}, names=["dim"]), ax)
    assert (ax.images[0].get_clim(), dots(ax)) == ((-4, 4), [(0, 1)])


def test_each_loop_has_the_colour_of_its_bar_and_strong_edges_are_grey(ax):
    def arcs(colour):
        own = [x.get_xdata() for x in ax.lines if to_rgba(x.get_color()) == to_rgba(colour)]
        return sorted(sorted([x[0], x[-1]]) for x in own)

    assert rp.plot.attention(two_squares(), ax) is ax
    first, second = ax.child_axes[0].patches
    assert [*first.get_bbox().intervalx, second.get_x()] == pytest.approx([0.4, 0.95, 0.7])
    assert arcs(first.get_facecolor()) == [[0, 1], [0, 3], [1, 2], [2, 3]]
    assert arcs(second.get_facecolor()) == sorted(map(list, two_squares().loops["edges"][1]))
    assert len(arcs("0.82")) == 7 and [0, 2] not in arcs("0.82")
    assert texts(ax.get_xticklabels()) == list("abcdef")


@pytest.mark.filterwarnings("error")
def test_a_graph_without_loops_or_strong_edges_still_shows_its_tokens(ax):
    rp.plot.attention(AttentionGraph(["a", "b"], 1 - np.eye(2)), ax)
    assert (texts(ax.get_xticklabels()), ax.child_axes) == (["a", "b"], [])


def test_only_an_infinite_bar_passes_the_last_death_and_ends_in_an_arrow(ax):
    rp.plot.barcode([[0, np.inf], [0, 1]], [[0.5, 0.75]], ax)
    assert [(x.get_x(), x.get_width()) for x in ax.patches] == [(0, 1), (0, 1.08), (0.5, 0.25)]
    assert [(x.get_marker(), *x.get_xydata()[0]) for x in ax.lines] == [(">", 1.08, 2)]
    assert "∞" in texts(ax.texts)
    assert not rp.plot.barcode([], []).patches


def test_labels_stay_text(ax):
    names = [r"$\nocommand$", "синий", "c"]
    square = TABLE.set_axis(names).set_axis(names, axis=1)
    axes = ax.figure.subplots(2, 2).ravel()
    rp.plot.rdm(square, axes[0])
    rp.plot.languages(square, axes[1])
    rp.plot.effects(EFFECTS.set_axis(names[:2]), axes[2])
    rp.plot.attention(two_squares(names * 2), axes[3])
    ax.figure.draw_without_rendering()  # as mathematics, the first name would be an error
    assert all({*names[:2]} <= {*texts(x.get_yticklabels() + x.get_xticklabels())} for x in axes)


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
        ("effects", [{"a": 1}], "table"),
        ("effects", [EFFECTS[:0]], "table"),
        ("effects", [EFFECTS.drop(columns="low")], "table"),
        ("effects", [EFFECTS.assign(low="few")], "table"),
        ("languages", ["open"], "grid"),
        ("languages", [EFFECTS], "grid"),
        ("heads", [HEADS.reset_index()], "table"),
        ("heads", [HEADS.drop(columns="q")], "table"),
        ("heads", [pd.concat({0: HEADS, 1: HEADS}, names=["dim"])], "table"),
        ("attention", [TABLE], "head"),
    ],
)
def test_bad_input_is_refused_by_name(draw, arguments, named):
    with pytest.raises(rp.InputError, match=f"^{named}: "):
        getattr(rp.plot, draw)(*arguments)
