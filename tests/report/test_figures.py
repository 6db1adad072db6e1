"""Each figure puts the right number in the right place."""

import matplotlib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from support import drawn
from support.drawn import part, report, result, robustness, svg_texts, variant

from replication.claims.geometry.study.figures import matrices
from replication.report import canvas, figures, variants
from replication.report.plots import Dot, Dots


def panels(name, domain="color", **exhibits):
    made = report(exhibits=drawn.exhibits(**exhibits))
    for study in made.papers:
        made.provenance.settings[study]["domain"] = domain
    return next(plate.panels for plate in figures.every(made) if plate.name == name)


def axes_of(panel):
    figure = Figure()
    panel.draw(figure)
    return figure.axes


def marks(panel, marker):
    lines = [line for line in axes_of(panel)[0].lines if line.get_marker() == marker]
    return [tuple(point) for line in lines for point in line.get_xydata().tolist()]


def test_each_language_gets_its_own_rdms_under_its_name():
    values = [[1, 2, 3], [1, 3, 2], [3, 2, 1], [2, 3, 1]]
    found = panels("rdms", rdms=drawn.rdms() | {"rdms": values})
    assert [panel.title for panel in found] == ["English", "Russian"]
    squares = [axes.images[0].get_array() for panel in found for axes in axes_of(panel)]
    assert [(x[np.triu_indices(3, 1)].argsort().argsort() + 1).tolist() for x in squares] == values


def test_published_correlations_follow_our_cells_by_name():
    grid = drawn.rdms(("ru", "en"), ("xlmr-base", "mmbert", "mbert"))
    _, same, whole = (table.to_numpy() for table in matrices(grid, comparable=True).values())
    assert (same[3, 5], same[2, 5], whole.shape) == (0.613, 0.288, (30, 30))


@pytest.mark.parametrize("name", ["correlations", "heads", "language"])
def test_nothing_published_stands_beside_another_domain(name):
    def published(found):
        return any("published" in f"{x.title} {x.alt}".lower() for x in found)

    assert published(panels(name)) and not published(panels(name, "kin"))
    assert not published(panels("correlations", rdms=drawn.rdms() | {"comparable": False}))


def test_language_effects_are_paired_with_the_published_ones():
    wasserstein, bottleneck = (
        [x.get_width() for x in axes_of(y)[0].patches] for y in panels("language")
    )
    assert [wasserstein[0], wasserstein[8], wasserstein[15], bottleneck[8]] == pytest.approx(
        [0.6, 79.7, 35.3, 66.7], abs=0.05
    )


def test_a_head_map_of_any_shape_dots_the_significant_heads():
    assert marks(panels("heads")[0], "o") == [(2, 0)]  # head 2 of layer 0


def test_the_observed_value_is_in_view_however_far_from_the_nulls():
    (panel,) = panels("nulls", nulls=[drawn.exhibits()["nulls"][0] | {"observed": 9.0}])
    low, high = axes_of(panel)[0].get_xlim()
    assert low < -0.1 < 9 < high


def test_a_pair_of_languages_is_a_dot_at_its_gap():
    assert [marks(panel, "o") for panel in panels("pairs")] == [[(0.4, 0.6)], [(0.4, 0.7)]]


def test_a_claim_is_drawn_by_its_card_or_else_by_the_parts_that_decide():
    beside = drawn.shown_beside("beside", 0.1, published=0.1)
    effects = [part("Δ", 0.5, published_range=(0.1, 0.2)), part("unpublished"), beside]
    carded, plain = (
        figures.card(report(), result(x, effects=effects)) for x in ("geometry.star", "geometry.b")
    )
    assert [row.label for row in (*carded.rows, *plain.rows)] == ["The lead", "Δ"]
    assert (marks(plain.panel, "o"), marks(plain.panel, "D")) == ([(0.5, 0)], [(0.1, 0), (0.2, 0)])


def test_the_layers_are_one_curve_and_each_verdict_has_its_shape():
    varied = robustness(
        variant("layer 0", "layer", "FAIL", -0.1),
        variant("no centring", "method", "INCONCLUSIVE", 0.04),
        variant("layer 1", "layer", "NOT RUN"),
        variant("layer 2", "layer", "PASS", 0.3),
    )
    plate = variants.plate(result(robustness=varied))
    assert [marks(plate.panels[0], shape) for shape in "Xo"] == [[(0, -0.1)], [(1, 0.3)]]
    assert [marks(plate.dots[0].panel, shape) for shape in "os"] == [[(0.25, 0)], [(0.04, 1)]]


@settings(derandomize=True, max_examples=50)
@given(st.floats(-100, 100).filter(lambda x: abs(x) > 1e-6))
def test_a_scale_has_two_to_seven_ticks_that_say_their_values(value):
    ticks = Dots("", [Dot("", part(estimate=value))]).ticks
    assert 2 <= len(ticks) <= 7 and ticks[0] == "0"
    assert [float(text.replace("−", "-")) for text in ticks.values()] == pytest.approx([*ticks])


@pytest.mark.filterwarnings("error")
def test_any_name_leaves_the_svg_readable_whatever_the_users_settings():
    panel, _ = panels("rdms", rdms=drawn.rdms(encoders=("a\x01b青", "x" * 200)))
    plain = canvas.svg(panel)
    assert {"a b青", "x" * 20 + "…"} <= set(svg_texts(plain))
    with matplotlib.rc_context({"axes.facecolor": "black", "text.usetex": True}):
        before = dict(matplotlib.rcParams.copy())
        assert canvas.svg(panel) == plain
        assert dict(matplotlib.rcParams.copy()) == before
