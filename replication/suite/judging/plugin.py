"""Runs the claims under pytest, with a plug-in that gives each its evidence and keeps its finding.

`judge` starts such a session from a program.
"""

import os
import traceback
from collections.abc import Callable, Generator
from dataclasses import replace
from typing import Any, cast

import pytest
from threadpoolctl import threadpool_limits

from replication._storage import CLAIMS
from replication._terminal import bar, say
from replication.errors import CrashedError, InputError, UnavailableError
from replication.suite.evidence import Evidence
from replication.suite.judging.case import Case, cases_of
from replication.suite.judging.finding import Finding
from replication.suite.judging.results import report_of
from replication.suite.judging.variants import add_variants
from replication.suite.paper import Entry, catalogue, papers
from replication.suite.schema import Report

NAME = "replication-judge"
Source = Callable[[list[Entry]], tuple[Evidence, str]]  # the evidence for some claims; its seal
MARKERS = {
    "claim": "carries a claim's entry in the catalogue",
    "published": "a claim that a paper makes",
    "headline": "one of a paper's main claims",
    "probe": "a control; runs with --robustness or when named",
}
# Nothing of the user's own pytest set-up may reach the claims, and pytest itself stays silent.
_ISOLATED = [
    *("--config-file", os.devnull, "--rootdir", str(CLAIMS)),
    *("--noconftest", "--import-mode=importlib"),
    *("--disable-plugin-autoload", "--assert=plain", "--capture=no"),
    *("-p", "no:cacheprovider", "-p", "no:terminal", "-p", "no:faulthandler", "-p", "no:logging"),
    *("-p", "no:unraisableexception"),  # its garbage collections take seconds once torch is loaded
]


def entry_of(item: pytest.Item) -> Entry | None:
    mark = item.get_closest_marker("claim")
    return mark.args[0] if mark else None


class Judge:
    """The plug-in. After the session it has a `report`, or the `error` that stopped it."""

    def __init__(self, source: Source | None, wanted: Callable[[Entry], bool]) -> None:
        self.__name__ = NAME
        self._source, self._wanted = source, wanted
        self._findings: dict[str, Finding] = {}
        self._cases: dict[str, Case[Any]] = {}
        self.entries: list[Entry] = []
        self.report: Report | None = None
        self.error: BaseException | None = None

    def pytest_configure(self, config: pytest.Config) -> None:
        studies = {name: f"a claim or control of “{x.title}”" for name, x in papers().items()}
        for name, meaning in (MARKERS | studies).items():
            config.addinivalue_line("markers", f"{name}: {meaning}")

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> Generator[None]:
        claims = {entry.id: item for item in items if (entry := entry_of(item))}
        for name, item in claims.items():
            item.extra_keyword_matches.add(name)
        unwanted = [item for name, item in claims.items() if not self._wanted(catalogue()[name])]
        config.hook.pytest_deselected(items=unwanted)
        ordered = [claims[name] for name in catalogue() if name in claims]
        others = [item for item in items if item not in ordered]
        items[:] = [item for item in ordered if item not in unwanted] + others
        yield

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.error = RuntimeError(report.longreprtext)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        entries = self.entries = [entry for item in session.items if (entry := entry_of(item))]
        if session.config.option.collectonly or self.error or not (entries and self._source):
            return (yield)
        try:
            evidence, seal = self._source(entries)
            self._cases = cases_of(evidence)
        except BaseException as error:
            self.error = error
            if isinstance(error, InputError):
                raise session.Interrupted(str(error)) from None
            raise
        # As when computing: a thread inside BLAS would change the order of its sums.
        with threadpool_limits(1), bar("judging", len(entries)) as self._reach:
            try:
                outcome = yield
            except session.Failed:  # -x: what was judged is still reported
                self.report = report_of(self._findings, self._cases, evidence, seal)
                raise
            self.report = report_of(self._findings, self._cases, evidence, seal)
        return outcome

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None]:
        if not (entry := entry_of(item)):
            return (yield)
        self._reach(len(self._findings))
        paper, case = papers()[entry.study], self._cases[entry.study]
        own = paper.worded(next(x for x in paper.entries if x.id == entry.id), case.settings)
        own = replace(own, rule=own.rule or entry.rule, test=entry.test)
        finding = self._findings[entry.id] = Finding(own, case.all_settings)
        try:
            finding.comparable = not entry.reads_text or paper.published_applies(case)
            yield
        except Exception as error:
            _stop(finding, case, error)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None]:
        if not (entry := entry_of(item)):
            return (yield)
        case, finding = self._cases[entry.study], self._findings[entry.id]
        try:
            yield
            if not finding.parts:
                raise AssertionError("the test applied no rule")
            if entry.headline:
                add_variants(case, finding)
        except Exception as error:
            _stop(finding, case, error)
        if finding.verdict == "FAIL" and not entry.probe:
            pytest.fail(finding.reason, pytrace=False)
        if finding.verdict != "PASS":
            pytest.xfail(finding.reason)

    @pytest.fixture
    def case(self, request: pytest.FixtureRequest) -> Case[Any]:
        entry: Entry = request.node.get_closest_marker("claim").args[0]
        for part in entry.needs:
            self._cases[entry.study].need(part)
        return self._cases[entry.study]

    @pytest.fixture
    def finding(self, request: pytest.FixtureRequest) -> Finding:
        return self._findings[request.node.get_closest_marker("claim").args[0].id]


def _stop(finding: Finding, case: Case[Any], error: Exception) -> None:
    """A missing input is NOT RUN. Anything else is a crash, and never a verdict."""
    if isinstance(error, UnavailableError):
        unset = [why for key, why in finding.entry.requires.items() if not case.all_settings[key]]
        finding.stop("NOT RUN", unset[0] if unset else str(error))
        pytest.skip(finding.reason)
    named = str(error) if isinstance(error, CrashedError) else f"{type(error).__name__}: {error}"
    finding.stop("ERROR", named)
    raise error


class _Embedded(Judge):
    """For a session without pytest's terminal, in which nothing else would show these."""

    def pytest_exception_interact(self, call: pytest.CallInfo[None]) -> None:
        if call.excinfo and isinstance(call.excinfo.value, Exception):  # a FAIL is not one
            say("".join(traceback.format_exception(call.excinfo.value)))

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self.error = self.error or excinfo.value
        return True

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.error = self.error or excinfo.value


def judge(source: Source, wanted: Callable[[Entry], bool], keywords: str = "") -> Report:
    """Judge the `wanted` claims that match pytest's -k expression `keywords`."""
    return cast(Report, _session(source, wanted, keywords).report)


def select(wanted: Callable[[Entry], bool], keywords: str) -> list[Entry]:
    """The claims that `judge` would judge."""
    return _session(None, wanted, keywords).entries


def _session(source: Source | None, wanted: Callable[[Entry], bool], keywords: str) -> Judge:
    # A whole id selects that claim alone, though it may be the start of another's.
    whole = keywords in catalogue()
    plugin = _Embedded(source, lambda entry: wanted(entry) and (entry.id == keywords or not whole))
    options = ["--collect-only"] * (source is None)
    rules = [str(paper.rules) for paper in papers().values()]
    with pytest.MonkeyPatch.context() as environment:
        for name in [name for name in os.environ if name.startswith("PYTEST_")]:
            environment.delenv(name)
        pytest.main([*rules, *_ISOLATED, *options, f"-k={keywords}"], [plugin])
    if plugin.error:
        raise plugin.error
    if not plugin.entries:
        raise InputError(f"-k {keywords!r} selects no claim. See `replication list`.")
    return plugin
