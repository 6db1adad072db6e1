"""The terminal, Markdown, JUnit and `compare`: the same numbers as the page."""

import re
from io import StringIO
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from rich.console import Console
from support import drawn
from support.drawn import parse, part, report, result, text

from replication.report import junit, markdown, pages, terminal
from replication.suite import wording
from replication.suite.run_folder import read_report, recorded
from replication.suite.schema import SharedCells


def printed(report, verbose=False, width=150):
    console = Console(file=StringIO(), width=width)
    terminal.show(report, console, verbose)
    return console.file.getvalue()


def rendered(document):
    return parse(f"<div>{MarkdownIt('commonmark').enable('table').render(document)}</div>")


def cells(table):
    rows = [row for group in table if group.tag != "tfoot" for row in group]
    return [[text(cell) for cell in row if cell.get("class") != "drawn"] for row in rows]


@pytest.mark.parametrize("name", ["open", "reference"])
def test_a_recorded_run_fits_one_screen_in_plain_text(name):
    stored = read_report(recorded()[name])
    lines = printed(stored).splitlines()
    assert len(lines) <= 42 and max(map(len, lines)) <= 100
    narrow = printed(stored, verbose=True, width=80)
    assert max(map(len, narrow.splitlines())) <= 80 and "\x1b" not in narrow


def test_the_terminal_gives_the_reason_of_whatever_did_not_pass():
    verdicts = "FAIL", "INCONCLUSIVE", "NOT RUN", "ERROR"
    claims = [result(f"geometry.{at}", verdict=each) for at, each in enumerate(verdicts)]
    crashed = result("probe.x", verdict="ERROR")
    short = " ".join(printed(report(result(), *claims, probes=[crashed])).split())
    assert all(x.reason in short for x in [*claims, crashed]) and result().reason not in short


@pytest.mark.parametrize(("verdict", "words"), [("FAIL", 18), ("NOT RUN", 60)])
def test_a_long_reason_gets_one_line_unless_it_holds_a_remedy(verdict, words):
    assert printed(report(result(verdict=verdict, reason="word " * 60))).count("word") == words


def test_the_line_of_a_claim_that_did_not_pass_has_the_value_that_decided():
    parts = [part("a", 0.9), part("b", 0.02, "INCONCLUSIVE"), part("c", -0.3, "FAIL", p=0.8)]
    out = printed(report(result(verdict="FAIL", effects=parts)))
    assert "first: −.300 [−.350, −.250], p .8; must be above 0" in out.splitlines()


def test_details_wait_for_verbose_and_controls_alone_get_rows():
    short, long = printed(drawn.whole()), printed(drawn.whole(), verbose=True)
    for detail in ("ours of probe.counts", "is another.", "some variants", "rests on one word"):
        assert detail in long and detail not in short
    alone = printed(report(probes=[result("probe.x", verdict="NO", model_written=True)]))
    assert "the ours of probe.x" in alone and wording.MODEL_WRITTEN in alone


def test_the_terminal_has_a_row_for_each_encoder():
    out = printed(drawn.whole())
    assert re.search(r"(?m)^mine +\.01 \[−\.02, \.04\]$", out) and "mine has no signature." in out


@pytest.mark.parametrize(("strict", "typed"), [(False, False), (True, False), (False, True)])
def test_a_missing_encoder_is_named_everywhere_and_fails_a_run_that_insisted(strict, typed):
    made = drawn.missing(report(result(), strict=strict), "lab/mine")
    made.provenance.command.extend(["--encoders", "lab/mine"] * typed)
    first_screen = text(parse(pages.page(made, False)).find(".//*[@id='headlines']"))
    assert all("lab/mine" in x for x in (printed(made), markdown.document(made), first_screen))
    (case,) = ElementTree.fromstring(junit.document(made)).iterfind(".//*[@name='lab/mine']")
    assert [x.tag for x in case] == ["failure" if strict or typed else "skipped"]


