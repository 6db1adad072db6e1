"""A paper's effect beside its stand-ins and rivals: what else gives an effect of that size?"""

from replication.report.figures import canvas, dots
from replication.report.figures.dots import Dots, Row
from replication.report.figures.plate import Plate
from replication.suite.registry import papers
from replication.suite.schema import Report

CAPTION = (
    "The first row, and the dashed line, is the paper's effect as we measure it. The other rows "
    "are ours: the same measure with something taken away or put in its place. What reaches the "
    "line gives as large an effect. A row may rest on fewer lines than the first; its name leads "
    "to its result, which compares like with like. Bars are 95% intervals."
)
_HEADING = 0.5


def name(study: str) -> str:
    return f"{study}-rivals"


def plates(report: Report) -> list[Plate]:
    return [
        Plate(name(plot.study), _title(plot), CAPTION, dots=[plot], study=plot.study)
        for plot in _plots(report)
    ]


@canvas.styled()
def rivals_png(report: Report) -> bytes:
    """Every paper's plot in one picture, for a README."""
    if not (plots := _plots(report)):
        raise ValueError("the run has no headline effect with a rival")
    sheet = canvas.sheet(sum(dots.height(plot) + _HEADING for plot in plots), dots.WIDTH)
    top = 0.0
    for plot in plots:
        for down, text, weight in ((0.2, _title(plot), "bold"), (0.39, plot.title, "normal")):
            sheet.text(0.015, 1 - (top + down) / sheet.get_figheight(), text, weight=weight)
        dots.draw(sheet, plot, top + _HEADING)
        top += dots.height(plot) + _HEADING
    return canvas.saved(sheet, "png", dpi=150)


def _title(plot: Dots) -> str:
    return f"{plot.study.capitalize()}: the effect beside its stand-ins and rivals"


def _plots(report: Report) -> list[Dots]:
    studies = dict.fromkeys(claim.study for claim in report.headlines)
    return [plot for study in studies if (plot := _plot(report, study))]


def _plot(report: Report, study: str) -> Dots | None:
    """The headline claims come first in a report, and so the effect itself is the first row."""
    results = [result for result in report.results if result.study == study]
    rows: dict[str, Row] = {}
    for result in results:
        for effect in result.effects:
            if effect.rival:
                rows.setdefault(effect.rival, Row(effect.rival, effect, link=result.id))
    found = list(rows.values())
    if len(found) < 2 or found[0].link != results[0].id:
        return None
    measure = papers()[study].rival_measure if study in papers() else ""
    return Dots(measure, found, study, reference=found[0].estimate)
