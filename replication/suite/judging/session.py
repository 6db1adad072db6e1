"""Running the claims through pytest, from a program."""

import os
import traceback
from collections.abc import Callable
from typing import cast

import pytest

from replication._storage.paths import CLAIMS
from replication._terminal.progress import say
from replication.errors import InputError
from replication.suite.judging.plugin import Judge, Source
from replication.suite.paper import Entry
from replication.suite.registry import catalogue, papers
from replication.suite.schema import Report

# Nothing of the user's own pytest set-up may reach the claims, and pytest itself stays silent.
_ISOLATED = [
    *("--config-file", os.devnull, "--rootdir", str(CLAIMS)),
    *("--noconftest", "--import-mode=importlib"),
    *("--disable-plugin-autoload", "--assert=plain", "--capture=no"),
    *("-p", "no:cacheprovider", "-p", "no:terminal", "-p", "no:faulthandler", "-p", "no:logging"),
    *("-p", "no:unraisableexception"),  # its garbage collections take seconds once torch is loaded
]


class _Crashes:
    """Without pytest's terminal, nothing else would show these."""

    error: BaseException | None = None

    def pytest_exception_interact(self, call: pytest.CallInfo[None]) -> None:
        if call.excinfo and isinstance(call.excinfo.value, Exception):  # a FAIL is not one
            say("".join(traceback.format_exception(call.excinfo.value)))

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self.error = excinfo.value
        return True

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.error = excinfo.value


def judge(source: Source, wanted: Callable[[Entry], bool], keywords: str = "") -> Report:
    """Judge the `wanted` claims that match pytest's -k expression `keywords`."""
    return cast(Report, _session(source, wanted, keywords).report)


def select(wanted: Callable[[Entry], bool], keywords: str) -> list[Entry]:
    """The claims that `judge` would judge."""
    return _session(None, wanted, keywords).entries


def _session(source: Source | None, wanted: Callable[[Entry], bool], keywords: str) -> Judge:
    # A whole id selects that claim alone, though it may be the start of another's.
    whole = keywords in catalogue()
    plugin = Judge(source, lambda entry: wanted(entry) and (entry.id == keywords or not whole))
    options = ["--collect-only"] * (source is None)
    crashes = _Crashes()
    rules = [str(paper.rules) for paper in papers().values()]
    with pytest.MonkeyPatch.context() as environment:
        for name in [name for name in os.environ if name.startswith("PYTEST_")]:
            environment.delenv(name)
        pytest.main([*rules, *_ISOLATED, *options, f"-k={keywords}"], [plugin, crashes])
    if error := plugin.error or crashes.error:
        raise error
    if not plugin.entries:
        raise InputError(f"-k {keywords!r} selects no claim. See `replication list`.")
    return plugin
