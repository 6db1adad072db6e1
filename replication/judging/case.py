"""One body of evidence with its analyses, which the claims share so that nothing is run twice."""

from functools import cached_property

from replication.analysis.blues import BluesAnalysis
from replication.analysis.geometry import GeometryAnalysis
from replication.analysis.probes import ProbeAnalysis
from replication.analysis.topology import TopologyAnalysis
from replication.evidence.parts import Evidence


class Case:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.topology = TopologyAnalysis(evidence)
        self.blues = BluesAnalysis(evidence)
        self.probes = ProbeAnalysis(self.topology)

    @cached_property
    def geometry(self) -> GeometryAnalysis:
        return GeometryAnalysis(self.evidence.need("geometry"), self.evidence.provenance.settings)
