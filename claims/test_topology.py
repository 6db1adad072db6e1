"""The claims of "Language-Specific Loop Structure in mBERT Attention Graphs" (Brežģis, 2026)."""

from itertools import product
from math import inf

from replication.papers.attention_loops import blues_side_checks, published, side_checks
from replication.papers.attention_loops.blues import BluesAnalysis
from replication.papers.attention_loops.effects import DOMAINS, TopologyAnalysis
from replication.papers.attention_loops.probes import (
    blues_differ,
    genre,
    loops,
    other_encoder,
    same_content,
    training,
    word_order,
)
from replication.papers.attention_loops.probes.rivals import Rival
from replication.papers.attention_loops.published import H0, H1, MEASURES, TEXT, TRIPLES
from replication.papers.attention_loops.sensitivity import Sensitivity
from replication.papers.attention_loops.variants import RecordedContexts
from replication.stats.effect import Effect
from replication.suite.judging.claim import claim
from replication.suite.judging.finding import Finding, half, half_of, with_holm


@claim("topology.figure1-barcode", side_checks.figure1)
def test_one_head_gives_the_published_barcode(topology: TopologyAnalysis, finding: Finding) -> None:
    error = topology.barcode_error()
    finding.exact(error, error.estimate is not None and error.estimate <= 2e-4, "at most 2e-4")
    figure, pieces = TEXT["figure1"], topology.case.need("figure1").pieces
    split = Effect(name=f"pieces of {figure['word']} ({' '.join(pieces)})", estimate=len(pieces))
    finding.exact(split, pieces == figure["pieces"], " ".join(figure["pieces"]))


def languages_differ(topology: TopologyAnalysis, finding: Finding, domain: str) -> None:
    for measure in MEASURES:
        separation = topology.separation(domain, measure, "all")
        finding.present(separation, published.separation(domain, measure, "all"), floor=0.01)


def matching_shrinks_h0_only(topology: TopologyAnalysis, finding: Finding, domain: str) -> None:
    for measure in H1:
        separation = topology.separation(domain, measure, "matched")
        finding.present(separation, published.separation(domain, measure, "matched"))
    for measure in H0:
        finding.within(topology.fall(domain, measure), -inf, 0)


@claim("topology.language-effect", side_checks.language_effect)
def test_languages_differ_in_topology(topology: TopologyAnalysis, finding: Finding) -> None:
    languages_differ(topology, finding, "color")


@claim("topology.length-control", side_checks.length_control)
def test_matching_for_length_leaves_h1(topology: TopologyAnalysis, finding: Finding) -> None:
    matching_shrinks_h0_only(topology, finding, "color")


@claim("topology.not-color-specific", side_checks.not_color_specific)
def test_adjectives_do_the_same(topology: TopologyAnalysis, finding: Finding) -> None:
    languages_differ(topology, finding, "adjective")
    matching_shrinks_h0_only(topology, finding, "adjective")
    for measure in H1:
        margin = half_of(published.separation("color", measure, "matched"))
        finding.within(topology.domain_gap(measure, "matched"), -margin, margin)


@claim("topology.head-map", side_checks.head_map)
def test_the_same_heads_carry_it(topology: TopologyAnalysis, finding: Finding) -> None:
    for dim in (0, 1):
        finding.present(topology.head_agreement(dim), floor=0.2)


@claim("topology.fertility", side_checks.fertility)
def test_russian_is_cut_finer(topology: TopologyAnalysis, finding: Finding) -> None:
    for other in ("en", "es"):
        floor = half_of(published.fertility_gap(other))
        finding.present(topology.fertility("ru", less=other), floor=floor)


@claim("topology.h0-removed", side_checks.h0_removed, side_checks.under_both_rules)
def test_tokenization_explains_h0(topology: TopologyAnalysis, finding: Finding) -> None:
    for domain, measure in product(DOMAINS, H0):
        beta = topology.beta(domain, measure, "all")
        finding.within(beta, -0.05, 0.05, published.beta(domain, measure, "all"))


