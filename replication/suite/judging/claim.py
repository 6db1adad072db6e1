"""The decorator that makes a function a claim's pytest test."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from enum import Enum
from typing import Annotated, Any

import pytest
from pydantic import Field, RootModel

from replication._storage.files import validate
from replication.errors import UnavailableError
from replication.rsa.signature import SignatureCondition
from replication.stats.contrast import Contrast, Scores
from replication.stats.groups import AbxCondition
from replication.suite.judging import rules
from replication.suite.judging.case import Case
from replication.suite.judging.finding import Finding
from replication.suite.paper import Entry, Input, Part, find
from replication.suite.schema import Answer, Verdict
from replication.suite.wording import number, span

Check = Callable[..., None]


def claim(name: str, *side_checks: Check) -> Callable[[Check], Check]:
    """The function applies the rule: it takes the fixtures `case` and `finding`.

    The `side_checks` take the same two. They add to the report, and have no say in the verdict.
    """
    return lambda rule: as_test(replace(find(name), test=rule), side_checks)


def as_test(entry: Entry, side_checks: tuple[Check, ...] = ()) -> Check:
    def test(case: Any, finding: Finding) -> None:
        entry.apply(case, finding)
        for check in side_checks:
            try:
                check(case, finding)
            except UnavailableError as error:
                finding.notes.append(f"A check beside the rule could not run: {error}.")

    marks = [entry.study, "probe" if entry.probe else "published", *["headline"] * entry.headline]
    for mark in marks:
        getattr(pytest.mark, mark)(test)
    marked: Check = pytest.mark.claim(entry)(test)
    return marked


Reading = Annotated[SignatureCondition | AbxCondition | Scores, Field(discriminator="kind")]
Readings = Mapping[str, Reading | str]  # by row; the first decides, and a string says why not
_VERDICTS: dict[Answer, Verdict] = {"YES": "PASS", "NO": "FAIL", "UNCLEAR": "INCONCLUSIVE"}
_ELSE = " Anything else is UNCLEAR. Values are counted from chance."


class Asks(Enum):
    """The question that a control is asked, with its rule in words."""

    THERE = (
        "YES if the value's interval lies above chance. NO if it does not, and it ends below a "
        "quarter of a full value that is clearly above chance."
    )
    ABSENT = (
        "NO if the value's interval lies above chance. YES if it does not, and it ends below a "
        "quarter of a full value that is clearly above chance."
    )
    WEAKER = (
        "YES if the value falls short of the full one by at least a quarter of it, with an "
        "interval above 0. NO if that interval ends below a quarter. The full value must be "
        "clearly above chance."
    )


THERE, ABSENT, WEAKER = Asks


def control(
    name: str, asks: Asks, reads: Callable[[Any], Iterable[Input]] = lambda _: [Input()]
) -> Callable[[Callable[[Any], Reading | Readings]], Check]:
    """The function gives a reading, or several by the keys of their rows.

    If its parameter is `run`, what it gives is stored as evidence, and `reads` says what text and
    encoders that takes. If it is `case`, it works from evidence that the claims have stored.
    """

    def declare(read: Callable[[Any], Reading | Readings]) -> Check:
        def rows(given: Any) -> dict[str, Reading | str]:
            return dict(found) if isinstance(found := read(given), Mapping) else {"": found}

        def rule(case: Case[Any], finding: Finding) -> None:
            stored = RootModel[dict[str, Reading | str]]
            found = case.need(name) if part else rows(case)
            _judge(validate(stored, found, "the evidence", name, True).root, asks, case, finding)

        computed = "case" not in inspect.signature(read).parameters
        part = Part(name, Readings, rows, reads) if computed else None
        return as_test(replace(find(name), rule=asks.value + _ELSE, test=rule, part=part))

    return declare


def _judge(readings: Readings, asks: Asks, case: Case[Any], finding: Finding) -> None:
    for key, reading in readings.items():
        first, label = not finding.effects, _label(key, finding.labels)
        try:
            if isinstance(reading, str):
                raise UnavailableError(reading)
            contrast = reading.contrast(case.seed, case.permutations * first)
        except UnavailableError as error:
            if first:
                raise
            finding.notes.append(f"{label} could not be read: {error}.")
        else:
            key = f"{reading.kind}.{key}".removesuffix(".")
            finding.row(key, label, contrast, weaker=asks is WEAKER)
            if first:
                _decide(asks, contrast, finding)


def _label(key: str, labels: Mapping[str, str]) -> str:
    """A row that the TOML file does not name, such as an encoder's, takes the label of `*`."""
    other = labels.get("*", "{}").replace("{}", key.rpartition(".")[2])
    return labels.get(key, other or "The control")


def _decide(asks: Asks, contrast: Contrast, finding: Finding) -> None:
    (row,) = finding.rows
    answer = row.weaker or row.there
    if asks is ABSENT:
        answer = {"YES": "NO", "NO": "YES"}.get(answer, answer)  # type: ignore[assignment]
    key = f"{row.value}.loss" if row.weaker and contrast.loss else row.value
    finding.decide(key, _VERDICTS[answer], rules.quarter(contrast), _why(asks, contrast))
    finding.ours = span([contrast.value])
    if contrast.full:
        finding.ours += f"; in full {number(contrast.full.estimate)}"


def _why(asks: Asks, contrast: Contrast) -> str:
    if contrast.value.low is None:
        return "It has no interval, which takes five languages, token counts or other units."
    there = {
        "YES": "The value is clearly above chance.",
        "NO": "The value is not clearly above chance, and is under a quarter of the full one.",
        "UNCLEAR": "The value is not clearly above chance.",
    }[rules.is_there(contrast)]
    if rules.quarter(contrast) is None:
        return f"{there} The full value is not clearly above chance."
    loss = f" It falls short of the full one by {span([contrast.loss])}." if contrast.loss else ""
    return there + loss * (asks is WEAKER)
