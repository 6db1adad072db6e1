import re

import pytest
from support import drawn
from support.drawn import parse, part, report, result, robustness, text, variant

from replication.report.html import page
from replication.suite import wording
from replication.suite.schema import PaperNote


def section(tree, name):
    return tree.find(f".//*[@id='{name}']")


def targets(element):
    return {link.get("href").removeprefix("#") for link in element.iter("a")}


def percent(element, name):
    return float(element.get(name).removesuffix("%"))


@pytest.fixture(scope="module")
def whole():
    return drawn.whole(exhibits=drawn.exhibits())


@pytest.fixture(scope="module")
def html(whole):
    return page(whole)


@pytest.fixture(scope="module")
def tree(html):
    return parse(html)


@pytest.fixture(scope="module")
def plain():
    return parse(page(drawn.report_naming("harmless")))


def test_sections_run_from_headlines_to_provenance(tree):
    assert [each.get("id") for each in tree.findall("body/main/section")] == [
        *("headlines", "rivals", "claims", "probes", "departures", "robustness", "figures"),
        *("glossary", "rerun", "provenance"),
    ]


def test_the_header_says_what_was_studied_and_on_what_text(tree):
    header = tree.find("body/header")
    assert "A summary. We ran its analysis on some novels." in text(header)
    assert "2 claims: 1 PASS, 1 INCONCLUSIVE." in text(header)
    assert {"https://example.org/paper", "verdict-pass", "verdict-inconclusive"} < targets(header)
    assert section(section(tree, "verdict-pass"), "topology.plain") is not None


@pytest.mark.parametrize("url", ["javascript:alert(1)", "file:///x", 'https://a"b', "//a.org", ""])
def test_only_a_web_address_becomes_a_link(url):
    note = PaperNote(title="A title", authors="", url=url, summary="", texts={})
    tree = parse(page(report(result(), papers={"geometry": note})))
    assert all(link.get("href").startswith("#") for link in tree.iter("a"))


def test_a_card_can_be_read_without_the_paper(tree):
    (card,) = section(tree, "headlines").iter("article")
    for wanted in (
        "An RDM follows the language.",
        "? INCONCLUSIVE Undecided. the reason of geometry.star",
        ".250 [.200, .300] published .400: ours is smaller",
        "What it shows Word counts do as well.",
    ):
        assert wanted in text(card)
    assert {"term-geometry-RDM", "term-geometry-Δ", "geometry.star"} < targets(card)
    assert "Representational dissimilarity matrix" in text(section(tree, "term-geometry-RDM"))


def test_a_cards_picture_is_to_scale(tree):
    strip = section(tree, "headlines").find(".//*[@class='strip']/svg")
    zero, interval = (strip.find(f"line[@class='{kind}']") for kind in ("zero", "interval"))
    origin = percent(zero, "x1")
    places = [percent(interval, "x1"), percent(strip.find("circle"), "cx"), percent(interval, "x2")]
    unit = (percent(strip.find("svg"), "x") - origin) / 0.4  # the published value
    assert [(x - origin) / unit for x in places] == pytest.approx([0.2, 0.25, 0.3], abs=0.001)


def test_with_no_published_size_a_card_draws_our_bound_and_says_whose_it_is():
    effects = [part("p"), part("S", 0.001, kind="within", bounds=(None, 0.2))]
    card = parse(page(report(result(headline=True, effects=effects)))).find(".//article")
    assert len(card.findall(".//line[@class='bound']")) == 1
    assert "No effect size was published" in text(card) and "we chose, not the paper" in text(card)


def test_a_claim_leads_to_its_figures_variants_and_probes_and_they_lead_back(tree):
    onward = "forest-geometry.star", "figure-rdms", "figure-geometry-rivals", "probe.counts"
    for name in (*onward, "robustness-geometry.star"):
        assert name in targets(section(tree, "geometry.star"))
        assert "geometry.star" in targets(section(tree, name))


def test_every_link_has_one_target_which_nothing_hides(tree):
    ids = [each.get("id") for each in tree.iterfind(".//*[@id]")]
    assert len(ids) == len(set(ids))
    assert targets(tree) - set(ids) == {"https://example.org/paper"}
    assert not tree.findall(".//details//*[@id]")


def test_a_claim_holds_its_evidence(tree):
    claim = section(tree, "geometry.star")
    for field in ("source", "rule", "reason", "method", "command", "ours", "published"):
        assert f"the {field} of geometry.star" in text(claim)
    assert "Our choices" in text(claim) and "It rests on one word." in text(claim)
    parts, beside = ([text(cell) for cell in each.find("tr")] for each in claim.iter("tbody"))
    assert parts == [
        *("Δ", ".250 [.200, .300]", ".400", "smaller", "must be above 0", "? INCONCLUSIVE")
    ]
    assert beside == ["a check", ".500 [.450, .550]"]


@pytest.mark.parametrize(("p", "explained"), [(0.01, False), (0.2, True)])
def test_an_interval_and_a_p_that_disagree_are_explained(p, explained):
    tree = parse(page(report(result(effects=[part(p=p)]))))
    assert (wording.INTERVAL_AND_P in text(section(tree, "claims"))) == explained


