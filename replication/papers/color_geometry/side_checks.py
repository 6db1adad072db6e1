"""Beside the geometry claims: their results in words, and checks that have no say in a verdict."""

from replication.geometry.grid import Grid
from replication.papers.color_geometry.effects import GeometryAnalysis
from replication.papers.color_geometry.phrases import agreements, hits
from replication.papers.color_geometry.published import TEXT, figure2
from replication.stats.effect import Effect
from replication.suite.judging import rules
from replication.suite.judging.finding import Finding, half_of
from replication.suite.wording import number, p_value, span


def language_over_encoder(geometry: GeometryAnalysis, finding: Finding) -> None:
    advantage, language = finding.parts
    encoder = finding.show(
        geometry.same_encoder(), theirs := geometry.published.of(Grid.same_encoder)
    )
    both = agreements(language.estimate, encoder.estimate)
    finding.ours = f"{both}; difference Δ {span([advantage])}"
    if theirs.whole_grid is not None:
        finding.same_cells = agreements(language.published, theirs.value)
    again = geometry.effect("Δ of the encoders", geometry.grid.advantage(geometry.rho))
    finding.show(again, rival="The encoders")


def over_concepts(geometry: GeometryAnalysis, finding: Finding) -> None:
    _wider(finding, geometry.advantage_over_concepts(), "concepts")


def over_languages(geometry: GeometryAnalysis, finding: Finding) -> None:
    _wider(finding, geometry.advantage_over_languages(), "languages")


def _wider(finding: Finding, advantage: Effect, units: str) -> None:
    """The rule's interval is over lines, and so holds for these concepts and languages only."""
    finding.show(advantage)
    told = f"With the {advantage.n} {units} taken as a sample, Δ is {span([advantage])}"
    if finding.verdict == "PASS" and (advantage.low or 0) <= 0:
        finding.caveats.append(f"{told}, so the result may not extend to other {units}.")
    else:
        finding.notes.append(f"{told}.")


def baseline(geometry: GeometryAnalysis, finding: Finding) -> None:
    neither, added = finding.show(geometry.baseline()), finding.show(geometry.encoder_effect())
    finding.notes.append(
        f"RDMs that share neither language nor encoder agree at {number(neither.estimate)}. That "
        f"is the baseline, and sharing the encoder changes it by {span([added])}."
    )


def ceiling(geometry: GeometryAnalysis, finding: Finding) -> None:
    most, language = finding.show(geometry.reliability()), finding.parts[1]
    told = (
        f"One encoder agrees with itself on other lines at {span([most])}, which is the ceiling. "
        f"Two encoders agree on a language at {number(language.estimate)}"
    )
    below = language.high is not None and most.low is not None and language.high < most.low
    finding.notes.append(told + ", so the geometry does depend on the encoder" * below + ".")


def disjoint_halves(geometry: GeometryAnalysis, finding: Finding) -> None:
    disjoint = finding.show(geometry.advantage_on_disjoint_halves())
    finding.notes.append(
        "Every encoder reads the same lines, so RDMs of one language share their sampling noise. "
        f"When two encoders read disjoint halves of the lines, Δ is {span([disjoint])}; halves are "
        "noisier, which lowers it too."
    )
    floor = half_of(geometry.published.of(Grid.advantage))
    if rules.present(disjoint, floor) != finding.parts[0].verdict:
        finding.caveats.append(
            f"When the encoders read different lines, Δ is {span([disjoint])}, "
            "which would be judged otherwise."
        )


def language_prototype(geometry: GeometryAnalysis, finding: Finding) -> None:
    published, data = geometry.published, geometry.data
    shape = len(data.cells), len(data.languages), len(set(data.families))
    finding.ours = hits(*geometry.hits(), *shape)
    language, encoder = published.of(Grid.language_hits), published.of(Grid.encoder_hits)
    if language.whole_grid is not None:
        finding.same_cells = hits(language.value or 0, encoder.value or 0, *shape)
    whole = [each.whole_grid or each.value or 0 for each in (language, encoder)]
    finding.notes += [
        "The accuracies in the rule are corrected for chance, so that 0 is guessing and 1 is no "
        "mistake. They are therefore not the plain fractions of these counts.",
        f"On the paper's own {len(figure2())} RDMs, our classifier names the language of "
        f"{whole[0]:.0f} and the encoder of {whole[1]:.0f}; the paper reports "
        f"{TEXT['language_hits']} and {TEXT['encoder_hits']}.",
    ]


def range_of_advantage(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.ours = f"lead of language over encoder, Δ {span(finding.parts)}"


def sentence_invariant(geometry: GeometryAnalysis, finding: Finding) -> None:
    measured = finding.show(geometry.reliability())
    finding.ours = f"two samples agree at ρ {span(finding.parts)}"
    finding.notes.append(f"At this run's size, before the projection, it is {span([measured])}.")


def english_pair(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.ours = f"they agree at ρ {span(finding.parts)}"


def mmbert_reliability(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.ours = (
        f"mmBERT's agreement is lower by {span(finding.parts[:1])}; reliability and agreement "
        f"correlate at r {span(finding.parts[1:])}"
    )


def figure2_pattern(geometry: GeometryAnalysis, finding: Finding) -> None:
    p = p_value(finding.parts[0].p)
    finding.ours = f"the two matrices correlate at r {span(finding.parts)}, p {p}"
    finding.notes.append(f"The two matrices have {len(geometry.published.shared)} RDMs in common.")
