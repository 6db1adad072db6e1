"""`claim` and `control`: the decorators that turn a paper's functions into pytest tests."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from enum import Enum
from typing import Annotated, Any

import pytest
from pydantic import Field

from replication._storage.files import validate
from replication.errors import UnavailableError
from replication.rsa.signature import SignatureCondition
from replication.stats.contrast import Contrast, Scores
from replication.stats.groups import AbxCondition
from replication.suite.judging import rules
from replication.suite.judging.case import Case
from replication.suite.judging.finding import Finding
from replication.suite.paper import Entry, Input, Part, find
from replication.suite.schema import AS_VERDICT
from replication.suite.wording import number, span

Check = Callable[..., None]
Reading = Annotated[SignatureCondition | AbxCondition | Scores, Field(discriminator="kind")]
Readings = Mapping[str, Reading | str]  # by row; the first decides, and a string says why not


class Asks(Enum):
    """The question that a control is asked, with its rule in words."""

    THERE = rules.WORDING["asks"]["THERE"]
    ABSENT = rules.WORDING["asks"]["ABSENT"]
    WEAKER = rules.WORDING["asks"]["WEAKER"]


THERE, ABSENT, WEAKER = Asks


def claim(name: str, *side_checks: Check) -> Callable[[Check], Check]:
    """Make a function the pytest test of a published claim.

    The function applies the rule. It takes `case`, a `Case`, and `finding`, a `Finding`.

    Args:
        name: The claim's id, which names its table in the paper's TOML file.
        *side_checks: Functions of the same two, run after the rule. They add to the report, and
            have no say in the verdict.

    Returns:
        The decorator.

    Examples:
        >>> from replication.authoring import Value, claim
        >>> @claim("geometry.english-pair")
        ... def test_two_encoders_agree(case, finding):
        ...     finding.present(case.english_pair(), Value(value=0.61))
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


def control(
    name: str, asks: Asks, reads: Callable[[Any], Iterable[Input]] = lambda _: [Input()]
) -> Callable[[Callable[[Any], Reading | Readings]], Check]:
    """Make a function the pytest test of a control condition, which has no say in any verdict.

    The function returns what `Grid.reading`, `apart` or `Scores.of` gives, or a dict of those by
    row, of which the first decides. If its parameter is `run`, the result is stored as evidence.
    If it is `case`, it works from the evidence that the claims have stored.

    Args:
        name: The control's id, which starts with "probe." and names its table in the TOML file.
        asks: `THERE` (is the effect above chance?), `WEAKER` (is it a quarter or more below its
            baseline?) or `ABSENT` (`THERE`, with YES and NO exchanged).
        reads: For a function of `run`, what gives each `Input` that it reads.

    Returns:
        The decorator.

    Examples:
        >>> import replication as rp
        >>> from replication.authoring import WEAKER, control
        >>> @control("probe.needs-training", WEAKER)
        ... def test_random_weights(run):
        ...     lines, encoders = run.mine(), [run.encoder(x) for x in run.settings.encoders]
        ...     return rp.grid(lines, encoders).reading([x.untrained() for x in encoders])
    """

    def declare(read: Callable[[Any], Reading | Readings]) -> Check:
        def rows(given: Any) -> dict[str, Reading | str]:
            return dict(found) if isinstance(found := read(given), Mapping) else {"": found}

        def rule(case: Case[Any], finding: Finding) -> None:
            found = case.need(name) if part else rows(case)
            conditions = validate(dict[str, Reading | str], found, "the evidence", name, True)
            _judge(conditions, asks, case, finding)

        computed = "case" not in inspect.signature(read).parameters
        part = Part(name, Readings, rows, reads) if computed else None
        words = f"{asks.value} {rules.WORDING['asks']['otherwise']}"
        return as_test(replace(find(name), rule=words, test=rule, part=part))

    return declare


def _judge(conditions: Readings, asks: Asks, case: Case[Any], finding: Finding) -> None:
    for key, condition in conditions.items():
        first, label = not finding.effects, _label(key, finding.entry.rows)
        try:
            if isinstance(condition, str):
                raise UnavailableError(condition)
            contrast = condition.contrast(case.seed, case.permutations * first)
        except UnavailableError as error:
            if first:
                raise
            finding.notes.append(f"{label} could not run: {error}.")
        else:
            key = f"{condition.kind}.{key}".removesuffix(".")
            finding.row(key, label, contrast, weaker=asks is WEAKER)
            if first:
                _decide(asks, contrast, finding)
    if finding.entry.first_row_is_mean and len(finding.rows) > 1:
        finding.rows[0] = finding.rows[0].model_copy(update={"average": True})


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
    finding.decide(key, AS_VERDICT[answer], rules.quarter(contrast), _why(asks, contrast))
    finding.ours = span([contrast.value])
    if contrast.full:
        finding.ours += f"; baseline {number(contrast.full.estimate)}"


def _why(asks: Asks, contrast: Contrast) -> str:
    if contrast.value.low is None:
        return "It has no interval, which takes five languages, token counts or other units."
    there: str = rules.WORDING["there"][rules.is_there(contrast)]
    if rules.quarter(contrast) is None:
        return f"{there} The baseline is not clearly above chance."
    loss = f" It falls short of the baseline by {span([contrast.loss])}." if contrast.loss else ""
    return there + loss * (asks is WEAKER)
