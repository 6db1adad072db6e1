"""Dot plots: estimates with their intervals, a row for each, on one scale.

The page sets them as HTML, which is quick, and whose labels wrap and link. Files get `draw`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from replication.report.figures import canvas
from replication.suite import wording
from replication.suite.schema import Measured

# A verdict's shape, outline and fill. The colour only repeats the shape.
MARKS = {
    "": ("o", canvas.OURS, canvas.OURS),
    "PASS": ("o", "#17692f", "#17692f"),
    "FAIL": ("X", "#b3261e", "#b3261e"),
    "INCONCLUSIVE": ("s", "#7a5200", "white"),
}
WIDTH = 6.5
_VALUES, _LINE, _LETTER = 1.6, 0.15, 0.06  # inches
_LETTERS = 44  # in a line of a label


@dataclass(frozen=True)
class Row:
    label: str
    effect: Measured | None
    note: str = ""  # after the value, or in its place if there is no effect
    published: tuple[float, ...] = ()  # a value, or the ends of a range
    bounds: tuple[float, ...] = ()
    verdict: str = ""
    link: str = ""  # the id of the result that it comes from
    group: str = ""  # a line is drawn between groups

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
    rows: Sequence[Row]
    study: str
    reference: float | None = None  # a dashed line through every row
    link: str = ""  # the id of the result that it is about

    @cached_property
    def limits(self) -> tuple[float, float]:
        """Zero is always in view, so that a small difference looks small."""
        values = [0.0]
        for row in self.rows:
            values += [row.estimate or 0, *row.interval, *row.published, *row.bounds]
        margin = (max(values) - min(values)) * 0.06 or 1
        return min(values) - margin, max(values) + margin

    @property
    def ticks(self) -> dict[float, str]:
        return canvas.ticks(*self.limits)

    def at(self, value: float) -> str:
        """Where a value lies across the plot."""
        low, high = self.limits
        return f"{(value - low) / (high - low):.1%}"


def height(dots: Dots) -> float:
    return len(dots.rows) * _pitch(dots) + 0.35


def figure(dots: Dots) -> Figure:
    sheet = canvas.sheet(height(dots), WIDTH)
    draw(sheet, dots, 0.05)
    return sheet


def draw(sheet: Figure, dots: Dots, top: float) -> Axes:
    count = len(dots.rows)
    left = 0.3 + _LETTER * min(_LETTERS, max(len(row.label) for row in dots.rows))
    axes = canvas.place(sheet, left, top, WIDTH - left - _VALUES, count * _pitch(dots))
    axes.set(xlim=dots.limits, ylim=(count - 0.5, -0.5), xticks=list(dots.ticks))
    axes.axvline(0, color=canvas.INK, lw=0.6)
    if dots.reference is not None:
        axes.axvline(dots.reference, color=canvas.OURS, lw=0.7, ls="--")
    for y, row in enumerate(dots.rows):
        canvas.row_label(axes, y, "\n".join(canvas.wrapped(row.label, _LETTERS)))
        value, across = row.value or row.note, axes.get_yaxis_transform()
        axes.text(1.03, y, value, size=canvas.SMALL, va="center", transform=across)
        _marks(axes, y, row)
    return axes


def _marks(axes: Axes, y: int, row: Row) -> None:
    marker, colour, fill = MARKS.get(row.verdict, MARKS[""])
    axes.axhline(y, color=canvas.FAINT, lw=0.5, zorder=0)
    if theirs := row.published:
        axes.plot(theirs, [y] * len(theirs), "D-", color=canvas.PUBLISHED, mfc="white", ms=6)
    if row.bounds:
        axes.vlines(row.bounds, y - 0.5, y + 0.5, colors=canvas.INK, lw=1.4, ls=":")
    if row.interval:
        axes.plot(row.interval, [y, y], color=colour, lw=1.6)
    if row.estimate is not None:
        axes.plot(row.estimate, y, marker, color=colour, mfc=fill, ms=4.5)


def _pitch(dots: Dots) -> float:
    lines = max(len(canvas.wrapped(row.label, _LETTERS)) for row in dots.rows)
    return max(lines, 1) * _LINE + 0.07
