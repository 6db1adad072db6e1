"""The differences between two reports, for `compare`, `check` and `audit`.

Results are paired by id, and variants and effects by key. `compare` and `check` ask which
`verdicts`, `effects` and `inputs` differ between two runs. `audit` asks for the `agreement` of a
stored report with one judged afresh from the same evidence: the same pairs with less slack, or
every field if this release wrote both.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeVar

from packaging.version import InvalidVersion, Version
from pydantic import BaseModel

from replication import __version__
from replication.suite import wording
from replication.suite.judging import rules
from replication.suite.migrations import FORMER
from replication.suite.paper import catalogue
from replication.suite.schema import AS_VERDICT, Measured, Report, Result, VariantResult

Judged = TypeVar("Judged", Result, VariantResult)
Pair = tuple[str, Any, Any]  # a name, and the result or variant of that name in each report
Changes = dict[str, dict[str, Any]]  # by an effect's key, the fields that it had in a former rule
Alike = Callable[[str, Any, Any], bool]  # whether two unequal values at a path count as the same


class Difference(NamedTuple):
    what: str
    first: str
    second: str


class Slack(NamedTuple):
    """How far an effect's estimate and interval may move, and which of its numbers are free."""

    share_of_se: float
    absolute: float
    ignored: tuple[str, ...] = ()


SAME_EVIDENCE = Slack(0.01, 1e-7)
# In 0.2.0, the n of an effect of one language counts every language's lines.
OTHER_RELEASE = SAME_EVIDENCE._replace(ignored=("n",))
# An encoder's rounding can swap two nearly equal distances of an RDM, which moves its ranks.
COMPUTED_AGAIN = Slack(0.05, 2e-5)

_TIES = 2.5  # permuted statistics that rounding may move across the observed one
_Z = 0.05
_EXHIBITS = 1.5e-4  # they are rounded to four places
_MOST_TESTS = 8  # in one family: Holm's correction multiplies a p, and so its rounding
_DECIMAL = re.compile(r"([−-]?\d*\.\d+)")
_NUMBERS = {"estimate", "se", "low", "high", "p", "p_holm", "z", "n"}
# When, where and how fast a run was made are not its inputs.
_NOT_INPUTS = {"created", "command", "seconds", "crosscheck", "threads", "device_name"}
_SOFTWARE = {"version", "code", "commit", "packages", "device"}
_NAMED = 3  # of a long list


def shared(first: Report, second: Report) -> list[tuple[Result, Result]]:
    others = second.by_id
    return [(result, others[result.id]) for result in first.results if result.id in others]


def lacking(first: Report, second: Report) -> list[str]:
    """The ids of the first's results that the second lacks."""
    return [name for name in first.by_id if name not in second.by_id]


def verdicts(first: Report, second: Report) -> list[Difference]:
    """Of the results and variants that both have."""
    return [x for pair in _pairs(first, second) for x in _verdict(*pair)]


def effects(first: Report, second: Report) -> list[Difference]:
    """Those that moved by more than computing them again explains, and absent parts of a rule."""
    return [x for pair in _pairs(first, second) for x in _effects(*pair, COMPUTED_AGAIN)]


def only_in(first: Report, second: Report) -> str:
    """What the first has and the second lacks, in a few words. Empty if there is nothing."""
    names, pairs = lacking(first, second), shared(first, second)
    varied = sum(len(x.keys() - y.keys()) for x, y in (_variants(a, b) for a, b in pairs))
    beside = sum(not b.effect(x.key) for a, b in pairs if b.effects for x in a.beside)
    said = [f"{len(names)} of its {len(first.results)} results ({some_of(names)})"] * bool(names)
    said += [f"{varied} variant(s)"] * bool(varied)
    return ", ".join(said + [f"{beside} effect(s) beside the rules"] * bool(beside))


def some_of(names: list[str]) -> str:
    return ", ".join(names[:_NAMED] + ["…"] * (len(names) > _NAMED))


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
    told_otherwise = {"seed", "departures", "corpora"}
    table = provenance.model_dump(mode="json", exclude=_NOT_INPUTS | told_otherwise)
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


def _pairs(first: Report, second: Report) -> Iterator[Pair]:
    for a, b in shared(first, second):
        yield a.id, a, b
        yield from _variant_pairs(a, b)


def _variant_pairs(a: Result, b: Result, by_place: bool = False) -> list[Pair]:
    ours, theirs = _variants(a, b, by_place)
    return [(f"{a.id}, when {x.label}", x, theirs[k]) for k, x in ours.items() if k in theirs]


def _variants(a: Result, b: Result, by_place: bool = False) -> list[dict[object, VariantResult]]:
    """Each result's variants: by key if all have one, and otherwise by label or by place."""
    both = [x.robustness.variants if x.robustness else [] for x in (a, b)]
    keyed = all(x.key for own in both for x in own)
    return [
        {x.key if keyed else place if by_place else x.label: x for place, x in enumerate(own)}
        for own in both
    ]


