"""A run that pytest itself was asked for: `pytest claims/`."""

from collections.abc import Generator

import pytest

from replication.commands.options import HELP, Options
from replication.commands.run import Run
from replication.errors import InputError
from replication.judging.plugin import Judge


def attach(config: pytest.Config) -> None:
    if config.getoption("numprocesses", None):
        raise pytest.UsageError("the claims share one body of evidence; run them without -n")
    given = {name: config.getoption(f"replication_{name}") for name in HELP}
    selection = f"{config.option.keyword} {config.option.markexpr}"
    try:
        run = Run(Options(**given, keywords=selection))
    except InputError as error:
        pytest.exit(str(error), returncode=2)
    judge = Judge(run.evidence, run.options.wants)
    config.pluginmanager.register(judge)
    config.pluginmanager.register(_Finish(run, judge))


class _Finish:
    def __init__(self, run: Run, judge: Judge) -> None:
        self._run, self._judge = run, judge

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None]:
        """After pytest's own summary. The exit status becomes that of `replication run`."""
        yield
        if self._judge.report is not None:
            session.exitstatus = self._run.finish(self._judge.report)
