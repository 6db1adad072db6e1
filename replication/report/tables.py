"""The report's tables as text, for the page, Markdown and LaTeX alike."""

from collections.abc import Sequence
from typing import NamedTuple

from replication.report.variants import LAYER, MAIN, grouped, part_of
from replication.suite import wording
from replication.suite.schema import Measured, Result, VariantResult
from replication.suite.wording import NONE


class Table(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]


def claims(results: Sequence[Result]) -> Table:
    rows = [(wording.statement(x), wording.qualified(x), x.ours, x.published) for x in results]
    return Table(("Claim", "Verdict", "Ours [95%]", "Published"), rows)


def probes(results: Sequence[Result]) -> Table:
    rows = [(wording.statement(x), wording.qualified(x), x.share or x.ours) for x in results]
    return Table(("Our question", "Answer", "What we found"), rows)


def effects(measured: Sequence[Measured]) -> Table:
    """A column that no effect fills is left out."""
    headers = "Measure", "Ours [95%]", "z", "p", "N", "Published", "Ours is", "Rule", "Outcome"
    rows = [_effect(effect) for effect in measured]
    kept = [at for at in range(len(headers)) if not at or any(row[at] != NONE for row in rows)]
    return Table([headers[at] for at in kept], [[row[at] for at in kept] for row in rows])


def _effect(effect: Measured) -> list[str]:
    return [
        effect.name,
        wording.span([effect]),
        wording.z_value(effect.z),
        wording.tested(effect),
        NONE if effect.n is None else f"{effect.n:,}",
        wording.published(effect),
        effect.size or NONE,
        effect.rule or NONE,
        wording.verdict(effect.verdict),
    ]


def disagreeing(measured: Sequence[Measured]) -> bool:
    return any(map(wording.disagree, measured))


def variants(claim: Result, brief: bool = False) -> Table:
    """The main run, then the variants. If `brief`, the layers share a row, and few have a p."""
    rows = [[MAIN, wording.verdict(claim.verdict), *(_part(x, brief) for x in claim.parts)]]
    for group, members in grouped(claim).items():
        if group == LAYER and brief:
            parts = [[x for each in members if (x := part_of(each, main))] for main in claim.parts]
            label = f"the layer is any of {len(members)}"
            rows.append([label, wording.tally(members), *map(wording.span, parts)])
        else:
            rows += [_variant(claim, member, brief) for member in members]
    numbers = [f"Part {at}" for at, _ in enumerate(claim.parts, 1)]
    return Table(["When", "Verdict", *numbers], rows)


def part_names(claim: Result) -> str:
    return " ".join(f"Part {at}: {part.name}." for at, part in enumerate(claim.parts, 1))


def unsettled(claim: Result) -> list[VariantResult]:
    """The variants that need a reason."""
    return [x for group in grouped(claim).values() for x in group if x.verdict != "PASS"]


def _variant(claim: Result, variant: VariantResult, brief: bool) -> list[str]:
    parts = [_part(part_of(variant, main), brief) for main in claim.parts]
    return [variant.label, wording.verdict(variant.verdict), *parts]


def _part(part: Measured | None, brief: bool) -> str:
    if part is None:
        return NONE
    by_test = part.p is not None and part.kind != "within"
    surprising = part.verdict != "PASS" or wording.disagree(part)
    shown = by_test and (surprising or not brief)
    return wording.span([part]) + f", p {wording.tested(part)}" * shown
