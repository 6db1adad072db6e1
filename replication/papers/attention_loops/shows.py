"""What each headline claim shows: what survives, what does not, and what is open."""

from collections.abc import Mapping
from typing import NamedTuple

from replication.papers.attention_loops import names
from replication.papers.attention_loops.blues_side_checks import WIDE_BOUND
from replication.papers.attention_loops.effects import WITHIN_LENGTH
from replication.papers.attention_loops.probes.rivals import SHARE
from replication.papers.attention_loops.sensitivity import (
    AT_EQUAL_LENGTH,
    AT_EQUAL_PIECES,
    FINDABLE,
    differing,
)
from replication.papers.attention_loops.side_checks import FURTHER, KEPT, NEEDS_MATCHING
from replication.suite.schema import Measured, Result
from replication.suite.wording import estimates, listed

Results = Mapping[str, Result]


class Clauses(NamedTuple):
    """A probe's answers in words. Its shares are filled into {}."""

    yes: str
    no: str
    question: str
    shares: str


_PROBES = {
    "probe.loops-need-training": Clauses(
        "needs a trained network",
        "does not mainly come from training",
        "needs training",
        "{} remains with random weights",
    ),
    "probe.loops-other-encoder": Clauses(
        "recurs in another encoder",
        "is much smaller in another encoder",
        "recurs in another encoder",
        "{} as large there",
    ),
    "probe.same-content": Clauses(
        "holds between translations",
        "is much smaller between translations",
        "holds between translations",
        "{} as large there",
    ),
    "probe.word-order": Clauses(
        "depends on word order",
        "does not mainly come from word order",
        "depends on word order",
        "{} remains with the words shuffled",
    ),
    "probe.loops": Clauses(
        "is special to loops",
        "is not special to loops",
        "is special to loops",
        "simpler summaries of attention give {} as much",
    ),
    "probe.language-not-genre": Clauses(
        "is well beyond that between genres",
        "is not well beyond that between genres",
        "is well beyond that between genres",
        "two genres of one language give {} as much",
    ),
}


def loops(claim: Result, results: Results) -> list[str]:
    found = {
        "PASS": "Loops differ between the languages after controls for length and tokenization",
        "FAIL": (
            "The paper's difference in loops is not found in full after controls for length "
            "and tokenization"
        ),
    }.get(
        claim.verdict,
        "It is unclear whether loops differ between the languages after controls for length "
        "and tokenization",
    )
    found += f" (coefficient {estimates(claim.parts)})"
    if any(caveat.startswith(NEEDS_MATCHING) for caveat in claim.caveats):
        found += ", though not in every test unless the lines are first matched for length"
    own = [x for x in _keyed(claim, WITHIN_LENGTH) if " H1" in x.key]
    if not own or any((each.low or 0) <= 0 for each in own):
        return [
            f"{found}.",
            "Lines of equal length show no clear difference in loops by both distances, so "
            "what causes one is open.",
        ]
    found += (
        f"; at equal length, lines of different languages lie {names.percents(own, 1)} "
        "farther apart than lines of one"
    )
    by_answer: dict[str, list[str]] = {
        "YES": _further_controls(claim, True),
        "NO": [],
        "open": _further_controls(claim, False),
    }
    for name, clauses in _PROBES.items():
        answer, clause = _clause(results.get(name), clauses)
        by_answer[answer].append(clause)
    yes, no, open_ = map(listed, by_answer.values())
    if yes and not open_:
        return [f"{found}.", f"The difference {yes}.", *[f"But it {no}."] * bool(no)]
    sentences = [f"{found}, a difference that {yes}." if yes else f"{found}."]
    sentences += [f"The difference {no}."] * bool(no)
    return sentences + [f"It is open whether it {open_}."] * bool(open_)


def _clause(probe: Result | None, clauses: Clauses) -> tuple[str, str]:
    if probe is None or not probe.parts:
        why = "the probe crashed" if probe and probe.verdict == "ERROR" else "not run"
        return "open", f"{clauses.question} ({why})"
    shares = _keyed(probe, SHARE)
    figure = clauses.shares.format(names.percents(x for x in shares if "β" not in x.key))
    if of_beta := [x for x in shares if "β" in x.key]:
        figure += f", and {names.percents(of_beta)} of the coefficient"
    if probe.verdict == "UNCLEAR":
        return "open", f"{clauses.question} ({figure})"
    return probe.verdict, f"{clauses.yes if probe.verdict == 'YES' else clauses.no} ({figure})"


def _further_controls(claim: Result, survived: bool) -> list[str]:
    betas, kept = _keyed(claim, FURTHER), _keyed(claim, KEPT)
    if not betas or all(x.significantly_positive for x in betas) != survived:
        return []
    return [f"survives further controls (the coefficient keeps {names.percents(kept)})"]


def blues(claim: Result, results: Results) -> list[str]:
    papers = [x for x in claim.parts if x.kind == "exact"]
    if split := sum(x.verdict == "FAIL" for x in papers):
        first = (
            "The paper's own test sets the two blues apart from other pairs of words in "
            f"{split} of {len(papers)} measures."
        )
    elif all(x.verdict == "PASS" for x in papers):
        least = names.percents([x for x in _keyed(claim, FINDABLE) if x.key.endswith("H1")], 1)
        first = (
            "The paper's test does not separate the two blues, but in loops it could miss a "
            f"gap below {least} of the mean distance between lines"
        )
        wide = any(caveat.startswith(WIDE_BOUND) for caveat in claim.caveats)
        first += "; even English against Spanish can pass our own bound." if wide else "."
    else:
        first = "The paper's test is undefined on these lines."
    tests = _keyed(claim, AT_EQUAL_LENGTH)
    if not (apart := differing(tests)):
        return [
            first,
            "Our test among lines of equal length does not separate them, which leaves open "
            "a difference too small for these lines to show.",
        ]
    shares = [x for x in _keyed(claim, SHARE) if x.estimate is not None]
    size = (
        f"; in loops their gap is {names.percents(shares)} of that between English and Spanish"
        if shares
        else ""
    )
    second = (
        "A more sensitive test of ours, among lines of equal length, separates them in "
        f"{len(apart)} of {len(tests)} measures{size}."
    )
    probe = results.get("probe.blues-differ")
    if not (held := _keyed(probe, AT_EQUAL_PIECES) if probe else []):
        return [
            first,
            second,
            "It is open whether that comes from how the two words are cut into pieces (not run).",
        ]
    left = len(differing(held))
    cause = "their meaning or their contexts" if left else "tokenization alone"
    return [
        first,
        second,
        f"With the words' numbers of pieces held equal too, they differ in {left} of "
        f"{len(held)}; it is open whether the cause is {cause}.",
    ]


def _keyed(result: Result, start: str) -> list[Measured]:
    return [each for each in result.effects if each.key.startswith(start)]
