"""A headline's card: its table, like for like, and its limits."""

import re

import pytest
from support import judged
from support import synthetic as make
from support.judged import result

from replication import Effect, InputError
from replication._storage.files import read_toml
from replication.claims.geometry.study.analysis import TEXT, figure2
from replication.claims.topology.study import published
from replication.rsa.cells import Cells
from replication.suite.judging.cards import card_table, filled, limits
from replication.suite.paper import Entry, catalogue, papers

HEADLINE = "geometry.language-over-encoder"


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("Δ $one.", "Δ .250 [.100, .400]."),
        ("${both:estimate}, p ${both:p}, of ${both:count}", ".250 to .500, p .01 to .2, of 2"),
        ("${both:percent}; ${one.n} lines; ${small:percent}", "25% to 50%; 7 lines; −1.2%"),
        ("$name", "$one {x}"),
        ("$one and $absent", ""),
    ],
)
def test_a_template_quotes_values_by_name(template, text):
    one = Effect(name="a", estimate=0.25, low=0.1, high=0.4, p=0.01, n=7)
    both = [one, Effect(name="b", estimate=0.5, p=0.2)]
    assert filled(template, {"one": one, "both": both, "small": -0.012, "name": "$one {x}"}) == text


def test_every_template_is_filled_and_no_headline_has_over_three_limits():
    report = judged.report()
    assert "$" not in report.model_dump_json(include={"claims", "probes", "papers"})
    assert all(all(x.caveats) for x in report.results)
    assert all(x.table and len(x.shows) <= 3 for x in report.headlines)


def test_each_of_a_headlines_limits_can_be_reached():
    for entry in catalogue().values():
        known = {"FAIL", "INCONCLUSIVE", "variants", *entry.caveats, *catalogue()}
        assert {x.removeprefix("not ") for when in entry.limits for x in when.split(", ")} <= known


@pytest.mark.parametrize(
    ("cells", "columns"),
    [
        ({}, ["Paper, all 30 RDMs", "Ours, all 30"]),
        (
            {"encoders": make.ENCODERS[:3]},
            ["Paper, all 30 RDMs", "Paper, shared 18", "Ours, all 18"],
        ),
        (
            {"encoders": ("mbert", "xlmr-base", "mine")},
            ["Paper, all 30 RDMs", "Paper, shared 12", "Ours, shared 12", "Ours, all 18"],
        ),
    ],
)
def test_both_sides_are_given_on_the_cells_that_they_share(cells, columns):
    found = result(HEADLINE, geometry=make.geometry(**cells))
    assert found.table.columns == columns and bool(found.shared) == bool(cells)
    if found.shared:
        deltas = found.table.rows[-1]
        assert found.shared.published == f"Δ {deltas[2]}" and found.shared.ours[2:] in deltas[3]
    assert bool(found.parts[0].size) == ("mine" not in cells.get("encoders", ()))


def test_an_outside_paper_gets_a_card_from_its_parts_conclusion_and_caveats():
    claim = judged.report().by_id["topology.small-effect"]
    claim = claim.model_copy(update={"caveat_codes": ["a", "b"], "caveats": ["Long a.", "Long b."]})
    conclusion = [
        {"when": "FAIL", "say": "Never."},
        {"when": "PASS, not c", "say": "It {}.", "clauses": {"PASS": "holds", "c": "does not"}},
    ]
    entry = Entry(claim.id, "own", "", conclusion=conclusion, limits={"a": "Short $x."})
    assert limits(entry, claim, [], {"x": 1}) == ["It holds.", "Short 1.", "Long b."]
    table = card_table(entry, claim, {})
    assert table.columns == ["Paper", "Ours"] and len(table.rows) == len(claim.parts)


def test_a_caveat_stands_unless_a_sentence_that_is_said_speaks_for_it():
    claim = judged.report().by_id["topology.small-effect"]
    claim = claim.model_copy(update={"caveat_codes": ["a", "b"], "caveats": ["Long a.", "Long b."]})
    entry = Entry(claim.id, "own", "", limits={"a, FAIL": "Short a.", "b": "Short $absent."})
    assert limits(entry, claim, [], {}) == ["Long a.", "Long b."]


