"""`report.html`."""

import re

import pytest
from support import drawn
from support.drawn import parse, part, report, result, robustness, text, variant

from replication.report.pages import page
from replication.suite import wording
from replication.suite.schema import PaperNote


def unpictured(report):
    return parse(page(report, pictures=False))


def section(tree, name):
    return tree.find(f".//*[@id='{name}']")


def targets(element):
    return [link.get("href").removeprefix("#") for link in element.iter("a")]


def rows(element):
    return [[text(cell) for cell in row] for row in element.find(".//tbody")]


@pytest.fixture(scope="module")
def tree():
    return unpictured(drawn.whole(exhibits=drawn.exhibits()))


def test_the_first_screen_has_a_card_with_both_values_and_the_limits(tree):
    first = tree.find("body/main/section")
    (card,) = first.iterfind(".//*[@class='card']")
    assert text(card.find("h3")) == "INCONCLUSIVE the statement of geometry.star"
    assert rows(card) == [["The lead", ".263", ".250 [.200, .300]"]] and "note." in text(card)
    assert [text(x) for x in card.iter("li")] == ["Word counts do as well.", "So Δ says little."]
    for told in ("A title", "some novels", "mBERT and mine", "2 of the paper's 5 encoders"):
        assert told in text(first)


def test_an_older_headline_gets_a_card_with_its_caveats_and_not_its_conclusions():
    old = {"shows": ["It recurs."], "caveats": ["Spelling passes."], "recomputed": "ρ .59"}
    card = unpictured(report(result(headline=True, **old))).find(".//*[@class='card']")
    assert [row[1] for row in rows(card)] == ["the published of geometry.first", "ρ .59"]
    assert [text(x) for x in card.iter("li")] == ["Spelling passes."]


def test_controls_are_values_beside_their_baselines_with_a_table_for_each_scale(tree):
    controls = section(tree, "controls")
    own, other = controls.iter("table")
    assert [row[:4] for row in rows(own)] == [
        ["The encoders", ".300 [.250, .350]", "", ""],
        ["Counts", ".600 [.550, .650]", ".700", "−.100 [−.130, −.080]"],
        ["Pieces", ".550 [.500, .600]", "", ""],
    ]
    assert [row[0] for row in rows(other)] == ["People"] and "another scale" in text(controls)
    assert "the ours of probe.human" in text(controls) and "reason of probe.own" in text(controls)
    assert not re.search("YES|NO|UNCLEAR", text(controls))


def test_a_controls_marks_lie_where_the_scale_under_them_says(tree):
    table = section(tree, "controls").find("table")
    ticks = {text(x): x.get("x") for x in table.find("tfoot").iter("text")}
    marks = {x.get("class"): x.get("cx") for x in table.find("tbody")[1].iter("circle")}
    zero, value, baseline = (float(x[:-1]) for x in (ticks["0"], ticks[".6"], marks["baseline"]))
    assert marks["value"] == ticks[".6"]
    assert (baseline - zero) / (value - zero) == pytest.approx(7 / 6, abs=0.01)


def test_where_the_effects_lie_has_the_papers_tables(tree):
    assert "mine has no signature." in text(section(tree, "where"))


def test_a_claim_that_restates_another_stands_under_it(tree):
    claims = [x for x in targets(section(tree, "claims")) if re.fullmatch(r"\w+\.\w+", x)]
    assert claims == ["geometry.star", "geometry.again", "topology.plain"]


def test_every_link_has_one_target_which_nothing_hides(tree):
    ids = [each.get("id") for each in tree.iterfind(".//*[@id]")]
    assert len(ids) == len(set(ids))
    assert set(targets(tree)) - set(ids) == {"https://example.org/paper", "https://example.org/n"}
    assert not tree.findall(".//details//*[@id]")  # a fold itself is in view


