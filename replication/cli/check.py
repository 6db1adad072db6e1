"""`replication check`: a whole run on tiny encoders, held to its expected values.

Expected values are a report cut down to its verdicts and numbers, with an effect on each line.
`python -m replication.cli.check RUN FILE` writes those of any run, for `compare --strict`.
"""

import json
import re
import sys
import tempfile
from pathlib import Path

from replication._storage import CHECK
from replication._storage.cache import Cache
from replication._storage.files import read_toml, write_atomically
from replication._terminal import stdout
from replication.cli.compare import show_results
from replication.cli.options import Options
from replication.cli.run import Job
from replication.suite.comparison import only_in
from replication.suite.judging.plugin import judge
from replication.suite.run_folder import read_report, run_folder
from replication.suite.schema import Measured, Report, Result

PROFILE, EXPECTED = CHECK / "profile.toml", CHECK / "expected.json"
_SCOPE = "This checks the software, on tiny random encoders. It says nothing about the papers."
_NUMBERS = {"estimate", "se", "low", "high", "p", "z", "smallest_p", "n", "kind"}
_WORDS = "statement", "source", "rule", "method", "command", "reason", "published", "ours"


def check(record: bool = False, device: str | None = None) -> int:
    report = _run(device)
    if crashed := [result.id for result in report.results if result.verdict == "ERROR"]:
        return _ended(1, f"CHECK FAILED: {', '.join(crashed)} crashed.")
    if record:
        write_expected(report, EXPECTED)
        return _ended(0, f"Rewrote {EXPECTED}. Commit it alone, and say why it moved.")
    expected = read_report(EXPECTED)
    differs = show_results(expected, report, ("expected", "this run"))
    if differs or only_in(expected, report) or only_in(report, expected):
        return _ended(1, "CHECK FAILED: the results above are not as expected.")
    count, device = sum(len(x.effects) for x in report.results), report.provenance.device_name
    return _ended(0, f"Check passed on {device}: {count} effects as expected.")


def _ended(status: int, outcome: str) -> int:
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


def write_expected(report: Report, path: Path) -> None:
    made = report.provenance.model_dump(mode="json", include={"version", "settings", "models"})
    table = {name: list(map(_result, getattr(report, name))) for name in ("claims", "probes")}
    rest = {"departures": {}, "evidence": "", "exhibits": {}, "provenance": made}
    text = json.dumps(table | rest, ensure_ascii=False)
    write_atomically(path, re.sub(r' ?(\{"(id|name)": )', r"\n\1", text).encode() + b"\n")


def _result(result: Result) -> dict[str, object]:
    kept = result.model_dump(include={"id", "study", "headline", "verdict", "model_written"})
    blank = dict.fromkeys(_WORDS, "") | dict.fromkeys(("caveats", "notes", "departures"), ())
    return kept | blank | {"effects": list(map(_effect, result.effects))}


def _effect(effect: Measured) -> dict[str, object]:
    fields = effect.model_dump(include=_NUMBERS, exclude_none=True)
    short = {key: float(f"{x:.6g}") if isinstance(x, float) else x for key, x in fields.items()}
    return {"name": effect.key} | short


if __name__ == "__main__":
    write_expected(read_report(run_folder(sys.argv[1])), Path(sys.argv[2]))