@claim(
    "topology.h1-survives-controls",
    side_checks.h1_survives_controls,
    side_checks.under_both_rules,
    side_checks.further_controls,
)
def test_h1_survives_the_controls(topology: TopologyAnalysis, finding: Finding) -> None:
    for domain, measure in product(DOMAINS, H1):
        beta = topology.beta(domain, measure, "matched")
        finding.present(beta, published.beta(domain, measure, "matched"))


@claim("topology.small-effect", side_checks.small_effect)
def test_the_h1_effect_is_small(topology: TopologyAnalysis, finding: Finding) -> None:
    for measure in H1:
        finding.within(topology.excess(measure), 0, 0.10, published.excess())


def blues_are_alike(blues: BluesAnalysis | RecordedContexts, finding: Finding) -> None:
    finding.none_significant([(blues.split(c), published.table1("blues", c)) for c in MEASURES])
    for measure in MEASURES:
        finding.within(blues.direct(measure), -inf, 0.02)


@claim(
    "topology.blues-dont-split",
    blues_side_checks.split,
    blues_side_checks.sensitive_test,
    blues_side_checks.whole_language_effect,
    blues_side_checks.yardstick,
)
def test_the_blues_do_not_split(blues: BluesAnalysis, finding: Finding) -> None:
    blues_are_alike(blues, finding)


@claim("topology.blue-triples", blues_side_checks.triples)
def test_translations_are_no_closer_than_chance(blues: BluesAnalysis, finding: Finding) -> None:
    tests = list(product((0, 1), MEASURES))
    effects = with_holm([blues.triples(blue, measure) for blue, measure in tests])
    for effect, (blue, measure) in zip(effects, tests, strict=True):
        finding.within(effect, -0.01, 0.01, published.table1(TRIPLES[blue], measure))


# The probes: our questions, not the paper's claims. They never fail a run.


def loops_lead(rival: Rival, finding: Finding) -> None:
    """The rival gives less than half of the languages' separation."""
    finding.against_floor(rival.lead, half(rival.own))


def it_recurs(rival: Rival, finding: Finding) -> None:
    """More than half of the languages' separation is found again."""
    finding.against_floor(rival.s, half(rival.own))


@claim("probe.word-order", word_order.describe)
def test_is_it_word_order(order: word_order.WordOrder, finding: Finding) -> None:
    for measure in H1:
        loops_lead(order.shuffled(measure), finding)


@claim("probe.loops", loops.describe)
def test_is_it_loops(summaries: loops.Summaries, finding: Finding) -> None:
    for measure in H1:
        loops_lead(summaries.components(measure), finding)
        loops_lead(summaries.entropy(measure), finding)


@claim("probe.language-not-genre", genre.describe)
def test_is_it_language_or_genre(genres: genre.Genres, finding: Finding) -> None:
    for measure in H1:
        for rival in genres.between_corpora(measure):
            loops_lead(rival, finding)


def blues_without_training(network: training.Training, finding: Finding) -> None:
    untrained = Finding()
    blues_are_alike(RecordedContexts(network.case.need("untrained_blues")), untrained)
    finding.notes.append(
        "With random weights, the rule that the two blues do not separate gives "
        f"{untrained.verdict}."
    )


@claim("probe.loops-need-training", training.describe, blues_without_training)
def test_does_it_take_training(network: training.Training, finding: Finding) -> None:
    for measure in H1:
        loops_lead(network.untrained(measure), finding)


@claim("probe.loops-other-encoder", other_encoder.describe)
def test_is_it_in_another_encoder(other: other_encoder.OtherEncoder, finding: Finding) -> None:
    for measure in H1:
        it_recurs(other.loops(measure), finding)


@claim("probe.same-content", same_content.describe)
def test_is_it_in_translations(same: same_content.SameContent, finding: Finding) -> None:
    for measure in H1:
        it_recurs(same.translations(measure), finding)


@claim("probe.blues-differ", blues_differ.describe, blues_differ.size)
def test_do_the_blues_differ(sensitivity: Sensitivity, finding: Finding) -> None:
    measures = blues_differ.measures_that_differ(sensitivity)
    finding.exact(measures, bool(measures.estimate), "at least one, after Holm's correction")
