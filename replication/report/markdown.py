"""`report.md`."""

import re
from collections.abc import Iterable, Iterator, Sequence

from tabulate import tabulate

from replication.suite import wording
from replication.suite.schema import Report, Result, Robustness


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
    """The README shows this table for the headline claims."""
    rows = [
        (each.statement, each.published, each.ours, _verdict(each), " ".join(each.caveats))
        for each in results
    ]
    return table(("Claim", "Published", "Ours [95%]", "Verdict", "Caveat"), rows)


def document(report: Report) -> str:
    return "\n\n".join(_blocks(report)) + "\n"


def _blocks(report: Report) -> Iterator[str]:
    yield "# Replication report"
    if report.model_written:
        yield f"**{wording.MODEL_WRITTEN}**"
    if report.claims:
        yield f"{wording.tally(report.claims)}. {wording.INTERVALS}"
    others = [claim for claim in report.claims if not claim.headline]
    for title, claims in (("Headline claims", report.headlines), ("Other claims", others)):
        if claims:
            yield from (f"## {title}", summary(claims))
    if varied := [(x.statement, x.robustness) for x in report.claims if x.robustness]:
        yield "## Robustness"
        yield _bullets(f"{statement} {each.sentence}" for statement, each in varied)
    if report.probes:
        yield from ("## Probes", "These are our questions, not the papers' claims.")
        rows = [(each.statement, each.ours, _verdict(each)) for each in report.probes]
        yield table(("Question", "Ours [95%]", "Answer"), rows)
    yield "## Departures from the papers"
    for study, departures in report.departures.items():
        yield from (f"In every {study} result:", _bullets(departures))
    yield "## Each result"
    for result in report.claims + report.probes:
        yield from _result(result, report)
    yield "## Provenance"
    yield table(("What", "Value"), wording.provenance_rows(report.provenance, report.evidence))


def _result(result: Result, report: Report) -> Iterator[str]:
    yield f"### {result.id}: {_verdict(result)}"
    yield escape(f"{result.statement} ({result.source}.)")
    facts = [f"Rule: {result.rule}", f"Why: {result.reason}.", f"Method: {result.method}"]
    facts += [f"Caveat: {caveat}" for caveat in result.caveats] + result.notes
    if result.departures == report.departures.get(result.study):
        facts.append(f"Departures: the {len(result.departures)} listed above for {result.study}.")
    else:
        facts += [f"Departure: {departure}" for departure in result.departures]
    yield _bullets(facts)
    if result.parts:
        rows = [
            [*wording.effect_row(part), part.rule or "", wording.verdict(part.verdict)]
            for part in result.parts
        ]
        yield table((*wording.EFFECT_COLUMNS, "Rule", "Part"), rows)
    if result.beside:
        yield "Beside the rule:"
        yield table(wording.EFFECT_COLUMNS, map(wording.effect_row, result.beside))
    if result.robustness:
        yield from _variants(result.robustness)
    yield from ("To run it alone:", "    " + " ".join(result.command.splitlines()))


def _variants(robustness: Robustness) -> Iterator[str]:
    yield escape(robustness.sentence)
    rows = [
        (
            each.label,
            "; ".join(wording.span([effect]) for effect in each.effects) or each.reason,
            wording.verdict(each.verdict),
        )
        for each in robustness.variants
    ]
    yield table(("When", "The parts, in the order above", "Verdict"), rows)


def _verdict(result: Result) -> str:
    return wording.verdict(result.verdict) + " (this sample only)" * result.model_written


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {escape(item)}" for item in items)
