import re

import pytest
from support import drawn
from support.drawn import parse, part, report, result, robustness, text, variant

from replication.report.html import page
from replication.suite import wording


def section(tree, name):
    return tree.find(f".//*[@id='{name}']")


@pytest.fixture(scope="module")
def whole():
    headline = result(
        "geometry.star",
        headline=True,
        verdict="INCONCLUSIVE",
        caveats=["It rests on one word.", "Its null is too wide."],
        notes=["A note."],
        departures=["Fewer lines."],
        effects=[
            part("Δ", 0.25, "INCONCLUSIVE", published=0.26, size="consistent"),
            part("a check", 0.5, None, kind=None, rule=None),
        ],
        robustness=robustness(
            variant("no centring", verdict="FAIL", estimate=-0.1),
            variant("en is left out", "left out", "NOT RUN"),
        ),
    )
    probe = result("probe.loops", verdict="NO")
    return report(headline, result("topology.plain"), probes=[probe], exhibits=drawn.exhibits())


@pytest.fixture(scope="module")
def html(whole):
    return page(whole)


@pytest.fixture(scope="module")
def tree(html):
    return parse(html)


@pytest.fixture(scope="module")
def plain():
    return parse(page(drawn.report_naming("plain")))


def test_sections_run_from_headlines_to_provenance(tree):
    assert [each.get("id") for each in tree.findall("body/main/section")] == [
        *("headlines", "claims", "departures", "probes", "robustness", "figures", "provenance")
    ]


def test_a_headline_card_gives_verdict_values_caveats_and_robustness(tree):
    (card,) = section(tree, "headlines").iter("article")
    for wanted in (
        "? INCONCLUSIVE",
        "the statement of geometry.star",
        "the published of geometry.star",
        "the ours of geometry.star",
        "Caveat: It rests on one word.",
        "Caveat: Its null is too wide.",
        "Holds in some variants.",
    ):
        assert wanted in text(card)


def test_a_closed_claim_shows_its_caveats(tree):
    assert "It rests on one word." in text(
        section(tree, "claims").find("*[@class='result']/summary")
    )


def test_a_claim_opens_to_its_evidence(tree):
    body = section(tree, "geometry.star")
    for field in ("source", "rule", "reason", "method", "command"):
        assert f"the {field} of geometry.star" in text(body)
    assert [text(item) for item in body.iter("li")] == ["A note.", "Fewer lines."]
    parts, beside = ([text(cell) for cell in each.find("tr")] for each in body.iter("tbody"))
    assert parts == [
        *("Δ ? INCONCLUSIVE interval above 0", ".250 [.200, .300]"),
        *("–", "–", "–", ".260", "consistent"),
    ]
    assert beside[:2] == ["a check", ".500 [.450, .550]"]


def test_probes_stand_apart_from_the_claims(tree):
    assert "not the papers' claims" in text(section(tree, "probes"))
    assert "✗ NO" in text(section(tree, "probes"))
    assert "probe.loops" not in text(section(tree, "claims"))
    assert "1 PASS, 1 INCONCLUSIVE." in text(tree.find("body/header"))


def test_the_table_of_variants_has_the_main_run_and_those_that_did_not_run(tree):
    rows = section(tree, "robustness").find(".//tbody")
    assert [[text(cell) for cell in row] for row in rows] == [
        ["? INCONCLUSIVE main run the reason of geometry.star", "? .250 [.200, .300]"],
        ["✗ FAIL no centring because no centring", "✗ −.100 [−.150, −.050]"],
        ["○ NOT RUN en is left out because en is left out", "–"],
    ]


def test_table_1_marks_the_small_p_values_of_both(tree):
    table = section(tree, "figure-table1")
    assert [text(mark) for mark in table.iter("mark")] == [".012*", ".044*"]
    _, ours, theirs = table.find(".//tbody")
    assert [text(cell) for cell in ours] == ["ours", ".012* z 2.5", *["– z –"] * 3]
    assert [text(cell).split()[0] for cell in theirs] == ["published", ".91", ".76", ".97", ".57"]


def test_the_page_is_self_contained(html, tree):
    assert not {"script", "link", "iframe", "object"} & {each.tag for each in tree.iter()}
    assert not re.search(r"url\(|@import|https?:", html)
    ids = [each.get("id") for each in tree.iterfind(".//*[@id]")]
    assert len(ids) == len(set(ids))
    assert {link.get("href") for link in tree.iter("a")} <= {f"#{name}" for name in ids}


def test_every_figure_has_images_with_alt_text(tree):
    for name in ("forest", "rdms", "correlations", "barcode", "language", "heads", "nulls"):
        images = list(section(tree, f"figure-{name}").iter("img"))
        assert images
        assert all(image.get("alt") and drawn.svg_texts(drawn.svg_of(image)) for image in images)


def test_a_stored_report_gives_the_same_page(whole, html):
    assert page(whole.model_validate_json(whole.model_dump_json())) == html


@pytest.mark.parametrize("model_written", [False, True])
def test_the_banner_shows_for_model_written_text_alone(model_written):
    tree = parse(page(report(result(model_written=model_written, effects=[]))))
    assert (wording.MODEL_WRITTEN in text(tree.find("body/header"))) == model_written


@pytest.mark.parametrize("verdict", ["NOT RUN", "ERROR"])
def test_a_claim_without_a_verdict_says_why_while_closed(verdict):
    claim = result(headline=True, verdict=verdict, reason="no mBERT", effects=[])
    tree = parse(page(report(claim.model_copy(update={"robustness": robustness()}))))
    for closed in (tree.find(".//article"), tree.find(".//*[@class='result']/summary")):
        assert wording.verdict(verdict) in text(closed)
        assert "Why: no mBERT" in text(closed)
    assert text(section(tree, "figures")).count("This run has no evidence for it.") == 8


def test_a_run_of_probes_alone_has_no_empty_sections():
    tree = parse(page(report(probes=[result("probe.loops", verdict="YES")], departures={})))
    names = [each.get("id") for each in tree.findall("body/main/section")]
    assert names == ["probes", "figures", "provenance"]


@pytest.mark.filterwarnings("error")
def test_undefined_values_never_show_as_numbers():
    grid = drawn.rdms().model_copy(
        update={"rdms": [[None] * 3] * 4, "correlations": [[None] * 4] * 4}
    )
    claim = result(
        effects=[part(estimate=None, verdict="INCONCLUSIVE", published=0.2)],
        robustness=robustness(variant("x", verdict="INCONCLUSIVE", estimate=None)),
    )
    tree = parse(page(report(claim, exhibits=drawn.exhibits(None, rdms=grid))))
    texts = [text(tree.find("body"))]
    for image in tree.iter("img"):
        texts += [image.get("alt"), *drawn.svg_texts(drawn.svg_of(image))]
    assert "Δ: undefined" in texts
    assert not re.search(r"\b(nan|None)\b", " ".join(texts))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["<script>", "a|b", "=1+1", "$x$", r"$\x$", '"><b', "{{7}}", "青"])
def test_names_stay_text(name, plain):
    tree = parse(page(drawn.report_naming(name)))
    assert [each.tag for each in tree.iter()] == [each.tag for each in plain.iter()]
    assert text(tree).count(name) == text(plain).count("plain") > 10
    for figure in ("figure-rdms", "figure-forest", "robustness"):
        assert name in drawn.svg_texts(drawn.svg_of(section(tree, figure).find(".//img")))