def _verdict(name: str, a: Any, b: Any) -> list[Difference]:
    return [Difference(name, a.verdict, b.verdict)] * (a.verdict != b.verdict)


def _effects(
    name: str, a: Judged, b: Judged, slack: Slack, same_rule: bool = True
) -> Iterator[Difference]:
    """An effect that one side lacks counts only if it is a part of a rule that both applied."""
    same_rule &= a.verdict not in wording.NO_VERDICT and b.verdict not in wording.NO_VERDICT
    for x in a.effects:
        twins = [y for y in b.effects if y.key == x.key]
        if all(_moved(x, y, slack) for y in twins) if twins else same_rule and x.kind:
            yield Difference(f"{name}: {x.name}", _worded(x), _worded(next(iter(twins), None)))
    for y in [y for y in b.effects if same_rule and y.kind and y.key not in _keys(a)]:
        yield Difference(f"{name}: {y.name}", _worded(None), _worded(y))


def _keys(judged: Result | VariantResult) -> set[str]:
    return {effect.key for effect in judged.effects}


def _moved(a: Measured, b: Measured, slack: Slack) -> list[str]:
    """The names of the numbers that differ."""
    size = slack.absolute + slack.share_of_se * min(a.se or 0, b.se or 0)
    p = _TIES * min(a.smallest_p or 0, b.smallest_p or 0)
    allowed = dict.fromkeys(("estimate", "se", "low", "high"), size) | {"p": p, "z": _Z, "n": 0}
    checked = {name: x for name, x in allowed.items() if name not in slack.ignored}
    return [name for name, x in checked.items() if not _near(getattr(a, name), getattr(b, name), x)]


def _near(a: object, b: object, allowed: float) -> bool:
    """NaN is near nothing."""
    if isinstance(a, int | float) and isinstance(b, int | float):
        return abs(a - b) <= allowed
    return a == b


def _worded(effect: Measured | None) -> str:
    if effect is None:
        return "absent"
    p = [] if effect.p is None else [f"p {wording.p_value(effect.p)}"]
    return ", ".join([wording.span([effect]), *p, *filter(None, (effect.verdict, effect.size))])


@dataclass
class Agreement:
    """What is `wrong` in a stored report, and what another release or paper version explains."""

    wrong: list[Difference] = field(default_factory=list)
    # By heading, the results that it applies to. `changed` is on claims' verdicts, and `details`
    # on controls and single effects.
    changed: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    details: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def release_of(stored: Report, sealed: str) -> Version:
    """A report cannot escape a check by claiming to be older than its `sealed` evidence."""
    try:
        return max(Version(stored.release), Version(sealed))
    except InvalidVersion:
        return Version(__version__)


def agreement(stored: Report, fresh: Report, revised: Collection[str]) -> Agreement:
    """Every field, if this release wrote the stored report, but for the `revised` papers'.

    Of the rest, the verdicts and every number that both have, and none of the words.
    """
    release = release_of(stored, fresh.provenance.version)
    ours, found = release == Version(__version__), Agreement()
    found.wrong += _fields("the evidence's seal", stored.evidence, fresh.evidence)
    found.wrong += _fields("provenance", stored.provenance, fresh.provenance)
    if len(stored.by_id) < len(stored.results):
        found.wrong.append(Difference("claims", "one is listed twice", "each once"))
    if ours:
        found.wrong += _every_field(stored, fresh, revised)
    if revised or not ours:
        alike = partial(_unless_numbers_differ, _ties(fresh))
        found.wrong += _fields("exhibits", stored.exhibits, fresh.exhibits, alike)
    a, b = (
        {x.id: x for x in report.results if not ours or x.study in revised}
        for report in (stored, fresh)
    )
    for name, result in a.items():
        if name in b:
            floor = fresh.provenance.settings[b[name].study].get("floor")
            found.wrong += (wrong := list(_across_releases(result, b[name], release, floor)))
            if not wrong:
                _note_changes(result, b[name], found)
        elif result.verdict != "NOT RUN" and (result in stored.probes or name in fresh.unjudged):
            _note_changes(result, result.model_copy(update={"verdict": "NOT RUN"}), found)
        elif result.verdict != "NOT RUN":
            found.wrong.append(Difference(name, result.verdict, "absent"))
    for name in [name for name in b if name not in a]:
        _notes(found, name)["Judged now, and not in the stored report"].append(name)
    return found


