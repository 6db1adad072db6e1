"""Computing the variants: the headline claims' own pipeline and rules, with one choice changed."""

import traceback
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from replication._storage.cache import fingerprint
from replication._terminal.progress import say
from replication.errors import UnavailableError, ends_the_run
from replication.stats.effect import Effect
from replication.suite.computing.run import Run
from replication.suite.evidence.records import PaperEvidence, RecordedVariant
from replication.suite.judging.case import case_of
from replication.suite.judging.finding import Finding
from replication.suite.paper import Entry, Variant
from replication.suite.registry import papers


def variants(run: Run[Any], headlines: Sequence[Entry]) -> list[RecordedVariant]:
    declared, found = list(papers()[run.paper].variants(run)), []
    for number, variant in enumerate(declared, 1):
        claims = [x for x in headlines if variant.claims is None or x.id in variant.claims]
        if claims:
            say(f"variant {number} of {len(declared)}: {variant.label}")
            named = {name: getattr(variant, name) for name in ("key", "group", "label")}
            outcome = _outcome(run, variant, claims)
            found.append(RecordedVariant(**named, claims=[x.id for x in claims], **outcome))
    return found


def _outcome(main: Run[Any], variant: Variant, claims: list[Entry]) -> dict[str, Any]:
    """A crash costs this variant alone."""
    paper, evidence = papers()[main.paper], PaperEvidence()
    needs = dict.fromkeys(name for claim in claims for name in claim.needs)
    run = replace(main.varied((main.seed + variant.seed) % 2**32, **variant.settings), parts=needs)
    try:
        for name in needs:
            try:
                evidence.parts[name] = paper.parts_by_name[name].make(run)
            except UnavailableError as error:
                evidence.unavailable[name] = str(error)
        if variant.seed and run.log.lines and run.log.lines == main.log.lines:
            return {"unavailable": "the corpus has no other lines"}
        inputs = fingerprint(evidence.model_dump()), run.profile.table(), [x.id for x in claims]
        entry = run.entry("variant", paper.version, *inputs)
        found: dict[str, Any] = run.cache.once(entry, lambda: _recorded(run, evidence, claims))
    except Exception as error:
        if ends_the_run(error):
            raise
        say(traceback.format_exc())
        return {"crashed": f"{type(error).__name__}: {error}"}
    return found


def _recorded(run: Run[Any], evidence: PaperEvidence, claims: list[Entry]) -> dict[str, Any]:
    """The effect in each part of the claims' rules, by its key; or by a claim's id, why not."""
    case, effects, parts = case_of(run.paper, evidence, run.profile), dict[str, object](), []
    for claim in claims:
        try:
            claim.apply(case, finding := Finding(floor=run.settings.floor))
            parts += finding.parts
        except UnavailableError as error:
            effects[claim.id] = str(error)
    effects |= {part.key: part.model_dump(include={*Effect.model_fields}) for part in parts}
    floors = {part.key: part.floor for part in parts if part.floor is not None}
    hold = {part.key: part.verdict == "PASS" for part in parts if part.kind == "exact"}
    return {"effects": effects, "context": {"floors": floors, "hold": hold}}
