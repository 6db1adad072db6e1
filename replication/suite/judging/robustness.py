"""A headline claim under every variant, judged by the function that judged the main run."""

import inspect
import re
from itertools import groupby
from operator import attrgetter

from replication.errors import UnavailableError
from replication.suite.evidence.records import Variant
from replication.suite.judging.claim import Check
from replication.suite.judging.finding import Finding
from replication.suite.paper import Entry, Paper
from replication.suite.schema import Robustness, VariantResult
from replication.suite.wording import NO_VERDICT, counted, listed

_NUMBER = re.compile(r"\d+")
_OUTCOMES = {
    "FAIL": "It does not hold",
    "INCONCLUSIVE": "It is inconclusive",
    "ERROR": "The run crashed",
}


def robustness(
    entry: Entry, rule: Check, main: Finding, variants: list[Variant], paper: Paper
) -> Robustness:
    results = [_replay(rule, main, each, paper) for each in variants if entry.id in each.claims]
    return Robustness(sentence=sentence(results), variants=results)


def _replay(rule: Check, main: Finding, variant: Variant, paper: Paper) -> VariantResult:
    finding = Finding(main.comparable)
    try:
        if variant.crashed:
            finding.stop("ERROR", variant.crashed)
        elif variant.unavailable:
            finding.stop("NOT RUN", variant.unavailable)
        else:
            analyses = dict.fromkeys(inspect.signature(rule).parameters, paper.replay(variant))
            rule(**analyses | {"finding": finding})
    except UnavailableError as error:
        finding.stop("NOT RUN", str(error))
    # An older run recorded its effects under the names of its own release.
    names = {part.key: part.name for part in main.parts}
    finding.effects = [part.called(names.get(part.key, part.name)) for part in finding.parts]
    return VariantResult(
        group=variant.group,
        label=variant.label,
        key=variant.key,
        verdict=finding.verdict,
        reason=finding.reason,
        effects=finding.parts,
    )


def sentence(results: list[VariantResult]) -> str:
    """A variant that could not run is not one in which the claim does not hold."""

    def having(verdict: str) -> list[VariantResult]:
        return [result for result in results if result.verdict == verdict]

    said = [_kinds([result for result in results if result.verdict not in NO_VERDICT])]
    for verdict, words in _OUTCOMES.items():
        if found := _conditions(having(verdict)):
            said.append(f"{words} when {', or when '.join(found)}.")
    if not_run := having("NOT RUN"):
        said.append(f"{counted(len(not_run), 'variant')} could not run.")
    return " ".join(said)


def _kinds(judged: list[VariantResult]) -> str:
    """Kinds of choice are counted, since many layers are one choice, and not many."""
    if not judged:
        return "No variant could be judged."
    held: dict[str, list[bool]] = {}
    for result in judged:
        held.setdefault(result.group, []).append(result.verdict == "PASS")
    whole = sum(map(all, held.values()))
    each = "; ".join(f"{group}: {sum(own)} of {len(own)}" for group, own in held.items())
    return f"Holds in full for {whole} of {counted(len(held), 'kind')} of choice ({each})."


def _conditions(results: list[VariantResult]) -> list[str]:
    """Their labels. Layers and samples differ in one number, and are said once."""
    found = []
    for group, members in groupby(results, attrgetter("group")):
        labels = [result.label for result in members]
        numbers = [int(number[0]) for label in labels if (number := _NUMBER.search(label))]
        if group in ("layer", "sample") and len(numbers) == len(labels):
            labels = [_NUMBER.sub(_any_of(numbers), labels[0], count=1)]
        found += labels
    return found


def _any_of(numbers: list[int]) -> str:
    """Such as "0 to 3, 7 or 9"."""
    said: list[str] = []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        said += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return listed(said, "or")