def _across_releases(a: Result, b: Result, release: Version, floor: Any) -> Iterator[Difference]:
    """A stored verdict must be what the rule of its own `release` gives on the fresh numbers.

    `floor` is the run's setting of that name.
    """
    entry, since = catalogue()[b.id], FORMER["since"]
    new_rule = _is_before(release, entry.rule_changed)
    if b.verdict == "NOT RUN":  # today's rule may withhold a verdict that the run's release gave
        unchecked = bool(a.parts and (not b.comparable or (new_rule and b.follows)))
    else:
        unchecked = a.verdict == "ERROR"
    if entry.probe:
        unchecked = _is_before(release, since["controls"]) or not (a.parts and b.parts)
    yield from _fields(f"{a.id}.model_written", a.model_written, b.model_written)
    if unchecked:
        yield from [] if _follows_from_its_parts(a, entry.probe) else _verdict(a.id, a, b)
        yield from _effects(a.id, a, b, OTHER_RELEASE, same_rule=False)
    else:
        changes = _former_rule(b) if new_rule else {}
        if floor is not None and _is_before(release, since["floor_setting"]):
            changes |= _unsigned_floors(a, b, floor)
        yield from _judged_alike(a.id, a, _formerly(b, changes))
    pairs = _variant_pairs(a, b, by_place=True)
    counts = [len(x.robustness.variants) if x.robustness else 0 for x in (a, b)]
    if a.parts and b.parts and len(pairs) < max(counts):
        yield Difference(f"{a.id}.variants", *(f"{len(pairs)} of {x} paired" for x in counts))
    former = new_rule or _is_before(release, since["variants"])
    for name, x, y in pairs:
        yield from _judged_alike(name, x, _formerly(y, _every_part(y)) if former else y)


def _is_before(release: Version, change: str) -> bool:
    """A development version counts as its release."""
    return bool(change) and Version(release.base_version) < Version(change)


def _judged_alike(name: str, a: Judged, b: Judged) -> Iterator[Difference]:
    yield from _verdict(name, a, b)
    yield from _effects(name, a, b, OTHER_RELEASE)
    parts = {effect.key: effect for effect in b.effects if effect.kind}
    for part in [x for x in a.effects if x.kind and x.key in parts]:
        yield from _verdict(f"{name}: {part.name}", part, parts[part.key])


def _every_part(judged: Result | VariantResult) -> Changes:
    return {effect.key: {} for effect in judged.effects if effect.kind}


def _former_rule(fresh: Result) -> Changes:
    """The same parts, or else the one effect that was the whole rule."""
    if not (fresh.parts and (rule := FORMER["rules"].get(fresh.id))):
        return _every_part(fresh)
    only = {"kind": "within", "bounds": (rule.get("low"), rule.get("high"))}
    return {part.key: {"kind": None} for part in fresh.parts} | {rule["key"]: only}


def _unsigned_floors(stored: Result, fresh: Result, floor: float) -> Changes:
    """The parts that must lie below 0, and that the setting `floor` once held to lie above it.

    A published value kept its direction. The test was on the other side, so its p is as stored.
    """
    floors = {x.key: x.floor for x in fresh.parts if x.published is None}
    below = {key for key, x in floors.items() if x is not None and rules.sides(x)[0] == "below"}
    turned = [x for x in stored.parts if x.kind == "present" and x.floor == floor]
    return {x.key: {"floor": floor, "p": x.p} for x in turned if x.key in below}


def _formerly(judged: Judged, changes: Changes) -> Judged:
    """With some effects changed, and each of those judged by its kind and floor or bounds alone."""
    if not changes:
        return judged
    found = [_plain(x, changes[x.key]) if x.key in changes else x for x in judged.effects]
    verdict = rules.combined(x.verdict for x in found if x.kind)
    return judged.model_copy(update={"effects": found, "verdict": verdict})


def _plain(part: Measured, fields: dict[str, Any]) -> Measured:
    part = part.model_copy(update=fields)
    if part.kind == "present" and part.floor is not None:
        return part.model_copy(update={"verdict": rules.present(part, part.floor)})
    if part.kind == "within" and part.bounds:
        return part.model_copy(update={"verdict": rules.within(part, *part.bounds)})
    return part


def _follows_from_its_parts(stored: Result, probe: bool) -> bool:
    """All that can be asked of a verdict whose rule cannot be applied again."""
    if not stored.parts:
        return stored.verdict in wording.NO_VERDICT
    parts = stored.parts if probe else [_plain(part, {}) for part in stored.parts]
    whole, *each = (AS_VERDICT.get(x, x) for x in (stored.verdict, *(y.verdict for y in parts)))
    return bool(whole == rules.combined(each))


