"""Where two reports differ, beyond what another machine's rounding explains."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from replication.report import wording
from replication.report.schema import Measured, Report, Result

_SHARE_OF_SE = 0.01
_TIES = 2.5  # permuted statistics that rounding may move across the observed one
# When, where and how fast a run was made are not its inputs.
_NOT_INPUTS = {"created", "command", "seconds", "crosscheck", "threads", "seed", "departures"}


class Difference(NamedTuple):
    what: str
    first: str
    second: str


def results_by_id(report: Report) -> dict[str, Result]:
    return {result.id: result for result in report.claims + report.probes}


def verdicts(first: Report, second: Report) -> Iterator[Difference]:
    """Of the first report's results. Sentences are counted, since a release may reword them."""
    others = results_by_id(second)
    for name, result in results_by_id(first).items():
        a, b = _verdicts(result), _verdicts(others[name]) if name in others else {}
        for key in a | b if b else [""]:
            if a.get(key) != b.get(key):
                yield Difference(name + key, a.get(key, "absent"), b.get(key, "absent"))


def _verdicts(result: Result) -> dict[str, str]:
    found = {"": str(result.verdict), ", caveats": str(len(result.caveats))}
    found[", departures"] = str(len(result.departures))
    for variant in result.robustness.variants if result.robustness else ():
        found[f", when {variant.label}"] = variant.verdict
    return found


def effects(first: Report, second: Report) -> Iterator[Difference]:
    """Of the results that both reports judged."""
    others = results_by_id(second)
    for name, result in results_by_id(first).items():
        if result.effects and name in others and others[name].effects:
            a, b = ({each.name: each for each in x.effects} for x in (result, others[name]))
            for key in a | b:
                if key not in a or key not in b or not _alike(a[key], b[key]):
                    yield Difference(f"{name}: {key}", _worded(a.get(key)), _worded(b.get(key)))


def _alike(a: Measured, b: Measured) -> bool:
    slack = 1e-7 + _SHARE_OF_SE * min(a.se or 0, b.se or 0)
    slacks = dict.fromkeys(("estimate", "low", "high", "published"), slack)
    slacks |= {"p": _TIES * min(a.smallest_p or 0, b.smallest_p or 0), "z": 0.05}
    for field, allowed in slacks.items():
        x, y = getattr(a, field), getattr(b, field)
        if x != y and (x is None or y is None or abs(x - y) > allowed):
            return False
    return (a.verdict, a.size, a.n) == (b.verdict, b.size, b.n)


def _worded(effect: Measured | None) -> str:
    if effect is None:
        return "absent"
    p = [] if effect.p is None else [f"p {wording.p_value(effect.p)}"]
    return ", ".join([wording.span([effect]), *p, *filter(None, (effect.verdict, effect.size))])


def inputs(first: Report, second: Report) -> Iterator[Difference]:
    a, b = _inputs(first), _inputs(second)
    for key in a | b:
        if a.get(key) != b.get(key):
            yield Difference(key, a.get(key, "absent"), b.get(key, "absent"))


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
            yield prefix + key, ", ".join(value) if isinstance(value, list) else str(value)
