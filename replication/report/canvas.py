"""Panels as SVG and PDF. With no date, signature or random id, one panel is always one file."""

import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from matplotlib import style
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from replication._terminal import plain
from replication.report.plots import Panel

_NO_GLYPH = "Glyph .* missing|Matplotlib currently does not support"
_LETTERS = 13  # of a title, in an inch
_STYLE = Path(__file__).with_name("figures.mplstyle")


def svg(panel: Panel, titled: bool = False) -> str:
    file = BytesIO()
    with _styled():
        warnings.filterwarnings("ignore", _NO_GLYPH)  # the font only measures an SVG's text
        unsigned = dict.fromkeys(("Date", "Creator", "Format", "Type"))
        _drawn(panel, titled).savefig(file, format="svg", metadata=unsigned)
    return "\n".join(map(plain, file.getvalue().decode().split("\n")))


def pdf(panels: Sequence[Panel]) -> bytes | None:
    """A page for each. None if the font lacks a character, which would be drawn as a box."""
    file, unsigned = BytesIO(), dict.fromkeys(("CreationDate", "Creator", "Producer"))
    with _styled():
        warnings.filterwarnings("error", _NO_GLYPH)
        try:
            with PdfPages(file, metadata=unsigned) as pages:
                for panel in panels:
                    pages.savefig(_drawn(panel, titled=True))
        except UserWarning:
            return None
    return file.getvalue()


@contextmanager
def _styled() -> Iterator[None]:
    """Draw whatever the user's matplotlibrc says, and leave their settings as they were."""
    with style.context(_STYLE, after_reset=True), warnings.catch_warnings():
        yield


def _drawn(panel: Panel, titled: bool) -> Figure:
    """The page prints a panel's title above it, but a file must hold its own."""
    width, height = panel.size
    title = textwrap.wrap(plain(panel.title), int(width * _LETTERS)) if titled else []
    figure = Figure((width, height + 0.17 * len(title)), layout="constrained")
    if title:
        figure.suptitle("\n".join(title), x=0.01, ha="left", size=9)
    panel.draw(figure)
    return figure
