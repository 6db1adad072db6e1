"""Every RDM, a panel for each language."""

import math

import numpy as np
from scipy.spatial.distance import squareform
from scipy.stats import rankdata

from replication._compute import Array
from replication.papers.color_geometry.exhibits import Rdms
from replication.report.figures import canvas
from replication.report.figures.heat import column_label, heat_map

_COLUMNS, _LEFT, _SIDE, _GAP, _TITLE, _FOOT = 2, 0.65, 1.45, 0.1, 0.22, 0.55


@canvas.styled()
def panels(data: Rdms) -> list[canvas.Panel]:
    rdms = np.array(data.rdms, float).reshape(len(data.languages), len(data.encoders), -1)
    return [_language(data, *each) for each in zip(data.languages, rdms, strict=True)]


def ranked(rdm: Array) -> Array:
    """The square of a condensed RDM's ranks, which are all that Spearman ρ reads."""
    square: Array = squareform(rankdata(rdm, nan_policy="omit"), checks=False)
    np.fill_diagonal(square, np.nan)
    return square


def _language(data: Rdms, language: str, rdms: Array) -> canvas.Panel:
    lines = math.ceil(len(rdms) / _COLUMNS)
    bottom = lines * (_TITLE + _SIDE) + _FOOT
    figure = canvas.sheet(bottom + 0.2)
    names = [canvas.label(concept.lower(), 8) for concept in data.concepts]
    size = min(8.5, 72 * _SIDE / len(names))
    for at, (encoder, rdm) in enumerate(zip(data.encoders, rdms, strict=True)):
        line, column = divmod(at, _COLUMNS)
        left, top = _LEFT + column * (_SIDE + _GAP), _TITLE + line * (_TITLE + _SIDE)
        axes = canvas.place(figure, left, top, _SIDE, _SIDE)
        heat_map(axes, ranked(rdm), "viridis", (0, len(rdm)))
        axes.text(0.5, 1.04, canvas.label(encoder, 20), ha="center", transform=axes.transAxes)
        for index, name in enumerate(names if column == 0 else []):
            canvas.row_label(axes, index, name, size=size)
            if line == lines - 1:
                column_label(axes, index, name, size=size, rotation=90)
    figure.text(0.5, 0.015, "dark is near, yellow is far", ha="center", size=canvas.SMALL)
    alt = f"Heat maps of the RDMs of {language} in {', '.join(data.encoders)}."
    return canvas.panel(figure, language, alt)
