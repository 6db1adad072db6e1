from io import BytesIO

import matplotlib
import numpy as np
import pytest
from matplotlib.image import imread
from support import drawn
from support.drawn import part, report, result, robustness, svg_texts, variant

from replication.papers.attention_loops import published
from replication.papers.attention_loops.figures import barcode, heads, language, nulls
from replication.papers.color_geometry.figures import correlations, rdms
from replication.papers.color_geometry.figures.correlations import correlations_png
from replication.report.figures import canvas, curves, forest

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
    assert titles == [f"Ours, {len(grid[0]) * len(grid[1])} cells", "Published, all 30 cells"]


def test_the_png_is_small_repeatable_and_shows_our_values():
    ours = report(exhibits=drawn.exhibits())
    png = correlations_png(ours)
    assert png == correlations_png(ours)
    assert len(png) < 100_000
    grid = ours.exhibits.rdms.model_copy(update={"correlations": np.eye(4).tolist()})
    other = correlations_png(report(exhibits=drawn.exhibits(rdms=grid)))
    left, right = np.array_split(imread(BytesIO(png)) != imread(BytesIO(other)), 2, axis=1)
    assert left.any()
    assert not right.any()


def test_the_png_of_a_run_without_geometry_has_one_matrix():
    height, width, _ = imread(BytesIO(correlations_png(report()))).shape
    assert width < 1.1 * height


def test_a_barcode_has_a_bar_from_each_birth_to_its_death(plots):
    panels = barcode.panels(drawn.exhibits(0.4).barcode)
    assert panels[2].alt == "Published: 11 components (H0) and 4 loops (H1)."
    ours, theirs = (
        [bar[:, 0].tolist() for bars in axes.collections for bar in bars.get_segments()]
        for axes in plots[1:]
    )
    assert ours == [[0, 0.4]]
    assert theirs == published.figure1_bars()[:, 1:].tolist()


def test_language_effects_are_paired_with_the_published_ones():
    wasserstein, bottleneck = language.panels(drawn.exhibits().language_effects)
    assert "Colour terms, H0, all lines: 2.5 and 79.7" in wasserstein.alt
    assert "Other adjectives, H1, matched: – and 35.3" in wasserstein.alt
    assert "Colour terms, H0, all lines: – and 66.7" in bottleneck.alt


def test_head_maps_of_any_shape_dot_the_significant_heads(plots):
    assert [panel.title for panel in heads.panels(drawn.exhibits().head_map)] == [
        "Ours, H0: 1 of 6 heads significant",
        "Published, H0: 41 of 144 heads significant",
        "Ours, H1: 1 of 6 heads significant",
        "Published, H1: 85 of 144 heads significant",
    ]
    assert marks(plots[0], "o") == [(2, 0)]  # head 2 of layer 0
    assert plots[0].images[0].get_clim() == (-2.5, 2.5)


def test_the_observed_value_is_in_view_however_far_from_the_nulls(plots):
    (panel,) = nulls.panels([drawn.exhibits().nulls[0].model_copy(update={"observed": 9.0})])
    low, high = plots[0].get_xlim()
    assert low < -0.1 < 9 < high
    assert "Shuffles within token count: z = 2.5" in svg_texts(panel.svg)


def test_the_forest_has_every_published_effect_under_its_claim():
    effects = [part("ρ", published=0.0), part("own"), part("excess", published_range=(0.02, 0.04))]
    first, second = forest.panels([result("a", effects=effects), result(effects=[]), result("c")])
    assert (first.title, second.title) == ("a", "c")
    assert {"ρ", "own", "excess"} & set(svg_texts(first.svg)) == {"ρ", "excess"}


def test_the_forest_sets_ours_and_the_published_on_one_row(plots):
    forest.panels([result(effects=[part(estimate=0.5, published_range=(0.1, 0.2))])])
    assert marks(plots[0], "o") == [(0.5, 0.2)]
    assert marks(plots[0], "D") == [(0.1, 0.2), (0.2, 0.2)]


def test_a_curve_groups_the_variants_and_gives_each_verdict_its_shape(plots):
    variants = robustness(
        variant("layer 9", "layer", "FAIL", -0.1),
        variant("no centring", "method", "INCONCLUSIVE", 0.04),
        variant("layer 10", "layer", "PASS", 0.3),
        variant("en is left out", "left out", "NOT RUN"),
    )
    (panel,) = curves.panels(result(robustness=variants))
    assert svg_texts(panel.svg)[-6:] == [
        *("main run", "layer 9", "layer 10", "no centring", "en is left out", "not run")
    ]
    assert marks(plots[0], "o") == [(0.25, 0), (0.3, 2)]
    assert marks(plots[0], "X") == [(-0.1, 1)]
    assert marks(plots[0], "s") == [(0.04, 3)]


def test_a_long_name_or_a_control_character_leaves_the_svg_readable():
    panel, _ = rdms.panels(drawn.rdms(encoders=("a\x01b", "x" * 200)))
    assert {"a b", "x" * 14 + "…"} <= set(svg_texts(panel.svg))


def test_the_users_matplotlib_settings_are_neither_used_nor_changed():
    plain = forest.panels([result()])
    with matplotlib.rc_context({"axes.facecolor": "black", "text.usetex": True}):
        before = dict(matplotlib.rcParams.copy())
        assert forest.panels([result()]) == plain
        assert dict(matplotlib.rcParams.copy()) == before