def _note_changes(a: Result, b: Result, found: Agreement) -> None:
    notes, change = _notes(found, a.id), f"{a.id} ({a.verdict} to {b.verdict})"
    if a.verdict == "ERROR" != b.verdict:
        notes["Crashed then"].append(change)
    elif b.verdict == "NOT RUN" != a.verdict:
        notes["No longer judged, so not rechecked"].append(change)
    elif a.verdict != b.verdict:
        notes["Changed with its rule"].append(change)
    if varied := [x for pair in _variant_pairs(a, b, by_place=True) for x in _verdict(*pair)]:
        _, was, now = (" or ".join(sorted(set(x))) for x in zip(*varied, strict=True))
        variants = wording.counted(len(varied), "variant")
        notes["Changed with its rule"].append(f"{variants} of {a.id} ({was} to {now})")
    headings = "With effects that the stored report lacks", "With stored effects not rechecked"
    for heading, more, fewer in zip(headings, (b, a), (a, b), strict=True):
        if fewer.effects and _keys(more) - _keys(fewer):
            found.details[heading].append(a.id)


def _notes(found: Agreement, name: str) -> dict[str, list[str]]:
    return found.details if name.startswith("probe.") else found.changed


def _every_field(stored: Report, fresh: Report, revised: Collection[str]) -> Iterator[Difference]:
    rounded, exhibited = partial(_rounded_alike, 0), partial(_rounded_alike, _ties(fresh))
    for kind in ("claims", "probes"):
        a, b = (
            {x.id: x for x in getattr(report, kind) if x.study not in revised}
            for report in (stored, fresh)
        )
        yield from _fields(kind, ", ".join(a), ", ".join(b))
        for name in [name for name in a if name in b]:
            yield from _fields(name, a[name], b[name], rounded)
    for name in ("departures", "papers"):
        a, b = (
            {paper: x for paper, x in getattr(report, name).items() if paper not in revised}
            for report in (stored, fresh)
        )
        yield from _fields(name, a, b, exhibited)
    if not revised:  # these are not kept paper by paper
        yield from _fields("exhibits", stored.exhibits, fresh.exhibits, exhibited)
    for name in ("format", "release") + ("rerun", "unjudged") * (not revised):
        yield from _fields(name, getattr(stored, name), getattr(fresh, name))


def _fields(path: str, a: Any, b: Any, alike: Alike = lambda *_: False) -> Iterator[Difference]:
    """Each place at which two nested values differ, by its path."""
    if a == b:
        return
    if isinstance(a, Measured) and isinstance(b, Measured):
        moved = _moved(a, b, SAME_EVIDENCE)
        if not _near(a.p_holm, b.p_holm, _MOST_TESTS * _TIES * (b.smallest_p or 0)):
            moved.append("p_holm")
        for key in moved:
            yield from _fields(f"{path} ({b.name}): {key}", getattr(a, key), getattr(b, key))
        first, second = (x.model_dump(exclude=_NUMBERS) for x in (a, b))
        yield from _fields(path, first, second, alike)
    elif isinstance(a, BaseModel) and type(a) is type(b):
        yield from _fields(path, dict(a), dict(b), alike)
    elif isinstance(a, dict) and isinstance(b, dict):
        for key in a | b:
            yield from _fields(f"{path}.{key}", a.get(key), b.get(key), alike)
    elif isinstance(a, list | tuple) and isinstance(b, list | tuple) and len(a) == len(b):
        for at, (x, y) in enumerate(zip(a, b, strict=True)):
            yield from _fields(f"{path}[{at}]", x, y, alike)
    elif not alike(path, a, b):
        yield Difference(path, *(f"{len(x)} items" if type(x) is list else str(x) for x in (a, b)))


def _ties(report: Report) -> float:
    """How far rounding may move a permutation p."""
    return _TIES / (int(report.provenance.settings.get("permutations", 1)) + 1)


def _rounded_alike(ties: float, path: str, a: object, b: object) -> bool:
    """Whether another machine's rounding explains it. Only figure data are given `ties`."""
    if isinstance(a, str) and isinstance(b, str):
        first, second = _DECIMAL.split(a), _DECIMAL.split(b)
        return first[::2] == second[::2] and all(map(_same_decimal, first[1::2], second[1::2]))
    key = path.rpartition(".")[2].partition("[")[0]
    if isinstance(b, float):
        return _near(a, b, {"p": ties, "z": _Z}.get(key, _EXHIBITS if ties else 1e-5))
    return key == "counts" and _near(a, b, _TIES)  # of a histogram of shuffles


def _same_decimal(a: str, b: str) -> bool:
    """It may be off by one in its last digit."""
    unit = 10.0 ** -max(len(each.partition(".")[2]) for each in (a, b))
    return abs(float(a.replace("−", "-")) - float(b.replace("−", "-"))) < 1.5 * unit


def _unless_numbers_differ(ties: float, path: str, a: object, b: object) -> bool:
    """Another release's figure data may have other words, keys and shapes."""
    numbers = all(isinstance(x, int | float) for x in (a, b)) and not path.endswith(".comparable")
    return not numbers or _rounded_alike(ties, path, a, b)
