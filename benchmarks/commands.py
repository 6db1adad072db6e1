"""The commands that need no encoder, each from the start of its process to its end."""

import subprocess
import sys
from tempfile import TemporaryDirectory

from benchmarks.timing import Row, best_of

_COMMAND = "-m", "replication"


def rows() -> list[Row]:
    pandas, everything = _seconds("-c", "import pandas"), _export()
    found = {"replication --help": _seconds(*_COMMAND, "--help")}
    found["import replication"] = _seconds("-c", "import replication")
    languages = _seconds("-c", "import replication as rp; rp.load_run('open').grid.by_language")
    audit = _seconds(*_COMMAND, "audit", "open", "--intact")
    return [
        *(Row(name, "import pandas", own, pandas, "start") for name, own in found.items()),
        Row("audit reference", "", _seconds(*_COMMAND, "audit", "--intact"), None, "run"),
        Row('load_run("open").grid.by_language', "audit open", languages, audit, "run"),
        *(
            Row(f"export --only {name}", "all files", _export("--only", name), everything, "run")
            for name in ("claims.tex", "rdms.pdf")
        ),
    ]


def _export(*options: str) -> float:
    def run() -> None:
        with TemporaryDirectory() as folder:
            _python(*_COMMAND, "export", "reference", "--out", folder, *options)

    return best_of(run, 2)


def _seconds(*arguments: str) -> float:
    return best_of(lambda: _python(*arguments))


def _python(*arguments: str) -> None:
    subprocess.run([sys.executable, *arguments], stdout=subprocess.DEVNULL, check=True)
