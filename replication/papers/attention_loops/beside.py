"""Beside the claims about the language effect in attention."""

from itertools import product

from replication.papers.attention_loops import published
from replication.papers.attention_loops.effects import DOMAINS, TopologyAnalysis
from replication.papers.attention_loops.published import CELLS, H0, H1
from replication.suite.judging import rules
from replication.suite.judging.finding import Finding, half_of
from replication.suite.wording import estimates, number, ps, span, zs


def figure1(topology: TopologyAnalysis, finding: Finding) -> None:
    error = finding.parts[0]
    close = "" if error.estimate is None else f", within {number(error.estimate)}"
    finding.ours = f"{error.n} bars{close}"


def language_effect(topology: TopologyAnalysis, finding: Finding) -> None:
    finding.ours = f"z {zs(finding.parts)}; S {span(finding.parts)}"


def length_control(topology: TopologyAnalysis, finding: Finding) -> None:
    h0, h1 = _matched_h0(topology, finding, "color"), finding.parts[:2]
    finding.ours = f"z: H0 {h0}, H1 {zs(h1)}; S(H1) {span(h1)}"
    _within_length(topology, finding, "color")


def not_color_specific(topology: TopologyAnalysis, finding: Finding) -> None:
    finding.ours = f"S(colour) − S(adjectives) {span(finding.parts[-2:])}"
    _matched_h0(topology, finding, "adjective")
    _within_length(topology, finding, "adjective")
    gaps = [finding.show(topology.domain_gap(cell, "all")) for cell in H1]
    z = [zs(topology.separation(domain, cell, "all") for cell in CELLS) for domain in DOMAINS]
    finding.notes.append(
        f"The same size is claimed after matching. On all contexts z is {z[1]} for adjectives "
        f"against {z[0]} for colour; the author's own are 72 to 112 against 55 to 80."
    )
    margins = [half_of(published.separation("color", cell, "matched")) for cell in H1]
    if any(rules.within(gap, -m, m) == "FAIL" for gap, m in zip(gaps, margins, strict=True)):
        finding.caveats.append(
            f"Without matching for length the sizes differ: S(colour) − S(adjectives) in H1 is "
            f"{span(gaps)}."
        )


def _matched_h0(topology: TopologyAnalysis, finding: Finding, domain: str) -> str:
    return zs(
        finding.show(
            topology.separation(domain, cell, "matched"),
            published.separation(domain, cell, "matched"),
        )
        for cell in H0
    )


def _within_length(topology: TopologyAnalysis, finding: Finding, domain: str) -> None:
    """The paper shuffles labels freely, although matching ties them to token count."""
    h0, h1 = (
        [finding.show(topology.separation_within_length(domain, cell)) for cell in cells]
        for cells in (H0, H1)
    )
    finding.notes.append(
        "Matching ties the labels to length, so the paper's free shuffles give too wide a null. "
        f"With shuffles within token count, z is {zs(h0)} in H0 and {zs(h1)} in H1."
    )
    # Half, as in the rule: H0 has not "fallen" if it keeps that much of H1's strength.
    if any(
        a.significantly_positive and (a.z or 0) >= (b.z or 0) / 2
        for a, b in zip(h0, h1, strict=True)
    ):
        finding.caveats.append(
            f"The difference is not special to loops: with labels shuffled within token count, "
            f"components separate the languages too (z {zs(h0)} in H0, {zs(h1)} in H1)."
        )
    free = [topology.separation(domain, cell, "matched") for cell in H1]
    if [x.significantly_positive for x in free] != [x.significantly_positive for x in h1]:
        finding.caveats.append(
            f"With labels shuffled within token count, the H1 test turns (p {ps(h1)})."
        )


def head_map(topology: TopologyAnalysis, finding: Finding) -> None:
    h0, h1 = topology.significant_heads().sum((1, 2))
    finding.ours = f"{h0} (H0), {h1} (H1) heads; ρ {span(finding.parts)}"


def fertility(topology: TopologyAnalysis, finding: Finding) -> None:
    each = {
        code: finding.show(topology.fertility(code), published.fertility(code))
        for code in ("ru", "en", "es")
    }
    finding.ours = "; ".join(f"{code} {span([effect])}" for code, effect in each.items())


def h0_removed(topology: TopologyAnalysis, finding: Finding) -> None:
    finding.ours = f"β {span(finding.parts)}"
    for domain, cell in product(DOMAINS, H0):
        before = topology.beta(domain, cell, "all", "base")
        finding.show(before, published.beta(domain, cell, "all", "base"))
    _freedman_lane(topology, finding, H0, "all")


def h1_survives_controls(topology: TopologyAnalysis, finding: Finding) -> None:
    finding.ours = f"β {span(finding.parts)}, p {ps(finding.parts)}"
    _freedman_lane(topology, finding, H1, "matched")
    _within_length(topology, finding, "color")
    unmatched = [
        finding.show(topology.beta(domain, cell, "all"), published.beta(domain, cell, "all"))
        for domain, cell in product(DOMAINS, H1)
    ]
    finding.notes.append(
        "The claim rests on the length-matched regression. On all contexts the author's own "
        "colour coefficients are −.025 (Wasserstein, p .034) and not significant (bottleneck)."
    )
    if finding.verdict == "PASS" and (
        lost := [x for x in unmatched if not x.significantly_positive]
    ):
        finding.caveats.append(
            f"It needs the matched lines: on all contexts {len(lost)} of the {len(unmatched)} "
            f"coefficients are negative or not significant (β {estimates(lost)})."
        )


def _freedman_lane(
    topology: TopologyAnalysis, finding: Finding, cells: tuple[published.Cell, ...], subset: str
) -> None:
    sound = [finding.show(topology.freedman_lane(*at, subset)) for at in product(DOMAINS, cells)]
    pairs = zip(finding.parts, sound, strict=True)
    if changed := [(raw, each) for raw, each in pairs if raw.significant != each.significant]:
        raw, others = zip(*changed, strict=True)
        finding.caveats.append(
            f"The better calibrated Freedman–Lane test disagrees on {len(changed)} of the "
            f"{len(sound)} coefficients (p {ps(others)}, against {ps(raw)})."
        )


def small_effect(topology: TopologyAnalysis, finding: Finding) -> None:
    finding.ours = f"excess {span(finding.parts)}"
    h0 = [finding.show(topology.excess(cell)) for cell in H0]
    finding.notes.append("2% to 4% is for H1 alone. Over both dimensions the author has 2% to 17%.")
    if (most := max(each.estimate or 0 for each in h0)) >= 0.10:
        finding.caveats.append(f"Only the H1 effect is small: in H0 the excess reaches {most:.0%}.")
