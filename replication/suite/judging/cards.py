"""Putting a run's numbers into the wording that a paper declares: summaries, cards and limits.

A template quotes a value as `$name`. `${name.field}` takes one of its fields, and `${name:form}`
words effects in one of the `_FORMS`. A card leaves out whatever quotes a value that the run lacks.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from string import Template
from typing import Any

from replication.errors import InputError, one_of
from replication.stats.effect import Effect
from replication.suite import wording
from replication.suite.paper import Entry
from replication.suite.schema import Result, TextTable

Values = Mapping[str, Any]
Said = tuple[str, str]  # a condition, and the sentence that is said for it
_MOST_LIMITS, _MOST_CONCLUSIONS = 3, 2


def _percents(values: Iterable[float | None]) -> str:
    known = sorted(value for value in values if value is not None)
    places = int(max(map(abs, known), default=0) < 0.1)
    ends = dict.fromkeys(f"{value:z.{places}%}" for value in known[:1] + known[-1:])
    return " to ".join(ends).replace("-", "−") or wording.NONE


_FORMS: dict[str, Callable[[Sequence[Any]], str]] = {
    "": wording.span,
    "estimate": wording.estimates,
    "p": wording.ps,
    "z": wording.zs,
    "count": lambda effects: str(len(effects)),
    "percent": lambda effects: _percents(each.estimate for each in effects),
}


class _Template(Template):
    braceidpattern = r"[\w.:-]+"


def _quoted(name: str, values: Values) -> str | None:
    name, _, form = name.partition(":")
    one_of(f"the form of ${name} in a paper's TOML file", form, _FORMS)
    owner, _, field = name.rpartition(".")
    value = values[name] if name in values else getattr(values.get(owner), field, None)
    if value is None:
        return None
    if isinstance(value, float):
        return _percents([value]) if form == "percent" else wording.number(value)
    if isinstance(value, Effect | list):
        return _FORMS[form](value if isinstance(value, list) else [value])
    return str(value)


def filled(template: str, values: Values) -> str:
    """The template with its values in place, or nothing if the run lacks one of them."""
    quoted = {name: _quoted(name, values) for name in _Template(template).get_identifiers()}
    return "" if None in quoted.values() else _Template(template).safe_substitute(quoted)


def card_table(entry: Entry, result: Result, values: Values) -> TextTable:
    """The table that a headline declares, or else a row for each part of its rule."""
    labels, title = entry.table.get("rows", []), entry.table.get("title", "Measure")
    declared = [
        [filled(cell, values) for cell in (heading, *cells)]
        for heading, cells in entry.table.get("columns", {}).items()
    ]
    if not (columns := [column for column in declared if all(column)]):
        labels, title = [part.name for part in result.parts], "Measure"
        columns = [["Paper", *map(wording.published, result.parts)]] * result.comparable
        columns.append(["Ours", *(wording.span([part]) for part in result.parts)])
    if any(len(column) != len(labels) + 1 for column in columns):
        raise InputError(f"{entry.id}: give each of table.columns a cell for each of table.rows.")
    headings, *cells = map(list, zip(*columns, strict=True))
    rows = [[label, *row] for label, row in zip(labels, cells, strict=True)]
    note = filled(entry.table.get("note", ""), values)
    return TextTable(title=title, columns=headings, rows=rows, note=note)


def limits(entry: Entry, result: Result, others: Iterable[Result], values: Values) -> list[str]:
    """A headline's `conclusion`, then its `limits`, then the caveats that none of those speaks for.

    Each is said if its conditions hold. A condition is a code, or "not" and a code, and commas
    join several. The codes are the verdict, the caveats', the id of each control that ran,
    and that id with its answer.
    """
    codes, values = {result.verdict, *result.caveat_codes, *_answers(result)}, dict(values)
    for other in others:
        codes |= {f"{other.id} {code}" for code in (other.verdict, *_answers(other))}
        codes |= {other.id} if other.effects else set()
        values |= {f"{other.id}.{effect.key}": effect for effect in other.effects}

    def hold(when: str) -> bool:
        return all((x.removeprefix("not ") in codes) != x.startswith("not ") for x in _split(when))

    said = list(_conclusions(entry.conclusion, hold))[:_MOST_CONCLUSIONS]
    said += [(when, filled(text, values)) for when, text in entry.limits.items() if hold(when)]
    covered = {code for when, text in said if text for code in _split(when)}
    caveats = zip(result.caveat_codes, result.caveats, strict=True)
    said += [(code, text) for code, text in caveats if code not in covered]
    return [text for _, text in said if text][:_MOST_LIMITS]


def _conclusions(sentences: Iterable[Values], hold: Callable[[str], bool]) -> Iterator[Said]:
    """Those that hold, each after its condition. `{}` stands for the clauses that hold."""
    for sentence in sentences:
        clauses = [text for when, text in sentence.get("clauses", {}).items() if hold(when)]
        if hold(when := sentence.get("when", "")) and (clauses or "clauses" not in sentence):
            yield when, sentence["say"].replace("{}", wording.listed(clauses))


def _split(conditions: str) -> list[str]:
    return list(filter(None, map(str.strip, conditions.split(","))))


def _answers(result: Result) -> list[str]:
    """Such as "signature there YES"."""
    there = [f"{row.value} there {row.there}" for row in result.rows]
    return there + [f"{row.value} weaker {row.weaker}" for row in result.rows]
