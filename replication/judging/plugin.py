"""The pytest plugin that feeds the claims their evidence and keeps their findings."""

from collections.abc import Callable, Generator
from typing import Any

import pytest
from threadpoolctl import threadpool_limits

from replication._terminal.progress import bar
from replication.analysis.blues import BluesAnalysis
from replication.analysis.geometry import GeometryAnalysis
from replication.analysis.probes import ProbeAnalysis
from replication.analysis.topology import TopologyAnalysis
from replication.catalogue import Entry, catalogue
from replication.errors import InputError, UnavailableError
from replication.evidence.parts import CrashedError, Evidence, PartName
from replication.judging.case import Case
from replication.judging.finding import Finding
from replication.judging.results import report_of
from replication.judging.robustness import robustness
from replication.report.schema import Report

NAME = "replication-judge"
Source = Callable[[list[Entry]], tuple[Evidence, str]]  # the evidence for some claims; its seal
VARIANTS: dict[str, PartName] = {"geometry": "geometry_variants", "topology": "topology_variants"}


def entry_of(item: pytest.Item) -> Entry | None:
    mark = item.get_closest_marker("claim")
    return mark.args[0] if mark else None


class Judge:
    """After the session it has a `report`, or the `error` that stopped it."""

    def __init__(self, source: Source, wanted: Callable[[Entry], bool]) -> None:
        self.__name__ = NAME
        self._source, self._wanted = source, wanted
        self._findings: dict[str, Finding] = {}
        self._case: Case
        self.entries: list[Entry] = []
        self.report: Report | None = None
        self.error: BaseException | None = None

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
        if session.config.option.collectonly or self.error or not entries:
            return (yield)
        try:
            evidence, seal = self._source(entries)
        except BaseException as error:
            self.error = error
            if isinstance(error, InputError):
                raise session.Interrupted(str(error)) from None
            raise
        self._case = Case(evidence)
        # As when computing: a thread inside BLAS would change the order of its sums.
        with threadpool_limits(1), bar("judging", len(entries)) as self._reach:
            try:
                outcome = yield
            except session.Failed:  # -x: what was judged is still reported
                self.report = report_of(self._findings, self._case, seal)
                raise
            self.report = report_of(self._findings, self._case, seal)
        return outcome

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None]:
        if not (entry := entry_of(item)):
            return (yield)
        self._reach(len(self._findings))
        finding = self._findings[entry.id] = Finding()
        try:
            yield
        except Exception as error:
            _stop(finding, error)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None]:
        if not (mark := item.get_closest_marker("claim")):
            return (yield)
        entry: Entry = mark.args[0]
        finding = self._findings[entry.id]
        try:
            yield
            if not finding.parts:
                raise AssertionError("the test applied no rule")
            if entry.headline:
                self._vary(entry, mark.kwargs["rule"], finding)
        except Exception as error:
            _stop(finding, error)
        if finding.verdict == "FAIL" and not entry.probe:
            pytest.fail(finding.reason, pytrace=False)
        if finding.verdict != "PASS":
            pytest.xfail(finding.reason)

    def _vary(self, entry: Entry, rule: Any, finding: Finding) -> None:
        evidence, part = self._case.evidence, VARIANTS[entry.study]
        if evidence.was_sought(part):
            try:
                finding.robustness = robustness(rule, evidence.need(part))
            except UnavailableError as error:
                finding.notes.append(f"The variants could not run: {error}.")

    @pytest.fixture
    def finding(self, request: pytest.FixtureRequest) -> Finding:
        entry: Entry = request.node.get_closest_marker("claim").args[0]
        for part in entry.needs:
            self._case.evidence.need(part)
        return self._findings[entry.id]

    @pytest.fixture
    def geometry(self) -> GeometryAnalysis:
        return self._case.geometry

    @pytest.fixture
    def topology(self) -> TopologyAnalysis:
        return self._case.topology

    @pytest.fixture
    def blues(self) -> BluesAnalysis:
        return self._case.blues

    @pytest.fixture
    def probes(self) -> ProbeAnalysis:
        return self._case.probes


def _stop(finding: Finding, error: Exception) -> None:
    """A missing input is NOT RUN. Anything else is a crash, and never a verdict."""
    if isinstance(error, UnavailableError):
        finding.stop("NOT RUN", str(error))
        pytest.skip(finding.reason)
    named = str(error) if isinstance(error, CrashedError) else f"{type(error).__name__}: {error}"
    finding.stop("ERROR", named)
    raise error
