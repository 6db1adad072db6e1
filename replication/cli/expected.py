"""Expected values: a report cut down to its verdicts and numbers, an effect to a line.

`python -m replication.cli.expected RUN FILE` writes a run's, for `compare --strict` to hold it to.
"""

import json
import re
import sys
from pathlib import Path

from replication._storage.files import write_atomically
from replication.suite.run_folder import read_report, run_folder
from replication.suite.schema import Measured, Report, Result

_NUMBERS = {"estimate", "se", "low", "high", "p", "z", "smallest_p", "n", "kind"}
_WORDS = "statement", "source", "rule", "method", "command", "reason", "published", "ours"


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
