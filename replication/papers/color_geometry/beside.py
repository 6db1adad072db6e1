"""Beside the geometry claims."""

import math

from replication.geometry.grid import Grid
from replication.papers.color_geometry.effects import GeometryAnalysis
from replication.papers.color_geometry.published import TEXT
from replication.suite.judging import rules
from replication.suite.judging.finding import Finding, half_of
from replication.suite.wording import NONE, number, p_value, span


def language_over_encoder(geometry: GeometryAnalysis, finding: Finding) -> None:
    advantage, language = finding.parts
    published = geometry.published
    encoder = finding.show(geometry.same_encoder(), theirs := published.of(Grid.same_encoder))
    both = f"{number(language.estimate)} vs {number(encoder.estimate)}"
    finding.ours = f"ρ {both}; Δ {span([advantage])}"
    if theirs.whole_grid is not None:
        finding.same_cells = f"{number(language.published)} vs {number(theirs.value)}"
    disjoint = finding.show(geometry.advantage_on_disjoint_halves())
    finding.notes.append(
        "Every encoder reads the same lines, so RDMs of one language share their sampling noise. "
        f"With the two cells on disjoint halves of the lines, Δ is {span([disjoint])}; halves are "
        "noisier, which lowers it too."
    )
    if rules.present(disjoint, half_of(published.of(Grid.advantage))) != advantage.verdict:
        finding.caveats.append(
            f"When the encoders read different lines, Δ is {span([disjoint])}, "
            "which would be judged otherwise."
        )


def language_prototype(geometry: GeometryAnalysis, finding: Finding) -> None:
    published = geometry.published
    hits = _of(len(geometry.data.cells), *geometry.hits())
    finding.ours = f"{hits}; lead {span(finding.parts[1:])}"
    language, encoder = published.of(Grid.language_hits), published.of(Grid.encoder_hits)
    if language.whole_grid is not None:
        finding.same_cells = _of(published.cells, language.value or 0, encoder.value or 0)
    whole = [each.whole_grid or each.value or 0 for each in (language, encoder)]
    told = TEXT["language_hits"], TEXT["encoder_hits"]
    finding.notes.append(
        f"On the published matrix our classifier gives {_of(30, *whole)}; "
        f"the paper reports {_of(30, *told)}."
    )


def _of(cells: int, *hits: float) -> str:
    return " vs ".join(f"{each:.0f}/{cells}" if math.isfinite(each) else NONE for each in hits)


def range_of_advantage(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.ours = f"Δ {span(finding.parts)}"


def sentence_invariant(geometry: GeometryAnalysis, finding: Finding) -> None:
    measured = finding.show(geometry.reliability())
    finding.ours = f"reliability {span(finding.parts)}"
    finding.notes.append(f"At this run's size, before the projection, it is {span([measured])}.")


def english_pair(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.ours = f"ρ {span(finding.parts)}"


def mmbert_reliability(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.ours = f"lead {span(finding.parts[:1])}; r {span(finding.parts[1:])}"


def figure2_pattern(geometry: GeometryAnalysis, finding: Finding) -> None:
    finding.ours = f"r {span(finding.parts)}, p {p_value(finding.parts[0].p)}"
    finding.notes.append(f"The two matrices share {len(geometry.published.shared)} cells.")
