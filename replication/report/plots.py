"""Arrays as `report.json` holds them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from replication._compute import Array
from replication.suite import wording
from replication.suite.schema import Measured

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Dot plots: estimates with their intervals, a row for each, on one scale.
#
# The page sets them as HTML, which is quick, and whose labels wrap and link. Files get a `panel`.

# A verdict's shape, outline and fill. The colour only repeats the shape.
MARKS = {"PASS": ("o", "C2", "C2"), "FAIL": ("X", "C3", "C3"), "INCONCLUSIVE": ("s", "C4", "w")}
_LETTERS = 48  # in a line of a label


@dataclass(frozen=True)
class Dot:
    label: str
    effect: Measured | None
    note: str = ""  # after the value, or in its place if there is no effect
    published: tuple[float, ...] = ()  # a value, or the ends of a range
    bounds: tuple[float, ...] = ()
    verdict: str = ""
    origin: float = 0  # or chance
    full: float | None = None  # a band runs from the origin to it

    @property
    def value(self) -> str:
        return wording.span([self.effect]) if self.effect else ""

    @property
    def estimate(self) -> float | None:
        return self.effect.estimate if self.effect else None

    @property
    def interval(self) -> tuple[float, ...]:
        ends = (self.effect.low, self.effect.high) if self.effect else ()
        return () if None in ends else tuple(end or 0 for end in ends)


@dataclass(frozen=True)
class Dots:
    title: str
    rows: Sequence[Dot]

    @cached_property
    def limits(self) -> tuple[float, float]:
        """The origin is always in view, so that a small difference looks small."""
        values: list[float] = []
        for row in filter(lambda row: row.effect, self.rows):
            marks = row.origin, row.estimate, row.full, *row.interval, *row.published, *row.bounds
            values += [mark for mark in marks if mark is not None]
        low, high = min(values, default=0), max(values, default=0)
        margin = (high - low) * 0.06 or 1
        return low - margin, high + margin

    @property
    def ticks(self) -> dict[float, str]:
        """A few round values. They reach the page's text, which is made without matplotlib."""
        low, high = self.limits
        least = (high - low) / 6
        power = 10.0 ** math.floor(math.log10(least))
        step = next(size * power for size in (1, 2, 5, 10, 20) if size * power >= least)
        origin = next((row.origin for row in self.rows if row.effect), 0)
        steps = range(math.ceil((low - origin) / step), math.floor((high - origin) / step) + 1)
        return {x: wording.given(x, places=12) for x in (origin + at * step for at in steps)}

    def at(self, value: float) -> str:
        """Where a value lies across the plot."""
        low, high = self.limits
        return f"{(value - low) / (high - low):.1%}"

    @property
    def panel(self) -> "Panel":
        labels = [wording.fitted(row.label, _LETTERS, lines=6) for row in self.rows]
        pitch = 0.2 + 0.13 * max(label.count("\n") for label in labels)

        def draw(figure: "Figure") -> None:
            axes = figure.subplots()
            axes.set(xlim=self.limits, ylim=(len(labels) - 0.5, -0.5))
            axes.set_xticks(list(self.ticks), self.ticks.values())
            axes.set_yticks(range(len(labels)), labels)
            values = [row.value or row.note for row in self.rows]
            axes.secondary_yaxis("right").set_ticks(range(len(labels)), values)
            for y, row in enumerate(self.rows):
                _marks(axes, y, row)

        return Panel(self.title, "", draw, (6.5, len(labels) * pitch + 0.35))


def _marks(axes: "Axes", y: int, row: Dot) -> None:
    marker, colour, fill = MARKS.get(row.verdict, ("o", "C0", "C0"))
    axes.axhline(y, color="0.85", lw=0.5, zorder=0)
    if row.full is not None:
        axes.barh(y, row.full - row.origin, 0.6, row.origin, color="0.85")
    axes.vlines(row.origin, y - 0.5, y + 0.5, colors="k", lw=0.6)
    axes.vlines(row.bounds, y - 0.5, y + 0.5, colors="k", lw=1.4, ls=":")
    axes.plot(row.published, [y] * len(row.published), "D-", color="C1", mfc="w", ms=6)
    axes.plot(row.interval, [y] * len(row.interval), color=colour, lw=1.6)
    if row.estimate is not None:
        axes.plot(row.estimate, y, marker, color=colour, mfc=fill, ms=4.5)


@dataclass(frozen=True)
class Panel:
    """`draw` is given an empty Figure, if the picture is wanted. C0 is ours, and C1 published."""

    title: str
    alt: str  # what it shows, for a reader who cannot see it
    draw: "Callable[[Figure], object]"
    size: tuple[float, float] = (3.7, 3.0)  # in inches; this width suits a phone and a column


@dataclass(frozen=True)
class Plate:
    name: str  # for links and file names; a claim lists it under `figures`
    title: str
    caption: str
    panels: Sequence[Panel] = ()
    table: Sequence[Sequence[str]] = ()  # the headers, then the rows
    dots: "Sequence[Dots]" = ()  # the report's own plots, shown after the panels
    where: bool = False  # it belongs to the section on where the effects lie
    study: str = ""  # the paper whose terms it uses; the report fills it in


def rounded(array: Array) -> Any:
    """As nested lists, with None for what is undefined."""
    values = array.astype(float).round(4).astype(object)
    values[~np.isfinite(array)] = None
    return values.tolist()
