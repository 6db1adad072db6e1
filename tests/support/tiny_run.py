"""The real command line, on tiny encoders."""

import json
import os
import signal
import subprocess
import sys

from replication._storage import PACKAGE
from replication.encoders.settings import bundled_encoders
from replication.suite.run_folder import read_report

SMALL = {
    "": {"permutations": 199},
    "geometry": {"resamples": 20, "splits": 4, "lines_per_word": 15},
    "topology": {
        "resamples": 20,
        "regression_permutations": 99,
        "lines_per_word": 4,
        "mined_per_word": 6,
    },
}


def write_profile(path, encoders, extends="paper", **tables):
    """A profile that is scaled down, with `tables` laid over it."""
    merged = {name: SMALL.get(name, {}) | tables.get(name, {}) for name in SMALL | tables}
    merged[""] |= {"extends": extends}
    for name, folder in encoders.items():
        layer = {} if name in bundled_encoders() else {"layer": 2}
        merged[f"encoders.{json.dumps(name)}"] = {"source": str(folder)} | layer
    lines = []
    for name, table in merged.items():
        lines += [f"[{name}]"] * bool(name)
        lines += [f"{key} = {json.dumps(value)}" for key, value in table.items()]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def start(*arguments, cwd, module="replication", **environment):
    """In `cwd`, which also holds the cache."""
    variables = {"XDG_CACHE_HOME": cwd / "cache", "PYTHONPATH": PACKAGE.parent} | environment
    variables["PYTHONPATH"] = f"{variables['PYTHONPATH']}{os.pathsep}{os.environ['PYTHONPATH']}"
    return subprocess.Popen(
        [sys.executable, "-m", module, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in variables.items()},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        # A shell's background job ignores Ctrl-C, and its children would inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def finish(process):
    out, err = process.communicate(timeout=900)
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def effects(folder):
    return {claim.id: claim.effects for claim in read_report(folder).claims}
