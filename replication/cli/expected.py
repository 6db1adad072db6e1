"""Expected values: a report cut down to its verdicts and numbers, an effect to a line.

`python -m replication.cli.expected RUN FILE` writes a run's, for `compare --strict` to hold it to.
"""

import json
import sys
from pathlib import Path
from typing import Any

from replication._storage.files import write_atomically
from replication.suite.run_folder import read_report, run_folder
from replication.suite.schema import Measured, Report, Result

_NUMBERS = {"estimate", "se", "low", "high", "p", "z", "smallest_p", "n", "kind"}
_WORDS = "statement", "source", "rule", "method", "command", "reason", "published", "ours"


def write_expected(report: Report, path: Path) -> None:
    provenance = report.provenance.model_dump(
        mode="json", include={"version", "settings", "models"}
    )
    rest = {"departures": {}, "evidence": "", "exhibits": {}, "provenance": provenance}
    lists = [
        f'"{name}": [\n' + ",\n".join(map(_result, results)) + "\n]"
        for name, results in (("claims", report.claims), ("probes", report.probes))
    ]
    write_atomically(path, ("{" + ",\n".join([*lists, _json(rest)[1:]]) + "\n").encode())


def _result(result: Result) -> str:
    kept = result.model_dump(include={"id", "study", "headline", "verdict", "model_written"})
    blank: dict[str, object] = dict.fromkeys(_WORDS, "") | {
        "caveats": [],
        "notes": [],
        "departures": [],
    }
    effects = ",".join(f"\n  {_effect(effect)}" for effect in result.effects)
    return f'{_json(kept | blank)[:-1]}, "effects": [{effects}]}}'


def _effect(effect: Measured) -> str:
    fields = effect.model_dump(include=_NUMBERS, exclude_none=True)
    short = {key: float(f"{x:.6g}") if isinstance(x, float) else x for key, x in fields.items()}
    return _json({"name": effect.key} | short)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


if __name__ == "__main__":
    write_expected(read_report(run_folder(sys.argv[1])), Path(sys.argv[2]))
