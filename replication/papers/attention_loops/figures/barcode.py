"""The topology paper's Figure 1: one head's attention graph, and its barcode."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from replication._compute import Array
from replication.papers.attention_loops import published
from replication.papers.attention_loops.exhibits import Barcode
from replication.report.figures import canvas

_HEIGHT = 2.9
_DIMENSIONS = {0: "components (H0)", 1: "loops (H1)"}


@canvas.styled()
def panels(data: Barcode) -> list[canvas.Panel]:
    return [_graph(data), _barcodes(np.array(data.bars, float).reshape(-1, 3))]


def _graph(data: Barcode) -> canvas.Panel:
    figure = canvas.sheet(_HEIGHT)
    axes = canvas.place(figure, 0, 0, canvas.WIDTH, _HEIGHT)
    axes.set_axis_off()
    reach = 1.25 * canvas.WIDTH / _HEIGHT
    axes.set(xlim=(-reach, reach), ylim=(-1.25, 1.25))
    angles = np.linspace(0, 2 * np.pi, len(data.tokens), endpoint=False)
    nodes = np.column_stack([np.sin(angles), np.cos(angles)])
    pairs = np.column_stack(np.triu_indices(len(nodes), 1))
    weights = np.nan_to_num(1 - np.array(data.graph, float)[tuple(pairs.T)]).clip(0, 1)
    shades = [(canvas.OURS, weight**0.7) for weight in weights]
    axes.add_collection(LineCollection(list(nodes[pairs]), colors=shades, lw=0.4 + 3 * weights))
    axes.plot(*nodes.T, "o", color=canvas.INK, ms=5)
    for token, (x, y) in zip(data.tokens, nodes, strict=True):
        side = "left" if x > 0.1 else "right" if x < -0.1 else "center"
        axes.text(1.1 * x, 1.13 * y, canvas.label(token, 9), ha=side, va="center", size=9)
    alt = f"The tokens {' '.join(data.tokens)} on a circle, joined by their attention weights."
    return canvas.panel(figure, "Ours: the attention graph", alt)


def _barcodes(ours: Array) -> canvas.Panel:
    """In one panel, so that they stay side by side on any screen."""
    figure, told = canvas.sheet(_HEIGHT), []
    sides = ("Ours", ours, canvas.OURS), ("Published", published.figure1_bars(), canvas.PUBLISHED)
    for at, (whose, bars, colour) in enumerate(sides):
        axes = canvas.place(figure, 0.12 + 1.85 * at, 0.25, 1.6, _HEIGHT - 0.73)
        axes.text(0, 1.03, whose, weight="bold", transform=axes.transAxes)
        told.append(f"{whose}: {_bars(axes, bars, colour)}.")
    return canvas.panel(figure, "The barcode", " ".join(told))


def _bars(axes: Axes, bars: Array, colour: str) -> str:
    """Gives what it drew, in words."""
    bars = bars[np.isfinite(bars).all(axis=1)]
    bars = bars[np.lexsort(bars.T[::-1])]
    row, counts = 0, []
    for dim, name in _DIMENSIONS.items():
        _, births, deaths = bars[bars[:, 0] == dim].T
        counts.append(f"{len(births)} {name}")
        axes.text(0, row, counts[-1], va="center", size=canvas.SMALL)
        axes.hlines(row + 1 + np.arange(len(births)), births, deaths, colors=colour, lw=4)
        row += 1 + len(births)
    axes.set(xlim=(0, 1), ylim=(row - 0.5, -0.5), xticks=[0, 0.5, 1], xlabel="1 − attention")
    return " and ".join(counts)
