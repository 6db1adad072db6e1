from io import BytesIO

import matplotlib
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.image import imread
from support import drawn, judged
from support.drawn import part, report, result, robustness, svg_texts, variant

from replication.papers.attention_loops import published
from replication.papers.attention_loops.figures import barcode, heads, language, nulls
from replication.papers.color_geometry.figures import correlations, rdms
from replication.report.figures import canvas, curves, dots, forest, rivals
from replication.suite.registry import papers

PAPER = (
    ("en", "ru", "es", "it", "el", "tr"),
    ("mbert", "xlmr-base", "xlmr-large", "mdeberta", "mmbert"),
)


@pytest.fixture
def plots(monkeypatch):
    """The first axes of each panel that is drawn."""
    found, save = [], canvas.panel

    def keep(figure, title, alt):
        found.append(figure.axes[0])
        return save(figure, title, alt)

    monkeypatch.setattr(canvas, "panel", keep)
    return found


def marks(axes, marker):
    lines = [line for line in axes.lines if line.get_marker() == marker]
    return [tuple(point) for line in lines for point in line.get_xydata().tolist()]


def test_an_rdm_is_shown_as_ranks_in_pdist_order():
    nan = np.nan
    expected = [[nan, 2, nan], [2, nan, 1], [nan, 1, nan]]
    np.testing.assert_array_equal(rdms.ranked(np.array([0.9, nan, 0.1])), expected)


def test_each_language_gets_its_own_rdms(plots):
    values = [[1, 2, 3], [1, 3, 2], [3, 2, 1], [2, 3, 1]]
    panels = rdms.panels(drawn.rdms().model_copy(update={"rdms": values}))
    assert [panel.title for panel in panels] == ["en", "ru"]
    squares = [axes.images[0].get_array() for plot in plots for axes in plot.figure.axes[:2]]
    assert [square[np.triu_indices(3, 1)].tolist() for square in squares] == values


def test_published_correlations_follow_our_cells_by_name():
    _, same, whole = correlations.matrices(drawn.rdms(("ru", "en"), ("xlmr-base", "own", "mbert")))
    assert same.cells[3:] == [("en", "xlmr-base"), ("en", "own"), ("en", "mbert")]
    assert (same.rho[3, 5], same.rho[2, 5]) == (0.613, 0.288)
    assert np.isnan(same.rho[[1, 4]]).all()
    assert whole.rho.shape == (30, 30)


@pytest.mark.parametrize("grid", [PAPER, (("fi", "hu"), ("own",)), (list("abcdefgh"), PAPER[1])])
def test_the_papers_grid_or_a_foreign_one_stands_beside_the_whole_matrix(grid):
    titles = [panel.title for panel in correlations.panels(drawn.rdms(*grid))]
    assert titles == [f"Ours, {len(grid[0]) * len(grid[1])} RDMs", "Published, all 30 RDMs"]


def test_the_rivals_follow_the_headline_effect_and_each_label_is_drawn_once():
    ((plot,),) = (plate.dots for plate in rivals.plates(drawn.whole()))
    assert [(row.label, row.estimate, row.link) for row in plot.rows] == [
        ("The encoders", 0.25, "geometry.star"),
        ("Word counts", 0.2, "probe.counts"),
    ]
    assert plot.reference == 0.25


def test_no_rival_is_taken_for_the_effect_when_the_headline_claim_did_not_run():
    stopped = result(headline=True, verdict="NOT RUN", effects=[])
    assert rivals.plates(report(stopped, probes=drawn.whole().probes)) == []


def test_the_png_is_small_repeatable_and_shows_our_values():
    png = rivals.rivals_png(drawn.whole())
    assert png == rivals.rivals_png(drawn.whole()) and len(png) < 100_000
    moved = result("probe.counts", effects=[drawn.shown_beside("Δ", 0.1, rival="Word counts")])
    other = rivals.rivals_png(drawn.whole(probes=[moved]))
    assert (imread(BytesIO(png)) != imread(BytesIO(other))).any()


def test_a_barcode_has_a_bar_from_each_birth_to_its_death(plots):
    panels = barcode.panels(drawn.shown_exhibits(0.4).barcode)
    assert panels[1].alt.endswith("Published: 11 components (H0) and 4 loops (H1).")
    ours, theirs = (
        [bar[:, 0].tolist() for bars in axes.collections for bar in bars.get_segments()]
        for axes in plots[1].figure.axes
    )
    assert ours == [[0, 0.4]]
    assert theirs == published.figure1_bars()[:, 1:].tolist()


