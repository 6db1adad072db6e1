"""The terminal and Markdown."""

import re
from io import StringIO

import pytest
from markdown_it import MarkdownIt
from rich.console import Console
from support import drawn
from support.drawn import parse, report, result, text

from replication._storage import REFERENCE
from replication.report import html, markdown, terminal
from replication.suite import wording
from replication.suite.run_folder import read_report


def printed(report, verbose=False, width=150):
    console = Console(file=StringIO(), width=width)
    terminal.show(report, console, verbose)
    return console.file.getvalue()


def rendered(document):
    return parse(f"<div>{MarkdownIt('commonmark').enable('table').render(document)}</div>")


def cells(tree):
    return [[text(cell) for cell in row] for row in tree.find(".//table").iter("tr")]


def test_nineteen_claims_and_nineteen_controls_fit_one_screen():
    values = {"published": "p" * 24, "ours": "o" * 36, "caveats": ["One."]}
    claims = [result(f"geometry.{at:021}", **values) for at in range(19)]
    controls = [result(f"probe.{at:015}", verdict="YES") for at in range(19)]
    lines = printed(report(*claims, probes=controls)).splitlines()
    assert len(lines) <= 40 and max(map(len, lines)) <= 100
    assert ["PASS†", "0" * 21, "p" * 24, "o" * 36] in [line.split() for line in lines]


@pytest.mark.parametrize("width", [80, 150])
def test_a_stored_run_fits_the_width_in_plain_text(width):
    out = printed(read_report(REFERENCE), verbose=True, width=width)
    assert max(map(len, out.splitlines())) <= min(width, 100) and "\x1b" not in out


def test_the_terminal_gives_the_reason_of_whatever_did_not_pass():
    verdicts = "FAIL", "INCONCLUSIVE", "NOT RUN", "ERROR"
    claims = [result(f"geometry.{at}", verdict=each) for at, each in enumerate(verdicts)]
    crashed = result("probe.x", verdict="ERROR")
    short = " ".join(printed(report(result(), *claims, probes=[crashed])).split())
    assert all(x.reason in short for x in [*claims, crashed]) and result().reason not in short


def test_details_wait_for_verbose_and_controls_alone_get_rows():
    short, long = printed(drawn.whole()), printed(drawn.whole(), verbose=True)
    for detail in ("ours of probe.counts", "is another.", "some variants", "rests on one word"):
        assert detail in long and detail not in short
    alone = printed(report(probes=[result("probe.x", verdict="NO", model_written=True)]))
    assert "the ours of probe.x" in alone and wording.MODEL_WRITTEN in alone


@pytest.mark.parametrize("mark", ["\x1b", "\u202e", "\u2067"])
def test_no_name_repaints_the_screen_or_turns_a_line_around(mark):
    odd = drawn.report_naming(f"a{mark}b")
    assert mark not in printed(odd, True) + markdown.document(odd) + html.page(odd, False)


@pytest.mark.parametrize("name", ["plain", "a|b", "[x](y) ]", "\\[", "*<b>"])
def test_the_first_table_is_the_same_in_markdown_and_on_the_page(name):
    odd = drawn.report_naming(name)
    assert cells(rendered(markdown.summary(odd))) == cells(parse(html.page(odd, False)))


def test_another_run_stands_beside_ours_with_its_verdict_if_that_differs():
    other = report(result("geometry.star", ours=".9", verdict="FAIL"))
    beside = {"Other": other, "Empty": report()}
    tree = rendered(markdown.summary(drawn.whole(), beside, "runs/report.md"))
    row = dict(zip(*cells(tree), strict=True))
    assert (row["Other"], row["Empty"]) == (".9 (FAIL)", "–")
    assert {link.get("href") for link in tree.iter("a")} == {"runs/report.md#geometrystar"}


def test_every_link_of_the_markdown_leads_to_a_heading():
    document = markdown.document(drawn.whole())
    assert markdown.summary(drawn.whole()) in document
    headings = {"#" + x.lower().replace(".", "") for x in re.findall("(?m)^#+ (.*)", document)}
    links = {link.get("href") for link in rendered(document).iter("a")}
    assert links - headings == {"https://example.org/paper", "https://example.org/n"}
    assert {"#probecounts", "#probeown", "#geometrystar"} < links
