"""`report.html`."""

import re
from collections import Counter

import pytest
from support import drawn
from support.drawn import parse, part, report, result, robustness, text, variant

from replication.report.html import page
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


def test_the_first_screen_has_each_headlines_values_and_whose_text_it_was(tree):
    first = tree.find("body/main/section")
    ((claim, theirs, ours, verdict, shows),) = rows(first)
    assert (claim, ours) == ("the statement of geometry.star", "the ours of geometry.star")
    assert "the published of" in theirs and "smaller" in theirs
    assert "INCONCLUSIVE" in verdict and "1 caveat" in verdict and "Word counts" in shows
    assert "some novels" in text(first) and "2 of the paper's 5 encoders" in text(first)


def test_each_number_of_a_control_leads_to_the_row_that_holds_it(tree):
    links = [x for x in section(tree, "controls").iter("a") if "[" in text(x)]
    assert len(links) == 4
    for link in links:
        assert text(link) in map(text, section(tree, link.get("href")[1:]))


def test_controls_are_drawn_between_chance_and_the_full_value(tree):
    controls = section(tree, "controls")
    yardstick, first, further, rowless = controls.find(".//tbody")
    band, dot = first.find(".//line[@class='full']"), first.find(".//circle")
    chance, full, value = (float(x[:-1]) for x in (band.get("x1"), band.get("x2"), dot.get("cx")))
    assert (value - chance) / (full - chance) == pytest.approx(0.5, abs=0.01)
    assert "The encoders" in text(yardstick) and "Pieces" in text(further)
    assert "the ours of probe.human" in text(rowless) and rowless.find(".//svg") is None
    assert "probe.own" in targets(controls)


def test_a_claim_that_restates_another_stands_under_it(tree):
    claims = [x for x in targets(section(tree, "claims")) if re.fullmatch(r"\w+\.\w+", x)]
    assert claims == ["geometry.star", "geometry.again", "topology.plain"]


def test_every_link_has_one_target_which_nothing_hides(tree):
    ids = [each.get("id") for each in tree.iterfind(".//*[@id]")]
    assert len(ids) == len(set(ids))
    assert set(targets(tree)) - set(ids) == {"https://example.org/paper", "https://example.org/n"}
    assert not tree.findall(".//details//*[@id]")


def test_a_claim_holds_its_evidence_and_links_a_term_once(tree):
    claim = section(tree, "geometry.star")
    for field in ("source", "rule", "reason", "method", "command"):
        assert f"the {field} of geometry.star" in text(claim)
    assert "It rests on one word." in text(claim) and "because English is left" in text(claim)
    assert rows(claim)[0][:4] == ["Δ", ".250 [.200, .300]", ".4", "smaller"]
    assert Counter(targets(claim))["term-geometry-Δ"] == 1
    for other in ("figure-rdms", "probe.counts"):
        assert other in targets(claim) and "geometry.star" in targets(section(tree, other))


def test_table_1_marks_the_small_p_values_of_both(tree):
    cells = [text(cell) for cell in section(tree, "figure-table1").iter("td")]
    assert [cell.split()[0] for cell in cells if "*" in cell] == [".012*", ".044*"]


def test_it_says_what_a_rerun_needs_and_who_made_the_text(tree):
    assert all(x in text(section(tree, "rerun")) for x in ("repeat/profile.toml", "novels/"))
    assert "Novels, Ann, CC0" in text(section(tree, "sources"))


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
