"""What leads where on the page. Each link has its way back, and none leads to a missing target."""

from typing import NamedTuple

from replication.report.figures.plate import Plate
from replication.report.plates import Plates
from replication.suite import wording
from replication.suite.schema import Report, Result


class Link(NamedTuple):
    text: str
    target: str


class Links:
    def __init__(self, report: Report, plates: Plates) -> None:
        self._report, self._plates = report, plates

    def figures(self, result: Result) -> list[Link]:
        found = []
        if any(plot.link == result.id for plot in self._plates.forest.dots):
            found.append(Link("Ours beside the published values", f"forest-{result.id}"))
        for plate in [*self._plates.rivals, *self._plates.others]:
            if result in self.shown_in(plate):
                found.append(Link(plate.title, f"figure-{plate.name}"))
        return found

    def shown_in(self, plate: Plate) -> list[Result]:
        """The forest has a plot for each claim, which is linked by itself."""
        if plate is self._plates.forest:
            return []
        drawn = {row.link for plot in plate.dots for row in plot.rows}
        return [x for x in self._report.results if plate.name in x.figures or x.id in drawn]

    def probes(self, claim: Result) -> list[Result]:
        return [probe for probe in self._report.probes if claim.id in probe.bears_on]

    def claims(self, probe: Result) -> list[Result]:
        return [claim for claim in self._report.claims if claim.id in probe.bears_on]

    def by_verdict(self) -> dict[str, list[Result]]:
        """What did not pass comes first, since a reader looks for it first."""
        order = sorted(wording.SYMBOLS, key=lambda verdict: verdict == "PASS")
        groups = {name: [x for x in self._report.claims if x.verdict == name] for name in order}
        return {name: claims for name, claims in groups.items() if claims}
