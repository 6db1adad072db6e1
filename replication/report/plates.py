"""Every figure of a report. One with no evidence is left out."""

from dataclasses import replace

from replication.report.figures import curves, forest, rivals
from replication.report.figures.plate import Plate
from replication.suite.registry import papers
from replication.suite.schema import Report


class Plates:
    def __init__(self, report: Report) -> None:
        self.rivals = rivals.plates(report)
        self.variants = {x.id: curves.plate(x) for x in report.claims if x.robustness}
        self.forest = forest.plate(report.claims)
        studies = dict.fromkeys([*report.papers, *(result.study for result in report.results)])
        self.others = [self.forest] * bool(self.forest.dots) + [
            replace(plate, study=study)
            for study in studies
            if study in papers()
            for plate in papers()[study].figures(report)
        ]

    @property
    def every(self) -> list[Plate]:
        return [*self.rivals, *self.others, *self.variants.values()]
