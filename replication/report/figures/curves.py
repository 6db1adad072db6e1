"""A headline claim under its variants: the layers as one curve, and a row for each other choice."""

import numpy as np

from replication.report.figures import canvas
from replication.report.figures.dots import MARKS, Dots, Row
from replication.report.figures.plate import Plate
from replication.report.variants import LAYER, MAIN, grouped, part_of
from replication.suite import wording
from replication.suite.schema import Measured, Result, VariantResult

CAPTION = (
    "Each plot is one part of the rule, with its 95% interval. A green dot passes, a red cross "
    "fails and a hollow square is inconclusive. The dashed line is the main run, the solid line "
    "is 0, and a dotted line is our bound."
)


@canvas.styled()
def plate(claim: Result) -> Plate:
    groups = grouped(claim)
    layers = groups.pop(LAYER, [])
    others = [variant for group in groups.values() for variant in group]
    return Plate(
        f"variants-{claim.id}",
        wording.statement(claim),
        CAPTION,
        panels=[_curve(part, layers) for part in claim.parts if layers],
        dots=[_rows(claim, part, others) for part in claim.parts if others],
        study=claim.study,
    )


def _rows(claim: Result, main: Measured, variants: list[VariantResult]) -> Dots:
    bounds = tuple(end for end in main.bounds or () if end is not None)
    rows = [Row(MAIN, main, bounds=bounds, verdict=str(main.verdict))]
    for variant in variants:
        if part := part_of(variant, main):
            verdict = str(part.verdict)
            rows.append(Row(variant.label, part, "", (), bounds, verdict, group=variant.group))
        else:
            why = "crashed" if variant.verdict == "ERROR" else "not run"
            rows.append(Row(variant.label, None, why, group=variant.group))
    return Dots(main.name, rows, claim.study, reference=main.estimate)


def _curve(main: Measured, layers: list[VariantResult]) -> canvas.Panel:
    """By relative depth, because encoders differ in their number of layers."""
    figure = canvas.sheet(1.85)
    axes = canvas.place(figure, 0.45, 0.08, canvas.WIDTH - 0.7, 1.3)
    parts = [part_of(layer, main) for layer in layers]
    values = [(x.estimate, x.low, x.high) if x else (None,) * 3 for x in parts]
    depth, (estimates, lows, highs) = np.linspace(0, 1, len(layers)), np.array(values, float).T
    axes.fill_between(depth, lows, highs, color=canvas.FAINT, lw=0)
    axes.plot(depth, estimates, color=canvas.INK, lw=0.6)
    for verdict, (marker, colour, fill) in MARKS.items():
        if at := [at for at, part in enumerate(parts) if part and part.verdict == verdict]:
            axes.plot(depth[at], estimates[at], marker, color=colour, mfc=fill, ms=3.5)
    axes.axhline(0, color=canvas.INK, lw=0.6)
    axes.axhline(main.estimate or 0, color=canvas.OURS, lw=0.7, ls="--")
    axes.set_xticks([0, 0.5, 1], ["input", "halfway", "last layer"])
    axes.set_xlabel("depth in each encoder")
    for value, text in canvas.ticks(*axes.get_ylim()).items():
        canvas.row_label(axes, value, text)
    found = [part for part in parts if part]
    passes = sum(part.verdict == "PASS" for part in found)
    alt = f"It is {wording.estimates(found)}, and passes at {passes} of {len(layers)} layers."
    return canvas.panel(figure, f"{main.name}, by layer", alt)
