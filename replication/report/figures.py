"""Every figure of a report. One with no evidence is left out."""

from dataclasses import replace

from replication.report import controls, variants
from replication.report.plots import Dot, Dots, Plate
from replication.suite import wording
from replication.suite.paper import papers
from replication.suite.schema import Measured, Report, Result

CAPTION = (
    "A dot is ours, with its 95% interval. A diamond is the published or recomputed value, or an "
    "end of the published range. The solid line is 0, and a dotted line is a bound that we chose."
)


def every(report: Report) -> list[Plate]:
    plots = [(claim, plot) for claim in report.claims if (plot := card(report, claim))]
    titled = [replace(plot, title=f"{claim.statement} {plot.title}") for claim, plot in plots]
    found = [Plate("claims", "Our effects beside the published values", CAPTION, dots=titled)]
    for each in controls.by_paper(report):
        dots = [replace(each.plot, rows=each.drawn)] * bool(each.drawn)
        found.append(Plate(f"controls-{each.study}", "Our controls", controls.CAPTION, dots=dots))
    return [*found, *of_papers(report), *(variants.plate(x) for x in report.claims if x.robustness)]


def of_papers(report: Report) -> list[Plate]:
    return [
        replace(plate, study=study)
        for study in wording.studies(report)
        if study in papers()
        for plate in papers()[study].figures(report)
    ]


def undrawn(report: Report) -> list[str]:
    """A sentence for each paper whose figures cannot be made here."""
    return [
        f"The figures of the paper {study!r} are left out, because it is not installed."
        for study in wording.studies(report)
        if study not in papers()
    ]


def card(report: Report, claim: Result) -> Dots | None:
    """The effects that its paper chose, or else the parts that have something to stand beside."""
    note = report.papers.get(claim.study)
    if note and (chosen := note.cards.get(claim.id)):
        rows = [_dot(label, x) for key, label in chosen.rows.items() if (x := claim.effect(key))]
        if rows:
            return Dots(chosen.measure, rows)
    rows = [_dot(part.name, part) for part in claim.parts]
    rows = [row for row in rows if row.published] or [row for row in rows if row.bounds]
    return Dots("", rows) if rows else None


def _dot(label: str, effect: Measured) -> Dot:
    theirs = (effect.published_range or ()) if effect.published is None else (effect.published,)
    bounds = () if theirs else tuple(end for end in effect.bounds or () if end is not None)
    if effect.published_whole_grid is None:
        value = f"published {' to '.join(dict.fromkeys(map(wording.given, theirs)))}"
    else:
        value = f"recomputed {wording.recomputed(effect)}"
    return Dot(
        label, effect, f"{value}; ours is {wording.size(effect)}" * bool(theirs), theirs, bounds
    )
