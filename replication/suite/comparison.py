"""Whether a stored `report.json` says what its evidence gives."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from replication.suite import wording
from replication.suite.schema import Measured, Report, Result, VariantResult

TIES = 2.5  # permuted statistics that rounding may move across the observed one
Z = 0.05
_DECIMAL = re.compile(r"([−-]?\d*\.\d+)")


class Slack(NamedTuple):
    share_of_se: float
    absolute: float


SAME_EVIDENCE = Slack(0.01, 1e-7)
# An encoder's rounding can swap two nearly equal distances of an RDM, which moves its ranks.
COMPUTED_AGAIN = Slack(0.05, 2e-5)


def near(a: object, b: object, allowed: float) -> bool:
    """NaN is near nothing."""
    if isinstance(a, int | float) and isinstance(b, int | float):
        return abs(a - b) <= allowed
    return a == b


def moved(a: Measured, b: Measured, slack: Slack) -> list[str]:
    """The names of the measured numbers that differ."""
    size = slack.absolute + slack.share_of_se * min(a.se or 0, b.se or 0)
    p = TIES * min(a.smallest_p or 0, b.smallest_p or 0)
    allowed = dict.fromkeys(("estimate", "se", "low", "high"), size) | {"p": p, "z": Z, "n": 0}
    return [name for name, x in allowed.items() if not near(getattr(a, name), getattr(b, name), x)]


def same_words(a: str, b: str) -> bool:
    """The same text, but that a decimal in it may be off by one in its last digit."""
    first, second = _DECIMAL.split(a), _DECIMAL.split(b)
    return first[::2] == second[::2] and all(map(_same_decimal, first[1::2], second[1::2]))


def _same_decimal(a: str, b: str) -> bool:
    unit = 10.0 ** -max(len(each.partition(".")[2]) for each in (a, b))
    return abs(float(a.replace("−", "-")) - float(b.replace("−", "-"))) < 1.5 * unit


# When, where and how fast a run was made are not its inputs.
_NOT_INPUTS = {"created", "command", "seconds", "crosscheck", "threads", "seed", "departures"}
_NOT_INPUTS |= {"device_name"}
_SOFTWARE = {"version", "code", "commit", "packages", "device"}
_NAMED = 3  # of a long list


class Difference(NamedTuple):
    what: str
    first: str
    second: str


def shared(first: Report, second: Report) -> list[tuple[Result, Result]]:
    others = second.by_id
    return [(result, others[result.id]) for result in first.results if result.id in others]


def verdicts(first: Report, second: Report) -> list[Difference]:
    pairs = _in_both(first, second)
    return [Difference(x, a.verdict, b.verdict) for x, a, b in pairs if a.verdict != b.verdict]


def effects(first: Report, second: Report) -> list[Difference]:
    """An effect that is absent counts only if it is in a rule."""
    found = []
    for name, a, b in _in_both(first, second):
        ours, theirs = ({each.key: each for each in side.effects} for side in (a, b))
        unjudged = {a.verdict, b.verdict} & {*wording.NO_VERDICT}
        for key, effect in () if unjudged else (ours | theirs).items():
            x, y = ours.get(key), theirs.get(key)
            if moved(x, y, COMPUTED_AGAIN) if x and y else effect.kind:
                found.append(Difference(f"{name}: {effect.name}", _worded(x), _worded(y)))
    return found


def only_in(first: Report, second: Report) -> str:
    """What the first has and the second lacks, in a few words. Empty if there is nothing."""
    names, pairs = lacking(first, second), shared(first, second)
    varied = sum(len(x.keys() - y.keys()) for x, y in (variants(a, b) for a, b in pairs))
    beside = sum(not b.effect(x.key) for a, b in pairs if b.effects for x in a.beside)
    said = [f"{len(names)} of its {len(first.results)} results ({some_of(names)})"] * bool(names)
    said += [f"{varied} variant(s)"] * bool(varied)
    return ", ".join(said + [f"{beside} effect(s) beside the rules"] * bool(beside))


def lacking(first: Report, second: Report) -> list[str]:
    return [name for name in first.by_id if name not in second.by_id]


def some_of(names: list[str]) -> str:
    return ", ".join(names[:_NAMED] + ["…"] * (len(names) > _NAMED))


def variants(
    a: Result, b: Result, otherwise: Callable[[int, str], object] = lambda _, label: label
) -> list[dict[object, VariantResult]]:
    """Each result's variants: by key if both have keys, and `otherwise` by place or label."""
    both = [x.robustness.variants if x.robustness else [] for x in (a, b)]
    keyed = all(x.key for own in both for x in own)
    return [
        {x.key if keyed else otherwise(place, x.label): x for place, x in enumerate(own)}
        for own in both
    ]


def _in_both(first: Report, second: Report) -> Iterator[tuple[str, Any, Any]]:
    """The results, and their variants, that both runs have."""
    for a, b in shared(first, second):
        yield a.id, a, b
        ours, theirs = variants(a, b)
        for key in [key for key in ours if key in theirs]:
            yield f"{a.id}, when {ours[key].label}", ours[key], theirs[key]


def _worded(effect: Measured | None) -> str:
    if effect is None:
        return "absent"
    p = [] if effect.p is None else [f"p {wording.p_value(effect.p)}"]
    return ", ".join([wording.span([effect]), *p, *filter(None, (effect.verdict, effect.size))])


def inputs(first: Report, second: Report) -> Iterator[Difference]:
    """The settings, text and models first, and then the software."""
    a, b = _inputs(first), _inputs(second)
    for key in sorted(a, key=lambda key: key.partition(".")[0] in _SOFTWARE):
        if key in b and a[key] != b[key]:
            yield Difference(key, a[key], b[key])
    alone = [some_of([key for key in x if key not in y]) for x, y in ((a, b), (b, a))]
    if any(alone):
        yield Difference("recorded by one run only", *alone)


def _inputs(report: Report) -> dict[str, str]:
    provenance = report.provenance
    table = provenance.model_dump(mode="json", exclude=_NOT_INPUTS | {"corpora"})
    table["code"] = provenance.code[:12]
    for corpus in provenance.corpora:
        files = ", ".join(f"{file.name} {file.sha256[:12]}" for file in corpus.files)
        lines = sum(corpus.lines.values())
        read = f"{files}; word list {corpus.word_list[:12]}; {lines:,} lines"
        table[f"corpus.{corpus.study}.{corpus.language}"] = read
    return dict(_flat(table))


def _flat(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            items = value if isinstance(value, list) else [value]
            yield prefix + key, ", ".join(map(str, items))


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
