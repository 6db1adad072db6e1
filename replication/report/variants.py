"""A headline claim under its variants, as a table and as a figure."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from replication.report.plots import MARKS, Dot, Dots, Panel, Plate
from replication.report.tables import Table
from replication.suite import wording
from replication.suite.schema import Measured, Result, VariantResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAIN = "main run"
LAYER = "layer"  # the group whose variants run from the first layer to the last
CAPTION = (
    "Each plot is one part of the rule, with its 95% interval. A green dot passes, a red cross "
    "fails and a hollow square is inconclusive. The solid line is 0, a dashed line is the main "
    "run, and a dotted line is our bound."
)


def every(claim: Result) -> list[VariantResult]:
    return claim.robustness.variants if claim.robustness else []


def table(claim: Result) -> Table:
    rows = [[MAIN, wording.verdict(claim.verdict), *map(_cell, claim.parts)]]
    for variant in every(claim):
        parts = [_cell(_part_of(variant, main)) for main in claim.parts]
        rows.append([variant.label, wording.verdict(variant.verdict), *parts])
    numbers = [f"Part {at}" for at, _ in enumerate(claim.parts, 1)]
    names = " ".join(f"{at}: {part.name}." for at, part in zip(numbers, claim.parts, strict=True))
    return Table(["When", "Verdict", *numbers], rows, names)


def reasons(claim: Result) -> list[str]:
    return [f"When {x.label}: {wording.why(x)}" for x in every(claim) if x.verdict != "PASS"]


def plate(claim: Result) -> Plate:
    """The layers are one curve, and each other choice is a row."""
    layers = [variant for variant in every(claim) if variant.group == LAYER]
    others = [variant for variant in every(claim) if variant.group != LAYER]
    return Plate(
        f"variants-{claim.id}",
        claim.statement,
        CAPTION,
        panels=[_curve(part, layers) for part in claim.parts if layers],
        dots=[_rows(part, others) for part in claim.parts if others],
        study=claim.study,
    )


def _part_of(variant: VariantResult, main: Measured) -> Measured | None:
    return next((x for x in variant.effects if main.key == x.key or main.name == x.name), None)


def _cell(part: Measured | None) -> str:
    if part is None:
        return wording.NONE
    by_test = part.p is not None and part.kind != "within"
    return wording.span([part]) + f", p {wording.tested(part)}" * by_test


def _rows(main: Measured, variants: list[VariantResult]) -> Dots:
    bounds = tuple(end for end in main.bounds or () if end is not None)
    rows = [Dot(MAIN, main, bounds=bounds, verdict=str(main.verdict))]
    for variant in variants:
        if part := _part_of(variant, main):
            rows.append(Dot(variant.label, part, bounds=bounds, verdict=str(part.verdict)))
        else:
            rows.append(Dot(variant.label, None, variant.verdict))
    return Dots(main.name, rows)


def _curve(main: Measured, layers: list[VariantResult]) -> Panel:
    parts = [_part_of(layer, main) for layer in layers]
    found = [part for part in parts if part]
    passes = sum(part.verdict == "PASS" for part in found)
    alt = f"It is {wording.estimates(found)}, and passes at {passes} of {len(layers)} layers."
    return Panel(f"{main.name}, by layer", alt, partial(_draw, main, parts), (3.7, 1.85))


def _draw(main: Measured, parts: list[Measured | None], figure: "Figure") -> None:
    """By relative depth, because encoders differ in their number of layers."""
    axes = figure.subplots()
    values = [(x.estimate, x.low, x.high) if x else (None,) * 3 for x in parts]
    depth, (estimates, lows, highs) = np.linspace(0, 1, len(parts)), np.array(values, float).T
    axes.fill_between(depth, lows, highs, color="0.85", lw=0)
    axes.plot(depth, estimates, color="k", lw=0.6)
    for verdict, (marker, colour, fill) in MARKS.items():
        if at := [at for at, part in enumerate(parts) if part and part.verdict == verdict]:
            axes.plot(depth[at], estimates[at], marker, color=colour, mfc=fill, ms=3.5)
    axes.axhline(0, color="k", lw=0.6)
    axes.axhline(main.estimate or 0, color="C0", lw=0.7, ls="--")
    axes.set_xticks([0, 0.5, 1], ["input", "halfway", "last layer"])
    axes.set_xlabel("depth in each encoder")
