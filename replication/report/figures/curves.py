"""A headline claim's specification curve: each part of its rule under every variant."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from replication.report.figures import canvas
from replication.suite.schema import Measured, Result

MAIN = "main run"
_PAD = {"color": "white", "pad": 0.5}
_MARKS = {
    "PASS": ("o", "#17692f", "#17692f"),
    "FAIL": ("X", "#b3261e", "#b3261e"),
    "INCONCLUSIVE": ("s", "#7a5200", "white"),
}


class Specification(NamedTuple):
    group: str
    label: str
    verdict: str
    reason: str
    parts: dict[str, Measured]


def specifications(claim: Result) -> list[Specification]:
    """The main run, then each group of variants in the order declared, so layers stay in order."""
    variants = claim.robustness.variants if claim.robustness else []
    groups = list(dict.fromkeys(variant.group for variant in variants))
    found = [Specification("", MAIN, claim.verdict, claim.reason, _named(claim.parts))]
    for x in sorted(variants, key=lambda variant: groups.index(variant.group)):
        found.append(Specification(x.group, x.label, x.verdict, x.reason, _named(x.effects)))
    return found


def part_names(rows: list[Specification]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row.parts))


@canvas.styled()
def panels(claim: Result) -> list[canvas.Panel]:
    rows = specifications(claim)
    return [_part(at, name, rows) for at, name in enumerate(part_names(rows), 1)]


def _named(effects: list[Measured]) -> dict[str, Measured]:
    return {effect.name: effect for effect in effects}


def _part(number: int, name: str, rows: list[Specification]) -> canvas.Panel:
    figure, axes = canvas.rows(len(rows), 0.145, 2.1)
    axes.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 3, 4, 5, 10]))
    drawn = {}
    for at, row in enumerate(rows):
        canvas.row_label(axes, at, canvas.label(row.label, 43), weight=400 if at else 700, size=6.5)
        if (part := row.parts.get(name)) and part.estimate is not None:
            drawn[at] = part
        else:
            why, across = "undefined" if part else "not run", axes.get_yaxis_transform()
            axes.text(0.5, at, why, size=6.5, ha="center", va="center", transform=across, bbox=_PAD)
    for at, (above, below) in enumerate(pairwise(rows)):
        if above.group != below.group:
            axes.axhline(at + 0.5, -1.45, 1, color=canvas.FAINT, lw=0.6, clip_on=False)
    axes.axvline(0, color=canvas.INK, lw=0.6)
    if 0 in drawn:
        axes.axvline(drawn[0].estimate or 0, color=canvas.OURS, lw=0.7, ls="--")
    _estimates(axes, drawn)
    passes = sum(part.verdict == "PASS" for at, part in drawn.items() if at)
    alt = f"Specification curve of {name}. It passes in {passes} of {len(rows) - 1} variants."
    return canvas.panel(figure, f"Part {number}: {name}", alt)


def _estimates(axes: Axes, parts: dict[int, Measured]) -> None:
    for verdict, (marker, colour, fill) in _MARKS.items():
        found = [(at, x.estimate, x.low, x.high) for at, x in parts.items() if x.verdict == verdict]
        if found:
            y, estimates, lows, highs = np.array(found, float).T
            axes.hlines(y, lows, highs, colors=colour, lw=1.1)
            axes.plot(estimates, y, marker, color=colour, mfc=fill, ms=5 if marker == "X" else 4)
