"""The report's own dot plots put the right number in the right place."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from support import drawn
from support.drawn import part, report, result, robustness, variant

from replication.report import figures, tables
from replication.report.figures import Dot, Dots


def lines(plot):
    plot.panel.draw(figure := Figure())
    return figure.axes[0].lines


def marks(plot, marker):
    found = [line for line in lines(plot) if line.get_marker() == marker]
    return [tuple(point) for line in found for point in line.get_xydata().tolist()]


def test_a_claim_is_drawn_by_its_card_or_else_by_the_parts_that_decide():
    beside = drawn.shown_beside("beside", 0.1, published=0.1)
    effects = [part("Δ", 0.5, published_range=(0.1, 0.2)), part("unpublished"), beside]
    carded, plain = (
        figures.of_claim(report(), result(x, effects=effects))
        for x in ("geometry.star", "geometry.b")
    )
    assert [row.label for row in (*carded.rows, *plain.rows)] == ["The lead", "Δ"]
    assert (marks(plain, "o"), marks(plain, "D")) == ([(0.5, 0)], [(0.1, 0), (0.2, 0)])


def test_each_variant_has_its_verdicts_shape_and_the_main_run_is_dashed():
    varied = robustness(
        variant("layer 0", "layer", "FAIL", -0.1),
        variant("layer 1", "layer", "NOT RUN"),
        variant("no centring", "method", "INCONCLUSIVE", 0.04),
    )
    (plot,) = figures.of_variants(result(robustness=varied))
    assert [marks(plot, shape) for shape in "oXs"] == [[(0.25, 0)], [(-0.1, 1)], [(0.04, 3)]]
    assert [x.get_xdata()[0] for x in lines(plot) if x.get_linestyle() == "--"] == [0.25]


def test_abx_accuracy_is_in_per_cent_and_its_change_in_points():
    value, loss = part("told-apart.h1", 0.736), part("loss", -0.115, low=-0.14, high=-0.09)
    rows = [tables.Condition("Components", 0.5, value, 0.621, loss)]
    (cells,) = tables.controls(rows).rows
    assert cells[1:] == ("73.6% [68.6, 78.6]", "62.1%", "+11.5 points [9.0, 14.0]")
    plot = figures.of_controls("", rows)
    assert marks(plot, "o") == [(0.621, 0), (0.736, 0)] and plot.ticks[0.5] == "50%"


@settings(derandomize=True, max_examples=50)
@given(st.floats(-100, 100).filter(lambda x: abs(x) > 1e-6))
def test_a_scale_has_two_to_seven_ticks_that_say_their_values(value):
    ticks = Dots("", [Dot("", part(estimate=value), "")]).ticks
    assert 2 <= len(ticks) <= 7 and ticks[0] == "0"
    assert [float(text.replace("−", "-")) for text in ticks.values()] == pytest.approx([*ticks])
