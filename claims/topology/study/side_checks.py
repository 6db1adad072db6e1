"""Checks beside the topology claims, which have no say in a verdict.

Each shows some effects, and hands them by name to a sentence or a card in claims.toml. H0 and H1
are the measures of components and of loops, each by Wasserstein and by bottleneck distance.
"""

from collections.abc import Iterable, Sequence
from itertools import product
from types import SimpleNamespace

import numpy as np
from scipy.special import ndtri

import replication as rp
from replication.authoring import Finding, Value
from replication.claims.topology import PAPER
from replication.claims.topology.study import published
from replication.claims.topology.study.analysis import DOMAINS, Blues, TopologyCase
from replication.claims.topology.study.published import H0, H1, MEASURES, Measure
from replication.claims.topology.study.subsets import PREDICTORS, Languages
from replication.corpus.words import language_name
from replication.stats.bootstrap import ratio
from replication.stats.effect import ALPHA, Z95, effect, estimate_and_se
from replication.stats.permutation import PermutationResult, benjamini_hochberg
from replication.suite.judging import rules
from replication.suite.judging.finding import half_of, with_holm
from replication.suite.schema import Measured
from replication.suite.wording import listed, number

BOUND = PAPER.bounds


def _of_the_paper(values: Iterable[Value]) -> list[rp.Effect]:
    """Published values, in the form that a sentence can quote."""
    return [rp.Effect(name="published", estimate=x.value, z=x.z, p=x.p) for x in values]


def _quotient(key: str, part: np.ndarray, whole: np.ndarray, lines: int) -> rp.Effect:
    """Undefined unless the whole is clearly above 0: a ratio to noise has no honest interval."""
    if (effect(key, *estimate_and_se(whole)).low or 0) <= 0:
        return rp.Effect(name=key, n=lines)
    return effect(key, *estimate_and_se(ratio(part, whole)), lines)


def length_control(case: TopologyCase, finding: Finding) -> None:
    finding.values["components"] = _matched_components(case, finding, "color")
    finding.values["loops"] = [case.separation("color", x, "matched") for x in H1]
    _shuffled_within_length(case, finding, "color")


def published_gap(measure: Measure) -> Value:
    """The paper's separation for colour words minus that for adjectives, on matched lines."""
    color, adjective = (published.separation(x, measure, "matched") for x in DOMAINS)
    return Value(value=(color.value or 0) - (adjective.value or 0), n=color.n)


def not_color_specific(case: TopologyCase, finding: Finding) -> None:
    gaps = [finding.measured(case.domain_gap(measure, "matched")) for measure in H1]
    finding.values["gaps"] = finding.compared = gaps
    _matched_components(case, finding, "adjective")
    _shuffled_within_length(case, finding, "adjective")
    for domain in DOMAINS:
        at = list(product([domain], MEASURES, ["all"]))
        finding.values[domain] = [case.separation(*each) for each in at]
        finding.values[f"paper_{domain}"] = _of_the_paper(published.separation(*x) for x in at)
    finding.tell("unmatched-sizes")
    unmatched = [finding.show(case.domain_gap(measure, "all")) for measure in H1]
    margins = [half_of(published.separation("color", measure, "matched")) for measure in H1]
    verdicts = [rules.within(gap, -x, x) for gap, x in zip(unmatched, margins, strict=True)]
    finding.tell("sizes-differ", "FAIL" in verdicts, unmatched=unmatched)


def _matched_components(case: TopologyCase, finding: Finding, domain: str) -> list[Measured]:
    every = product([domain], H0, ["matched"])
    return [finding.show(case.separation(*at), published.separation(*at)) for at in every]


def _shuffled_within_length(case: TopologyCase, finding: Finding, domain: str) -> None:
    """The paper shuffles labels freely, although matching ties them to token count."""
    h0, h1 = (
        [finding.show(case.separation_within_length(domain, x)) for x in own] for own in (H0, H1)
    )
    finding.tell("within-length", tied_components=h0, tied_loops=h1)
    free = [case.separation(domain, measure, "matched") for measure in H1]
    changes = [x.significantly_positive for x in free] != [x.significantly_positive for x in h1]
    finding.tell("free-shuffles", changes)


