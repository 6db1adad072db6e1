"""The topology paper's Figure 3: the language effect in each attention head."""

import math

import numpy as np

from replication._compute import Array
from replication.papers.attention_loops import published
from replication.papers.attention_loops.exhibits import HeadMap
from replication.report.figures import canvas
from replication.report.figures.heat import colour_scale, column_label, heat_map

_LEFT, _SIDE = 0.6, 2.7


@canvas.styled()
def panels(data: HeadMap) -> list[canvas.Panel]:
    ours = np.array(data.z, float), np.array(data.significant, bool)
    theirs = published.head_map(), published.head_map("significant").astype(bool)
    found = []
    for dim in (0, 1):
        for whose, (z, significant) in (("Ours", ours), ("Published", theirs)):
            found.append(_map(f"{whose}, H{dim}", z[dim], significant[dim]))
    return found


def _map(name: str, z: Array, significant: Array) -> canvas.Panel:
    """On a scale of its own: z grows with N, and the claim is about the pattern."""
    reach = max(1, np.nan_to_num(abs(z)).max())
    figure = canvas.sheet(_SIDE + 0.9)
    axes = canvas.place(figure, _LEFT, 0.03, _SIDE, _SIDE)
    image = heat_map(axes, z, "RdBu_r", (-reach, reach))
    layers, heads = z.shape
    dots = np.nonzero(significant)[::-1]
    axes.plot(*dots, "o", color=canvas.INK, mec="white", mew=0.6, ms=min(5, 60 / max(z.shape)))
    for layer in range(0, layers, math.ceil(layers / 16)):
        canvas.row_label(axes, layer, str(layer))
    for head in range(0, heads, math.ceil(heads / 16)):
        column_label(axes, head, str(head))
    axes.text(-0.12, 0.5, "layer", rotation=90, ha="center", va="center", transform=axes.transAxes)
    axes.text(0.5, -0.12, "head", ha="center", transform=axes.transAxes)
    colour_scale(figure, image, (_LEFT, _SIDE + 0.46, _SIDE, 0.07), "z")
    title = f"{name}: {significant.sum()} of {z.size} heads significant"
    return canvas.panel(figure, title, f"Heat map of z by layer and head. {title}.")
