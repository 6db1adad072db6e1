"""The rules of the topology paper's eleven claims. claims.toml has them in words, with the bounds.

What follows a claim's id are its side checks, which only add to the report. H0 and H1 are the
measures of components and of loops, each by Wasserstein and by bottleneck distance.
"""

from itertools import product

import replication as rp
from replication.authoring import Finding, claim
from replication.claims.topology import PAPER
from replication.claims.topology.study import published, side_checks
from replication.claims.topology.study.analysis import DOMAINS, TopologyCase
from replication.claims.topology.study.published import H0, H1, MEASURES, TEXT, TRIPLES
from replication.suite.judging.finding import half_of, with_holm

BOUND = PAPER.bounds


@claim("topology.figure1-barcode")
def test_one_head_gives_the_published_barcode(case: TopologyCase, finding: Finding) -> None:
    error = finding.values["error"] = case.barcode_error()
    close = error.estimate is not None and error.estimate <= BOUND["bar_error"]
    finding.exact(error, close, f"at most {BOUND['bar_error']}")
    figure, pieces = TEXT["figure1"], case.need("figure1").pieces
    split = rp.Effect(name=f"pieces of {figure['word']} ({' '.join(pieces)})", estimate=len(pieces))
    finding.exact(split, pieces == figure["pieces"], " ".join(figure["pieces"]))


def languages_differ(case: TopologyCase, finding: Finding, domain: str) -> None:
    for measure in MEASURES:
        at = domain, measure, "all"
        finding.present(case.separation(*at), published.separation(*at), BOUND["separation"])


def matching_shrinks_h0_only(case: TopologyCase, finding: Finding, domain: str) -> None:
    for measure in H1:
        at = domain, measure, "matched"
        finding.present(case.separation(*at), published.separation(*at))
    for measure in H0:
        finding.within(case.fall(domain, measure), None, 0)


@claim("topology.language-effect")
def test_languages_differ_in_topology(case: TopologyCase, finding: Finding) -> None:
    languages_differ(case, finding, "color")


@claim("topology.length-control", side_checks.length_control, side_checks.abx_accuracy)
def test_matching_for_length_leaves_h1(case: TopologyCase, finding: Finding) -> None:
    matching_shrinks_h0_only(case, finding, "color")


@claim("topology.not-color-specific", side_checks.not_color_specific)
def test_adjectives_do_the_same(case: TopologyCase, finding: Finding) -> None:
    languages_differ(case, finding, "adjective")
    matching_shrinks_h0_only(case, finding, "adjective")
    for measure in H1:
        margin = half_of(published.separation("color", measure, "matched"))
        gap, theirs = case.domain_gap(measure, "matched"), side_checks.published_gap(measure)
        finding.within(gap, -margin, margin, theirs)


@claim("topology.head-map", side_checks.head_counts)
def test_the_same_heads_carry_it(case: TopologyCase, finding: Finding) -> None:
    for dim in (0, 1):
        finding.present(case.head_agreement(dim), floor=BOUND["correlation"])


@claim("topology.fertility", side_checks.fertility)
def test_russian_is_cut_finer(case: TopologyCase, finding: Finding) -> None:
    if not (others := [code for code in ("en", "es") if code in case.sample("color", "all").codes]):
        raise rp.UnavailableError("it needs lines in English or Spanish")
    for other in others:
        finding.present(case.fertility("ru", less=other), floor=published.fertility_gap(other))


@claim(
    "topology.h0-removed",
    side_checks.h0_removed,
    side_checks.abx_accuracy,
    side_checks.under_both_rules,
)
def test_tokenization_explains_h0(case: TopologyCase, finding: Finding) -> None:
    for at in product(DOMAINS, H0, ["all"]):
        finding.within(case.beta(*at), -BOUND["removed"], BOUND["removed"], published.beta(*at))


@claim(
    "topology.h1-survives-controls",
    side_checks.h1_survives_controls,
    side_checks.abx_accuracy,
    side_checks.under_both_rules,
    side_checks.further_controls,
)
def test_h1_survives_the_controls(case: TopologyCase, finding: Finding) -> None:
    for at in product(DOMAINS, H1, ["matched"]):
        finding.present(case.beta(*at), published.beta(*at))


@claim("topology.small-effect", side_checks.excess_in_components)
def test_the_h1_effect_is_small(case: TopologyCase, finding: Finding) -> None:
    for measure in H1:
        finding.within(case.excess(measure), 0, BOUND["excess_percent"] / 100, published.excess())


@claim(
    "topology.blues-dont-split",
    side_checks.both_tests_of_the_blues,
    side_checks.blues_at_equal_length,
    side_checks.blues_beside_languages,
)
def test_the_blues_do_not_split(case: TopologyCase, finding: Finding) -> None:
    tests = [(case.blues.split(each), published.table1("blues", each)) for each in MEASURES]
    finding.none_significant(tests)
    for measure in MEASURES:
        finding.within(case.blues.direct(measure), None, BOUND["blues"])


@claim("topology.blue-triples", side_checks.triples)
def test_translations_are_no_closer_than_chance(case: TopologyCase, finding: Finding) -> None:
    tests, bound = list(product((0, 1), MEASURES)), BOUND["triples_percent"] / 100
    effects = with_holm([case.blues.triples(blue, measure) for blue, measure in tests])
    for effect, (blue, measure) in zip(effects, tests, strict=True):
        finding.within(effect, -bound, bound, published.table1(TRIPLES[blue], measure))