def abx_accuracy(case: TopologyCase, finding: Finding) -> None:
    """S and β depend on the scale of a distance, and ABX accuracy does not."""
    loops, components = case.abx_accuracy(1), case.abx_accuracy(0)
    finding.row("told-apart.h1", "Unchanged run (loops)", loops)
    finding.row("told-apart.h0", "Unchanged run (components)", components)
    if "probe.loops" in case.evidence.claims:  # that control has the same row, with a baseline
        finding.rows.pop()
    h0, h1 = components.value, loops.value
    as_good = rules.is_there(components) == "YES" and (h0.estimate or 0) >= (h1.estimate or 0)
    finding.tell("components", as_good, abx_components=h0, abx_loops=h1)


def head_counts(case: TopologyCase, finding: Finding) -> None:
    h0, h1 = case.need("heads").significant.sum((1, 2))
    finding.values |= {"component_heads": h0, "loop_heads": h1}


def fertility(case: TopologyCase, finding: Finding) -> None:
    codes = [code for code in ("ru", "en", "es") if code in case.sample("color", "all").codes]
    each = {x: finding.show(case.fertility(x), published.fertility(x)).estimate for x in codes}
    finding.values["each"] = ", ".join(f"{code} {number(x)}" for code, x in each.items())
    if len(codes) < 3:
        finding.tell("fewer-languages", languages=listed([*map(language_name, codes)]))


def h0_removed(case: TopologyCase, finding: Finding) -> None:
    for at in product(DOMAINS, H0, ["all"], ["base"]):
        finding.show(case.beta(*at), published.beta(*at))
    _freedman_lane(case, finding, H0, "all")


def h1_survives_controls(case: TopologyCase, finding: Finding) -> None:
    for domain in DOMAINS:
        finding.values[domain] = [case.beta(domain, x, "matched") for x in H1]
    if finding.comparable:
        theirs = {x: _of_the_paper(published.beta(x, y, "matched") for y in H1) for x in DOMAINS}
        finding.values |= {f"paper_{domain}": own for domain, own in theirs.items()}
        finding.values["paper"] = [each for own in theirs.values() for each in own]
    _freedman_lane(case, finding, H1, "matched")
    _shuffled_within_length(case, finding, "color")
    every = product(DOMAINS, H1, ["all"])
    unmatched = [finding.show(case.beta(*at), published.beta(*at)) for at in every]
    theirs_unmatched = _of_the_paper(published.beta("color", x, "all") for x in H1)
    finding.tell("rests-on-matching", paper_unmatched=theirs_unmatched)
    lost = [each for each in unmatched if not each.significantly_positive]
    finding.tell("needs-matching", finding.verdict == "PASS" and lost, lost=lost, every=unmatched)


def _freedman_lane(
    case: TopologyCase, finding: Finding, measures: Sequence[Measure], subset: str
) -> None:
    """The paper's test of β is miscalibrated when language and fertility are collinear."""
    every = list(product(DOMAINS, measures, [subset]))
    pairs = [(case.beta(*at), finding.show(case.freedman_lane(*at))) for at in every]
    changed = [(raw, sound) for raw, sound in pairs if raw.significant != sound.significant]
    raw, sound = [x for x, _ in changed], [x for _, x in changed]
    finding.tell("freedman-lane", changed, raw=raw, sound=sound, coefficients=len(every))
    constant = {at for x in DOMAINS for at in case.sample(x, subset).regression.constant}
    finding.tell("constant", predictors=listed([PREDICTORS[at] for at in sorted(constant)]) or None)