def test_a_claim_holds_its_evidence_and_explains_a_term_once(tree):
    claim = section(tree, "geometry.star")
    for field in ("source", "rule", "reason", "method", "command"):
        assert f"the {field} of geometry.star" in text(claim)
    assert "It rests on one word." in text(claim) and "because English is left" in text(claim)
    assert rows(claim)[0][:4] == ["Δ", ".250 [.200, .300]", ".4", "smaller"]
    assert [x.get("data-meaning") for x in claim.iter("dfn") if text(x) == "Δ"] == ["A lead."]
    assert claim.find(".//line[@class='main']") is not None  # the variants' dashed line
    for other in ("figure-rdms", "probe.counts"):
        assert other in targets(claim) and "geometry.star" in targets(section(tree, other))


def test_it_says_what_a_rerun_needs_and_who_made_the_text(tree):
    assert all(x in text(section(tree, "rerun")) for x in ("repeat/profile.toml", "novels/"))
    assert "Novels, Ann, CC0" in text(section(tree, "sources"))


def test_the_provenance_says_what_became_of_a_tables_rows():
    made = report()
    made.provenance.rows["lines.csv"] = "lines.csv: 420 rows, 66 used"
    assert "lines.csv: 420 rows, 66 used" in text(section(unpictured(made), "provenance"))


@pytest.mark.parametrize("url", ["javascript:alert(1)", "file:///x", 'https://a"b', "//a.org", ""])
def test_only_a_web_address_becomes_a_link(url):
    note = PaperNote(title="A title", authors="", url=url, summary="", texts={})
    tree = unpictured(report(result(), papers={"geometry": note}))
    assert all(link.get("href").startswith("#") for link in tree.iter("a"))


@pytest.mark.parametrize("model_written", [False, True])
def test_the_banner_shows_for_model_written_text_alone(model_written):
    first = section(unpictured(report(result(model_written=model_written))), "headlines")
    assert (wording.MODEL_WRITTEN in text(first)) == model_written


@pytest.mark.parametrize("verdict", ["NOT RUN", "ERROR"])
def test_a_headline_without_a_verdict_says_why_even_if_its_paper_is_gone(verdict):
    claim = result(study="gone", headline=True, verdict=verdict, reason="no model", effects=[])
    tree = unpictured(report(claim.model_copy(update={"robustness": robustness()}), papers={}))
    assert all(x in text(section(tree, "headlines")) for x in (verdict, "no model"))


@pytest.mark.filterwarnings("error")
def test_the_page_is_self_contained_and_never_shows_an_undefined_value_as_a_number():
    grid = drawn.rdms() | {"rdms": [[None] * 3] * 4, "correlations": [[None] * 4] * 4}
    undefined = [variant("x", group, "INCONCLUSIVE", None) for group in ("layer", "method")]
    claim = result(
        headline=True,
        effects=[part(estimate=None, verdict="INCONCLUSIVE", published=0.2)],
        robustness=robustness(*undefined),
    )
    html = page(report(claim, exhibits=drawn.exhibits(None, rdms=grid)))
    assert not re.search(r"<script|<link|<iframe|url\(|@import|src=\"(?!data:)", html)
    tree = parse(html)
    texts = [text(tree.find("body"))]
    for image in tree.iter("img"):
        assert image.get("alt")
        texts += [image.get("alt"), *drawn.svg_texts(drawn.svg_of(image))]
    assert "Δ undefined" in texts[0] and tree.find(".//circle") is None
    assert not re.search(r"\b(nan|None)\b", " ".join(texts))


@pytest.mark.parametrize("name", ["<script>", "a|b", r"$\x$", '"><b', "{{7}}", "青"])
def test_names_stay_text(name):
    tree, plain = (unpictured(drawn.report_naming(each)) for each in (name, "harmless"))
    assert [each.tag for each in tree.iter()] == [each.tag for each in plain.iter()]
    assert text(tree).count(name) == text(plain).count("harmless") > 10
