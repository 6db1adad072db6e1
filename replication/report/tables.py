"""The report's tables as text, for the page, Markdown and LaTeX alike."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from replication.suite import wording
from replication.suite.schema import Measured, Report, Result
from replication.suite.wording import NONE

FOLLOWS = "↳ "


class Link(str):
    """A cell that leads to a result, or to one row of its effects."""

    target: str

    def __new__(cls, text: str, target: str) -> Self:
        link = super().__new__(cls, text)
        link.target = target
        return link


class Table(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    def filled(self) -> "Table":
        """Without the columns that no row fills."""
        columns = zip(self.headers, *self.rows, strict=True)
        kept = [column for column in columns if set(column[1:]) - {"", NONE}]
        headers, *rows = zip(*kept, strict=True) if kept else [()]
        return Table(headers, rows, self.note)


def anchor(result: Result, effect: Measured) -> str:
    return f"{result.id}/{result.effects.index(effect) + 1}"


def value(result: Result) -> str:
    return Link(result.ours, anchor(result, result.parts[0])) if result.parts else result.ours


def grouped(claims: Sequence[Result]) -> list[tuple[str, Result]]:
    """Each claim with its prefix. One that restates another's effect stands under that one."""
    first = {claim.id for claim in claims if not claim.follows}
    groups = {claim.id: [("", claim)] for claim in claims if claim.follows not in first}
    for claim in claims:
        if claim.follows in first:
            groups[claim.follows].append((FOLLOWS, claim))
    return [each for group in groups.values() for each in group]


def headlines(report: Report, beside: Mapping[str, Report] = {}) -> Table:
    """The first screen. Each run `beside` it gets a column, headed by its key."""
    rows = []
    for claim in report.headlines:
        name, theirs, ours, verdict = _claim("", claim)
        others = [_in_another(claim, other) for other in beside.values()]
        reason = [wording.why(claim)] * (claim.verdict != "PASS")
        shows = " ".join(claim.shows or [*reason, *claim.caveats])
        rows.append([name, theirs, ours, *others, verdict, shows])
    return Table(["Claim", "Published", "Ours [95%]", *beside, "Verdict", "What it shows"], rows)


def claims(results: Sequence[Result]) -> Table:
    rows = [_claim(*each) for each in grouped(results)]
    return Table(("Claim", "Published", "Ours [95%]", "Verdict"), rows)


def _claim(prefix: str, claim: Result) -> list[str]:
    name = Link(prefix + claim.statement, claim.id)
    return [name, published(claim), value(claim), wording.qualified(claim)]


def _in_another(claim: Result, report: Report) -> str:
    same = next((x for x in report.claims if x.id == claim.id), None)
    return same.ours + f" ({same.verdict})" * (same.verdict != claim.verdict) if same else NONE


def published(claim: Result) -> str:
    """With how ours compares, by the parts of the rule if any of them has a published size."""
    recomputed = f"; recomputed for this run: {claim.recomputed}" * bool(claim.recomputed)
    if not claim.effects or not claim.comparable or not claim.published:
        return claim.published + recomputed
    sizes = Counter(x.size for x in claim.parts if x.size) or Counter(
        x.size for x in claim.beside if x.size
    )
    mark = f"ours is {next(iter(sizes))}" if sizes else wording.NOT_COMPARABLE
    if len(sizes) > 1:
        mark = "our measures: " + ", ".join(f"{count} {size}" for size, count in sizes.items())
    return f"{claim.published}{recomputed} ({mark})"


def effects(measured: Sequence[Measured]) -> Table:
    headers = "Measure", "Ours [95%]", "z", "p", "N", "Published", "Recomputed", "Ours is"
    return Table([*headers, "Rule", "Outcome"], [_effect(each) for each in measured]).filled()


def _effect(effect: Measured) -> list[str]:
    return [
        effect.name,
        wording.span([effect]),
        wording.z_value(effect.z),
        wording.tested(effect),
        NONE if effect.n is None else f"{effect.n:,}",
        wording.published(effect),
        wording.recomputed(effect),
        wording.size(effect),
        effect.rule or NONE,
        wording.verdict(effect.verdict),
    ]


def deciding(result: Result) -> list[Measured]:
    """The parts of its rule, and whatever else a table of controls quotes."""
    quoted = {key for row in result.rows for key in (row.value, row.full)}
    return result.parts + [effect for effect in result.beside if effect.key in quoted]


def others(result: Result) -> list[Measured]:
    shown = deciding(result)
    return [effect for effect in result.effects if effect not in shown]


def facts(result: Result) -> dict[str, str]:
    """How it was judged, in words."""
    named = {
        "Rule": result.rule,
        "Our choices": result.our_choices,
        "Method": result.method,
        "Text": wording.MODEL_WRITTEN * result.model_written,
        "Intervals": wording.INTERVAL_AND_P * any(map(wording.disagree, result.effects)),
    }
    return {name: text for name, text in named.items() if text}


def related(result: Result, report: Report) -> dict[str, list[Result]]:
    found = {
        "Restates": [claim for claim in report.claims if claim.id == result.follows],
        "Controls": [control for control in report.probes if result.id in control.bears_on],
        "Bears on": [claim for claim in report.claims if claim.id in result.bears_on],
    }
    return {name: results for name, results in found.items() if results}
