"""A headline claim under every variant, judged by the function that judged the main run."""

import inspect
import re
from contextlib import suppress
from itertools import groupby
from operator import attrgetter

from replication.analysis.recorded import NotVariedError, Recorded
from replication.errors import UnavailableError
from replication.evidence.parts import Variant
from replication.judging.claim import Check
from replication.judging.finding import Finding
from replication.report.schema import Robustness, VariantResult

_NUMBER = re.compile(r"\d+")


def robustness(rule: Check, variants: list[Variant]) -> Robustness:
    results = []
    for variant in variants:
        with suppress(NotVariedError):
            results.append(_replay(rule, variant))
    return Robustness(sentence=sentence(results), variants=results)


def _replay(rule: Check, variant: Variant) -> VariantResult:
    finding = Finding()
    fixtures = dict.fromkeys(inspect.signature(rule).parameters, Recorded(variant))
    try:
        rule(**fixtures | {"finding": finding})
    except UnavailableError as error:
        finding.stop("NOT RUN", str(error))
    return VariantResult(
        group=variant.group,
        label=variant.label,
        verdict=finding.verdict,
        reason=finding.reason,
        effects=finding.parts,
    )


def sentence(results: list[VariantResult]) -> str:
    """A variant that could not run is not one in which the claim does not hold."""

    def having(verdict: str) -> list[VariantResult]:
        return [result for result in results if result.verdict == verdict]

    not_run = len(having("NOT RUN"))
    text = f"Holds in {len(having('PASS'))} of {len(results) - not_run} variants"
    for verdict, words in (("FAIL", "it does not"), ("INCONCLUSIVE", "it is inconclusive")):
        if found := _conditions(having(verdict)):
            text += f"; {words} when {', or when '.join(found)}"
    return f"{text}. {not_run} more could not run." if not_run else f"{text}."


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
    return " or ".join(filter(None, (", ".join(said[:-1]), said[-1])))