@pytest.mark.parametrize("mark", ["\x1b", "\u202e", "\u2067"])
def test_no_name_repaints_the_screen_or_turns_a_line_around(mark):
    odd = drawn.report_naming(f"a{mark}b")
    assert mark not in printed(odd, True) + markdown.document(odd) + pages.page(odd, False)


@pytest.mark.parametrize("name", ["simple", "a|b", "[x](y) ]", "\\[", "*<b>"])
def test_markdown_has_the_pages_tables_and_takes_no_name_for_markup(name):
    odd = drawn.report_naming(name)
    ours, page = rendered(markdown.document(odd)), parse(pages.page(odd, False))
    card, controls, claims = [cells(x) for x in ours.iter("table")][:3]
    theirs = [cells(x) for x in page.iter("table")]
    assert [card, controls[1:], claims] == [theirs[0], theirs[1][1:], theirs[2]]
    harmless = rendered(markdown.document(drawn.report_naming("harmless")))
    assert [x.tag for x in ours.iter()] == [x.tag for x in harmless.iter()]
    assert text(ours).count(name) == text(harmless).count("harmless") > 10


def test_every_link_of_the_markdown_leads_to_a_heading():
    document = markdown.document(drawn.whole())
    headings = {"#" + x.lower().replace(".", "") for x in re.findall("(?m)^#+ (.*)", document)}
    links = {link.get("href") for link in rendered(document).iter("a")}
    assert links - headings == {"https://example.org/paper", "https://example.org/n"}
    assert {"#probecounts", "#probeown", "#geometrystar"} < links


def test_every_output_sets_like_beside_like_and_counts_no_limit(command):
    made = drawn.whole()
    Path("run").mkdir()
    Path("run/report.json").write_text(made.model_dump_json(), "utf-8")
    command("export", "run", "--out", "out", "--only", "headlines.tex", "--only", "claims.tex")
    outputs = [printed(made), markdown.document(made), markdown.summary({"Run": made})]
    outputs += [Path(f"out/tables/{x}.tex").read_text("utf-8") for x in ("headlines", "claims")]
    outputs += ["\n".join(map(text, parse(pages.page(made, False)).iter("tr")))]
    for form in ("text", "csv", "latex", "markdown"):
        outputs.append(command("compare", "paper", "run", "--format", form)[1])
    for out in outputs:
        rows = [line for line in out.splitlines() if "4 shared RDMs" in line]
        assert rows and all(".379" in row and ".338" in row for row in rows)
        assert "caveat" not in out


def test_runs_that_share_other_cells_with_the_paper_get_a_row_each(command):
    for name, theirs, ours in (("a", ".1", ".2"), ("b", ".3", ".4")):
        shared = SharedCells(label="4 RDMs", published=theirs, ours=ours)
        Path(name).write_text(report(result(shared=shared)).model_dump_json(), "utf-8")
    rows = command("compare", "a", "paper", "b", "--format", "csv")[1].splitlines()
    assert rows[2:] == ["geometry.first on 4 RDMs,.2,.1,", "geometry.first on 4 RDMs,,.3,.4"]


def test_three_domains_make_one_table(command):
    domains = ["color", "kinship", "emotion"]
    for at, domain in enumerate(domains):
        made = report(result(ours=domain), *[result("geometry.own")] * (not at))
        made.provenance.settings["geometry"]["domain"] = domain
        Path(f"{at}").write_text(made.model_dump_json(), "utf-8")
    table = rendered(command("compare", 0, 1, 2, "--format", "markdown")[1]).find("table")
    _, named, both, own = cells(table)
    assert named[1:] == domains and both[1:] == [f"PASS: {x}" for x in domains]
    assert own[2:] == ["–", "–"]


def test_the_readmes_table_has_a_row_for_each_headline_and_a_column_for_each_run():
    other = report(result("geometry.star", ours=".9", verdict="FAIL"))
    runs = {"Ours": drawn.whole(), "Other": other, "Empty": report()}
    row = dict(zip(*cells(rendered(markdown.summary(runs)).find("table")), strict=True))
    assert (row["Other"], row["Empty"]) == ("FAIL: .9", "–")
