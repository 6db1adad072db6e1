"""The terminal and Markdown."""

import re
from io import StringIO

from markdown_it import MarkdownIt
from rich.console import Console
from support import drawn
from support.drawn import report, result

from replication.report import markdown, terminal
from replication.suite import wording


def printed(report, verbose=False):
    console = Console(file=StringIO(), width=80)
    terminal.show(report, console, verbose)
    return " ".join(console.file.getvalue().split())


def test_the_terminal_gives_the_headlines_and_keeps_the_rest_for_verbose():
    short, long = printed(drawn.whole()), printed(drawn.whole(), verbose=True)
    for both in (
        "? INCONCLUSIVE An RDM follows the language.",
        "the reason of geometry.star",
        "What it shows: Word counts do as well.",
        "2 claims: 1 PASS, 1 INCONCLUSIVE. 1 probe: 1 NO.",
    ):
        assert both in short and both in long
    for detail in ("topology.plain", "probe.counts", "The text is another.", "some variants"):
        assert detail in long and detail not in short
    assert "departs from the papers in 1 way." in short


def test_the_terminal_names_every_claim_that_did_not_pass_with_its_reason():
    verdicts = "FAIL", "INCONCLUSIVE", "NOT RUN", "ERROR"
    claims = [result(f"geometry.{at}", verdict=each) for at, each in enumerate(verdicts)]
    crashed = result("probe.x", verdict="ERROR")
    short = printed(report(result(headline=True), *claims, probes=[crashed]))
    assert all(f"({x.id})" in short and x.reason in short for x in [*claims, crashed])


def test_the_terminal_shows_what_was_selected_when_that_is_no_headline():
    short = printed(report(result(model_written=True), probes=drawn.whole().probes))
    assert "the ours of geometry.first" in short and "Word counts give all of it." in short
    assert wording.MODEL_WRITTEN in short


def test_the_terminal_prints_no_control_character_of_a_stored_report():
    assert "\x1b" not in printed(drawn.report_naming("\x1b[2J"), verbose=True)


def test_the_summary_gives_a_headline_in_words():
    assert markdown.summary(drawn.whole().headlines).splitlines() == [
        "**? INCONCLUSIVE, with 1 caveat: An RDM follows the language.**",
        "",
        "- the reason of geometry.star.",
        "- Ours: the ours of geometry.star",
        "- Published: the published of geometry.star",
        "- What it shows: Word counts do as well. So Δ says little.",
    ]


def test_no_summary_passes_over_a_caveat():
    headline = result(headline=True, shows=["It holds."], caveats=["One.", "Two."])
    both = report(headline, result("geometry.other", caveats=["Three."]))
    overview = markdown.document(both).partition("## Each result")[0]
    assert "PASS, with 2 caveats: " in overview and "PASS, with 1 caveat |" in overview
    assert "A caveat qualifies 2 of the claims that pass." in printed(both)


def test_markdown_gives_the_layers_one_row_and_its_links_lead_to_headings():
    document = markdown.document(drawn.whole())
    assert markdown.summary(drawn.whole().headlines) in document
    assert "| the layer is any of 3 | 3 PASS | .200 [.150, .250] |" in document
    assert "**RDM**: Representational" in document and "novels/" in document
    headings = re.findall("^#+ (.*)", document, re.MULTILINE)
    links = set(re.findall('href="(.*?)"', MarkdownIt().render(document)))
    assert links - {"#" + x.lower().replace(".", "") for x in headings} == {
        "https://example.org/paper"
    }
    assert {"#probecounts", "#geometrystar"} < links
