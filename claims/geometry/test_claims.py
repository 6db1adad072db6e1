"""The geometry paper's eight claims. What follows an id only adds to the report."""

from replication.authoring import Finding, claim
from replication.claims.geometry.study import side_checks
from replication.claims.geometry.study.analysis import GeometryCase
from replication.rsa.cells import Cells


@claim(
    "geometry.language-over-encoder",
    side_checks.language_over_encoder,
    side_checks.tokenizers,
    side_checks.signature,
    side_checks.over_concepts,
    side_checks.over_languages,
    side_checks.baseline_and_ceiling,
    side_checks.disjoint_halves,
    side_checks.for_delta,
)
def test_language_outweighs_encoder(case: GeometryCase, finding: Finding) -> None:
    finding.present(case.grid.delta, case.published.of(Cells.advantage))
    finding.present(case.grid.same_language, case.published.of(Cells.same_language))


@claim(
    "geometry.language-prototype",
    side_checks.language_prototype,
    side_checks.tokenizers,
    side_checks.for_accuracy,
)
def test_an_rdm_gives_away_its_language(case: GeometryCase, finding: Finding) -> None:
    finding.present(case.grid.language_accuracy, case.published.of(Cells.language_accuracy))
    finding.present(case.grid.accuracy_lead, case.published.of(Cells.accuracy_lead))


# The paper gives no figures for the next two. Their floor comes from its overall Δ.


@claim("geometry.no-single-term", side_checks.delta)
def test_no_single_term_drives_it(case: GeometryCase, finding: Finding) -> None:
    for delta in case.grid.without_each_concept:
        finding.present(delta, floor=case.published.of(Cells.advantage))


@claim("geometry.disjoint-samples", side_checks.delta, side_checks.fifths)
def test_it_holds_in_five_disjoint_samples(case: GeometryCase, finding: Finding) -> None:
    for delta in case.grid.in_each_fifth:
        finding.present(delta, floor=case.published.of(Cells.advantage))


@claim("geometry.sentence-invariant", side_checks.sentence_invariant)
def test_the_sentences_hardly_matter(case: GeometryCase, finding: Finding) -> None:
    finding.within(case.projected_reliability(), 0.80, 1, closed=True)


@claim("geometry.english-pair", side_checks.rho)
def test_mbert_and_xlmr_agree_on_english(case: GeometryCase, finding: Finding) -> None:
    finding.present(case.english_pair(), case.published.english_pair())


@claim("geometry.mmbert-reliability", side_checks.mmbert_reliability)
def test_weak_rows_are_unreliable_cells(case: GeometryCase, finding: Finding) -> None:
    finding.present(case.lead_over_mmbert(), case.published.mmbert_lead())
    finding.present(case.reliability_and_agreement(), floor=0.2)


@claim("geometry.figure2-pattern", side_checks.figure2_pattern)
def test_the_matrix_has_the_published_pattern(case: GeometryCase, finding: Finding) -> None:
    finding.present(case.pattern(), floor=0.2)
