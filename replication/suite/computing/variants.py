"""Computing the variants: the headline claims' own pipeline and rules, with one choice changed."""

import traceback
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from replication._storage.cache import fingerprint
from replication._terminal import say
from replication.errors import UnavailableError, is_disk_full
from replication.suite.computing.run import Run
from replication.suite.evidence import PaperEvidence, RecordedVariant
from replication.suite.judging.case import case_of
from replication.suite.judging.variants import record
from replication.suite.paper import Entry, Variant, papers


def variants(run: Run[Any], headlines: Sequence[Entry]) -> list[RecordedVariant]:
    declared, found = list(papers()[run.paper].variants(run)), []
    for number, variant in enumerate(declared, 1):
        claims = [x for x in headlines if variant.claims is None or x.id in variant.claims]
        if claims:
            say(f"variant {number} of {len(declared)}: {variant.label}")
            named = {name: getattr(variant, name) for name in ("key", "group", "label")}
            outcomes = zip(claims, _outcomes(run, variant, claims), strict=True)
            found += [RecordedVariant(**named, claims=[x.id], **own) for x, own in outcomes]
    return found


def _outcomes(main: Run[Any], variant: Variant, claims: list[Entry]) -> list[dict[str, Any]]:
    """One for each claim, since two may use one key. A crash costs this variant alone."""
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
            return [{"unavailable": "the corpus has no other lines"}] * len(claims)
        inputs = fingerprint(evidence.model_dump()), run.profile.table(), [x.id for x in claims]
        entry = run.entry("variant", paper.version, *inputs)
        case = case_of(run.paper, evidence, run.profile)
        return list(run.cache.once(entry, lambda: [record(case, each) for each in claims]))
    except Exception as error:
        if is_disk_full(error):
            raise
        say(traceback.format_exc())
        return [{"crashed": f"{type(error).__name__}: {error}"}] * len(claims)
