"""The claims of "Language Organizes Color Geometry in Multilingual Encoders" (Brežģis, 2026)."""

from typing import Any

from replication.errors import UnavailableError
from replication.geometry.grid import Grid
from replication.papers.color_geometry import beside
from replication.papers.color_geometry.effects import GeometryAnalysis
from replication.papers.color_geometry.probes.adjectives import Adjectives
from replication.suite.judging.case import Case
from replication.suite.judging.claim import claim
from replication.suite.judging.finding import Finding, half
from replication.suite.wording import span


@claim("geometry.language-over-encoder", beside.language_over_encoder)
def test_language_outweighs_encoder(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.present(geometry.advantage(), geometry.published.of(Grid.advantage))
    finding.present(geometry.same_language(), geometry.published.of(Grid.same_language))


@claim("geometry.language-prototype", beside.language_prototype)
def test_an_rdm_gives_away_its_language(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.present(geometry.language_accuracy(), geometry.published.of(Grid.language_accuracy))
    finding.present(geometry.accuracy_lead(), geometry.published.of(Grid.accuracy_lead))


@claim("geometry.no-single-term", beside.range_of_advantage)
def test_no_single_term_drives_it(geometry: GeometryAnalysis, finding: Finding) -> None:
    for advantage in geometry.without_each_concept():
        finding.present(advantage, geometry.published.of(Grid.advantage))


@claim("geometry.disjoint-samples", beside.range_of_advantage)
def test_it_holds_in_five_disjoint_samples(geometry: GeometryAnalysis, finding: Finding) -> None:
    for advantage in geometry.in_each_fifth():
        finding.present(advantage, geometry.published.of(Grid.advantage))


@claim("geometry.sentence-invariant", beside.sentence_invariant)
def test_the_sentences_hardly_matter(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.within(geometry.reliability(projected=True), 0.80, 1, closed=True)


@claim("geometry.english-pair", beside.english_pair)
def test_mbert_and_xlmr_agree_on_english(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.present(geometry.english_pair(), geometry.published.english_pair())


@claim("geometry.mmbert-reliability", beside.mmbert_reliability)
def test_weak_rows_are_unreliable_cells(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.present(geometry.lead_over("mmbert"), geometry.published.mmbert_lead())
    finding.present(geometry.reliability_and_agreement(), floor=0.2)


@claim("geometry.figure2-pattern", beside.figure2_pattern)
def test_the_matrix_has_the_published_pattern(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.present(geometry.pattern(), floor=0.2)


# The probes: our questions, not the paper's claims. They never fail a run.


@claim("probe.color-specific")
def test_is_it_about_colour(adjectives: Adjectives, finding: Finding) -> None:
    lead, color, adjective = adjectives.advantages()
    finding.present(lead, floor=half(color))
    finding.ours = f"Δ {span([finding.show(color)])} vs {span([finding.show(adjective)])}"


@claim("probe.beyond-spelling")
def test_is_it_more_than_spelling(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.present(geometry.advantage_beyond_form(), floor=half(geometry.advantage()))
    finding.ours = f"Δ {span(finding.parts)}, from {span([finding.show(geometry.advantage())])}"


@claim("probe.needs-training")
def test_needs_training(case: Case[Any]) -> None:
    case.need("untrained")
    raise UnavailableError("its evidence is stored, and its rule is not yet applied")


@claim("probe.needs-context")
def test_needs_context(case: Case[Any]) -> None:
    case.need("alone")
    raise UnavailableError("its evidence is stored, and its rule is not yet applied")


@claim("probe.needs-encoder")
def test_needs_encoder(case: Case[Any]) -> None:
    case.need("counts")
    raise UnavailableError("its evidence is stored, and its rule is not yet applied")


@claim("probe.across-genres")
def test_across_genres(case: Case[Any]) -> None:
    case.need("genres")
    raise UnavailableError("its evidence is stored, and its rule is not yet applied")


@claim("probe.other-encoders")
def test_other_encoders(case: Case[Any]) -> None:
    case.need("others")
    raise UnavailableError("its evidence is stored, and its rule is not yet applied")


@claim("probe.own-rdm")
def test_own_rdm(case: Case[Any]) -> None:
    case.need("model")
    raise UnavailableError("its evidence is stored, and its rule is not yet applied")


@claim("probe.human-colour")
def test_human_colour() -> None:
    raise UnavailableError("its rule is not yet applied")
