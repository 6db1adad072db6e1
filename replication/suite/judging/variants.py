"""Judging a headline claim's variants: its own rule, run again on each variant's effects."""

from typing import Any

from pydantic import RootModel

from replication._storage.files import validate
from replication.errors import UnavailableError
from replication.stats.effect import Effect
from replication.suite.evidence import RecordedVariant
from replication.suite.judging.case import Case
from replication.suite.judging.finding import Finding
from replication.suite.paper import VARIANTS, Entry
from replication.suite.schema import Robustness, VariantResult
from replication.suite.wording import NO_VERDICT, counted

_MOST_NAMED = 2  # of one kind of variant
_OUTCOMES = {
    "FAIL": "It does not hold",
    "INCONCLUSIVE": "It is inconclusive",
    "ERROR": "It crashed",
}


def record(case: Case[Any], claim: Entry) -> dict[str, Any]:
    """What a run keeps of a variant, whose evidence `case` holds: each part's effect, by key."""
    try:
        claim.apply(case, finding := Finding(claim, case.all_settings))
    except UnavailableError as error:
        return {"unavailable": str(error)}
    parts = finding.parts
    effects = {part.key: part.model_dump(include={*Effect.model_fields}) for part in parts}
    if len(effects) < len(parts):
        return {"unavailable": "two parts of the rule have one name; give each effect its own"}
    holds = {"PASS": True, "FAIL": False}
    context = {
        "floors": {part.key: part.floor for part in parts if part.floor is not None},
        "hold": {x.key: holds.get(str(x.verdict)) for x in parts if x.kind == "exact"},
        "verdicts": {part.key: part.verdict for part in parts if part.kind == "within"},
    }
    return {"effects": effects, "context": context}


def variants_of(case: Case[Any], claim: Entry) -> list[RecordedVariant]:
    """Those of the run's variants that bear on the claim."""
    stored = case.evidence.parts.get(VARIANTS, [])
    every = validate(RootModel[list[RecordedVariant]], stored, "the evidence", VARIANTS, True)
    return [variant for variant in every.root if claim.id in variant.claims]


def judge_variant(case: Case[Any], claim: Entry, variant: RecordedVariant) -> Finding:
    """The claim's rule, with the variant's effects in place of the main run's."""
    finding = Finding(claim, case.all_settings, variant)
    try:
        if variant.crashed:
            finding.stop("ERROR", variant.crashed)
        else:
            claim.apply(case, finding)
    except UnavailableError as error:
        finding.stop("NOT RUN", str(error))
    return finding


def add_variants(case: Case[Any], main: Finding) -> None:
    """Judge every variant of a finding's claim. If one does not pass, a PASS gets a caveat."""
    results = [_result(case, main.entry, each) for each in variants_of(case, main.entry)]
    judged = [each for each in results if each.verdict not in NO_VERDICT]
    missed = [each.label for each in judged if each.verdict != "PASS"]
    held = f"It holds in {len(judged) - len(missed)} of {counted(len(judged), 'variant')}."
    said = [held, *_exceptions(results)]
    if not_run := sum(each.verdict == "NOT RUN" for each in results):
        said.append(f"{counted(not_run, 'variant')} could not run.")
    main.robustness = Robustness(sentence=" ".join(said), variants=results)
    if main.verdict == "PASS" and missed:
        main.caveat("variants", " ".join(_exceptions(judged)))
        main.values["variants_missed"] = f"{len(missed)} of {len(judged)}"
        main.values["a_missed_variant"] = min(missed, key=len)


def _result(case: Case[Any], claim: Entry, variant: RecordedVariant) -> VariantResult:
    own = judge_variant(case, claim, variant)
    named = variant.model_dump(include={"key", "group", "label"})
    return VariantResult(**named, verdict=own.verdict, reason=own.reason, effects=own.parts)


def _exceptions(results: list[VariantResult]) -> list[str]:
    said = []
    for verdict, words in _OUTCOMES.items():
        told = []
        for group in dict.fromkeys(x.group for x in results if x.verdict == verdict):
            alike = [each for each in results if each.group == group]
            labels = [f"when {each.label}" for each in alike if each.verdict == verdict]
            many = f"in {len(labels)} of the {len(alike)} variants of the kind “{group}”"
            told += labels if len(labels) <= _MOST_NAMED else [many]
        said += [f"{words} {', and '.join(told)}."] * bool(told)
    return said