def test_a_slip_in_a_cards_wording_is_named():
    with pytest.raises(InputError, match=r"\$x .* is 'estmate'.*'estimate'"):
        filled("${x:estmate}", {})
    claim = judged.report().by_id["topology.small-effect"]
    entry = Entry(claim.id, "own", "", table={"rows": ["a", "b"], "columns": {"Ours": ["1"]}})
    with pytest.raises(InputError, match=f"{claim.id}: .* a cell for each"):
        card_table(entry, claim, {})


def test_the_same_size_is_judged_on_the_gap_between_the_domains():
    color, adjective = make.contexts(language=(0.012, 0.06)), make.contexts("adjective")
    found = result("topology.not-color-specific", color=color, adjective=adjective)
    assert found.size == "ours is larger"


def quoted(claim):
    return [float(x) for x in re.findall(r"\d*\.\d+|\d+", catalogue()[claim].published)]


def test_the_published_summaries_agree_with_the_published_files():
    cells, rho = Cells.of(6, make.ENCODERS), figure2().to_numpy()
    means = [x(cells, rho) for x in (Cells.same_language, Cells.same_encoder, Cells.advantage)]
    assert quoted(HEADLINE) == pytest.approx(means, abs=5e-4)
    assert quoted("geometry.language-prototype")[:3:2] == [
        TEXT["language_hits"],
        TEXT["encoder_hits"],
    ]
    betas = published.table("topology-regression").query("dim == 1 and subset == 'matched'")
    ends = [betas.beta_full.min(), betas.beta_full.max(), betas.p_full.max()]
    assert quoted("topology.h1-survives-controls") == pytest.approx(ends, abs=6e-4)
    blues = published.table("topology-table1").query("test == 'blues'").p
    assert quoted("topology.blues-dont-split") == pytest.approx(
        [blues.min(), blues.max()], abs=5e-3
    )


def test_the_other_published_summaries_agree_with_the_published_files():
    def ends(rows, column):
        return [rows[column].min(), rows[column].max()]

    z = published.table("topology-figure2").query("domain == 'color'")
    h0, h1 = (ends(z.query(f"subset == 'matched' and dim == {x}"), "z") for x in (0, 1))
    betas = published.table("topology-regression").query("dim == 0 and subset == 'all'")
    triples, text = published.table("topology-table1").query("test != 'blues'"), published.TEXT
    expected = {
        "geometry.english-pair": ([figure2().loc["en/mbert", "en/xlmr-base"]], 5e-3),
        "topology.figure1-barcode": ([len(published.figure1_bars())], 0),
        "topology.language-effect": (ends(z.query("subset == 'all'"), "z"), 0.5),
        "topology.length-control": ([*h0, 0, *h1, 1], 0.5),
        "topology.head-map": (published.head_map("significant").sum((1, 2)).tolist(), 0),
        "topology.fertility": ([text["fertility"]["ru"][0], *text["fertility"]["en"]], 0),
        "topology.h0-removed": (ends(betas, "beta_full"), 5e-4),
        "topology.small-effect": ([100 * end for end in text["excess"]], 1e-9),
        "topology.blue-triples": ([0.05, (triples.p < 0.05).sum(), len(triples)], 0),
    }
    for claim, (values, rounding) in expected.items():
        assert quoted(claim) == pytest.approx(values, abs=rounding), claim


def test_every_figure_that_a_claim_names_is_worded():
    for entry in catalogue().values():
        words = read_toml(papers()[entry.study].rules / "figures.toml")
        assert all("caption" in words.get("figures", words)[x] for x in entry.figures), entry.id


def test_a_grid_with_none_of_the_papers_encoders_says_so_once():
    notes = result(HEADLINE, geometry=make.geometry(encoders=("a", "b", "c"))).notes
    assert sum("two of its encoders" in note for note in notes) == 1
