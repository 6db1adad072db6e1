"""The geometry paper's Figure 2: correlations between all RDMs."""

from io import BytesIO
from itertools import groupby, product
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from replication._compute import Array
from replication.papers.color_geometry import published
from replication.papers.color_geometry.exhibits import Rdms
from replication.report.figures import canvas
from replication.report.figures.heat import colour_scale, column_label, heat_map
from replication.suite.schema import Report

_LEFT, _SIDE, _HEIGHT = 0.95, 2.7, 3.45
_MOST_ROW_LABELS = 36


class Correlations(NamedTuple):
    title: str
    cells: list[tuple[str, str]]  # language, encoder
    rho: Array


def matrices(data: Rdms | None) -> list[Correlations]:
    """Ours, the paper's for the same cells where that says something more, and the paper's."""
    table = published.figure2()
    cells = [(language, encoder) for language, encoder in table.index.str.split("/")]
    whole = Correlations(f"Published, all {len(cells)} cells", cells, table.to_numpy())
    if data is None:
        return [whole]
    ours = list(product(data.languages, data.encoders))
    found = [Correlations(f"Ours, {len(ours)} cells", ours, np.array(data.correlations, float))]
    if ours != cells and len(set(ours) & set(cells)) > 1:
        names = ["/".join(cell) for cell in ours]
        same = table.reindex(index=names, columns=names).to_numpy()
        found.append(Correlations("Published, the same cells", ours, same))
    return [*found, whole]


@canvas.styled()
def panels(data: Rdms) -> list[canvas.Panel]:
    return [_panel(matrix) for matrix in matrices(data)]


@canvas.styled()
def correlations_png(report: Report) -> bytes:
    """Our matrix beside the published one, or that alone if the run has no geometry."""
    shown = matrices(Rdms(**data) if (data := report.exhibits.get("rdms")) else None)[:2]
    figure = canvas.sheet(_HEIGHT + 0.3, (canvas.WIDTH + 0.1) * len(shown))
    for at, matrix in enumerate(shown):
        _draw(figure, matrix, at * (canvas.WIDTH + 0.1), 0.3, matrix.title)
    png = BytesIO()
    figure.savefig(png, format="png", dpi=130, metadata={"Software": None})
    return png.getvalue()


def _panel(matrix: Correlations) -> canvas.Panel:
    figure = canvas.sheet(_HEIGHT)
    _draw(figure, matrix, 0, 0.03)
    alt = f"{matrix.title}: heat map of the correlations between RDMs, grouped by language."
    return canvas.panel(figure, matrix.title, alt)


def _draw(figure: Figure, matrix: Correlations, left: float, top: float, title: str = "") -> None:
    count = len(matrix.cells)
    axes = canvas.place(figure, left + _LEFT, top, _SIDE, _SIDE)
    image = heat_map(axes, np.where(np.eye(count), np.nan, matrix.rho), "RdBu_r", (-1, 1))
    axes.text(0.5, 1.03, title, ha="center", size=10, transform=axes.transAxes)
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
        canvas.row_label(axes, row, canvas.label(" ".join(cell), 16), size=min(7, 185 / count))
    box = left + _LEFT + 0.1, top + _SIDE + 0.28, _SIDE - 0.2, 0.07
    colour_scale(figure, image, box, "Spearman ρ between RDMs")
