"""What a headline result shows: what survives its checks, what does not, and what is open."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from replication.papers.color_geometry import stand_ins
from replication.papers.color_geometry.effects import OVER_CONCEPTS, OVER_LANGUAGES
from replication.papers.color_geometry.phrases import percent
from replication.papers.color_geometry.probes import other_encoders
from replication.papers.color_geometry.probes.comparison import (
    CHANGES_ANSWER,
    LEAVES_UNCLEAR,
    SHARE,
)
from replication.suite.schema import Result
from replication.suite.wording import listed, number, span


class Reading(NamedTuple):
    """A probe in words. Its number goes between the braces."""

    asks: str  # completes "the language effect …"
    evidence: str
    no: str
    fades: bool = False  # a NO says that the effect is lost, not that a rival has it too


_READINGS = {
    "probe.needs-training": Reading(
        "needs training", "random weights give {}", "random weights give {} of the effect"
    ),
    "probe.needs-context": Reading(
        "needs context",
        "words read alone give {}",
        "words read without context give {} of the effect",
    ),
    "probe.needs-encoder": Reading(
        "needs a network", "word counts give {}", "plain word counts give {} of the effect"
    ),
    "probe.beyond-spelling": Reading(
        "survives a control for spelling",
        "{} remains",
        "{} of the effect remains once spelling is taken out",
        fades=True,
    ),
    "probe.across-genres": Reading(
        "carries over to another genre",
        "{} remains",
        "{} of the effect carries over to another genre",
        fades=True,
    ),
    "probe.other-encoders": Reading(
        "appears in other encoders",
        "{} of its size",
        "other encoders show {} of the effect",
        fades=True,
    ),
    "probe.color-specific": Reading(
        "is stronger than for other adjectives",
        "they give {}",
        "other adjectives give {} of the effect",
    ),
    "probe.human-colour": Reading(
        "comes with a likeness to human colour space",
        "{}",
        "the distances bear little or no likeness to human colour space ({})",
    ),
    "probe.own-rdm": Reading(
        "comes with a likeness to your model",
        "{}",
        "the distances bear little or no likeness to your model ({})",
    ),
}


@dataclass
class _Tally:
    survives: list[str] = field(default_factory=list)
    fades: list[str] = field(default_factory=list)
    against: list[str] = field(default_factory=list)
    unclear: list[str] = field(default_factory=list)
    not_run: list[str] = field(default_factory=list)


def shows(claim: Result, results: Mapping[str, Result]) -> list[str]:
    # The probes are on Δ. The other headline rests on it, but its accuracy is another measure.
    on_advantage = claim.effect(OVER_CONCEPTS) is not None
    tally = _Tally()
    _checks(claim, tally)
    for name, reading in _READINGS.items():
        probe = results.get(name)
        if probe and probe.parts:
            _probe(probe, reading if on_advantage else _with_hits(reading, probe), tally)
        elif name != "probe.own-rdm":  # without a model there is no such question
            tally.not_run.append(reading.asks)
    if claim.verdict != "PASS":
        return _without_a_pass(claim, tally)
    subject = "The language effect" + " behind it (Δ)" * (not on_advantage)
    first = f"{subject} {listed(tally.survives)}." if tally.survives else _only_the_rule(claim)
    against = "; ".join([*tally.fades, *tally.against])
    second = f"But {against}." if against else "No check that ran speaks against it."
    return [first, second, *_open(tally)]


def _with_hits(reading: Reading, probe: Result) -> Reading:
    """Other encoders can reverse which of the two is named more often, and Δ does not show it."""
    start = f"{other_encoders.LABEL.capitalize()}: "
    hits = [x.removeprefix(start).rstrip(".") for x in probe.notes if x.startswith(start)]
    return reading._replace(no=", with the ".join([reading.no, *hits]))


def _only_the_rule(claim: Result) -> str:
    return f"The rule passes ({claim.ours}), and no check or probe adds support to that."


def _without_a_pass(claim: Result, tally: _Tally) -> list[str]:
    part = next(each for each in claim.parts if each.verdict == claim.verdict)
    measured = f"{part.name} is {span([part])}"
    return [
        f"The claim fails in this run: {measured}, wholly below our floor of {number(part.floor)}."
        if claim.verdict == "FAIL"
        else f"This run neither confirms the claim nor rules it out: {measured}.",
        "The probes ask where the effect comes from, so none of them can count as support for it.",
        *_open(_Tally(not_run=tally.not_run)),
    ]


def _open(tally: _Tally) -> list[str]:
    groups = (("still unclear", tally.unclear), ("untested in this run", tally.not_run))
    said = [f"{why} whether the effect {listed(asks, 'or')}" for why, asks in groups if asks]
    return [f"It is {'; and it is '.join(said)}."] if said else []


def _checks(claim: Result, tally: _Tally) -> None:
    def passes(stand_in: str) -> bool:
        return stand_ins.passes(claim.effect(stand_ins.key_for(x, stand_in)) for x in claim.parts)

    found = {"concepts": claim.effect(OVER_CONCEPTS), "languages": claim.effect(OVER_LANGUAGES)}
    holds = {units: (each.low or 0) > 0 for units, each in found.items() if each}
    if firm := [units for units in holds if holds[units]]:
        tally.survives.append(f"does not hang on the choice of {listed(firm, 'or')}")
    tally.unclear += [f"extends to other {units}" for units in holds if not holds[units]]
    if passed := list(filter(passes, (*stand_ins.STAND_INS, stand_ins.EMBEDDINGS))):
        tally.against.append(f"the claim's test also passes on {listed(passed)}")


def _probe(probe: Result, reading: Reading, tally: _Tally) -> None:
    share = probe.effect(SHARE)
    value = (share or probe.parts[0]).estimate
    if value is None:
        tally.unclear.append(reading.asks)
        return
    figure = (percent(value) if value > 0 else "none") if share else f"ρ {number(value)}"
    caveat = _caveat(probe)
    if probe.verdict == "NO":
        if reading.fades and value > 0:
            figure = f"only {figure}"
        said = tally.fades if reading.fades else tally.against
        said.append(reading.no.format(figure) + f" ({caveat})" * bool(caveat))
        return
    evidence = ", ".join(filter(None, (reading.evidence.format(figure), caveat)))
    said = tally.survives if probe.verdict == "YES" else tally.unclear
    said.append(f"{reading.asks} ({evidence})")


def _caveat(probe: Result) -> str:
    if any(each.endswith(CHANGES_ANSWER) for each in probe.caveats):
        return "though a second test gives another answer"
    if any(each.endswith(LEAVES_UNCLEAR) for each in probe.caveats):
        return "though a second test is unclear"
    return "with a caveat" if probe.caveats else ""
