"""Whether a stored `report.json` says what its evidence gives."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from replication.suite.auditing.differences import Difference, variants
from replication.suite.auditing.rounding import SAME_EVIDENCE, TIES, Z, moved, near, same_words
from replication.suite.schema import Measured, Report, Result

_MEASURED = {"estimate", "se", "low", "high", "p", "z", "n"}
_EXHIBITS = 1.5e-4  # they are rounded to four places
_MOST_TESTS = 8  # in one family: Holm's correction multiplies a p, and so its rounding


@dataclass
class Agreement:
    wrong: list[Difference] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)  # what another version added or corrected


def agreement(stored: Report, fresh: Report, ours: bool, revised: Collection[str]) -> Agreement:
    """Every field, if this release wrote the report (`ours`), but for the `revised` papers'.

    Of the rest, the claims' verdicts and every number that both know, and none of the words.
    """
    wrong = list(_common(stored, fresh))
    if ours:
        wrong += _whole(stored, fresh, revised)
    a, b = (
        {x.id: x for x in report.results if not ours or x.study in revised}
        for report in (stored, fresh)
    )
    for name, result in a.items():
        if name in b:
            wrong += _across_versions(result, b[name], name in _ids(fresh.probes))
        elif result not in stored.probes and name not in fresh.unjudged and _judged(result):
            wrong.append(Difference(name, result.verdict, "absent"))
    if revised or not ours:
        for name in stored.exhibits.keys() & fresh.exhibits.keys():
            if (x := stored.exhibits[name]) and (y := fresh.exhibits[name]):
                wrong += _tree(f"exhibits.{name}", x, y, _ties(fresh), numbers_only=True)
    changes = _changes(a, b, _ids(stored.probes))
    return Agreement(wrong, [f"{what}: {', '.join(x)}." for what, x in changes.items() if x])


def _whole(stored: Report, fresh: Report, revised: Collection[str]) -> Iterator[Difference]:
    for kind in ("claims", "probes"):
        a, b = ([x for x in getattr(r, kind) if x.study not in revised] for r in (stored, fresh))
        if _ids(a) != _ids(b):
            yield Difference(kind, ", ".join(_ids(a)), ", ".join(_ids(b)))
        else:
            for x, y in zip(a, b, strict=True):
                yield from _tree(x.id, x, y)
    for name in ("departures", "papers"):
        ours, theirs = (
            {paper: x for paper, x in getattr(report, name).items() if paper not in revised}
            for report in (stored, fresh)
        )
        yield from _tree(name, ours, theirs, _ties(fresh))
    if not revised:  # these are not kept paper by paper
        yield from _tree("exhibits", stored.exhibits, fresh.exhibits, _ties(fresh))
    for name in ("format", "release") + ("rerun", "unjudged") * (not revised):
        yield from _tree(name, getattr(stored, name), getattr(fresh, name), exact=True)


def _changes(
    stored: dict[str, Result], fresh: dict[str, Result], probes: list[str]
) -> dict[str, list[str]]:
    """What another version could not check, judged otherwise, or added."""
    pairs = [(x, fresh[x.id]) for x in stored.values() if x.id in fresh and _judged(fresh[x.id])]
    again = {a.id for a, _ in pairs}
    lost = [x.id for x in stored.values() if _judged(x) and x.id not in again]
    other = [(a, b) for a, b in pairs if a.verdict != b.verdict]
    return {
        "Controls not rechecked": [name for name in lost if name in probes],
        "Claims not rechecked": [name for name in lost if name not in probes],
        "Controls whose answer changed with their rule": [
            f"{a.id} ({a.verdict} to {b.verdict})" for a, b in other if a.id in probes
        ],
        "Claims that crashed then, and are judged now": [
            a.id for a, _ in other if a.verdict == "ERROR" and a.id not in probes
        ],
        "Judged now, and not in the stored report": [name for name in fresh if name not in stored],
        "With effects that the stored report lacks": [a.id for a, b in pairs if _has_more(b, a)],
        "With stored effects that are not rechecked": [a.id for a, b in pairs if _has_more(a, b)],
    }


def _ids(results: list[Result]) -> list[str]:
    return [result.id for result in results]


def _judged(result: Result) -> bool:
    return result.verdict != "NOT RUN"


def _has_more(a: Result, b: Result) -> bool:
    return bool(b.effects) and not all(b.effect(x.key) for x in a.effects)


def _common(stored: Report, fresh: Report) -> Iterator[Difference]:
    if stored.evidence != fresh.evidence:
        yield Difference("the evidence's seal", stored.evidence, fresh.evidence)
    ours, theirs = (report.provenance.model_dump(mode="json") for report in (stored, fresh))
    yield from _tree("provenance", ours, theirs, exact=True)
    if len(stored.by_id) < len(stored.results):
        yield Difference("claims", "one is listed twice", "each once")


def _ties(report: Report) -> float:
    return TIES / (int(report.provenance.settings.get("permutations", 1)) + 1)


def _across_versions(a: Result, b: Result, probe: bool) -> Iterator[Difference]:
    yield from _tree(f"{a.id}.model_written", a.model_written, b.model_written)
    ruled = not probe and a.verdict != "ERROR"
    withdrawn = not _judged(b) and not b.comparable
    if ruled and not withdrawn and a.verdict != b.verdict:
        yield Difference(f"{a.id}.verdict", a.verdict, b.verdict)
    yield from _shared_effects(a.id, a.effects, b.effects, ruled)
    if a.robustness and b.robustness:
        ours, theirs = variants(a, b, lambda place, _: place)
        if ours.keys() != theirs.keys() or len(ours) < len(a.robustness.variants):
            yield Difference(f"{a.id}.variants", *(", ".join(map(str, x)) for x in (ours, theirs)))
        for x, y in ((ours[key], theirs[key]) for key in ours if key in theirs):
            name = f"{a.id}, when {y.label}"
            yield from _tree(f"{name}: verdict", x.verdict, y.verdict)
            yield from _shared_effects(name, x.effects, y.effects, ruled)


def _shared_effects(
    name: str, stored: list[Measured], fresh: list[Measured], ruled: bool
) -> Iterator[Difference]:
    """A claim's rule is fixed, so if it is `ruled`, every release has all of the rule's parts."""
    for b in fresh:
        alike = [a for a in stored if a.key == b.key]
        if not alike and ruled and b.kind:
            yield Difference(f"{name}: {b.name}", "absent", str(b.estimate))
        for a in alike:
            # Not n, which counted every language's lines in 0.2.0's effects of one language.
            yield from _moved(f"{name}: {b.name}", a.model_copy(update={"n": b.n}), b)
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
    name: str, a: Any, b: Any, ties: float = 0, exact: bool = False, numbers_only: bool = False
) -> Iterator[Difference]:
    """Each place at which two nested values differ, by its path."""
    if isinstance(a, Measured) and isinstance(b, Measured):
        yield from _effect(name, a, b)
    elif hasattr(a, "model_dump") and type(a) is type(b):
        yield from _tree(name, dict(a), dict(b), ties, exact, numbers_only)
    elif isinstance(a, dict) and isinstance(b, dict):
        for key in [key for key in a | b if not numbers_only or (key in a and key in b)]:
            yield from _tree(f"{name}.{key}", a.get(key), b.get(key), ties, exact, numbers_only)
    elif isinstance(a, list | tuple) and isinstance(b, list | tuple):
        if len(a) != len(b):
            yield Difference(name, f"{len(a)} items", f"{len(b)} items")
        else:
            for at, (x, y) in enumerate(zip(a, b, strict=True)):
                yield from _tree(f"{name}[{at}]", x, y, ties, exact, numbers_only)
    elif numbers_only and isinstance(a, str) and isinstance(b, str):
        return
    elif not (a == b or (not exact and _rounded_alike(name, a, b, ties))):
        yield Difference(name, str(a), str(b))


def _rounded_alike(name: str, a: object, b: object, ties: float) -> bool:
    if isinstance(a, str) and isinstance(b, str):
        return same_words(a, b)
    key = name.rpartition(".")[2].partition("[")[0]
    if isinstance(b, float):
        return near(a, b, {"p": ties, "z": Z}.get(key, _EXHIBITS if ties else 1e-5))
    return key == "counts" and near(a, b, TIES)  # of a histogram of shuffles
