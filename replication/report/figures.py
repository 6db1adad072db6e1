"""The report's figures: its own dot plots of claims, controls and variants, and the papers'.

A dot plot has a row for each estimate, with its interval, on one scale. The page sets it as HTML,
which is quick and lets labels wrap. For a file it becomes a matplotlib `Panel`.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from replication.report import CAPTIONS, tables
from replication.report.plots import Panel, Plate
from replication.suite import wording
from replication.suite.paper import papers
from replication.suite.schema import Measured, Report, Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# A verdict's shape, outline and fill. The shape alone tells them apart.
_MARKS = {"PASS": ("o", "C2", "C2"), "FAIL": ("X", "C3", "C3"), "INCONCLUSIVE": ("s", "C4", "w")}
_LETTERS = 44  # in a line of a label


@dataclass(frozen=True)
class Dot:
    """A row of a dot plot."""

    label: str
    effect: Measured
    text: str  # its numbers, or why it has none
    published: tuple[float, ...] = ()  # a value, or the ends of a range
    bounds: tuple[float, ...] = ()
    verdict: str = ""
    origin: float = 0  # or chance
    baseline: float | None = None

    @property
    def interval(self) -> tuple[float, ...]:
        low, high = self.effect.low, self.effect.high
        return () if low is None or high is None else (low, high)


@dataclass(frozen=True)
class Dots:
    """A dot plot."""

    title: str
    rows: Sequence[Dot]
    percent: bool = False
    main: float | None = None  # the main run's value, among variants

    @cached_property
    def limits(self) -> tuple[float, float]:
        """The origin is always in view, so that a small difference looks small."""
        values: list[float] = []
        for x in self.rows:
            marks = x.origin, x.effect.estimate, x.baseline, *x.interval, *x.published, *x.bounds
            values += [mark for mark in marks if mark is not None]
        margin = (max(values) - min(values)) * 0.06 or 1
        return min(values) - margin, max(values) + margin

    @property
    def ticks(self) -> dict[float, str]:
        """A few round values. They reach the page's text, which is made without matplotlib."""
        (low, high), origin = self.limits, self.rows[0].origin
        least = (high - low) / 6
        power = 10.0 ** math.floor(math.log10(least))
        step = next(size * power for size in (1, 2, 5, 10, 20) if size * power >= least)
        steps = range(math.ceil((low - origin) / step), math.floor((high - origin) / step) + 1)
        scale, unit = (100, "%") if self.percent else (1, "")
        values = [origin + at * step for at in steps]
        return {x: wording.given(x * scale, places=12) + unit for x in values}

    def at(self, value: float) -> str:
        """Where a value lies across the plot."""
        low, high = self.limits
        return f"{(value - low) / (high - low):.1%}"

    @property
    def panel(self) -> Panel:
        labels = [wording.fitted(row.label, _LETTERS, lines=6) for row in self.rows]
        pitch = 0.17 + 0.11 * max(label.count("\n") for label in labels)

        def draw(figure: "Figure") -> None:
            axes = figure.subplots()
            axes.set(xlim=self.limits, ylim=(len(labels) - 0.5, -0.5))
            axes.set_xticks(list(self.ticks), self.ticks.values())
            axes.set_yticks(range(len(labels)), labels)
            axes.secondary_yaxis("right").set_ticks(range(len(labels)), [x.text for x in self.rows])
            if self.main is not None:
                axes.axvline(self.main, color="C0", lw=0.7, ls="--")
            for y, row in enumerate(self.rows):
                _marks(axes, y, row)

        return Panel(self.title, "", draw, (7.5, len(labels) * pitch + 0.35))


def _marks(axes: "Axes", y: int, row: Dot) -> None:
    marker, edge, fill = _MARKS.get(row.verdict, ("o", "C0", "C0"))
    axes.axhline(y, color="0.85", lw=0.5, zorder=0)
    axes.vlines(row.origin, y - 0.5, y + 0.5, colors="k", lw=0.6)
    axes.vlines(row.bounds, y - 0.5, y + 0.5, colors="k", lw=1.4, ls=":")
    axes.plot(row.published, [y] * len(row.published), "D-", color="C1", mfc="w", ms=6)
    if row.baseline is not None:
        axes.plot(row.baseline, y, "o", color="0.4", mfc="w", ms=6.5)
    axes.plot(row.interval, [y] * len(row.interval), color=edge, lw=1.6)
    if row.effect.estimate is not None:
        axes.plot(row.effect.estimate, y, marker, color=edge, mfc=fill, ms=4.5)


def of_claim(report: Report, claim: Result) -> Dots | None:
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
    told = " to ".join(dict.fromkeys(map(wording.given, theirs)))
    whose = "paper" if effect.published_whole_grid is None else "recomputed"
    text = wording.span([effect]) + f"; {whose} {told}" * bool(theirs)
    return Dot(label, effect, text, theirs, () if theirs else _bounds(effect))


def _bounds(effect: Measured) -> tuple[float, ...]:
    return tuple(end for end in effect.bounds or () if end is not None)


def of_controls(measure: str, conditions: Sequence[tables.Condition]) -> Dots:
    rows = [
        Dot(x.label, x.value, cells[1], origin=x.chance, baseline=x.baseline)
        for x, cells in zip(conditions, tables.controls(conditions).rows, strict=True)
    ]
    return Dots(measure, rows, percent=conditions[0].percent)


def of_variants(claim: Result) -> Iterator[Dots]:
    """A plot for each part of the rule."""
    for main in claim.parts:
        rows = [_judged(tables.MAIN, main, main)]
        for variant in tables.varied(claim):
            part = tables.counterpart(variant, main)
            absent = Dot(variant.label, Measured(name="", estimate=None), variant.verdict)
            rows.append(_judged(variant.label, part, main) if part else absent)
        yield Dots(main.name, rows, main=main.estimate)


def _judged(label: str, part: Measured, main: Measured) -> Dot:
    return Dot(label, part, wording.span([part]), bounds=_bounds(main), verdict=str(part.verdict))


def of_papers(report: Report) -> dict[str, Sequence[Plate]]:
    """By paper, for those that are installed."""
    return {x: papers()[x].figures(report) for x in wording.studies(report) if x in papers()}


def undrawn(report: Report) -> list[str]:
    """A sentence for each paper whose figures cannot be made here."""
    return [
        f"The figures of the paper {study!r} are left out, because it is not installed."
        for study in wording.studies(report)
        if study not in papers()
    ]


def every(report: Report) -> Iterator[Plate]:
    """All figures, the dot plots as panels too. One may have nothing to draw."""
    plots = [(claim, plot) for claim in report.claims if (plot := of_claim(report, claim))]
    panels = [replace(x, title=f"{claim.statement} {x.title}").panel for claim, x in plots]
    yield Plate("claims", "Our effects beside the published values", CAPTIONS["claim_key"], panels)
    for study in wording.studies(report):
        panels = [of_controls(*x).panel for x in tables.conditions(report, study).items()]
        caption = f"{CAPTIONS['controls']} {CAPTIONS['control_key']}"
        yield Plate(f"controls-{study}", f"{study.capitalize()}: our controls", caption, panels)
    for plates in of_papers(report).values():
        yield from plates
    for claim in filter(tables.varied, report.claims):
        panels = [plot.panel for plot in of_variants(claim)]
        yield Plate(f"variants-{claim.id}", claim.statement, CAPTIONS["variant_key"], panels)
