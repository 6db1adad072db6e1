"""Where two runs differ, beyond what another machine's rounding explains."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from replication.suite import wording
from replication.suite.auditing.rounding import COMPUTED_AGAIN, moved
from replication.suite.schema import Measured, Report, Result, VariantResult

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
