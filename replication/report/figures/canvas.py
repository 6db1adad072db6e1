"""Panels narrow enough for a phone, laid out in inches: a layout engine would triple the time."""

import math
import textwrap
import warnings
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

WIDTH = 3.7
OURS, PUBLISHED, INK, FAINT = "#0b5cad", "#c25e00", "#1c2128", "#d0d5dc"
SMALL = 8
_SIGNATURES = {
    "svg": ("Date", "Creator", "Format", "Type"),
    "pdf": ("CreationDate", "Creator", "Producer"),
    "png": ("Software",),
}
_STYLE = {
    "text.parse_math": False,  # `$x$` in a name is text
    "svg.fonttype": "none",  # the browser sets the text, in any script
    "svg.hashsalt": "replication",  # ids are otherwise random
    "pdf.fonttype": 42,  # text that can be searched, which publishers ask for
    "font.size": 8.5,
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "text.color": INK,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "xtick.labelsize": SMALL,
    "xtick.major.size": 2.5,
}


@dataclass(frozen=True)
class Panel:
    title: str
    alt: str
    svg: bytes
    figure: Figure = field(compare=False, repr=False)  # for other formats than the page's

    @property
    def uri(self) -> str:
        return f"data:image/svg+xml;base64,{b64encode(self.svg).decode()}"


@contextmanager
def styled() -> Iterator[None]:
    """Draw whatever the user's matplotlibrc says, and leave their settings as they were."""
    with style.context(_STYLE, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def sheet(height: float, width: float = WIDTH) -> Figure:
    return Figure((width, height))


def place(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    """Axes with no y ticks, by their inches from the top left corner."""
    across, down = figure.get_size_inches()
    box = left / across, 1 - (top + height) / down, width / across, height / down
    axes = figure.add_axes(box)
    axes.yaxis.set_visible(False)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(FuncFormatter(_tick))
    return axes


def ticks(low: float, high: float) -> dict[float, str]:
    """A few round values, with their labels.

    They reach the page's text, which an audit compares under any version of matplotlib.
    """
    least = (high - low) / 5
    power = 10.0 ** math.floor(math.log10(least))
    step = next(size * power for size in (1, 2, 5, 10, 20) if size * power >= least)
    multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
    return {at * step: _tick(at * step) for at in multiples}


def _tick(value: float, _position: int = 0) -> str:
    """Without the leading zero, as in the tables."""
    return "−" * (round(float(value), 12) < 0) + (f"{round(abs(value), 12):g}".lstrip("0") or "0")


def rows(count: int, pitch: float, left: float, xlabel: str = "") -> tuple[Figure, Axes]:
    """A plot of `count` rows, the first at the top, with `left` inches for their labels."""
    height = count * pitch
    figure = sheet(height + (0.48 if xlabel else 0.3))
    axes = place(figure, left, 0.05, WIDTH - left - 0.18, height)
    axes.set_ylim(count - 0.5, -0.5)
    axes.set_xlabel(xlabel)
    return figure, axes


def row_label(axes: Axes, row: float, text: str, **font: Any) -> None:
    """Plain text, since a tick costs ten times as much to draw."""
    font = {"ha": "right", "va": "center", "size": SMALL, **font}
    axes.text(-0.02, row, text, transform=axes.get_yaxis_transform(), **font)


def label(name: str, limit: int) -> str:
    """A name that fits its margin, without the control characters that XML forbids."""
    text = "".join(char if char.isprintable() else " " for char in name)
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def wrapped(name: str, letters: int) -> list[str]:
    """In about four lines at most."""
    return textwrap.wrap(label(name, 4 * letters), letters)


def panel(figure: Figure, title: str, alt: str) -> Panel:
    return Panel(title, alt, saved(figure, "svg"), figure)


def saved(figure: Figure, kind: str, **options: Any) -> bytes:
    """Without a date or a signature, so that the same figure is the same file."""
    file = BytesIO()
    figure.savefig(file, format=kind, metadata=dict.fromkeys(_SIGNATURES[kind]), **options)
    return file.getvalue()
