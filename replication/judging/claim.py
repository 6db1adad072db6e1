"""The decorator that makes a function a claim's pytest test."""

import functools
from collections.abc import Callable
from typing import Any

import pytest

from replication.catalogue import catalogue
from replication.errors import UnavailableError
from replication.judging.finding import Finding

Check = Callable[..., None]


def claim(name: str, beside: Check | None = None) -> Callable[[Check], Check]:
    """The function applies the rule to its `finding`; `beside` then adds what an auditor is told.

    Both take the same fixtures. The plugin turns the finding into the test's outcome.
    """
    entry = catalogue()[name]

    def decorate(rule: Check) -> Check:
        @functools.wraps(rule)
        def test(finding: Finding, **fixtures: Any) -> None:
            rule(finding=finding, **fixtures)
            try:
                if beside:
                    beside(finding=finding, **fixtures)
            except UnavailableError as error:
                finding.notes.append(f"A check beside the rule could not run: {error}.")

        marks = [entry.study, "probe" if entry.probe else "published"]
        for mark in marks + ["headline"] * entry.headline:
            getattr(pytest.mark, mark)(test)
        marked: Check = pytest.mark.claim(entry, rule=rule)(test)
        return marked

    return decorate
