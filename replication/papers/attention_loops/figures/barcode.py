"""The topology paper's Figure 1: one head's attention graph, and its barcode."""

import numpy as np
from matplotlib.collections import LineCollection

from replication._compute import Array
from replication.papers.attention_loops import published
from replication.papers.attention_loops.exhibits import Barcode
from replication.report.figures import canvas

_HEIGHT = 2.9
_DIMENSIONS = {0: "components (H0)", 1: "loops (H1)"}


@canvas.styled()
def panels(data: Barcode) -> list[canvas.Panel]:
    return [
        _graph(data),
        _bars("Ours", np.array(data.bars, float).reshape(-1, 3), canvas.OURS),
        _bars("Published", published.figure1_bars(), canvas.PUBLISHED),
    ]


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


def _bars(whose: str, bars: Array, colour: str) -> canvas.Panel:
    bars = bars[np.isfinite(bars).all(axis=1)]
    bars = bars[np.lexsort(bars.T[::-1])]
    count = len(bars) + len(_DIMENSIONS)
    figure, axes = canvas.rows(count, (_HEIGHT - 0.48) / count, 0.18, "threshold on 1 − attention")
    row, counts = 0, []
    for dim, name in _DIMENSIONS.items():
        _, births, deaths = bars[bars[:, 0] == dim].T
        counts.append(f"{len(births)} {name}")
        axes.text(0, row, counts[-1], va="center")
        axes.hlines(row + 1 + np.arange(len(births)), births, deaths, colors=colour, lw=4)
        row += 1 + len(births)
    axes.set_xlim(0, 1)
    axes.set_xticks(np.linspace(0, 1, 6))
    return canvas.panel(figure, f"{whose}: the barcode", f"{whose}: {' and '.join(counts)}.")
