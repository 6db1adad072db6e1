"""The workflow of docs/ci.md, and the gate on verdicts that it uses."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from support import drawn
from support.drawn import part, report, result
from support.tiny_run import write_profile

from replication._storage import PACKAGE


def steps():
    page = (PACKAGE.parent / "docs" / "ci.md").read_text("utf-8")
    (job,) = yaml.safe_load(re.search(r"```yaml\n(.*?)```", page, re.S)[1])["jobs"].values()
    return [x["run"] for x in job["steps"] if x.get("run", "").startswith("replication ")]


def run_step(command, step):
    """The command runs in this process, which has torch loaded. bash then does the rest."""
    status, out, _ = command(*shlex.split(re.split(r"\|\||>>", step)[0])[1:])
    script = f'replication() {{ printf %s "$PRINTED"; return {status}; }}\n{step}'
    variables = os.environ | {"PRINTED": out, "GITHUB_STEP_SUMMARY": "summary.md"}
    return subprocess.run(["bash", "-ec", script], env=variables, capture_output=True).returncode


def save(name, made):
    Path(name).write_text(made.model_dump_json(), "utf-8")


def test_the_workflow_passes_until_a_verdict_changes(command, tiny, undrawn, monkeypatch):
    encoders = {name: tiny[name] for name in ("mbert", "xlmr-base")}
    write_profile(Path("lab.toml"), encoders, "sample", geometry={"lines_per_word": 4})
    monkeypatch.setenv("REPLICATION_PROFILE", "lab.toml")
    shutil.copytree(tiny["xlmr-large"], "checkpoint")
    run, gate = steps()
    assert run_step(command, run) == 0
    baseline = Path(shutil.copy("run/report.json", "baseline.json"))
    assert run_step(command, gate) == 0
    assert "| geometry.language-prototype | " in Path("summary.md").read_text("utf-8")

    other = {"PASS": "FAIL", "FAIL": "PASS", "INCONCLUSIVE": "PASS"}
    text = re.sub(
        f'"({"|".join(other)})"', lambda x: f'"{other[x[1]]}"', baseline.read_text("utf-8")
    )
    baseline.write_text(text, "utf-8")
    assert run_step(command, gate) == 1 and "and was" in Path("summary.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [
        ({}, {"effects": [part(estimate=0.9)]}, 0),
        ({"verdict": "FAIL"}, {"verdict": "FAIL"}, 0),
        ({}, {"verdict": "INCONCLUSIVE"}, 1),
        ({"verdict": "FAIL"}, {}, 1),
        ({"verdict": "NOT RUN"}, {"verdict": "NOT RUN"}, 1),
        ({"verdict": "ERROR"}, {"verdict": "ERROR"}, 1),
        ({}, {"name": "geometry.another"}, 1),
    ],
)
def test_the_gate_is_on_the_claims_verdicts_alone(command, before, after, status):
    for name, claim, answer in (("a.json", before, "YES"), ("b.json", after, "NO")):
        save(name, report(result(**claim), probes=[result("probe.x", verdict=answer)]))
    assert command("compare", "--verdicts", "a.json", "b.json")[0] == status


def test_the_gate_fails_on_a_missing_encoder_and_on_a_run_with_no_claim(command):
    save("a.json", report(result()))
    save("b.json", drawn.missing(report(result()), "lab/mine"))
    save("c.json", report())
    status, out, _ = command("compare", "--verdicts", "--format", "markdown", "a.json", "b.json")
    assert status == 1 and "lab/mine" in out
    assert command("compare", "--verdicts", "a.json", "c.json")[0] == 1
    assert command("compare", "--verdicts", "a.json")[0] == 2
