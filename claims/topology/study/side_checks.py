"""Beside the claims about the Russian blues."""

from itertools import product

import numpy as np
from scipy.special import ndtri

from replication.authoring import Finding
from replication.claims.topology.study import names, published
from replication.claims.topology.study.analysis import DOMAINS, TopologyCase
from replication.claims.topology.study.blues import Blues
from replication.claims.topology.study.published import H0, H1, MEASURES, Measure
from replication.claims.topology.study.subsets import PREDICTORS, quotient
from replication.stats.effect import ALPHA, Z95, Effect, effect
from replication.stats.permutation import PermutationResult, benjamini_hochberg
from replication.suite.judging import rules
from replication.suite.judging.finding import half_of, with_holm
from replication.suite.schema import Measured
from replication.suite.wording import estimates, listed, number, ps, span, zs


def figure1(case: TopologyCase, finding: Finding) -> None:
    error = finding.parts[0]
    close = "" if error.estimate is None else f", within {number(error.estimate)}"
    finding.ours = f"{error.n} bars{close}"


def language_effect(case: TopologyCase, finding: Finding) -> None:
    finding.ours = f"z {zs(finding.parts)}; S {estimates(finding.parts)}"


def length_control(case: TopologyCase, finding: Finding) -> None:
    h0, h1 = _matched_h0(case, finding, "color"), finding.parts[:2]
    finding.ours = f"z {h0} (H0), {zs(h1)} (H1)"
    _within_length(case, finding, "color")


def not_color_specific(case: TopologyCase, finding: Finding) -> None:
    finding.ours = f"gap in S {span(finding.parts[-2:])}"
    _matched_h0(case, finding, "adjective")
    _within_length(case, finding, "adjective")
    gaps = [finding.show(case.domain_gap(measure, "all")) for measure in H1]
    z = [zs(case.separation(domain, measure, "all") for measure in MEASURES) for domain in DOMAINS]
    finding.notes.append(
        f"The same size is claimed after matching. On all lines z is {z[1]} for adjectives "
        f"against {z[0]} for the main words; the author's own are 72 to 112 against 55 to 80."
    )
    margins = [half_of(published.separation("color", measure, "matched")) for measure in H1]
    if any(rules.within(gap, -m, m) == "FAIL" for gap, m in zip(gaps, margins, strict=True)):
        finding.caveat(
            "sizes-differ",
            f"Without matching for length the sizes differ: their gap in S (H1) is {span(gaps)}.",
        )


def _matched_h0(case: TopologyCase, finding: Finding, domain: str) -> str:
    return zs(
        finding.show(
            case.separation(domain, measure, "matched"),
            published.separation(domain, measure, "matched"),
        )
        for measure in H0
    )


def _within_length(case: TopologyCase, finding: Finding, domain: str) -> None:
    """The paper shuffles labels freely, although matching ties them to token count."""
    h0, h1 = (
        [finding.show(case.separation_within_length(domain, x)) for x in own] for own in (H0, H1)
    )
    finding.notes.append(
        "Matching ties the labels to length, so the paper's free shuffles give too wide a null. "
        f"With shuffles within token count, z is {zs(h0)} for components (H0) and {zs(h1)} "
        "for loops (H1)."
    )
    free = [case.separation(domain, measure, "matched") for measure in H1]
    if [x.significantly_positive for x in free] != [x.significantly_positive for x in h1]:
        finding.caveat(
            "free-shuffles",
            f"With shuffles within token count, the test of loops changes its answer (p {ps(h1)}).",
        )


def told_apart(case: TopologyCase, finding: Finding) -> None:
    """S and β depend on the scale of a distance, and this does not."""
    loops, components = case.told_apart(1), case.told_apart(0)
    finding.row("told-apart.h1", "Languages, by loops", loops)
    finding.row("told-apart.h0", "Languages, by components", components)
    h0, h1 = components.value, loops.value
    if rules.is_there(components) == "YES" and (h0.estimate or 0) >= (h1.estimate or 0):
        finding.caveat(
            "components",
            "At equal length, components tell the languages apart at least as well as loops do: "
            f"{span([h0])} against {span([h1])}, where chance is .5. Their effect only looks "
            "removed because their distances vary so much with length.",
        )


def head_map(case: TopologyCase, finding: Finding) -> None:
    h0, h1 = case.significant_heads().sum((1, 2))
    finding.ours = f"{h0} and {h1} heads; ρ {estimates(finding.parts)}"


def fertility(case: TopologyCase, finding: Finding) -> None:
    codes = [code for code in ("ru", "en", "es") if code in case.sample("color", "all").codes]
    each = [finding.show(case.fertility(code), published.fertility(code)) for code in codes]
    finding.ours = ", ".join(f"{x} {number(y.estimate)}" for x, y in zip(codes, each, strict=True))
    if len(codes) < 3:
        finding.notes.append(f"It is judged on {names.languages(codes)} only.")


def h0_removed(case: TopologyCase, finding: Finding) -> None:
    finding.ours = f"β {span(finding.parts)}"
    for domain, measure in product(DOMAINS, H0):
        before = case.beta(domain, measure, "all", "base")
        finding.show(before, published.beta(domain, measure, "all", "base"))
    _freedman_lane(case, finding, H0, "all")
    _constant_controls(case, finding, "all")


