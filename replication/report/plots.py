"""What a paper hands to the report for its figures. Nothing is drawn until a picture is wanted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from replication._compute import Array

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Panel:
    """One picture of a figure.

    Args:
        title: Printed above the picture.
        alt: What it shows, for a reader who cannot see it.
        draw: Called with an empty matplotlib Figure. By convention the first style of the cycle,
            `C0`, marks the run's values, and `C1` the published ones.
        size: Width and height in inches. The default width suits a phone and a paper's column.

    Examples:
        >>> from matplotlib.figure import Figure
        >>> from replication.authoring import Panel
        >>> panel = Panel("By layer", "A rising line.", lambda x: x.subplots().plot([0.1, 0.4]))
        >>> _ = panel.draw(figure := Figure(panel.size))
        >>> len(figure.axes)
        1
    """

    title: str
    alt: str
    draw: "Callable[[Figure], object]"
    size: tuple[float, float] = (3.7, 3.0)


@dataclass(frozen=True)
class Plate:
    """A figure of the report: its panels, or a table, under one title and caption.

    `Paper.figures` returns these. `replication export` writes each as a PDF, a page to a panel.

    Args:
        name: Names it in links and file names. A claim lists it under `figures`.
        title: Its heading.
        caption: How to read it.
        panels: Its pictures.
        table: Text to set as a table: the headers, then the rows.
        where: Whether it belongs to the section "Where the effects lie".

    Examples:
        >>> from replication.authoring import Plate
        >>> rows = [["Language", "Lines"], ["English", "48"]]
        >>> Plate("lines", "The text", "How many lines were read.", table=rows).name
        'lines'
    """

    name: str
    title: str
    caption: str
    panels: Sequence[Panel] = ()
    table: Sequence[Sequence[str]] = ()
    where: bool = False


def rounded(array: Array) -> Any:
    """An array as `report.json` holds it: nested lists, to four places, with None for NaN."""
    values = array.astype(float).round(4).astype(object)
    values[~np.isfinite(array)] = None
    return values.tolist()