def further_controls(case: TopologyCase, finding: Finding) -> None:
    """Do loops add anything to the distances in components and in attention entropy?"""
    sample, betas = case.sample("color", "matched"), []
    for measure in H1:
        held = sample.regression_with(case.entropy, sample.condensed(Measure(measure.metric, 0)))
        loops = sample.distances(measure)
        now, before = held.betas(loops)["full"], sample.betas(measure)["full"]
        what = f"with components and entropy held too: {measure.words}"
        key = f"with H0 and entropy, {measure}"
        beta = sample.design.effect(f"β(language) {key}", now, *held.freedman_lane(loops))
        beta = beta.model_copy(update={"z": None}).called(f"Language coefficient (β) {what}")
        betas.append(finding.show(beta))
        left = _quotient(f"share of β {key}", now, before, len(sample.language))
        finding.show(left.called(f"β over what it was, {what}"))
    survives = all(each.significantly_positive for each in betas)
    finding.tell("simpler-summaries", not survives, held=betas)


def under_both_rules(case: TopologyCase, finding: Finding) -> None:
    """The paper judges components and loops on different lines, by different kinds of rule."""
    shown, bound = {each.key for each in finding.effects}, BOUND["removed"]
    for shape, measures in (("h0", H0), ("h1", H1)):
        betas: dict[str, list[rp.Effect]] = {"all": [], "matched": []}
        for subset, domain, measure in product(betas, DOMAINS, measures):
            betas[subset].append(beta := case.beta(domain, measure, subset))
            if beta.key not in shown:
                finding.show(beta, published.beta(domain, measure, subset))
        removed = [x for x in betas["all"] if rules.within(x, -bound, bound) == "PASS"]
        finding.values[f"{shape}_removed"], finding.values[shape] = removed, betas["matched"]
        finding.values[f"{shape}_left"] = [x for x in betas["matched"] if x.significantly_positive]
    finding.tell("components-survive", finding.values["h0_left"])
    finding.tell("both-rules")


def excess_in_components(case: TopologyCase, finding: Finding) -> None:
    h0 = [finding.show(case.excess(measure)) for measure in H0]
    theirs = [Value(value=end) for end in published.TEXT["excess_in_both_dimensions"]]
    finding.tell("excess-is-for-loops", paper_both=_of_the_paper(theirs))
    large = any((each.estimate or 0) >= BOUND["excess_percent"] / 100 for each in h0)
    finding.tell("large-in-components", large, components=h0)


def both_tests_of_the_blues(case: TopologyCase, finding: Finding) -> None:
    """The paper's test and our direct one, with every pair of Russian words as a control."""
    blues, blind = case.blues, 0
    direct = with_holm([blues.direct(measure) for measure in MEASURES])
    highs = [each.high for each in direct if each.high is not None]
    finding.values |= {"split": [*map(blues.split, MEASURES)], "direct": direct}
    finding.values["at_most"] = max(highs, default=None)
    if finding.comparable:
        finding.values["paper"] = _of_the_paper(published.table1("blues", x) for x in MEASURES)
    for measure in MEASURES:
        papers = _pairs_apart(blues.every_split(measure), blues.pair)
        ours = _pairs_apart(blues.every_direct(measure), blues.pair)
        finding.tell("every-pair", measure=measure.words, papers=papers, ours=ours)
        blind += not papers.corrected
    finding.tell("blind", blind, blind=blind)
    apart = _apart(direct)
    finding.tell("differ", apart and finding.verdict != "FAIL", apart=apart)


def _pairs_apart(tests: list[PermutationResult], blues: int) -> SimpleNamespace:
    """How many pairs of words lie significantly apart, and how many once that is corrected."""
    p, apart = np.nan_to_num([test.p for test in tests], nan=1), [test.z > 0 for test in tests]
    raw, corrected = (int((apart & (x <= ALPHA)).sum()) for x in (p, benjamini_hochberg(p)))
    rank = 1 + sum(test.observed > tests[blues].observed for test in tests)
    return SimpleNamespace(pairs=len(tests), raw=raw, corrected=corrected, blues_rank=rank)


