"""Beside the claims about the language effect in attention."""

from itertools import product

from replication.papers.attention_loops import names, published
from replication.papers.attention_loops.effects import DOMAINS, TopologyAnalysis
from replication.papers.attention_loops.probes.rivals import share
from replication.papers.attention_loops.published import H0, H1, MEASURES, Measure
from replication.papers.attention_loops.sample import PREDICTORS
from replication.suite.judging import rules
from replication.suite.judging.finding import Finding, half_of
from replication.suite.wording import estimates, number, ps, span, zs

FURTHER, KEPT = "β(language) with H0 and entropy", "share of β with H0 and entropy"
NEEDS_MATCHING = "It needs the lines matched for length"
_COUNTED = {2: "Two", 3: "Three", 4: "Four", 5: "Five", 6: "Six"}


def figure1(topology: TopologyAnalysis, finding: Finding) -> None:
    error = finding.parts[0]
    close = "" if error.estimate is None else f", within {number(error.estimate)}"
    finding.ours = f"{error.n} bars{close}"


def language_effect(topology: TopologyAnalysis, finding: Finding) -> None:
    finding.ours = f"z {zs(finding.parts)}; separation S {span(finding.parts)}"


def length_control(topology: TopologyAnalysis, finding: Finding) -> None:
    h0, h1 = _matched_h0(topology, finding, "color"), finding.parts[:2]
    finding.ours = f"z {h0} for components (H0) and {zs(h1)} for loops (H1), whose S is {span(h1)}"
    _within_length(topology, finding, "color")


def not_color_specific(topology: TopologyAnalysis, finding: Finding) -> None:
    finding.ours = f"in loops (H1), S for colours minus S for adjectives {span(finding.parts[-2:])}"
    _matched_h0(topology, finding, "adjective")
    _within_length(topology, finding, "adjective")
    gaps = [finding.show(topology.domain_gap(measure, "all")) for measure in H1]
    z = [
        zs(topology.separation(domain, measure, "all") for measure in MEASURES)
        for domain in DOMAINS
    ]
    finding.notes.append(
        f"The same size is claimed after matching. On all lines z is {z[1]} for adjectives "
        f"against {z[0]} for colour; the author's own are 72 to 112 against 55 to 80."
    )
    margins = [half_of(published.separation("color", measure, "matched")) for measure in H1]
    if any(rules.within(gap, -m, m) == "FAIL" for gap, m in zip(gaps, margins, strict=True)):
        finding.caveats.append(
            f"Without matching for length the sizes differ: S(colour) − S(adjectives) in H1 is "
            f"{span(gaps)}."
        )


def _matched_h0(topology: TopologyAnalysis, finding: Finding, domain: str) -> str:
    return zs(
        finding.show(
            topology.separation(domain, measure, "matched"),
            published.separation(domain, measure, "matched"),
        )
        for measure in H0
    )


def _within_length(
    topology: TopologyAnalysis, finding: Finding, domain: str, drawn: bool = False
) -> None:
    """The paper shuffles labels freely, although matching ties them to token count."""
    count = len(topology.sample(domain, "matched").codes)
    labels = {H1[0]: f"{_COUNTED.get(count, count)} languages"} if drawn else {}
    h0, h1 = (
        [
            finding.show(
                topology.separation_within_length(domain, measure), rival=labels.get(measure)
            )
            for measure in measures
        ]
        for measures in (H0, H1)
    )
    finding.notes.append(
        "Matching ties the labels to length, so the paper's free shuffles give too wide a null. "
        f"With shuffles within token count, z is {zs(h0)} for components (H0) and {zs(h1)} "
        "for loops (H1)."
    )
    # Half, as in the rule: H0 has not "fallen" if it keeps that much of H1's strength.
    if any(
        a.significantly_positive and (a.z or 0) >= (b.z or 0) / 2
        for a, b in zip(h0, h1, strict=True)
    ):
        finding.caveats.append(
            f"The difference is not special to loops: with labels shuffled within token count, "
            f"components separate the languages too (z {zs(h0)}, and {zs(h1)} for loops)."
        )
    free = [topology.separation(domain, measure, "matched") for measure in H1]
    if [x.significantly_positive for x in free] != [x.significantly_positive for x in h1]:
        finding.caveats.append(
            "With labels shuffled within token count, the test of loops (H1) changes its "
            f"answer (p {ps(h1)})."
        )


def head_map(topology: TopologyAnalysis, finding: Finding) -> None:
    h0, h1 = topology.significant_heads().sum((1, 2))
    finding.ours = (
        f"{h0} heads for components (H0), {h1} for loops (H1); rank correlation "
        f"{span(finding.parts)}"
    )


def fertility(topology: TopologyAnalysis, finding: Finding) -> None:
    each = {
        code: finding.show(topology.fertility(code), published.fertility(code))
        for code in ("ru", "en", "es")
    }
    finding.ours = "; ".join(
        f"{names.language(code)} {span([effect])}" for code, effect in each.items()
    )
    finding.notes.append(
        "The paper gives each language's pieces a word to one decimal, so a size may be rated "
        "smaller or larger through its rounding alone. It gives no gaps: the rule's floors "
        "are ours."
    )


def h0_removed(topology: TopologyAnalysis, finding: Finding) -> None:
    finding.ours = f"language coefficient β {span(finding.parts)}"
    for domain, measure in product(DOMAINS, H0):
        before = topology.beta(domain, measure, "all", "base")
        finding.show(before, published.beta(domain, measure, "all", "base"))
    _freedman_lane(topology, finding, H0, "all")
    _constant_controls(topology, finding, "all")


