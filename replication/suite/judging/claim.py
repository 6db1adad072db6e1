"""The decorator that makes a function a claim's pytest test."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pytest

from replication.errors import UnavailableError
from replication.suite.judging.finding import Finding
from replication.suite.paper import Entry
from replication.suite.registry import find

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
