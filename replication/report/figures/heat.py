"""Heat maps and their colour scales."""

from collections.abc import Sequence
from typing import Any

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from replication._compute import Array
from replication.report.figures.canvas import SMALL, place

_BLANK = "#c9ccd1"


def heat_map(axes: Axes, values: Array, colours: str, limits: tuple[float, float]) -> AxesImage:
    """One pixel a cell, which keeps the file small. Undefined cells are grey."""
    axes.set_axis_off()
    scale = colormaps[colours].with_extremes(bad=_BLANK)
    low, high = limits
    return axes.imshow(values, scale, vmin=low, vmax=high, interpolation="none", aspect="auto")


def column_label(axes: Axes, column: float, text: str, **font: Any) -> None:
    font = {"ha": "center", "va": "top", "size": SMALL, **font}
    axes.text(column, -0.02, text, transform=axes.get_xaxis_transform(), **font)


def colour_scale(figure: Figure, image: AxesImage, box: Sequence[float], name: str) -> None:
    """`box` is the bar's left, top, width and height."""
    axes = place(figure, *box)
    low, high = image.get_clim()
    ramp = [[low + (high - low) * step / 63 for step in range(64)]]
    extent = low, high, 0, 1
    axes.imshow(ramp, image.get_cmap(), extent=extent, interpolation="none", aspect="auto")
    axes.set_xlabel(name, size=SMALL, labelpad=2)
