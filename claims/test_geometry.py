"""The claims of "Language Organizes Color Geometry in Multilingual Encoders" (Brežģis, 2026)."""

from replication.geometry.grid import Grid
from replication.papers.color_geometry import side_checks, stand_ins
from replication.papers.color_geometry.effects import GeometryAnalysis
from replication.papers.color_geometry.probes import (
    adjectives,
    context,
    genres,
    human,
    likeness,
    model_rdm,
    other_encoders,
    spelling,
    training,
    word_counts,
)
from replication.suite.judging.claim import claim
from replication.suite.judging.finding import Finding, half, half_of


@claim(
    "geometry.language-over-encoder",
    side_checks.language_over_encoder,
    side_checks.over_concepts,
    side_checks.over_languages,
    side_checks.baseline,
    side_checks.ceiling,
    side_checks.disjoint_halves,
    stand_ins.for_advantage,
    stand_ins.embedding_layer,
)
def test_language_outweighs_encoder(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.present(geometry.advantage(), geometry.published.of(Grid.advantage))
    finding.present(geometry.same_language(), geometry.published.of(Grid.same_language))


@claim(
    "geometry.language-prototype",
    side_checks.language_prototype,
    stand_ins.for_accuracy,
    stand_ins.embedding_layer,
)
def test_an_rdm_gives_away_its_language(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.present(geometry.language_accuracy(), geometry.published.of(Grid.language_accuracy))
    finding.present(geometry.accuracy_lead(), geometry.published.of(Grid.accuracy_lead))


# The paper gives no figures for the next two. Their floor comes from its overall Δ.


@claim("geometry.no-single-term", side_checks.range_of_advantage)
def test_no_single_term_drives_it(geometry: GeometryAnalysis, finding: Finding) -> None:
    for advantage in geometry.without_each_concept():
        finding.present(advantage, floor=half_of(geometry.published.of(Grid.advantage)))


@claim("geometry.disjoint-samples", side_checks.range_of_advantage)
def test_it_holds_in_five_disjoint_samples(geometry: GeometryAnalysis, finding: Finding) -> None:
    for advantage in geometry.in_each_fifth():
        finding.present(advantage, floor=half_of(geometry.published.of(Grid.advantage)))


@claim("geometry.sentence-invariant", side_checks.sentence_invariant)
def test_the_sentences_hardly_matter(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.within(geometry.reliability(projected=True), 0.80, 1, closed=True)


@claim("geometry.english-pair", side_checks.english_pair)
def test_mbert_and_xlmr_agree_on_english(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.present(geometry.english_pair(), geometry.published.english_pair())


@claim("geometry.mmbert-reliability", side_checks.mmbert_reliability)
def test_weak_rows_are_unreliable_cells(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.present(geometry.lead_over("mmbert"), geometry.published.mmbert_lead())
    finding.present(geometry.reliability_and_agreement(), floor=0.2)


@claim("geometry.figure2-pattern", side_checks.figure2_pattern)
def test_the_matrix_has_the_published_pattern(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.present(geometry.pattern(), floor=0.2)


# The probes: our questions, not the paper's claims. They never fail a run.


@claim("probe.color-specific", adjectives.side_checks)
def test_is_it_about_colour(domains: adjectives.Adjectives, finding: Finding) -> None:
    finding.against_floor(domains.lost(), half(domains.explained()))


@claim("probe.beyond-spelling", spelling.side_checks)
def test_is_it_more_than_spelling(form: spelling.BeyondForm, finding: Finding) -> None:
    finding.against_floor(form.other(), half(form.explained()))


@claim("probe.needs-training", training.side_checks)
def test_does_it_take_training(untrained: training.Untrained, finding: Finding) -> None:
    finding.against_floor(untrained.lost(), half(untrained.explained()))


@claim("probe.needs-context", context.side_checks)
def test_does_it_take_context(alone: context.Alone, finding: Finding) -> None:
    finding.against_floor(alone.lost(), half(alone.explained()))


@claim("probe.needs-encoder", word_counts.side_checks)
def test_does_it_take_a_network(counts: word_counts.WordCounts, finding: Finding) -> None:
    finding.against_floor(counts.lost(), half(counts.explained()))


@claim("probe.across-genres", genres.side_checks)
def test_does_it_hold_in_another_genre(corpora: genres.AcrossGenres, finding: Finding) -> None:
    finding.against_floor(corpora.other(), half(corpora.explained()))


@claim("probe.other-encoders", other_encoders.side_checks)
def test_does_it_hold_in_other_encoders(
    others: other_encoders.OtherEncoders, finding: Finding
) -> None:
    finding.against_floor(others.other(), half(others.explained()))


@claim("probe.human-colour", human.side_checks)
def test_is_it_like_human_colour_space(people: human.HumanColour, finding: Finding) -> None:
    finding.against_floor(people.agreement(), likeness.FLOOR)


@claim("probe.own-rdm", model_rdm.side_checks)
def test_is_it_like_the_users_model(own: model_rdm.OwnModel, finding: Finding) -> None:
    finding.against_floor(own.agreement(), likeness.FLOOR)
