"""Every figure of a report. One with no evidence is left out."""

from dataclasses import replace

from replication.report.figures import curves, forest, rivals
from replication.report.figures.canvas import Panel
from replication.report.figures.plate import Plate
from replication.suite.registry import papers
from replication.suite.schema import Report


class _Blank(Panel):
    """A panel's words without its picture, for an audit of a page's text."""

    uri = "data:image/svg+xml;base64,"


class Plates:
    def __init__(self, report: Report, pictures: bool = True) -> None:
        def shown(plate: Plate) -> Plate:
            blank = [_Blank(**vars(panel)) for panel in plate.panels]
            return plate if pictures else replace(plate, panels=blank)

        self.rivals = rivals.plates(report)
        self.variants = {x.id: shown(curves.plate(x)) for x in report.claims if x.robustness}
        self.forest = forest.plate(report.claims)
        studies = dict.fromkeys([*report.papers, *(result.study for result in report.results)])
        self.others = [self.forest] * bool(self.forest.dots) + [
            replace(shown(plate), study=study)
            for study in studies
            if study in papers()
            for plate in papers()[study].figures(report)
        ]

    @property
    def every(self) -> list[Plate]:
        return [*self.rivals, *self.others, *self.variants.values()]
