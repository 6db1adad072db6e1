"""Does the language signature remain once spelling and tokenization are taken out?"""

from replication.papers.color_geometry.effects import GeometryAnalysis
from replication.papers.color_geometry.probes.comparison import Comparison
from replication.papers.color_geometry.settings import GeometrySettings
from replication.stats.effect import Effect
from replication.suite.judging.case import Case
from replication.suite.judging.finding import Finding


class BeyondForm(Comparison):
    def __init__(self, case: Case[GeometrySettings]) -> None:
        geometry = self._geometry = case.shared(GeometryAnalysis)
        whole = geometry.grid.advantage(geometry.rho)
        labels = "of the encoders", "with spelling and piece counts taken out"
        super().__init__(whole, geometry.beyond_form, geometry.lines, *labels)

    # These two keep the keys that stored runs know them by.
    def explained(self) -> Effect:
        return self._geometry.advantage()

    def other(self) -> Effect:
        return self._geometry.advantage_beyond_form()


def side_checks(form: BeyondForm, finding: Finding) -> None:
    form.tell(finding, "With spelling and piece counts taken out, {} of the effect remains")
