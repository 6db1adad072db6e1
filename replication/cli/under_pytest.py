"""Makes `pytest claims/` a run: gives pytest the options of `run`, and writes the run's folder."""

import os
from collections.abc import Generator
from dataclasses import fields
from typing import TYPE_CHECKING, Any

import pytest

from replication.cli.options import Options, flag
from replication.errors import InputError
from replication.suite.judging.plugin import NAME, Judge

if TYPE_CHECKING:
    from replication.cli.run import Job

_AS_PLUGIN = "replication.authoring"  # as in `pytest -p replication.authoring`
_PYTESTS_OWN = ("keywords", "verbose")
_OPTIONS = [option for option in fields(Options) if option.name not in _PYTESTS_OWN]


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    """The pytest hook that adds the options of `replication run`.

    Import it, with `pytest_configure`, in a `conftest.py` beside a paper's rules. Several papers'
    folders may each do so.

    Args:
        parser: pytest's parser of options.
        pluginmanager: pytest's manager of plug-ins.

    Examples:
        >>> from replication.authoring import pytest_addoption, pytest_configure
    """
    if not pluginmanager.has_plugin(_AS_PLUGIN):
        _add_options(parser)
    elif not pluginmanager.has_plugin(_AfterConftests.__name__):
        pluginmanager.register(_AfterConftests(), _AfterConftests.__name__)


class _AfterConftests:
    """`-p` loads a plug-in before a lab's conftest, whose own options must keep their names."""

    @pytest.hookimpl(wrapper=True)
    def pytest_load_initial_conftests(self, parser: pytest.Parser) -> Generator[None]:
        yield
        _add_options(parser)


def _add_options(parser: pytest.Parser) -> None:
    """Each is --replication-NAME, and also --NAME unless that is taken."""
    group = parser.getgroup("replication")
    groups = parser._anonymous, *parser._groups  # pytest has no public list of its options
    taken = {name for each in groups for option in each.options for name in option.names()}
    for option in _OPTIONS if not group.options else ():
        short = "--strict-verdicts" if option.name == "strict" else flag(option.name)
        kind: dict[str, Any] = {"type": int if option.type == int | None else str}
        kind["action"] = "append" if option.type == list[str] | None else "store"
        group.addoption(
            *{short} - taken,
            flag(f"replication_{option.name}"),
            dest=f"replication_{option.name}",
            default=option.default,
            help=option.metadata["help"],
            **({"action": "store_true"} if option.type is bool else kind),
        )


def pytest_configure(config: pytest.Config) -> None:
    """The pytest hook that makes the session a run, with its evidence, reports and exit status.

    Import it, with `pytest_addoption`, in a `conftest.py` beside a paper's rules.

    Args:
        config: pytest's configuration.

    Examples:
        >>> from replication.authoring import pytest_addoption, pytest_configure
    """
    if config.pluginmanager.has_plugin(NAME):
        return
    # A notebook names a backend that may not be installed here, and matplotlib would not import.
    if os.getenv("MPLBACKEND", "").startswith("module://"):
        os.environ["MPLBACKEND"] = "agg"
    from replication.cli.run import Job

    if config.getoption("numprocesses", None):
        raise pytest.UsageError("the claims share one body of evidence; run them without -n")
    given = {option.name: config.getoption(f"replication_{option.name}") for option in _OPTIONS}
    selection = f"{config.option.keyword} {config.option.markexpr}"
    try:
        job = Job(Options(**given, keywords=selection, verbose=config.get_verbosity() > 0))
    except InputError as error:
        pytest.exit(str(error), returncode=2)
    judge = Judge(job.evidence, job.wants)
    config.add_cleanup(job.close)
    config.pluginmanager.register(judge)
    config.pluginmanager.register(_Finish(job, judge))


class _Finish:
    def __init__(self, job: "Job", judge: Judge) -> None:
        self._job, self._judge = job, judge

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None]:
        """The run is kept before pytest prints its summary, and shown after it."""
        if (report := self._judge.report) is not None:
            self._job.keep(report)
        yield
        if report is not None:
            # The session may hold a lab's own tests, whose failure must not be lost.
            session.exitstatus = max(session.exitstatus, self._job.show(report))
