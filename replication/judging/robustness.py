"""A headline claim under every variant, judged by the function that judged the main run."""

import inspect
from contextlib import suppress

from replication.analysis.recorded import NotVariedError, Recorded
from replication.errors import UnavailableError
from replication.evidence.parts import Variant
from replication.judging.claim import Check
from replication.judging.finding import Finding
from replication.report.schema import Robustness, VariantResult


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

    def labels(verdict: str) -> list[str]:
        return [result.label for result in results if result.verdict == verdict]

    not_run = len(labels("NOT RUN"))
    text = f"Holds in {len(labels('PASS'))} of {len(results) - not_run} variants"
    for verdict, words in (("FAIL", "it does not"), ("INCONCLUSIVE", "it is inconclusive")):
        if found := labels(verdict):
            text += f"; {words} when {', or when '.join(found)}"
    return f"{text}. {not_run} more could not run." if not_run else f"{text}."