def test_probes_stand_apart_from_the_claims(tree):
    assert "not the papers' claims" in text(section(tree, "probes"))
    assert "Word counts give all of it." in text(section(tree, "probe.counts"))
    assert section(section(tree, "claims"), "probe.counts") is None


def test_the_table_of_variants_has_the_main_run_and_those_that_did_not_run(tree):
    variants = section(tree, "robustness-geometry.star")
    rows = [[text(cell) for cell in row] for row in variants.find(".//tbody")]
    assert [rows[0], *rows[4:]] == [
        ["main run", "? INCONCLUSIVE", ".250 [.200, .300]"],
        ["no centring", "✗ FAIL", "−.100 [−.150, −.050]"],
        ["English is left out", "○ NOT RUN", "–"],
    ]
    assert "It could not run: because English is left out." in text(variants)
    assert "a red cross fails" in text(variants)


def test_table_1_marks_the_small_p_values_of_both_and_has_no_negative_zero(tree):
    table = section(tree, "figure-table1")
    cells = [text(cell) for cell in table.iter("td")]
    assert [cell.split()[0] for cell in cells if "*" in cell] == [".012*", ".044*"]
    assert ".97 (z 0.0)" in cells


def test_the_rerun_command_comes_with_what_it_needs(tree):
    assert all(x in text(section(tree, "rerun")) for x in ("repeat/profile.toml", "novels/"))


def test_the_page_is_self_contained(html, tree):
    assert not {"script", "link", "iframe", "object"} & {each.tag for each in tree.iter()}
    assert not re.search(r"url\(|@import|src=\"(?!data:)", html)


def test_every_figure_has_images_with_alt_text(tree):
    for name in ("rdms", "correlations", "barcode", "language", "heads", "nulls"):
        images = list(section(tree, f"figure-{name}").iter("img"))
        assert images
        assert all(image.get("alt") and drawn.svg_texts(drawn.svg_of(image)) for image in images)


def test_a_stored_report_gives_the_same_page(whole, html):
    assert page(whole.model_validate_json(whole.model_dump_json())) == html


@pytest.mark.parametrize("model_written", [False, True])
def test_the_banner_shows_for_model_written_text_alone(model_written):
    tree = parse(page(report(result(model_written=model_written, effects=[]))))
    assert (wording.MODEL_WRITTEN in text(tree.find("body/header"))) == model_written


@pytest.mark.parametrize(("verdict", "words"), [("NOT RUN", "could not run"), ("ERROR", "crashed")])
def test_a_claim_without_a_verdict_says_why(verdict, words):
    claim = result(headline=True, verdict=verdict, reason="no mBERT", effects=[])
    tree = parse(page(report(claim.model_copy(update={"robustness": robustness()}))))
    card, entry = tree.iter("article")
    for told in map(text, (card, entry)):
        assert wording.verdict(verdict) in told and words in told and ": no mBERT." in told


def test_a_run_of_probes_alone_has_no_empty_sections():
    tree = parse(page(report(probes=[result("probe.loops", verdict="YES")], departures={})))
    names = [each.get("id") for each in tree.findall("body/main/section")]
    assert names == ["probes", "glossary", "provenance"]


def test_a_paper_that_is_not_installed_still_has_its_card():
    claim = result("other.claim", study="other", headline=True, caveats=["It is thin."])
    card = parse(page(report(claim, papers={}))).find(".//article")
    for wanted in ("the statement of other.claim", "published .260", "Caveat: It is thin."):
        assert wanted in text(card)


@pytest.mark.filterwarnings("error")
def test_undefined_values_never_show_as_numbers():
    grid = drawn.rdms().model_copy(
        update={"rdms": [[None] * 3] * 4, "correlations": [[None] * 4] * 4}
    )
    undefined = [variant("x", group, "INCONCLUSIVE", None) for group in ("layer", "method")]
    claim = result(
        headline=True,
        effects=[part(estimate=None, verdict="INCONCLUSIVE", published=0.2)],
        robustness=robustness(*undefined),
    )
    tree = parse(page(report(claim, exhibits=drawn.exhibits(None, rdms=grid))))
    texts = [text(tree.find("body"))]
    for image in tree.iter("img"):
        texts += [image.get("alt"), *drawn.svg_texts(drawn.svg_of(image))]
    assert "Δ undefined" in texts[0] and tree.find(".//circle") is None
    assert not re.search(r"\b(nan|None)\b", " ".join(texts))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["<script>", "a|b", r"$\x$", '"><b', "{{7}}", "青"])
def test_names_stay_text(name, plain):
    tree = parse(page(drawn.report_naming(name)))
    assert [each.tag for each in tree.iter()] == [each.tag for each in plain.iter()]
    assert text(tree).count(name) == text(plain).count("harmless") > 10
    assert name in drawn.svg_texts(drawn.svg_of(section(tree, "figure-rdms").find(".//img")))
