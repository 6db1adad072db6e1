"""A figure as a paper hands it to the report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from replication.report.figures.dots import Dots


@dataclass(frozen=True)
class Panel:
    """`draw` is given an empty Figure, if the picture is wanted. C0 is ours, and C1 published."""

    title: str
    alt: str  # what it shows, for a reader who cannot see it
    draw: "Callable[[Figure], object]"
    size: tuple[float, float] = (3.7, 3.0)  # in inches; this width suits a phone and a column


@dataclass(frozen=True)
class Plate:
    name: str  # for links and file names; a claim lists it under `figures`
    title: str
    caption: str
    panels: Sequence[Panel] = ()
    table: Sequence[Sequence[str]] = ()  # the headers, then the rows
    dots: "Sequence[Dots]" = ()  # the report's own plots, shown after the panels
    study: str = ""  # the paper whose terms it uses; the report fills it in
