"""A figure as a paper hands it to the report."""

from collections.abc import Sequence
from dataclasses import dataclass

from replication.report.figures.canvas import Panel
from replication.report.figures.dots import Dots


@dataclass(frozen=True)
class Plate:
    name: str  # for links and file names; a claim lists it under `figures`
    title: str
    caption: str
    panels: Sequence[Panel] = ()
    table: Sequence[Sequence[str]] = ()  # in place of panels: the headers, then the rows
    dots: Sequence[Dots] = ()  # shown after the panels
    study: str = ""  # the paper whose terms it uses; the report fills it in
