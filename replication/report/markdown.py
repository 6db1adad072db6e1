"""`report.md`."""

import re
from collections.abc import Iterable, Iterator, Mapping

from tabulate import tabulate

from replication._terminal import plain
from replication.report import controls, provenance, tables, variants
from replication.report.glossary import GENERAL
from replication.report.tables import Link, Table
from replication.suite import wording
from replication.suite.schema import Report, Result


def escape(text: str) -> str:
    """Users' names stay text: no markup, no HTML, no maths, no broken table."""
    text = " ".join(plain(text).split()).replace("&", "&amp;").replace("<", "&lt;")
    # A bracket is harmless unless a link's target follows it.
    return re.sub(r"[\\`*_|$~]|\](?=[(\[:])|^[#>+=-]", r"\\\g<0>", text)


def table(content: Table, page: str = "") -> str:
    cells = [[_cell(cell, page) for cell in row] for row in content.rows]
    return tabulate(cells, [*map(escape, content.headers)], "github", disable_numparse=True)


def summary(report: Report, beside: Mapping[str, Report] = {}, page: str = "") -> str:
    """The first screen's table, for a README too.

    Each run `beside` it gets a column, headed by its key. The links lead into `page`.
    """
    return table(tables.headlines(report, beside), page)


def document(report: Report) -> str:
    sections = _opening, _controls, _details, _closing
    return "\n\n".join(block for each in sections for block in each(report) if block) + "\n"


def _opening(report: Report) -> Iterator[str]:
    yield "# Do the published claims replicate?"
    yield _bullets(f"{x.summary} {wording.main_text(x)}" for x in report.papers.values())
    if report.model_written:
        yield f"**{wording.MODEL_WRITTEN}**"
    if report.headlines:
        yield summary(report)
    yield f"**{wording.totals(report)}** {wording.VERDICTS}"
    yield f"{wording.INTERVALS} The [glossary](#glossary) defines every symbol."
    if report.claims:
        yield from ("## All claims", table(tables.claims(report.claims)))


def _controls(report: Report) -> Iterator[str]:
    if every := controls.by_paper(report):
        yield from ("## Controls", wording.CONTROLS)
    for each in every:
        yield from (f"### {escape(each.study.capitalize())}", escape(each.table.note))
        if each.table.rows:
            yield table(each.table)
        if each.not_run:
            yield f"Not run: {_links(each.not_run)}."
    if report.departures:
        yield "## Departures from the papers"
    for study, departures in report.departures.items():
        yield from (escape(f"In every {study} result:"), _bullets(departures or ["None."]))


def _details(report: Report) -> Iterator[str]:
    yield "## Each result"
    for result in report.results:
        yield f"### {escape(result.id)}"
        yield f"**{wording.outcome(result)}.** {escape(wording.statement(result))}"
        yield _code(result.command)
        if shown := tables.deciding(result):
            yield table(tables.effects(shown))
        related = [f"- {k}: {_links(v)}" for k, v in tables.related(result, report).items()]
        yield "\n".join([_bullets(_facts(result, report)), *related])
        if others := tables.others(result):
            yield from (wording.BESIDE, table(tables.effects(others)))
        if result.robustness:
            content = variants.table(result)
            yield escape(f"{result.robustness.sentence} {content.note}")
            yield from (table(content), _bullets(variants.reasons(result)))


def _facts(result: Result, report: Report) -> list[str]:
    named = {"Why": wording.why(result), "Source": result.source} | tables.facts(result)
    facts = [f"{name}: {text}" for name, text in named.items() if text]
    facts += [f"Caveat: {caveat}" for caveat in result.caveats] + result.notes
    if result.departures != report.departures.get(result.study):
        facts += [f"Departure: {departure}" for departure in result.departures]
    return facts


def _closing(report: Report) -> Iterator[str]:
    yield "## Glossary"
    for terms in (*(paper.terms for paper in report.papers.values()), GENERAL):
        yield "\n".join(f"- **{escape(name)}**: {escape(text)}" for name, text in terms.items())
    yield "## Sources"
    for paper in report.papers.values():
        yield _cited(paper.title, paper.url, paper.authors)
        yield escape(f"{wording.main_text(paper)} {wording.other_texts(paper)}")
        yield "\n".join(f"- {_cited(x.name, x.url, x.makers, x.licence)}" for x in paper.credits)
    yield "## Run it again"
    for sentence, command in provenance.ways_to_rerun(report):
        yield from (escape(sentence), _code(command))
    yield "## Provenance"
    yield table(Table(("What", "Value"), provenance.rows(report.provenance, report.evidence)))


def _cited(name: str, url: str, *credit: str) -> str:
    address = wording.web_address(url)
    return ", ".join(filter(None, [*map(escape, (name, *credit)), address and f"<{address}>"]))


def _cell(text: str, page: str = "") -> str:
    """A link leads to the anchor that GitHub gives its result's heading."""
    if not isinstance(text, Link):
        return escape(text)
    anchor = re.sub(r"[^\w-]", "", text.target.partition("/")[0].lower())
    words = re.sub(r"\\.|([\[\]])", lambda x: "\\" * bool(x[1]) + x[0], escape(text))
    return f"[{words}]({page}#{anchor})"


def _links(results: Iterable[Result]) -> str:
    return ", ".join(_cell(Link(result.id, result.id)) for result in results)


def _code(command: str) -> str:
    return f"    {plain(command)}"


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {escape(item)}" for item in items)
