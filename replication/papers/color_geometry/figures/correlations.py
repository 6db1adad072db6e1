"""The geometry paper's Figure 2: correlations between all RDMs."""

from itertools import groupby, product
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from replication._compute import Array
from replication.papers.color_geometry import published
from replication.papers.color_geometry.exhibits import Rdms
from replication.report.figures import canvas
from replication.report.figures.heat import colour_scale, column_label, heat_map

_LEFT, _TOP, _SIDE, _HEIGHT = 0.95, 0.03, 2.7, 3.45
_MOST_ROW_LABELS = 36


class Correlations(NamedTuple):
    title: str
    cells: list[tuple[str, str]]  # language, encoder
    rho: Array


def matrices(data: Rdms) -> list[Correlations]:
    """Ours, the paper's for the same cells where that says something more, and the paper's."""
    table = published.figure2()
    cells = [(language, encoder) for language, encoder in table.index.str.split("/")]
    whole = Correlations(f"Published, all {len(cells)} RDMs", cells, table.to_numpy())
    ours = list(product(data.languages, data.encoders))
    found = [Correlations(f"Ours, {len(ours)} RDMs", ours, np.array(data.correlations, float))]
    if ours != cells and len(set(ours) & set(cells)) > 1:
        names = ["/".join(cell) for cell in ours]
        same = table.reindex(index=names, columns=names).to_numpy()
        found.append(Correlations("Published, for our languages and encoders", ours, same))
    return [*found, whole]


@canvas.styled()
def panels(data: Rdms) -> list[canvas.Panel]:
    return [_panel(matrix) for matrix in matrices(data)]


def _panel(matrix: Correlations) -> canvas.Panel:
    figure = canvas.sheet(_HEIGHT)
    _draw(figure, matrix)
    alt = f"{matrix.title}: heat map of the correlations between RDMs, grouped by language."
    return canvas.panel(figure, matrix.title, alt)


def _draw(figure: Figure, matrix: Correlations) -> None:
    count = len(matrix.cells)
    axes = canvas.place(figure, _LEFT, _TOP, _SIDE, _SIDE)
    image = heat_map(axes, np.where(np.eye(count), np.nan, matrix.rho), "RdBu_r", (-1, 1))
    start = 0
    for language, block in groupby(language for language, _ in matrix.cells):
        stop = start + len(list(block))
        column_label(axes, (start + stop - 1) / 2, canvas.label(language, 6), size=8)
        if count > _MOST_ROW_LABELS:
            canvas.row_label(axes, (start + stop - 1) / 2, canvas.label(language, 14))
        if start:
            axes.axhline(start - 0.5, color="white", lw=1.2)
            axes.axvline(start - 0.5, color="white", lw=1.2)
        start = stop
    for row, cell in enumerate(matrix.cells if count <= _MOST_ROW_LABELS else []):
        canvas.row_label(axes, row, canvas.label(" ".join(cell), 16), size=min(7.5, 185 / count))
    box = _LEFT + 0.1, _TOP + _SIDE + 0.28, _SIDE - 0.2, 0.07
    colour_scale(figure, image, box, "Spearman ρ between RDMs")