def test_language_effects_are_paired_with_the_published_ones():
    wasserstein, bottleneck = language.panels(drawn.shown_exhibits().language_effects)
    assert "Colour terms, H0, all lines: 2.5 and 79.7" in wasserstein.alt
    assert "Other adjectives, H1, matched: – and 35.3" in wasserstein.alt
    assert "Colour terms, H0, all lines: – and 66.7" in bottleneck.alt


def test_head_maps_of_any_shape_dot_the_significant_heads(plots):
    assert [panel.title for panel in heads.panels(drawn.shown_exhibits().head_map)] == [
        "Ours, H0: 1 of 6 heads significant",
        "Published, H0: 41 of 144 heads significant",
        "Ours, H1: 1 of 6 heads significant",
        "Published, H1: 85 of 144 heads significant",
    ]
    assert marks(plots[0], "o") == [(2, 0)]  # head 2 of layer 0
    assert plots[0].images[0].get_clim() == (-2.5, 2.5)


def test_the_observed_value_is_in_view_however_far_from_the_nulls(plots):
    (panel,) = nulls.panels([drawn.shown_exhibits().nulls[0].model_copy(update={"observed": 9.0})])
    low, high = plots[0].get_xlim()
    assert low < -0.1 < 9 < high
    assert "Shuffles within token count: z = 2.5" in svg_texts(panel.svg)


def test_the_forest_has_every_published_effect_under_its_claim():
    effects = [part("ρ", published=0.0), part("own"), part("excess", published_range=(0.02, 0.04))]
    claims = [result("a", effects=effects), result(effects=[]), result("c")]
    first, second = forest.plate(claims).dots
    assert (first.link, second.link) == ("a", "c")
    assert [row.label for row in first.rows] == ["ρ", "excess"]


def test_a_file_sets_ours_and_the_published_on_one_row():
    claim = result(effects=[part(estimate=0.5, published_range=(0.1, 0.2))])
    (axes,) = dots.figure(forest.plate([claim]).dots[0]).axes
    assert marks(axes, "o") == [(0.5, 0)]
    assert marks(axes, "D") == [(0.1, 0), (0.2, 0)]


def test_a_card_draws_the_effects_that_its_paper_names():
    name, card = next(iter(papers()["geometry"].cards.items()))
    effects = [part("reworded", key=key) for key in card.rows]
    plot = forest.card(result(name, effects=[part("other", published=0.1), *effects]))
    assert (plot.title, [row.label for row in plot.rows]) == (card.measure, [*card.rows.values()])


def test_every_card_names_effects_that_its_claim_has():
    for claim in judged.report().headlines:
        assert all(map(claim.effect, papers()[claim.study].cards[claim.id].rows)), claim.id


def test_the_layers_are_one_curve_and_each_verdict_has_its_shape(plots):
    variants = robustness(
        variant("layer 0", "layer", "FAIL", -0.1),
        variant("no centring", "method", "INCONCLUSIVE", 0.04),
        variant("layer 1", "layer", "NOT RUN"),
        variant("layer 2", "layer", "PASS", 0.3),
        variant("English is left out", "left out", "NOT RUN"),
    )
    (plot,) = curves.plate(result(robustness=variants)).dots
    assert (marks(plots[0], "X"), marks(plots[0], "o")) == ([(0, -0.1)], [(1, 0.3)])
    assert [(row.label, row.estimate, row.verdict or row.note) for row in plot.rows] == [
        ("main run", 0.25, "PASS"),
        ("no centring", 0.04, "INCONCLUSIVE"),
        ("English is left out", None, "not run"),
    ]


def test_ticks_are_round_values_within_the_limits():
    assert list(canvas.ticks(-0.03, 0.62).values()) == ["0", ".2", ".4", ".6"]
    assert list(canvas.ticks(-0.011, 0.022).values()) == ["−.01", "0", ".01", ".02"]


@settings(derandomize=True, max_examples=100)
@given(st.floats(-100, 0), st.floats(1e-6, 100))
def test_a_scale_has_two_to_six_ticks_and_one_is_zero(low, high):
    ticks = canvas.ticks(low, high)
    assert 2 <= len(ticks) <= 6 and ticks[0] == "0"


def test_a_long_name_or_a_control_character_leaves_the_svg_readable():
    panel, _ = rdms.panels(drawn.rdms(encoders=("a\x01b", "x" * 200)))
    assert {"a b", "x" * 19 + "…"} <= set(svg_texts(panel.svg))


def test_the_users_matplotlib_settings_are_neither_used_nor_changed():
    shown = drawn.shown_exhibits().nulls
    plain = nulls.panels(shown)
    with matplotlib.rc_context({"axes.facecolor": "black", "text.usetex": True}):
        before = dict(matplotlib.rcParams.copy())
        assert nulls.panels(shown) == plain
        assert dict(matplotlib.rcParams.copy()) == before
