"""Beside the claims about the Russian blues."""

from itertools import product

import numpy as np
from scipy.stats import false_discovery_control

from replication.papers.attention_loops import names
from replication.papers.attention_loops.blues import BluesAnalysis
from replication.papers.attention_loops.effects import TopologyAnalysis
from replication.papers.attention_loops.published import H0, H1, MEASURES, Measure
from replication.papers.attention_loops.sensitivity import Sensitivity, differing
from replication.stats.effect import ALPHA
from replication.stats.permutation import Permuted
from replication.suite.judging import rules
from replication.suite.judging.finding import Finding, with_holm
from replication.suite.schema import Measured
from replication.suite.wording import estimates, ps, span, zs

WIDE_BOUND = "The bound of .02 is wide"  # how "What it shows" finds this caveat


def split(blues: BluesAnalysis, finding: Finding) -> None:
    papers, direct = finding.parts[: len(MEASURES)], finding.parts[len(MEASURES) :]
    finding.ours = f"the paper's test: p {ps(papers)}; our separation S {span(direct)}"
    blind = sum(not _positive_control(blues, finding, measure) for measure in MEASURES)
    if blind:
        finding.caveats.append(
            f"The paper's test says little: in {blind} of its {len(MEASURES)} measures it "
            "separates no "
            "pair of Russian colours, once corrected for trying them all."
        )
    tested = with_holm([blues.direct(measure) for measure in MEASURES])
    apart = [each for each in tested if each.significantly_positive and _survives(each)]
    if apart and finding.verdict != "FAIL":
        finding.caveats.append(
            f"On all {direct[0].n} of their lines the blues do differ in {len(apart)} of "
            f"{len(MEASURES)} measures (S {estimates(apart)}, p {ps(apart)}); the rule counts "
            "only an S above .02."
        )


def sensitive_test(sensitivity: Sensitivity, finding: Finding) -> None:
    tests = sensitivity.at_equal_length
    for measure, each in zip(MEASURES, tests, strict=True):
        finding.show(each, rival="The two blues" if measure == H1[0] else None)
    h0, h1 = ([finding.show(sensitivity.findable(x)) for x in measures] for measures in (H0, H1))
    finding.notes.append(
        "The smallest gap that the paper's test finds four times in five, as a share of the mean "
        f"distance between lines, is {names.percents(h1, 1)} in loops (H1) and "
        f"{names.percents(h0, 1)} in components (H0)."
    )
    if apart := differing(tests):
        finding.caveats.append(
            f"Among lines of equal length the blues differ in {len(apart)} of {len(tests)} "
            "measures "
            f"after Holm's correction (z {zs(apart)})."
        )


def yardstick(sensitivity: Sensitivity, finding: Finding) -> None:
    """Would two whole languages pass the bound that the blues are held to?"""
    gaps = {
        measure: finding.show(sensitivity.yardstick_as_the_blues(measure)) for measure in MEASURES
    }
    if passing := [x for x, s in gaps.items() if rules.within(s, -np.inf, 0.02) == "PASS"]:
        finding.caveats.append(
            f"{WIDE_BOUND}: English against Spanish would pass it in {len(passing)} of "
            f"{len(gaps)} measures (S {estimates(gaps[measure] for measure in passing)})."
        )
    for measure in H1:
        finding.show(sensitivity.share_of_yardstick(measure))


def whole_language_effect(topology: TopologyAnalysis, finding: Finding) -> None:
    whole = [finding.show(topology.separation_within_length("color", measure)) for measure in H1]
    finding.notes.append(
        "For scale, the whole difference in loops (H1) between languages, at equal length, is "
        f"{names.percents(whole, 1)} of the distance within one."
    )


def _positive_control(blues: BluesAnalysis, finding: Finding, measure: Measure) -> int:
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
    raw, corrected = (int((apart & (x <= ALPHA)).sum()) for x in (p, false_discovery_control(p)))
    return raw, corrected


def triples(blues: BluesAnalysis, finding: Finding) -> None:
    parts = finding.parts
    finding.ours = (
        f"{sum(x.significant for x in parts)} of 8 uncorrected p below .05; distance beyond "
        f"chance {span(parts)}"
    )
    closer = sum(x.high is not None and x.high < 0 for x in parts)
    at_most = sum(x.low is not None and x.low > -0.01 for x in parts)
    finding.notes.append(
        f"Read one-sidedly, as “no closer than chance”: {at_most} of {len(parts)} intervals rule "
        f"out that translations lie 1% closer, and {closer} lie wholly on the closer side."
    )
    alone = with_holm([blues.triples(*at, blue_only=True) for at in product((0, 1), MEASURES)])
    for effect in alone:
        finding.show(effect)
    finding.notes.append(
        "Table 1's triple rows pool all eleven concepts, and differ only in the Russian blue. "
        f"Our z is {zs(parts)} pooled, and {zs(alone)} for blue alone. A negative z means that "
        "translations lie closer than chance."
    )
    if found := [x for x in alone if _survives(x) or rules.within(x, -0.01, 0.01) == "FAIL"]:
        finding.caveats.append(
            f"The pooled test hides the blues: for blue alone, {len(found)} of 8 tests depart "
            f"from chance after Holm's correction, or by over 1% (by {estimates(found)}; "
            "negative is closer)."
        )


def _survives(effect: Measured) -> bool:
    return effect.p_holm is not None and effect.p_holm <= ALPHA