def h1_survives_controls(case: TopologyCase, finding: Finding) -> None:
    finding.ours = f"β {span(finding.parts)}, p {ps(finding.parts)}"
    _freedman_lane(case, finding, H1, "matched")
    _constant_controls(case, finding, "matched")
    _within_length(case, finding, "color")
    unmatched = [
        finding.show(case.beta(domain, measure, "all"), published.beta(domain, measure, "all"))
        for domain, measure in product(DOMAINS, H1)
    ]
    finding.notes.append(
        "The claim rests on the length-matched regression. On all lines the author's own "
        "main coefficients are −.025 (Wasserstein, p .034) and not significant (bottleneck)."
    )
    if finding.verdict == "PASS" and (
        lost := [x for x in unmatched if not x.significantly_positive]
    ):
        finding.caveat(
            "needs-matching",
            f"It needs the lines matched for length: on all lines {len(lost)} of {len(unmatched)} "
            f"coefficients are not significantly above 0 (β {estimates(lost)}, p {ps(lost)}).",
        )


def further_controls(case: TopologyCase, finding: Finding) -> None:
    """Do loops add anything to the distances in components and in attention entropy?"""
    sample, betas = case.sample("color", "matched"), []
    for measure in H1:
        held = sample.regression_with(case.entropy, sample.condensed(Measure(measure.metric, 0)))
        loops = sample.distances(measure)
        now, before = held.betas(loops)["full"], sample.betas(measure)["full"]
        what = f"with components and entropy held too: {names.of_measure(measure)}"
        key = f"with H0 and entropy, {measure}"
        beta = sample.design.effect(f"β(language) {key}", now, *held.freedman_lane(loops))
        beta = beta.model_copy(update={"z": None}).called(f"Language coefficient (β) {what}")
        betas.append(finding.show(beta))
        left = quotient(f"share of β {key}", now, before, len(sample.language))
        finding.show(left.called(f"β over what it was, {what}"))
    told = (
        f"With the distances in components (H0) and in attention entropy held too, β is "
        f"{span(betas)} (Freedman–Lane p {ps(betas)})."
    )
    if all(each.significantly_positive for each in betas):
        finding.notes.append(told)
    else:
        finding.caveat("simpler-summaries", told)


def under_both_rules(case: TopologyCase, finding: Finding) -> None:
    """The paper judges components and loops on different lines, by different kinds of rule."""
    shown, told = {each.key for each in finding.effects}, []
    for shape, measures in zip(names.SHAPES, (H0, H1), strict=True):
        whole, matched = (
            [case.beta(*at, subset) for at in product(DOMAINS, measures)]
            for subset in names.SUBSETS
        )
        for subset, domain, measure in product(names.SUBSETS, DOMAINS, measures):
            if (each := case.beta(domain, measure, subset)).key not in shown:
                finding.show(each, published.beta(domain, measure, subset))
        removed = sum(rules.within(each, -0.05, 0.05) == "PASS" for each in whole)
        survive = sum(each.significantly_positive for each in matched)
        told.append(
            f"for {shape}, {removed} of {len(whole)} coefficients are removed and {survive} survive"
        )
        if measures == H0 and survive:
            finding.caveat(
                "components-survive",
                "Judged as loops are, on lines matched for length, components survive the "
                "controls "
                f"in {survive} of {len(matched)} tests (β {estimates(matched)}).",
            )
    finding.notes.append(
        "“Removed” is β within ± .05 on all lines, and “survives” is β significantly above 0 on "
        f"lines matched for length. Under both rules: {'; '.join(told)}."
    )


def _constant_controls(case: TopologyCase, finding: Finding, subset: str) -> None:
    dropped = {at for x in DOMAINS for at in case.sample(x, subset).regression.constant}
    if dropped:
        controls = listed([PREDICTORS[at] for at in sorted(dropped)])
        finding.notes.append(
            f"Left out of a regression, being the same in all its lines: {controls}."
        )


def _freedman_lane(
    case: TopologyCase, finding: Finding, measures: tuple[Measure, ...], subset: str
) -> None:
    sound = [finding.show(case.freedman_lane(*at, subset)) for at in product(DOMAINS, measures)]
    pairs = zip(finding.parts, sound, strict=True)
    if changed := [(raw, each) for raw, each in pairs if raw.significant != each.significant]:
        raw, others = zip(*changed, strict=True)
        finding.caveat(
            "freedman-lane",
            f"The better calibrated Freedman–Lane test disagrees on {len(changed)} of the "
            f"{len(sound)} coefficients (p {ps(others)}, against {ps(raw)}).",
        )


def small_effect(case: TopologyCase, finding: Finding) -> None:
    finding.ours = span(finding.parts)
    h0 = [finding.show(case.excess(measure)) for measure in H0]
    finding.notes.append("2% to 4% is for H1 alone. Over both dimensions the author has 2% to 17%.")
    if (most := max(each.estimate or 0 for each in h0)) >= 0.10:
        finding.caveat(
            "large-in-components",
            "Only the effect in loops (H1) is small: in components (H0) the excess reaches "
            f"{most:.0%}.",
        )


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


def _count(tests: list[PermutationResult], pair: int) -> str:
    raw, corrected = _separated(tests)
    rank = 1 + sum(test.observed > tests[pair].observed for test in tests)
    return f"{raw} separate ({corrected} after Benjamini–Hochberg), and the blues rank {rank}"


def _separated(tests: list[PermutationResult]) -> tuple[int, int]:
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
