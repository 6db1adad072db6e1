"""`replication audit` and `compare`, on evidence that a stranger may have touched."""

import hashlib
import io
import json
import shutil

import numpy as np
import pytest
from support import synthetic
from support.judged import report_of

from replication.report.folder import write_reports
from replication.suite.evidence.store import load, save
from replication.suite.run_folder import read_report


def make_run(folder, **knobs):
    profile = synthetic.settings(seed=knobs.get("seed", 0))
    evidence = synthetic.evidence(profile, heads=synthetic.heads(**knobs))
    seal = save(evidence, folder / "evidence")
    write_reports(report_of(evidence).model_copy(update={"evidence": seal}), folder)
    return folder


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return make_run(tmp_path_factory.mktemp("whole"))


@pytest.fixture
def run(whole, tmp_path):
    return shutil.copytree(whole, tmp_path / "run")


def reseal(run, change=lambda manifest: None):
    """What a forger would do: make the hashes fit again."""
    folder = run / "evidence"
    manifest = json.loads((folder / "manifest.json").read_bytes())
    for name in manifest["files"]:
        manifest["files"][name] = hashlib.sha256((folder / name).read_bytes()).hexdigest()
    change(manifest)
    (folder / "manifest.json").write_bytes(content := json.dumps(manifest).encode())
    seal = hashlib.sha256(content).hexdigest()
    (folder / "manifest.sha256").write_text(f"{seal}  manifest.json\n")


def refusal(command, run):
    status, out, err = command("audit", run)
    assert (status, out, err.count("\n")) == (2, "", 1)
    return err


def test_a_whole_run_agrees_and_can_be_written_anew(command, run, tmp_path):
    status, out, _ = command("audit", run, "--out", "again")
    assert status == 0 and "The stored report.json agrees" in out
    assert read_report(tmp_path / "again") == read_report(run)
    assert command("audit", run, "--strict")[0] == 1  # the other claims are NOT RUN


def test_evidence_alone_is_enough(command, run):
    (run / "report.json").unlink()
    status, out, _ = command("audit", run / "evidence")
    assert status == 0 and "1 PASS" in out and "no report.json" in out


@pytest.mark.parametrize(
    "name", ["heads.z.npy", "evidence.json", "manifest.json", "manifest.sha256"]
)
@pytest.mark.parametrize("damage", ["byte", "cut", "gone"])
def test_damage_is_refused_by_name(command, run, name, damage):
    path = run / "evidence" / name
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content if damage == "byte" else content[:20])
    if damage == "gone":
        path.unlink()
    assert name in refusal(command, run)


def test_a_newer_format_is_refused(command, run):
    reseal(run, lambda manifest: manifest.update(format=99))
    assert "format 99 is newer" in refusal(command, run)


@pytest.mark.parametrize("name", ["../report.json", "/outside.npy", "a/../../b.npy"])
def test_a_name_outside_the_folder_is_refused(command, run, name):
    reseal(run, lambda manifest: manifest["files"].update({name: "0" * 64}))
    assert "not a file of the evidence" in refusal(command, run)


def test_a_link_is_not_followed(command, run, tmp_path):
    path = run / "evidence" / "heads.z.npy"
    path.symlink_to(path.rename(tmp_path / "outside.npy"))
    assert "not a plain file" in refusal(command, run)


@pytest.mark.parametrize(
    ("array", "told"), [(np.array([{}]), "not a plain array"), (np.zeros(3), "of shape (3,)")]
)
def test_a_pickle_or_a_wrong_shape_is_refused(command, run, array, told):
    np.save(buffer := io.BytesIO(), array, allow_pickle=True)
    (run / "evidence" / "heads.z.npy").write_bytes(buffer.getvalue())
    reseal(run)
    assert told in refusal(command, run)


def test_resealed_evidence_no_longer_fits_its_report(command, run):
    np.save(run / "evidence" / "heads.z.npy", -load(run / "evidence")[0].heads.z)
    reseal(run)
    status, out, err = command("audit", run)
    assert status == 2 and "does not agree" in err and "the evidence's seal" in out


@pytest.mark.parametrize("field", ["verdict", "estimate", "departures"])
def test_a_doctored_report_is_caught(command, run, field):
    report = json.loads((run / "report.json").read_bytes())
    claim = next(each for each in report["claims"] if each["effects"])
    if field == "estimate":
        claim["effects"][0]["estimate"] += 0.01
    else:
        claim[field] = "FAIL" if field == "verdict" else []
    (run / "report.json").write_text(json.dumps(report))
    status, _, err = command("audit", run)
    assert status == 2 and "does not agree" in err


def test_compare_names_the_verdicts_effects_and_inputs_that_differ(command, run, tmp_path):
    assert command("compare", run, run)[1].count("the same") == 3
    status, out, _ = command("compare", run, make_run(tmp_path / "b", agreement=-0.1, seed=7))
    rows = [line.split() for line in out.splitlines()]
    assert status == 0
    assert ["topology.head-map", "PASS", "FAIL"] in rows and ["settings.seed", "0", "7"] in rows
    assert "ρ with the published head map, H1" in out
    assert command("compare", run, "nowhere")[0] == 2