def h1_survives_controls(topology: TopologyAnalysis, finding: Finding) -> None:
    finding.ours = f"language coefficient β {span(finding.parts)}, p {ps(finding.parts)}"
    _freedman_lane(topology, finding, H1, "matched")
    _constant_controls(topology, finding, "matched")
    _within_length(topology, finding, "color", drawn=True)
    unmatched = [
        finding.show(topology.beta(domain, measure, "all"), published.beta(domain, measure, "all"))
        for domain, measure in product(DOMAINS, H1)
    ]
    finding.notes.append(
        "The claim rests on the length-matched regression. On all lines the author's own "
        "colour coefficients are −.025 (Wasserstein, p .034) and not significant (bottleneck)."
    )
    if finding.verdict == "PASS" and (
        lost := [x for x in unmatched if not x.significantly_positive]
    ):
        finding.caveats.append(
            f"{NEEDS_MATCHING}: on all lines {len(lost)} of the {len(unmatched)} "
            f"coefficients are not significantly above 0 (β {estimates(lost)}, p {ps(lost)})."
        )


def further_controls(topology: TopologyAnalysis, finding: Finding) -> None:
    """Do loops add anything to the distances in components and in attention entropy?"""
    sample, betas, kept = topology.sample("color", "matched"), [], []
    for measure in H1:
        fit = sample.fit_with(
            measure, [topology.entropy, sample.condensed(Measure(measure.metric, 0))]
        )
        what = f"with components and entropy as further controls: {names.of_measure(measure)}"
        beta = sample.design.effect(f"{FURTHER}, {measure}", fit.beta, fit.freedman_lane)
        betas.append(
            finding.show(
                beta.model_copy(update={"z": None}).called(f"Language coefficient (β) {what}")
            )
        )
        left = share("", fit.beta, sample.beta(measure), len(sample.language))
        kept.append(
            finding.show(
                left.model_copy(update={"key": f"{KEPT}, {measure}"}).called(
                    f"Share of β left {what}"
                )
            )
        )
    (finding.notes if all(x.significantly_positive for x in betas) else finding.caveats).append(
        f"With the distances in components (H0) and in attention entropy as further controls, β is "
        f"{span(betas)} (Freedman–Lane p {ps(betas)}), which is {names.percents(kept)} of "
        "what it was."
    )


def under_both_rules(topology: TopologyAnalysis, finding: Finding) -> None:
    """The paper judges components and loops on different lines, by different kinds of rule."""
    shown, told = {each.key for each in finding.effects}, []
    for shape, measures in zip(names.SHAPES, (H0, H1), strict=True):
        whole, matched = (
            [topology.beta(*at, subset) for at in product(DOMAINS, measures)]
            for subset in names.SUBSETS
        )
        for subset, domain, measure in product(names.SUBSETS, DOMAINS, measures):
            if (each := topology.beta(domain, measure, subset)).key not in shown:
                finding.show(each, published.beta(domain, measure, subset))
        removed = sum(rules.within(each, -0.05, 0.05) == "PASS" for each in whole)
        survive = sum(each.significantly_positive for each in matched)
        told.append(
            f"for {shape}, {removed} of {len(whole)} coefficients are removed and {survive} survive"
        )
        if measures == H0 and survive:
            finding.caveats.append(
                "Judged as loops are, on lines matched for length, components survive the "
                "controls "
                f"in {survive} of {len(matched)} tests (β {estimates(matched)})."
            )
    finding.notes.append(
        "“Removed” is β within ± .05 on all lines, and “survives” is β significantly above 0 on "
        f"lines matched for length. Under both rules: {'; '.join(told)}."
    )


def _constant_controls(topology: TopologyAnalysis, finding: Finding, subset: str) -> None:
    dropped = {at for x in DOMAINS for at in topology.sample(x, subset).regression("full").constant}
    if dropped:
        controls = names.listed([PREDICTORS[at] for at in sorted(dropped)])
        finding.notes.append(
            f"Left out of a regression, being the same in all its lines: {controls}."
        )


def _freedman_lane(
    topology: TopologyAnalysis,
    finding: Finding,
    measures: tuple[published.Measure, ...],
    subset: str,
) -> None:
    sound = [finding.show(topology.freedman_lane(*at, subset)) for at in product(DOMAINS, measures)]
    pairs = zip(finding.parts, sound, strict=True)
    if changed := [(raw, each) for raw, each in pairs if raw.significant != each.significant]:
        raw, others = zip(*changed, strict=True)
        finding.caveats.append(
            f"The better calibrated Freedman–Lane test disagrees on {len(changed)} of the "
            f"{len(sound)} coefficients (p {ps(others)}, against {ps(raw)})."
        )


def small_effect(topology: TopologyAnalysis, finding: Finding) -> None:
    finding.ours = f"excess distance {span(finding.parts)}"
    h0 = [finding.show(topology.excess(measure)) for measure in H0]
    finding.notes.append("2% to 4% is for H1 alone. Over both dimensions the author has 2% to 17%.")
    if (most := max(each.estimate or 0 for each in h0)) >= 0.10:
        finding.caveats.append(
            "Only the effect in loops (H1) is small: in components (H0) the excess reaches "
            f"{most:.0%}."
        )
