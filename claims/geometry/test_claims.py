"""The rules of the geometry paper's eight claims. claims.toml has them in words, with the bounds.

What follows a claim's id are its side checks, which only add to the report.
"""

from replication.authoring import Finding, claim
from replication.claims.geometry import PAPER
from replication.claims.geometry.study import side_checks
from replication.claims.geometry.study.analysis import GeometryCase
from replication.rsa.cells import Cells

BOUND = PAPER.bounds


@claim(
    "geometry.language-over-encoder",
    side_checks.like_for_like,
    side_checks.both_means,
    side_checks.one_tokenizer,
    side_checks.signature,
    side_checks.over_concepts,
    side_checks.over_languages,
    side_checks.floor_and_ceiling,
    side_checks.disjoint_halves,
    side_checks.null_models,
)
def test_language_outweighs_encoder(case: GeometryCase, finding: Finding) -> None:
    case.require_enough_cells()
    finding.present(case.grid.delta, case.published.of(Cells.advantage))
    finding.present(case.grid.same_language, case.published.of(Cells.same_language))


@claim(
    "geometry.language-prototype",
    side_checks.like_for_like,
    side_checks.our_classifier,
    side_checks.one_tokenizer,
    side_checks.null_models,
)
def test_an_rdm_gives_away_its_language(case: GeometryCase, finding: Finding) -> None:
    case.require_enough_cells()
    grid, published = case.grid, case.published
    finding.present(grid.language_accuracy, published.of(Cells.language_accuracy))
    # Shuffled languages only show that there is some language structure, not that it leads.
    finding.present(grid.accuracy_lead, published.of(Cells.accuracy_lead), interval_too=True)


# The next two restate the first, so they need a grid on which it can be judged. The paper gives no
# figures for them, and their floor comes from its overall Δ.


@claim("geometry.no-single-term")
def test_no_single_term_drives_it(case: GeometryCase, finding: Finding) -> None:
    case.require_enough_cells()
    for delta in case.grid.without_each_concept:
        finding.present(delta, floor=case.published.of(Cells.advantage))


@claim("geometry.disjoint-samples", side_checks.left_out_of_fifths)
def test_it_holds_in_five_disjoint_samples(case: GeometryCase, finding: Finding) -> None:
    case.require_enough_cells()
    for delta in case.grid.in_each_fifth:
        finding.present(delta, floor=case.published.of(Cells.advantage))


@claim("geometry.sentence-invariant", side_checks.projections)
def test_the_sentences_hardly_matter(case: GeometryCase, finding: Finding) -> None:
    measured, projected = case.split_half_reliability(), case.projected_reliability()
    finding.within(measured, BOUND["reliability"], 1, closed=True, at_best=projected)


@claim("geometry.english-pair")
def test_mbert_and_xlmr_agree_on_english(case: GeometryCase, finding: Finding) -> None:
    finding.present(case.english_pair(), case.published.english_pair())


@claim("geometry.mmbert-reliability", side_checks.mmbert)
def test_weak_rows_are_unreliable_cells(case: GeometryCase, finding: Finding) -> None:
    finding.present(case.lead_over_mmbert(), case.published.mmbert_lead())
    finding.present(case.reliability_and_agreement(), floor=BOUND["correlation"])


@claim("geometry.figure2-pattern", side_checks.shared_cells)
def test_the_matrix_has_the_published_pattern(case: GeometryCase, finding: Finding) -> None:
    finding.present(case.pattern(), floor=BOUND["correlation"])
