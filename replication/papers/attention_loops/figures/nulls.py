"""The two null distributions of the length-matched test."""

import numpy as np

from replication.papers.attention_loops.exhibits import Nulls
from replication.papers.attention_loops.published import Measure
from replication.report.figures import canvas
from replication.suite import wording


@canvas.styled()
def panels(nulls: list[Nulls]) -> list[canvas.Panel]:
    return [_cell(each) for each in nulls]


def _cell(nulls: Nulls) -> canvas.Panel:
    """A row for each null, scaled to its own peak: one can be far narrower than the other."""
    figure, axes = canvas.rows(2, 0.75, 0.18, "mean distance between languages − within")
    shuffles = (
        ("Free shuffles, as in the paper", nulls.free, "#8a939f"),
        ("Shuffles within token count", nulls.within_length, canvas.OURS),
    )
    told = []
    for row, (name, null, colour) in enumerate(shuffles):
        floor = row + 0.5
        heights = 0.6 * np.array(null.counts) / max(1, *null.counts)
        axes.stairs(floor - heights, null.edges, baseline=floor, fill=True, color=colour, lw=0.8)
        axes.axhline(floor, color=canvas.FAINT, lw=0.6, zorder=0)
        axes.vlines(nulls.observed, floor - 0.6, floor, colors=canvas.INK, lw=1.2)
        axes.plot(nulls.observed, floor - 0.6, "v", color=canvas.INK, ms=5)
        told.append(f"{name}: z = {wording.z_value(null.z)}")
        axes.text(0, row - 0.27, told[-1], transform=axes.get_yaxis_transform())
    alt = f"Two histograms, and the observed {wording.number(nulls.observed)}. {'. '.join(told)}."
    return canvas.panel(figure, str(Measure(nulls.metric, nulls.dim)), alt)
