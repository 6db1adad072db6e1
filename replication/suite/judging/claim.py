"""The decorator that makes a function a claim's pytest test."""

import inspect
from collections.abc import Callable
from typing import Any, get_origin, get_type_hints

import pytest

from replication.errors import UnavailableError
from replication.suite.judging.case import Case
from replication.suite.judging.finding import Finding
from replication.suite.registry import find

Check = Callable[..., None]


def claim(name: str, *side_checks: Check) -> Callable[[Check], Check]:
    """The function applies the rule to its `finding`. The `side_checks` then add to the report.

    Their other parameters are filled in by annotation: a `Case` with the paper's evidence, and any
    other class with the one instance of it that is made from that case.
    """
    entry = find(name)

    def decorate(rule: Check) -> Check:
        def test(finding: Finding, case: Case[Any]) -> None:
            _call(rule, finding, case)
            for check in side_checks:
                try:
                    _call(check, finding, case)
                except UnavailableError as error:
                    finding.notes.append(f"A check beside the rule could not run: {error}.")

        test.__name__, test.__doc__ = rule.__name__, rule.__doc__
        marks = [entry.study, "probe" if entry.probe else "published"]
        for mark in marks + ["headline"] * entry.headline:
            getattr(pytest.mark, mark)(test)
        marked: Check = pytest.mark.claim(entry, rule=rule)(test)
        return marked

    return decorate


def _call(check: Check, finding: Finding, case: Case[Any]) -> None:
    kinds = get_type_hints(check)

    def argument(name: str) -> object:
        if name == "finding":
            return finding
        kind = kinds.get(name, Case)
        return case if (get_origin(kind) or kind) is Case else case.shared(kind)

    check(**{name: argument(name) for name in inspect.signature(check).parameters})
