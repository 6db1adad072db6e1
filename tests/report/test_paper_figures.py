"""The papers' figures and tables put the right number in the right place, for any run."""

from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from support import drawn

from replication._storage import REFERENCE
from replication.claims.geometry.study import figures as geometry
from replication.claims.geometry.study.analysis import figure2
from replication.claims.topology.study import figures as topology
from replication.claims.topology.study.published import TEXT
from replication.report import canvas
from replication.suite.judging.case import cases_of
from replication.suite.run_folder import load, read_report

STORED = Path(__file__).parents[1] / "stored"
BETA = {"domain": "color", "metric": "bottleneck", "dim": 1, "subset": "matched", "beta": 0.2}
BETAS = [BETA | {"low": 0.15, "high": 0.3}]


def plates(report):
    return {plate.name: plate for paper in (geometry, topology) for plate in paper.figures(report)}


def panels(name, comparable=True, **exhibits):
    exhibits = drawn.exhibits(betas=BETAS) | exhibits
    exhibits["rdms"] |= {"comparable": comparable}
    claim = drawn.result().model_copy(update={"study": "topology", "comparable": comparable})
    return plates(drawn.report(claim, exhibits=exhibits))[name].panels


def axes_of(panel):
    figure = Figure()
    panel.draw(figure)
    return figure.axes[0]


def dots(panel):
    lines = [line for line in axes_of(panel).lines if line.get_marker() == "o"]
    return [tuple(point) for line in lines for point in line.get_xydata().tolist()]


def geometry_of(run, **changes):
    """A stored run's case, with some fields of its grid replaced."""
    case = cases_of(load(run / "evidence")[0])["geometry"]
    for field, change in changes.items():
        grid = case.evidence.parts["grid"]
        case.evidence.parts["grid"] = grid.model_copy(update={field: change(getattr(grid, field))})
    return case


def test_each_rdm_stands_under_its_language_and_beside_its_encoder():
    values = [[1, 2, 3], [1, 3, 2], [3, 2, 1], [2, 3, 1]]
    first, every = panels("rdms", rdms=drawn.rdms() | {"rdms": values})
    assert (first.title, every.title) == ("English in mbert, enlarged", "English, Russian")
    by_language = axes_of(every).images[0].get_array().reshape(2, 5, 2, 5).transpose(2, 0, 1, 3)
    assert by_language[:, :, [1, 1, 2], [2, 3, 3]].reshape(4, 3).tolist() == values


def test_the_shared_correlations_are_matched_by_name_and_stand_before_all_of_ours():
    grid = drawn.rdms(("ru", "xx", "en"), ("xlmr-base", "mmbert", "mbert"), "abcde")
    found = panels("correlations", rdms=grid)
    ours, theirs, whole = (axes_of(panel).images[0].get_array() for panel in found)
    assert (theirs[3, 5], theirs[2, 5], whole.shape) == (0.613, 0.288, (9, 9))
    assert ours[2, 5] == grid["correlations"][2][8]
    r = np.corrcoef(ours.compressed(), theirs.compressed())[0, 1]
    assert float(found[1].title.split()[-1][:-1].replace("−", "-")) == pytest.approx(r, abs=5e-4)


def test_a_run_with_only_the_papers_cells_is_not_drawn_twice():
    names = ["en/mbert", "en/xlmr-base", "ru/mbert", "ru/xlmr-base"]
    grid = drawn.rdms() | {"correlations": figure2().loc[names, names].to_numpy().tolist()}
    _, theirs = panels("correlations", rdms=grid)
    assert theirs.title.endswith("(r with ours: 1.00)")


@pytest.mark.parametrize("name", ["correlations", "heads", "language", "beta"])
def test_nothing_published_stands_beside_another_domain(name):
    def published(found):
        return any("published" in f"{x.title} {x.alt}".lower() for x in found)

    assert published(panels(name)) and not published(panels(name, comparable=False))


def test_language_effects_are_paired_with_the_published_ones():
    wasserstein, bottleneck = (
        [x.get_width() for x in axes_of(y).patches] for y in panels("language")
    )
    assert [wasserstein[0], wasserstein[8], wasserstein[15], bottleneck[8]] == pytest.approx(
        [0.6, 79.7, 35.3, 66.7], abs=0.05
    )


def test_beta_has_its_interval_and_the_published_value_of_the_same_regression():
    (axes,) = map(axes_of, panels("beta"))
    widths = [bar.get_width() for bar in axes.patches]
    assert widths == [0, 0.2, 0, 0, 0.0781, 0.0658, 0.0956, 0.1075]
    assert axes.collections[0].get_segments()[1][:, 0] == pytest.approx([0.15, 0.3])


def test_a_head_map_of_any_shape_dots_the_significant_heads():
    assert dots(panels("heads")[0]) == [(2, 0)]  # head 2 of layer 0


