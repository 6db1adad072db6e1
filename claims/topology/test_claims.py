"""The topology paper's eleven claims. What follows an id only adds to the report."""

from itertools import product
from math import inf

from replication.authoring import Finding, claim
from replication.claims.topology.study import published, side_checks
from replication.claims.topology.study.analysis import DOMAINS, TopologyCase
from replication.claims.topology.study.published import H0, H1, MEASURES, TEXT, TRIPLES
from replication.errors import UnavailableError
from replication.stats.effect import Effect
from replication.suite.judging.finding import half_of, with_holm


@claim("topology.figure1-barcode", side_checks.figure1)
def test_one_head_gives_the_published_barcode(case: TopologyCase, finding: Finding) -> None:
    error = case.barcode_error()
    finding.exact(error, error.estimate is not None and error.estimate <= 2e-4, "at most 2e-4")
    figure, pieces = TEXT["figure1"], case.need("figure1").pieces
    split = Effect(name=f"pieces of {figure['word']} ({' '.join(pieces)})", estimate=len(pieces))
    finding.exact(split, pieces == figure["pieces"], " ".join(figure["pieces"]))


def languages_differ(case: TopologyCase, finding: Finding, domain: str) -> None:
    for measure in MEASURES:
        separation = case.separation(domain, measure, "all")
        finding.present(separation, published.separation(domain, measure, "all"), floor=0.01)


def matching_shrinks_h0_only(case: TopologyCase, finding: Finding, domain: str) -> None:
    for measure in H1:
        separation = case.separation(domain, measure, "matched")
        finding.present(separation, published.separation(domain, measure, "matched"))
    for measure in H0:
        finding.within(case.fall(domain, measure), -inf, 0)


@claim("topology.language-effect", side_checks.language_effect)
def test_languages_differ_in_topology(case: TopologyCase, finding: Finding) -> None:
    languages_differ(case, finding, "color")


@claim("topology.length-control", side_checks.length_control, side_checks.told_apart)
def test_matching_for_length_leaves_h1(case: TopologyCase, finding: Finding) -> None:
    matching_shrinks_h0_only(case, finding, "color")


@claim("topology.not-color-specific", side_checks.not_color_specific)
def test_adjectives_do_the_same(case: TopologyCase, finding: Finding) -> None:
    languages_differ(case, finding, "adjective")
    matching_shrinks_h0_only(case, finding, "adjective")
    for measure in H1:
        margin = half_of(published.separation("color", measure, "matched"))
        finding.within(case.domain_gap(measure, "matched"), -margin, margin)


@claim("topology.head-map", side_checks.head_map)
def test_the_same_heads_carry_it(case: TopologyCase, finding: Finding) -> None:
    for dim in (0, 1):
        finding.present(case.head_agreement(dim), floor=0.2)


@claim("topology.fertility", side_checks.fertility)
def test_russian_is_cut_finer(case: TopologyCase, finding: Finding) -> None:
    if not (others := [code for code in ("en", "es") if code in case.sample("color", "all").codes]):
        raise UnavailableError("it needs lines in English or Spanish")
    for other in others:
        finding.present(case.fertility("ru", less=other), floor=published.fertility_gap(other))


@claim(
    "topology.h0-removed",
    side_checks.h0_removed,
    side_checks.told_apart,
    side_checks.under_both_rules,
)
def test_tokenization_explains_h0(case: TopologyCase, finding: Finding) -> None:
    for domain, measure in product(DOMAINS, H0):
        beta = case.beta(domain, measure, "all")
        finding.within(beta, -0.05, 0.05, published.beta(domain, measure, "all"))


@claim(
    "topology.h1-survives-controls",
    side_checks.h1_survives_controls,
    side_checks.told_apart,
    side_checks.under_both_rules,
    side_checks.further_controls,
)
def test_h1_survives_the_controls(case: TopologyCase, finding: Finding) -> None:
    for domain, measure in product(DOMAINS, H1):
        beta = case.beta(domain, measure, "matched")
        finding.present(beta, published.beta(domain, measure, "matched"))


@claim("topology.small-effect", side_checks.small_effect)
def test_the_h1_effect_is_small(case: TopologyCase, finding: Finding) -> None:
    for measure in H1:
        finding.within(case.excess(measure), 0, 0.10, published.excess())


@claim(
    "topology.blues-dont-split",
    side_checks.split,
    side_checks.sensitive_test,
    side_checks.yardstick,
)
def test_the_blues_do_not_split(case: TopologyCase, finding: Finding) -> None:
    tests = [(case.blues.split(each), published.table1("blues", each)) for each in MEASURES]
    finding.none_significant(tests)
    for measure in MEASURES:
        finding.within(case.blues.direct(measure), -inf, 0.02)


@claim("topology.blue-triples", side_checks.triples)
def test_translations_are_no_closer_than_chance(case: TopologyCase, finding: Finding) -> None:
    tests = list(product((0, 1), MEASURES))
    effects = with_holm([case.blues.triples(blue, measure) for blue, measure in tests])
    for effect, (blue, measure) in zip(effects, tests, strict=True):
        finding.within(effect, -0.01, 0.01, published.table1(TRIPLES[blue], measure))
