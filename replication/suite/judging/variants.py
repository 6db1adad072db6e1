"""Variants: a headline claim again, with one choice of method changed.

A variant's evidence would be too large to keep. So a run makes it, applies the claim's rule, and
records only the effects that the rule judged (`compute_variants`). Judging applies the same rule
to the main run's evidence, with those effects in place of its own (`add_variants`).
"""

import traceback
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from replication._storage.cache import fingerprint
from replication._storage.files import validate
from replication._terminal import say
from replication.errors import CrashedError, InputError, UnavailableError, is_disk_full
from replication.stats.effect import Effect
from replication.suite.evidence import PaperEvidence, RecordedVariant
from replication.suite.judging.case import Case, case_of
from replication.suite.judging.finding import Finding
from replication.suite.judging.rules import WORDING
from replication.suite.paper import VARIANTS, Entry, Variant, papers
from replication.suite.schema import Robustness, VariantResult
from replication.suite.wording import NO_VERDICT, counted

if TYPE_CHECKING:  # like a paper, this module reaches text and models only through a given run
    from replication.suite.computing.run import Run

_NAMES = "key", "group", "label"
_MOST_NAMED = 2  # of one kind of variant


def compute_variants(run: "Run[Any]", headlines: Sequence[Entry]) -> list[RecordedVariant]:
    """A record for each variant and each claim that it bears on, since two may use one key."""
    declared, found = list(papers()[run.paper].variants(run)), []
    for number, variant in enumerate(declared, 1):
        if claims := [x for x in headlines if variant.claims is None or x.id in variant.claims]:
            say(f"variant {number} of {len(declared)}: {variant.label}")
            named = {name: getattr(variant, name) for name in _NAMES}
            outcomes = zip(claims, _outcomes(run, variant, claims), strict=True)
            found += [RecordedVariant(**named, claims=[x.id], **own) for x, own in outcomes]
    return found


def _outcomes(main: "Run[Any]", variant: Variant, claims: list[Entry]) -> list[dict[str, Any]]:
    """The fields of each claim's record. Bad input or a crash costs this variant alone."""
    paper, evidence = papers()[main.paper], PaperEvidence()
    needs = dict.fromkeys(name for claim in claims for name in claim.needs)
    seed = (main.seed + variant.seed) % 2**32
    try:
        run = replace(main.varied(seed, **variant.settings), parts=needs)
        for name in needs:
            try:
                evidence.parts[name] = paper.parts_by_name[name].make(run)
            except UnavailableError as error:
                evidence.unavailable[name] = str(error)
        if variant.seed and run.log.lines and run.log.lines == main.log.lines:
            raise UnavailableError("the corpus has no other lines")
        inputs = fingerprint(evidence.model_dump()), run.profile.table(), [x.id for x in claims]
        entry = run.entry("variant", paper.version, *inputs)
        case = case_of(run.paper, evidence, run.profile)
        return list(run.cache.once(entry, lambda: [record(case, each) for each in claims]))
    except (UnavailableError, InputError) as error:
        return [{"unavailable": str(error).removesuffix(".")}] * len(claims)
    except Exception as error:
        if is_disk_full(error):
            raise
        say(traceback.format_exc())
        return [{"crashed": f"{type(error).__name__}: {error}"}] * len(claims)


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
        "bounds": {part.key: part.bounds for part in parts if part.bounds},
        "hold": {x.key: holds.get(str(x.verdict)) for x in parts if x.kind == "exact"},
        "verdicts": {part.key: part.verdict for part in parts if part.kind == "within"},
    }
    return {"effects": effects, "context": context}


def variants_of(case: Case[Any], claim: Entry) -> list[RecordedVariant]:
    """Those of the run's variants that bear on the claim."""
    stored = case.evidence.parts.get(VARIANTS, [])
    every = validate(list[RecordedVariant], stored, "the evidence", VARIANTS, stored=True)
    return [variant for variant in every if claim.id in variant.claims]


def judge_variant(case: Case[Any], claim: Entry, variant: RecordedVariant) -> Finding:
    """The claim's rule, with the variant's effects in place of the main run's."""
    finding = Finding(claim, case.all_settings, variant)
    try:
        claim.apply(case, finding)
    except (UnavailableError, CrashedError) as error:
        finding.stop("ERROR" if isinstance(error, CrashedError) else "NOT RUN", str(error))
    return finding


def add_variants(case: Case[Any], main: Finding) -> None:
    """Judge every variant of a finding's claim. If one does not pass, a PASS gets a caveat."""
    if why := (case.evidence.unavailable | case.evidence.crashed).get(VARIANTS):
        main.notes.append(f"The variants could not run: {why}.")
    if not (results := [_result(case, main.entry, x) for x in variants_of(case, main.entry)]):
        return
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
    own, named = judge_variant(case, claim, variant), variant.model_dump(include={*_NAMES})
    return VariantResult(**named, verdict=own.verdict, reason=own.reason, effects=own.parts)


def _exceptions(results: list[VariantResult]) -> Iterator[str]:
    """A sentence for each verdict but PASS. It names a few variants of a kind, and counts more."""
    for verdict, words in WORDING["variants"].items():
        told = []
        for group in dict.fromkeys(x.group for x in results if x.verdict == verdict):
            alike = [each for each in results if each.group == group]
            labels = [f"when {each.label}" for each in alike if each.verdict == verdict]
            many = f"in {len(labels)} of the {len(alike)} variants of the kind “{group}”"
            told += labels if len(labels) <= _MOST_NAMED else [many]
        if told:
            yield f"{words} {', and '.join(told)}."
