"""`replication check`: a whole run on tiny encoders, held to its expected values."""

import tempfile
from pathlib import Path

from replication._storage.cache import Cache
from replication._storage.files import read_toml
from replication._storage.paths import CHECK
from replication._terminal.console import stdout
from replication.cli.compare import show_results
from replication.cli.expected import write_expected
from replication.cli.options import Options
from replication.cli.run import Job
from replication.suite.auditing.differences import only_in
from replication.suite.judging.session import judge
from replication.suite.run_folder import read_report
from replication.suite.schema import Report

PROFILE, EXPECTED = CHECK / "profile.toml", CHECK / "expected.json"
_SCOPE = "This checks the software, on tiny random encoders. It says nothing about the papers."


def check(record: bool = False, device: str | None = None) -> int:
    report = _run(device)
    if crashed := [result.id for result in report.results if result.verdict == "ERROR"]:
        return _told(1, f"CHECK FAILED: {', '.join(crashed)} crashed.")
    if record:
        write_expected(report, EXPECTED)
        return _told(0, f"Rewrote {EXPECTED}. Commit it alone, and say why it moved.")
    expected = read_report(EXPECTED)
    differs = show_results(expected, report, ("expected", "this run"))
    if differs or only_in(expected, report) or only_in(report, expected):
        return _told(1, "CHECK FAILED: the results above are not as expected.")
    count, device = sum(len(x.effects) for x in report.results), report.provenance.device_name
    return _told(0, f"Check passed on {device}: {count} effects as expected.")


def _told(status: int, outcome: str) -> int:
    stdout().print(f"{outcome} {_SCOPE}", soft_wrap=True)
    return status


def _run(device: str | None) -> Report:
    """From an empty cache, for the papers that the profile has a table for."""
    tables = read_toml(PROFILE)
    with tempfile.TemporaryDirectory() as folder:
        options = Options(str(PROFILE), device=device, out=f"{folder}/run")
        with Job(options, Cache(Path(folder) / "cache")) as job:
            job.keep(judge(job.evidence, lambda entry: entry.study in tables))
        return read_report(Path(folder) / "run")