def _apart(tests: list[Measured]) -> list[Measured]:
    return [each for each in tests if _survives_holm(each) and (each.estimate or 0) > 0]


def blues_at_equal_length(case: TopologyCase, finding: Finding) -> None:
    """All the blues' lines, shuffled within token count. And how little the paper's test sees."""
    blues, found = case.blues, []
    for measure in MEASURES:
        each = blues.both.effect_by_length(f"S of the blues within token count, {measure}", measure)
        found.append(measure.named(each, "Separation (S) of the two blues at equal length"))
    apart = _apart([finding.show(each) for each in with_holm(found)])
    h0, h1 = ([finding.show(_detectable(blues, x)) for x in measures] for measures in (H0, H1))
    finding.tell("power", gap_in_components=h0, gap_in_loops=h1)
    finding.tell("differ-at-equal-length", apart, at_equal_length=apart)


def _detectable(blues: Blues, measure: Measure) -> rp.Effect:
    """The gap that one test at .05 finds four times in five, over the mean distance."""
    spread = blues.split_test(measure, blues.pair).null.std()
    gap = (Z95 + ndtri(0.8)) * spread / (blues.russian.distances(measure).mean or np.nan)
    found = effect(f"smallest gap that the paper's test finds, {measure}", gap)
    return measure.named(found, "Smallest gap that the paper's test can find")


def blues_beside_languages(case: TopologyCase, finding: Finding) -> None:
    """Would two whole languages pass the bound that the blues are held to?"""
    for measure in H1:
        finding.show(case.separation_within_length("color", measure))
    whole, matched = (_english_and_spanish(case, subset) for subset in ("all", "matched"))
    passing, blues = [], case.blues.both
    for x in MEASURES:
        gap = whole.design.effect(f"S between en, es, all lines, {x}", whole.separation(x))
        finding.show(x.named(gap, "Separation (S) of English and Spanish on all lines"))
        passing += [gap] * (rules.within(gap, -np.inf, BOUND["blues"]) == "PASS")
    finding.tell("wide-bound", passing, passing=passing)
    for x in H1:
        both = blues.separation_by_length(x), matched.separation_by_length(x)
        found = _quotient(f"share of the en, es gap, {x}", *both, len(blues.word))
        finding.show(x.named(found, "The blues' S over that of English and Spanish"))


def _english_and_spanish(case: TopologyCase, subset: str) -> Languages:
    sample, pair = case.sample("color", subset), ("en", "es")
    if absent := [language_name(code) for code in pair if code not in sample.codes]:
        raise rp.UnavailableError(f"it needs lines in {listed(absent)}")
    if len(sample.codes) == len(pair):
        return sample
    return Languages("color en es", case.need("color"), case.draws, subset == "matched", only=pair)


def triples(case: TopologyCase, finding: Finding) -> None:
    """The paper's test pools all the concepts, so it is also put to blue alone."""
    blues, pooled, bound = case.blues, finding.parts, BOUND["triples_percent"] / 100
    each = [sum(blues.triples(blue, x).significant for x in MEASURES) for blue in (0, 1)]
    counts = zip(each, blues.lemmas, strict=True)
    finding.values["by_blue"] = ", ".join(f"{n}/{len(MEASURES)} ({word})" for n, word in counts)
    closer = [x for x in pooled if x.high is not None and x.high < 0]
    not_closer = [x for x in pooled if x.low is not None and x.low > -bound]
    finding.tell("one-sided", closer=closer, not_closer=not_closer, pooled=pooled, bound=bound)
    alone = with_holm([blues.triples(*at, blue_only=True) for at in product((0, 1), MEASURES)])
    finding.tell("pooled", alone=[*map(finding.show, alone)])
    departing = [x for x in alone if _survives_holm(x) or rules.within(x, -bound, bound) == "FAIL"]
    finding.tell("blue-alone", departing, departing=departing)


def _survives_holm(test: Measured) -> bool:
    return test.p_holm is not None and test.p_holm <= ALPHA
