"""`report.md`."""

import re
from collections.abc import Iterable, Iterator, Sequence

from tabulate import tabulate

from replication.report import provenance, tables
from replication.report.glossary import Glossary
from replication.suite import wording
from replication.suite.schema import PaperNote, Report, Result


def escape(text: str) -> str:
    """Users' names stay text: no markup, no HTML, no maths, no broken table."""
    text = " ".join(text.split()).replace("&", "&amp;").replace("<", "&lt;")
    # A bracket is harmless unless a link's target follows it.
    return re.sub(r"[\\`*_|$~]|\](?=[(\[:])|^[#>+=-]", r"\\\g<0>", text)


def table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = [[escape(cell) for cell in row] for row in rows]
    padded = tabulate(cells, list(headers), "github", disable_numparse=True)
    return re.sub(r"-{4,}(?=\|)", "---", re.sub(r" +\|", " |", padded))


def summary(results: Sequence[Result]) -> str:
    """Headline claims in words. The README quotes it."""
    return "\n\n".join(map(_headline, results))


def document(report: Report) -> str:
    sections = _opening, _overview, _details, _closing
    return "\n\n".join(block for each in sections for block in each(report) if block) + "\n"


def _headline(claim: Result) -> str:
    facts = [wording.why(claim)] * (claim.verdict != "PASS") + _values(claim)
    if claim.shows:
        facts.append(f"What it shows: {' '.join(claim.shows)}")
    else:
        facts += [f"Caveat: {caveat}" for caveat in claim.caveats]
    title = f"{wording.qualified(claim)}: {escape(wording.statement(claim))}"
    return f"**{title}**\n\n{_bullets(facts)}"


def _opening(report: Report) -> Iterator[str]:
    yield "# Do the published claims replicate?"
    yield from map(_paper, report.papers.values())
    if report.model_written:
        yield f"**{wording.MODEL_WRITTEN}**"
    if report.claims:
        yield f"**{wording.tally(report.claims)}.** {wording.VERDICTS}"
    yield f"{wording.INTERVALS} The [glossary](#glossary) defines every symbol."


def _paper(paper: PaperNote) -> str:
    title = escape(paper.title)
    if address := wording.web_address(paper.url):
        title += f", <{address}>"
    authors = f" ({escape(paper.authors)})" if paper.authors else ""
    told = paper.summary, wording.main_text(paper), wording.other_texts(paper)
    return f"{escape(' '.join(told))} The paper{authors}: {title}".lstrip()


def _overview(report: Report) -> Iterator[str]:
    if report.headlines:
        yield from ("## Headline claims", summary(report.headlines))
    if others := [claim for claim in report.claims if not claim.headline]:
        yield from ("## Other claims", table(*tables.claims(others)))
    if report.probes:
        yield from ("## Probes", wording.PROBES, table(*tables.probes(report.probes)))
    if report.departures:
        yield "## Departures from the papers"
    for study, departures in report.departures.items():
        yield from (escape(f"In every {study} result:"), _bullets(departures or ["None."]))


def _details(report: Report) -> Iterator[str]:
    yield from ("## Each result", wording.INTERVAL_AND_P)
    for result in report.results:
        yield f"### {escape(result.id)}"
        yield f"**{wording.outcome(result)}.** {escape(wording.statement(result))}"
        yield "\n".join([_bullets(_facts(result, report)), *_related(result, report)])
        if result.parts:
            yield table(*tables.effects(result.parts))
        if result.beside:
            yield wording.BESIDE
            yield table(*tables.effects(result.beside))
        yield from _variants(result)
        yield from ("To run it alone:", _code(result.command))


def _values(result: Result) -> list[str]:
    values = {"Ours": result.ours, "Published": result.published}
    return [f"{name}: {text}" for name, text in values.items() if text not in ("", wording.NONE)]


def _facts(result: Result, report: Report) -> list[str]:
    named = {
        "Found": result.share,
        "Why": wording.why(result),
        "Source": result.source,
        "Rule": result.rule,
        "Our choices": result.our_choices,
        "Method": result.method,
    }
    facts = [f"{name}: {text}" for name, text in named.items() if text]
    facts += [f"Caveat: {caveat}" for caveat in result.caveats] + result.notes
    if result.departures != report.departures.get(result.study):
        facts += [f"Departure: {departure}" for departure in result.departures]
    return facts


def _related(result: Result, report: Report) -> Iterator[str]:
    related = {
        "Probes": [probe.id for probe in report.probes if result.id in probe.bears_on],
        "Bears on": [claim.id for claim in report.claims if claim.id in result.bears_on],
    }
    for name, ids in related.items():
        if ids:
            yield f"- {name}: {', '.join(map(_link, ids))}"


def _link(heading: str) -> str:
    """To the anchor that GitHub gives a heading."""
    anchor = re.sub(r"[^\w-]", "", heading.lower())
    return f"[{escape(heading).replace('[', '(').replace(']', ')')}](#{anchor})"


def _variants(claim: Result) -> Iterator[str]:
    if claim.robustness:
        yield escape(f"{claim.robustness.sentence} The parts are in the order of the rule's table.")
        yield table(*tables.variants(claim, brief=True))
        yield _bullets(f"When {x.label}: {wording.why(x)}" for x in tables.unsettled(claim))


def _closing(report: Report) -> Iterator[str]:
    glossary = Glossary(result.study for result in report.results)
    terms = [term for own in (*glossary.by_study.values(), glossary.general) for term in own]
    yield "## Glossary"
    yield "\n".join(f"- **{escape(term.name)}**: {escape(term.meaning)}" for term in terms)
    if report.rerun:
        yield from ("## Run it again", "In the folder of this report:", _code(report.rerun.command))
        yield escape(wording.rerun_needs(report.rerun))
    yield "## Provenance"
    yield table(("What", "Value"), provenance.rows(report.provenance, report.evidence))


def _code(command: str) -> str:
    return "    " + " ".join(command.splitlines())


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {escape(item)}" for item in items)