def test_the_observed_value_is_in_view_however_far_from_the_nulls():
    (panel,) = panels("nulls", nulls=[drawn.exhibits()["nulls"][0] | {"observed": 9.0}])
    low, high = axes_of(panel).get_xlim()
    assert low < -0.1 < 9 < high


def test_a_pair_of_languages_is_a_dot_at_its_gap():
    assert [dots(panel) for panel in panels("pairs")] == [[(0.4, 0.6)], [(0.4, 0.7)]]


def test_figure_1_names_its_loops_and_quotes_the_published_head(monkeypatch):
    monkeypatch.setitem(TEXT["figure1"], "layer", 99)
    plate = plates(read_report(REFERENCE))["barcode"]
    assert plate.where and "Layer 99, head 7" in plate.caption
    assert "; [CLS], unique, look, .;" in plate.panels[0].alt


@pytest.mark.filterwarnings("error")
def test_any_name_leaves_the_svg_readable_whatever_the_users_settings():
    _, panel = panels("rdms", rdms=drawn.rdms(encoders=("a\x01b青", "x" * 200)))
    plain = canvas.svg(panel)
    assert {"a b青", "x" * 11 + "…"} <= set(drawn.svg_texts(plain))
    with matplotlib.rc_context({"axes.facecolor": "black", "text.usetex": True}):
        before = dict(matplotlib.rcParams.copy())
        assert canvas.svg(panel) == plain
        assert dict(matplotlib.rcParams.copy()) == before


def test_the_languages_picture_and_table_hold_the_grids_values():
    case = geometry_of(REFERENCE)
    plate = plates(drawn.report(exhibits=geometry.exhibits(case)))["languages"]
    own = axes_of(plate.panels[0]).images[0].get_array().diagonal()
    assert plate.where
    assert sorted(own) == pytest.approx(sorted(case.grid.by_language["own"]), abs=1e-4)
    row = next(x for x in geometry.tables(case)["languages"].rows if x[0] == "Russian")
    expected = case.grid.by_language.loc["ru", ["own", "other", "signature"]].tolist()
    assert [float(x.split()[0]) for x in row[1:4]] == pytest.approx(expected, abs=5e-4)
    shifts = case.grid.pairs("ru")["shift"]
    (a, b), moved = shifts.abs().idxmax(), "farther" if shifts.iloc[0] > 0 else "nearer"
    assert row[4].startswith(f"{a}–{b} {moved}; ") and row[4].count("–") == 3


def test_an_encoders_remark_follows_the_stated_thresholds(monkeypatch):
    rows = [[0.2, 0.1, 0.3, 0.5], [0.1, 0, 0.2, 0.9], [0.2, 0.1, 0.3, 0.49], [np.nan] * 4]
    table = pd.DataFrame(rows, columns=["signature", "low", "high", "reliability"])
    table.attrs["note"] = "Two tokenizers."
    case = geometry_of(REFERENCE)
    monkeypatch.setattr(case.grid, "encoder_table", lambda: table)
    found = geometry.tables(case)["encoders"]
    remarks = ["–", "no clear signature", "unreliable", "no clear signature"]
    assert [row[-1] for row in found.rows] == remarks
    assert found.rows[0][1] == ".200 [.100, .300]"
    assert found.note.endswith("should reach 0.5. Two tokenizers.")


def test_a_run_with_one_tokenizer_keeps_the_papers_figures_and_says_why_it_has_no_signature():
    case = geometry_of(REFERENCE, tokenizers=lambda each: ["one"] * len(each))
    assert list(plates(drawn.report(exhibits=geometry.exhibits(case)))) == ["rdms", "correlations"]
    (table,) = geometry.tables(case).values()
    assert table.rows[0] == ["mbert", "–", "–", "not measured"] and "two tokenizers" in table.note


def test_one_language_has_no_picture_of_which_are_alike():
    similarity = {"languages": ["en"], "rho": [[0.5]]}
    exhibits = {"rdms": drawn.rdms(["en"]), "language_similarity": similarity}
    assert list(plates(drawn.report(exhibits=exhibits))) == ["rdms", "correlations"]


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_an_older_run_shows_what_its_evidence_allows(release):
    case = geometry_of(STORED / release)
    assert {"rdms", "correlations"} <= set(plates(read_report(STORED / release)))
    assert geometry.exhibits(case)["language_similarity"]
    assert [len(x.rows) for x in geometry.tables(case).values()] == [
        len(case.grid.data.languages),
        len(case.grid.data.encoders),
    ]


@pytest.mark.filterwarnings("error")
def test_a_language_without_rdms_has_a_row_and_no_numbers():
    def undefined(rdms):
        return np.where(np.arange(18)[:, None] < 3, np.nan, rdms).astype(rdms.dtype)

    case = geometry_of(REFERENCE, rdms=undefined, split_half_rdms=undefined)
    assert geometry.tables(case)["languages"].rows[-1] == ["English", "–", "–", "undefined", "–"]
    canvas.svg(plates(drawn.report(exhibits=geometry.exhibits(case)))["languages"].panels[0])
