"""Questions that the papers leave open. These are not their claims, and never fail a run."""

from replication.analysis.geometry import GeometryAnalysis
from replication.analysis.probes import ProbeAnalysis
from replication.analysis.topology import TopologyAnalysis
from replication.judging.claim import claim
from replication.judging.finding import Finding
from replication.published import H1, Cell
from replication.report.wording import span
from replication.stats.effect import Effect


def half(effect: Effect) -> float:
    """A probe's floor. With no effect to explain, only a lead below 0 answers no."""
    return max(effect.estimate or 0, 0) / 2


def h1_leads(
    topology: TopologyAnalysis, finding: Finding, cell: Cell, rivals: list[tuple[Effect, Effect]]
) -> None:
    own = finding.show(topology.separation_within_length("color", cell))
    for lead, rival in rivals:
        finding.present(lead, floor=half(own))
        finding.show(rival)
    finding.ours = f"lead in S {span(finding.parts)}"


@claim("probe.color-specific")
def test_is_it_about_colour(probes: ProbeAnalysis, finding: Finding) -> None:
    lead, color, adjective = probes.domains()
    finding.present(lead, floor=half(color))
    finding.ours = f"Δ {span([finding.show(color)])} vs {span([finding.show(adjective)])}"


@claim("probe.beyond-spelling")
def test_is_it_more_than_spelling(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.present(geometry.advantage_beyond_form(), floor=half(geometry.advantage()))
    finding.ours = f"Δ {span(finding.parts)}, from {span([finding.show(geometry.advantage())])}"


@claim("probe.word-order")
def test_is_it_word_order(
    probes: ProbeAnalysis, topology: TopologyAnalysis, finding: Finding
) -> None:
    for cell in H1:
        h1_leads(topology, finding, cell, [probes.shuffled(cell)])


@claim("probe.loops")
def test_is_it_loops(probes: ProbeAnalysis, topology: TopologyAnalysis, finding: Finding) -> None:
    for cell in H1:
        h1_leads(topology, finding, cell, [probes.components(cell), probes.entropy(cell)])


@claim("probe.language-not-genre")
def test_is_it_language_or_genre(
    probes: ProbeAnalysis, topology: TopologyAnalysis, finding: Finding
) -> None:
    for cell in H1:
        h1_leads(topology, finding, cell, probes.genre(cell))
