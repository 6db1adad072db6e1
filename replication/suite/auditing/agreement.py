"""Whether a stored `report.json` says what its evidence gives."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from replication.suite.auditing.differences import Difference, results_by_id, some_of
from replication.suite.auditing.rounding import SAME_EVIDENCE, TIES, Z, moved, near, same_words
from replication.suite.schema import Measured, Report, Result

_MEASURED = {"estimate", "se", "low", "high", "p", "z", "n"}
_EXHIBITS = 1.5e-4  # they are rounded to four places
_MOST_TESTS = 8  # in one family: Holm's correction multiplies a p, and so its rounding


@dataclass
class Agreement:
    wrong: list[Difference] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)  # what another release added or corrected


def whole(stored: Report, fresh: Report) -> Agreement:
    """Every field, for a report that this release wrote."""
    found, others = Agreement(list(_common(stored, fresh))), results_by_id(fresh)
    for kind in ("claims", "probes"):
        a, b = (
            [x.id for x in getattr(r, kind) if x.id not in fresh.unjudged] for r in (stored, fresh)
        )
        if a != b:
            found.wrong.append(Difference(kind, ", ".join(a), ", ".join(b)))
    for result in stored.results:
        if result.id in others:
            found.wrong += _tree(result.id, dict(result), dict(others[result.id]))
    # The notes on a paper that is not installed cannot be made again.
    for name in ("departures", "papers", "exhibits"):
        ours, theirs = getattr(stored, name), getattr(fresh, name)
        ours = {key: ours[key] for key in ours if key in theirs or not fresh.unjudged}
        found.wrong += _tree(name, ours, theirs, _ties(fresh))
    for name in ("format", "release") + ("rerun", "unjudged") * (not fresh.unjudged):
        found.wrong += _tree(name, getattr(stored, name), getattr(fresh, name), exact=True)
    return found


def numbers(stored: Report, fresh: Report) -> Agreement:
    """The claims' verdicts, and every number that both know, for another release's report."""
    found, others = Agreement(list(_common(stored, fresh))), results_by_id(fresh)
    for result in stored.results:
        if result.id in others:
            _across_releases(result, others[result.id], found)
        elif result.id in fresh.unjudged or result in stored.probes:
            found.changed.append(
                f"{result.id} is not known to this installation, and is unchecked."
            )
        elif result.verdict != "NOT RUN":
            found.wrong.append(Difference(result.id, result.verdict, "absent"))
    if added := [name for name in others if name not in results_by_id(stored)]:
        found.changed.append(f"Not in the stored report: {', '.join(added)}.")
    pairs = [(x, others[x.id]) for x in stored.results if x.id in others]
    if new := [b.id for a, b in pairs if a.effects and not all(a.effect(x.key) for x in b.effects)]:
        found.changed.append(f"This release has more checks for {', '.join(new)}.")
    if old := [a.id for a, b in pairs if b.effects and not all(b.effect(x.key) for x in a.effects)]:
        found.changed.append(f"Effects that this release lacks are unchecked in {some_of(old)}.")
    for name in stored.exhibits.keys() & fresh.exhibits.keys():
        ours, theirs = stored.exhibits[name], fresh.exhibits[name]
        if ours and theirs:
            found.wrong += _tree(f"exhibits.{name}", ours, theirs, _ties(fresh), shared_only=True)
    return found


def _common(stored: Report, fresh: Report) -> Iterator[Difference]:
    if stored.evidence != fresh.evidence:
        yield Difference("the evidence's seal", stored.evidence, fresh.evidence)
    ours, theirs = (report.provenance.model_dump(mode="json") for report in (stored, fresh))
    yield from _tree("provenance", ours, theirs, exact=True)
    if len(results_by_id(stored)) < len(stored.results):
        yield Difference("claims", "one is listed twice", "each once")


def _ties(report: Report) -> float:
    return TIES / (int(report.provenance.settings.get("permutations", 1)) + 1)


def _across_releases(a: Result, b: Result, found: Agreement) -> None:
    found.wrong += _tree(f"{a.id}.model_written", a.model_written, b.model_written)
    if a.verdict != b.verdict:
        withdrawn = b.verdict == "NOT RUN" and not b.comparable
        if a.id.startswith("probe.") or a.verdict == "ERROR" or withdrawn:
            found.changed.append(
                f"{a.id}: stored {a.verdict}, and {b.verdict} by this release's rule."
            )
        else:
            found.wrong.append(Difference(f"{a.id}.verdict", a.verdict, b.verdict))
    ruled = not a.id.startswith("probe.") and a.verdict != "ERROR"
    found.wrong += _shared_effects(a.id, a.effects, b.effects, ruled)
    if a.robustness and b.robustness:
        ours, theirs = a.robustness.variants, b.robustness.variants
        found.wrong += _tree(f"{a.id}.variants", len(ours), len(theirs), exact=True)
        for x, y in zip(ours, theirs, strict=False):
            name = f"{a.id}, when {y.label}"
            found.wrong += _tree(f"{name}: verdict", x.verdict, y.verdict)
            found.wrong += _shared_effects(name, x.effects, y.effects, ruled)


def _shared_effects(
    name: str, stored: list[Measured], fresh: list[Measured], ruled: bool
) -> Iterator[Difference]:
    """A claim's rule is fixed, so if it is `ruled`, every release has all of the rule's parts."""
    for b in fresh:
        alike = [a for a in stored if a.key == b.key]
        if not alike and ruled and b.kind:
            yield Difference(f"{name}: {b.name}", "absent", str(b.estimate))
        for a in alike:
            yield from _moved(f"{name}: {b.name}", a, b)
            if ruled and a.kind and b.kind and a.verdict != b.verdict:
                yield Difference(f"{name}: {b.name}: verdict", str(a.verdict), str(b.verdict))


def _moved(name: str, a: Measured, b: Measured) -> Iterator[Difference]:
    for key in moved(a, b, SAME_EVIDENCE):
        yield Difference(f"{name}: {key}", str(getattr(a, key)), str(getattr(b, key)))


def _effect(name: str, a: Measured, b: Measured) -> Iterator[Difference]:
    yield from _moved(f"{name} ({b.name})", a, b)
    if not near(a.p_holm, b.p_holm, _MOST_TESTS * TIES * (b.smallest_p or 0)):
        yield Difference(f"{name}.p_holm", str(a.p_holm), str(b.p_holm))
    ours, theirs = (each.model_dump(exclude=_MEASURED | {"p_holm"}) for each in (a, b))
    yield from _tree(name, ours, theirs)


def _tree(
    name: str, a: Any, b: Any, ties: float = 0, exact: bool = False, shared_only: bool = False
) -> Iterator[Difference]:
    """Each place at which two nested values differ, by its path."""
    if isinstance(a, Measured) and isinstance(b, Measured):
        yield from _effect(name, a, b)
    elif hasattr(a, "model_dump") and type(a) is type(b):
        yield from _tree(name, dict(a), dict(b), ties, exact, shared_only)
    elif isinstance(a, dict) and isinstance(b, dict):
        for key in [key for key in a | b if not shared_only or (key in a and key in b)]:
            yield from _tree(f"{name}.{key}", a.get(key), b.get(key), ties, exact, shared_only)
    elif isinstance(a, list | tuple) and isinstance(b, list | tuple):
        if len(a) != len(b):
            yield Difference(name, f"{len(a)} items", f"{len(b)} items")
        else:
            for at, (x, y) in enumerate(zip(a, b, strict=True)):
                yield from _tree(f"{name}[{at}]", x, y, ties, exact, shared_only)
    elif not (a == b or (not exact and _rounded_alike(name, a, b, ties))):
        yield Difference(name, str(a), str(b))


def _rounded_alike(name: str, a: object, b: object, ties: float) -> bool:
    if isinstance(a, str) and isinstance(b, str):
        return same_words(a, b)
    key = name.rpartition(".")[2].partition("[")[0]
    if isinstance(b, float):
        return near(a, b, {"p": ties, "z": Z}.get(key, _EXHIBITS if ties else 1e-5))
    return key == "counts" and near(a, b, TIES)  # of a histogram of shuffles
