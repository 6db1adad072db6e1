"""Beside the claims about the Russian blues."""

from itertools import product

import numpy as np
from scipy.special import ndtri

from replication.authoring import Finding
from replication.papers.attention_loops import names
from replication.papers.attention_loops.blues import Blues
from replication.papers.attention_loops.case import TopologyCase
from replication.papers.attention_loops.published import H0, H1, MEASURES, Measure
from replication.papers.attention_loops.sample import quotient
from replication.stats.effect import ALPHA, Z95, Effect, effect
from replication.stats.permutation import Permuted, benjamini_hochberg
from replication.suite.judging import rules
from replication.suite.judging.finding import with_holm
from replication.suite.schema import Measured
from replication.suite.wording import estimates, ps, span, zs


def split(case: TopologyCase, finding: Finding) -> None:
    blues = case.blues
    papers, direct = finding.parts[: len(MEASURES)], finding.parts[len(MEASURES) :]
    finding.ours = f"p {ps(papers)}; S {estimates(direct)}"
    blind = sum(not _positive_control(blues, finding, measure) for measure in MEASURES)
    if blind:
        finding.caveat(
            "blind",
            f"The paper's test says little: in {blind} of its {len(MEASURES)} measures it "
            "separates no pair of Russian words, once corrected for trying them all.",
        )
    tested = with_holm([blues.direct(measure) for measure in MEASURES])
    apart = [each for each in tested if each.significantly_positive and _survives(each)]
    if apart and finding.verdict != "FAIL":
        finding.caveat(
            "differ",
            f"On all {direct[0].n} of their lines the blues do differ in {len(apart)} of "
            f"{len(MEASURES)} measures (S {estimates(apart)}, p {ps(apart)}); the rule counts "
            "only an S above .02.",
        )


def sensitive_test(case: TopologyCase, finding: Finding) -> None:
    """All the blues' lines, shuffled within token count. And how little the paper's test sees."""
    (sample, design), blues, found = case.blues.both, case.blues, []
    for measure in MEASURES:
        key = f"S of the blues within token count, {measure}"
        test = blues.by_length.test(sample.distances(measure))
        each = design.effect(key, blues.centred(measure), test)
        found.append(names.called(each, "Separation (S) of the two blues at equal length", measure))
    tests = [finding.show(each) for each in with_holm(found)]
    h0, h1 = ([finding.show(_findable(blues, x)) for x in measures] for measures in (H0, H1))
    finding.notes.append(
        "The smallest gap that the paper's test finds four times in five, in units of the mean "
        f"distance between lines, is {estimates(h1)} in loops and {estimates(h0)} in components."
    )
    if apart := [each for each in tests if each.significantly_positive and _survives(each)]:
        finding.caveat(
            "differ-at-equal-length",
            f"Among lines of equal length the blues differ in {len(apart)} of {len(tests)} "
            f"measures after Holm's correction (z {zs(apart)}).",
        )


def _findable(blues: Blues, measure: Measure) -> Effect:
    """The gap that one test at .05 finds four times in five, over the mean distance."""
    spread = blues.split_test(measure, blues.pair).null.std()
    gap = (Z95 + ndtri(0.8)) * spread / (blues.russian[0].distances(measure).mean or np.nan)
    found = effect(f"smallest gap that the paper's test finds, {measure}", gap)
    return names.called(found, "Smallest gap that the paper's test can find", measure)


def yardstick(case: TopologyCase, finding: Finding) -> None:
    """Would two whole languages pass the bound that the blues are held to?"""
    for measure in H1:
        finding.show(case.separation_within_length("color", measure))
    whole, matched = (case.among(("en", "es"), subset) for subset in names.SUBSETS)
    gaps = [
        whole.design.effect(f"S between en, es, all lines, {x}", whole.separation(x)).called(
            f"Separation (S) of English and Spanish on all lines: {names.of_measure(x)}"
        )
        for x in MEASURES
    ]
    if passing := [s for s in map(finding.show, gaps) if rules.within(s, -np.inf, 0.02) == "PASS"]:
        finding.caveat(
            "wide-bound",
            f"The bound of .02 is wide: English against Spanish would pass it in {len(passing)} "
            f"of {len(gaps)} measures (S {estimates(passing)}).",
        )
    for x in H1:
        key, lines = f"share of the en, es gap, {x}", len(case.blues.both[0].word)
        found = quotient(key, case.blues.centred(x), matched.centred(x), lines)
        finding.show(names.called(found, "The blues' S over that of English and Spanish", x))


def _positive_control(blues: Blues, finding: Finding, measure: Measure) -> int:
    """Put both tests to every pair of Russian words. Gives how many the paper's test separates."""
    papers, direct = blues.every_split(measure), blues.every_direct(measure)
    finding.notes.append(
        f"In {names.of_measure(measure)}, of {len(papers)} Russian pairs. The paper's test: "
        f"{_count(papers, blues.pair)}. "
        f"The direct test on the same lines: {_count(direct, blues.pair)}."
    )
    return _separated(papers)[1]


def _count(tests: list[Permuted], pair: int) -> str:
    raw, corrected = _separated(tests)
    rank = 1 + sum(test.observed > tests[pair].observed for test in tests)
    return f"{raw} separate ({corrected} after Benjamini–Hochberg), and the blues rank {rank}"


def _separated(tests: list[Permuted]) -> tuple[int, int]:
    p, apart = np.nan_to_num([test.p for test in tests], nan=1), [test.z > 0 for test in tests]
    raw, corrected = (int((apart & (x <= ALPHA)).sum()) for x in (p, benjamini_hochberg(p)))
    return raw, corrected


def triples(case: TopologyCase, finding: Finding) -> None:
    blues, parts = case.blues, finding.parts
    finding.ours = f"{sum(x.significant for x in parts)} of 8; {span(parts)}"
    closer = sum(x.high is not None and x.high < 0 for x in parts)
    at_most = sum(x.low is not None and x.low > -0.01 for x in parts)
    finding.notes.append(
        f"Read one-sidedly, as “no closer than chance”: {at_most} of {len(parts)} intervals rule "
        f"out that translations lie 1% closer, and {closer} lie wholly on the closer side."
    )
    alone = with_holm([blues.triples(*at, blue_only=True) for at in product((0, 1), MEASURES)])
    for each in alone:
        finding.show(each)
    finding.notes.append(
        "Table 1's triple rows pool all eleven concepts, and differ only in the Russian blue. "
        f"Our z is {zs(parts)} pooled, and {zs(alone)} for blue alone. A negative z means that "
        "translations lie closer than chance."
    )
    if found := [x for x in alone if _survives(x) or rules.within(x, -0.01, 0.01) == "FAIL"]:
        finding.caveat(
            "blue-alone",
            f"The pooled test hides the blues: for blue alone, {len(found)} of 8 tests depart "
            f"from chance after Holm's correction, or by over 1% (by {estimates(found)}; "
            "negative is closer).",
        )


def _survives(test: Effect) -> bool:
    return isinstance(test, Measured) and test.p_holm is not None and test.p_holm <= ALPHA
