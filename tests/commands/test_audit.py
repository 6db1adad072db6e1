"""`replication audit` and `compare`, on evidence that a stranger may have touched."""

import hashlib
import io
import json
import math
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import synthetic
from support.judged import report_of

from replication import load_run
from replication._storage.nested import detach
from replication.papers.color_geometry.effects import GridAnalysis
from replication.report.folder import write_reports
from replication.suite.evidence.records import Variant
from replication.suite.evidence.store import load, save
from replication.suite.run_folder import read_report

STORED = Path(__file__).parents[1] / "stored"
MAP, GRID = "topology.head-map", "geometry.language-over-encoder"


def make_run(folder, keywords=MAP, seed=0, agreement=0.8, **parts):
    profile = synthetic.settings(seed=seed)
    evidence = synthetic.evidence(profile, heads=synthetic.heads(agreement, seed), **parts)
    evidence.repeat["profile.toml"] = "seed = 0\n"
    for name in keywords.split(" or "):
        evidence.papers[name.partition(".")[0]].claims.append(name)
    seal = save(evidence, folder / "evidence")
    report = report_of(evidence, keywords).model_copy(update={"evidence": seal})
    write_reports(report, folder, evidence.repeat)
    return folder


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    """A run with a failing claim, a caveat, a variant and exhibits."""
    few = {"languages": synthetic.LANGUAGES[:4], "encoders": synthetic.ENCODERS[:2]}
    grid = synthetic.geometry(language=0, noise=30, same_lines=0.9, **few)
    analysis = GridAnalysis(grid, 0, 399)
    effects = {"advantage()": analysis.advantage(), "same_language()": analysis.same_language()}
    context = {"cells": grid.cells, "families": grid.families}
    variant = Variant(group="method", label="x", claims=[GRID], effects=effects, context=context)
    parts = {"geometry": grid, "geometry_variants": [variant]}
    return make_run(tmp_path_factory.mktemp("varied"), f"{GRID} or {MAP}", agreement=-0.1, **parts)


def edit(run, change):
    report = json.loads((run / "report.json").read_bytes())
    change(report)
    (run / "report.json").write_text(json.dumps(report))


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
    assert (tmp_path / "again" / "report.html").read_bytes() == (run / "report.html").read_bytes()
    *_, checked, unchecked = out.splitlines()
    assert checked.startswith("Checked:") and "report.html" in checked and "profile" in checked
    assert unchecked.startswith("Not checked: that the evidence came from")


def test_evidence_alone_is_enough(command, run):
    (run / "report.json").unlink()
    status, out, _ = command("audit", run / "evidence")
    assert status == 0 and "PASS" in out and "no report.json" in out


@pytest.mark.parametrize(
    "name", ["topology.parts.heads.z.npy", "evidence.json", "manifest.json", "manifest.sha256"]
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
    path = run / "evidence" / "topology.parts.heads.z.npy"
    path.symlink_to(path.rename(tmp_path / "outside.npy"))
    assert "not a plain file" in refusal(command, run)


@pytest.mark.parametrize(
    ("array", "told"), [(np.array([{}]), "not a plain array"), (np.zeros(3), "of shape (3,)")]
)
def test_a_pickle_or_a_wrong_shape_is_refused(command, run, array, told):
    np.save(buffer := io.BytesIO(), array, allow_pickle=True)
    (run / "evidence" / "topology.parts.heads.z.npy").write_bytes(buffer.getvalue())
    reseal(run)
    assert told in refusal(command, run)


def test_resealed_evidence_no_longer_fits_its_report(command, run):
    np.save(
        run / "evidence" / "topology.parts.heads.z.npy",
        -load(run / "evidence")[0].papers["topology"].parts["heads"].z,
    )
    reseal(run)
    status, out, err = command("audit", run)
    assert status == 2 and "does not agree" in err and "the evidence's seal" in out


def each_effect(change):
    return lambda report: [change(x) for claim in report["claims"] for x in claim["effects"]]


def first(**fields):
    return lambda report: report["claims"][0].update(fields)


def a_variant(report):
    report["claims"][0]["robustness"]["variants"][0]["effects"][0]["estimate"] += 0.1


def an_exhibit(report):
    report["exhibits"]["rdms"]["correlations"][0][1] += 0.01


def as_if_older(report):
    del report["release"]
    report["claims"][0]["ours"] = "ρ .999"


# What the audit must name, and the change.
ALTERED = {
    "estimate = nan": each_effect(lambda x: x.update(dict.fromkeys(("estimate", "p"), math.nan))),
    "): estimate": each_effect(lambda x: x.update(estimate=(x["estimate"] or 0) + 0.01)),
    "): high": each_effect(lambda x: x.update(high=None)),
    ".published": each_effect(lambda x: x.update(published=0.123)),
    f"{GRID}.effects": first(effects=[]),
    f"{GRID}.verdict": first(verdict="INCONCLUSIVE"),
    f"{GRID}.ours": first(ours="ρ .999"),
    f"{GRID}.statement": first(statement="Everything replicates."),
    f"{GRID}.caveats[0]": lambda report: report["claims"][0]["caveats"].__setitem__(0, "None."),
    f"{GRID}.departures": first(departures=[]),
    f"{GRID}.model_written": first(model_written=True),
    "variants[0].effects[0]": a_variant,
    "exhibits.rdms.correlations[0][1]": an_exhibit,
    "provenance.seed": lambda report: report["provenance"].update(seed=1),
    "first in claims": lambda report: report["claims"].pop(),
    "release": as_if_older,
}


@pytest.mark.parametrize("named", ALTERED)
def test_an_altered_field_is_named(command, varied, tmp_path, named):
    edit(run := shutil.copytree(varied, tmp_path / "run"), ALTERED[named])
    status, out, err = command("audit", run)
    assert status == 2 and named in out + err and "agrees" not in out


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        *((name, "PASS", "FAIL") for name in ("report.html", "report.md", "junit.xml")),
        ("report.html", r"base64,[\w+/=]+", "base64,PHN2Zy8+"),
        ("repeat/profile.toml", "0", "1"),
    ],
)
def test_an_altered_page_is_named(command, run, name, old, new):
    (run / name).write_text(re.sub(old, new, (run / name).read_text("utf-8"), count=1), "utf-8")
    status, _, err = command("audit", run)
    assert status == 2 and f"{name}, line" in err


def test_rounding_and_a_later_releases_field_are_let_through(command, run):
    edit(run, each_effect(lambda x: x.update(estimate=x["estimate"] + 1e-9, later="a field")))
    edit(run, lambda report: report.update(later=1))
    assert command("audit", run)[0] == 0


def test_a_report_cannot_escape_the_check_by_claiming_a_later_release(command, run):
    edit(run, first(statement="Other words."))
    edit(run, lambda report: report.update(release="99.0"))
    status, out, err = command("audit", run)
    assert status == 2 and "agrees" not in out and "release 99.0" in err


@pytest.mark.parametrize("release", sorted(path.name for path in STORED.iterdir()))
def test_a_run_of_every_release_opens_whole_and_audits_with_status_0(command, release):
    """These folders are kept for good. If one of this version fails, raise the version."""
    folder = STORED / release
    status, out, err = command("audit", folder)
    assert status == 0 and "The stored report.json agrees" in out, out + err
    evidence, opened = load(folder / "evidence")[0], {}
    detach(evidence.model_dump(), opened)
    assert len(opened) == len(list((folder / "evidence").glob("*.npy")))
    assert len(load_run(folder).effects) > 0


def test_a_run_of_format_1_has_its_labels():
    run = load_run(STORED / "0.1.0")
    assert len(run.rdms) == 18 and run.distances["color", "wasserstein", 1].shape == (136, 136)


def test_an_older_report_is_held_to_its_numbers_and_not_its_words(command, tmp_path):
    run = shutil.copytree(STORED / "0.1.0", tmp_path / "run")
    edit(run, lambda report: report.update(claims=report["claims"][:1], probes=[]))
    edit(run, first(statement="Other words.", caveats=["Another caveat."]))
    status, out, _ = command("audit", run)
    assert status == 0 and "Not checked: the wording" in out
    whole = (run / "report.json").read_bytes()
    for change in (first(verdict="PASS"), first(effects=[]), a_variant, an_exhibit):
        edit(run, change)
        assert command("audit", run)[0] == 2
        (run / "report.json").write_bytes(whole)


def test_compare_names_the_verdicts_effects_and_inputs_that_differ(command, run, tmp_path):
    status, out, _ = command("compare", "--strict", run, run)
    assert status == 0 and out.count("the same") == 3
    other = make_run(tmp_path / "b", agreement=-0.1, seed=7)
    status, out, _ = command("compare", run, other)
    rows = [line.split() for line in out.splitlines()]
    assert status == 0 and "Effects that differ" in out
    assert [MAP, "PASS", "FAIL"] in rows and ["settings.seed", "0", "7"] in rows
    assert command("compare", "--strict", run, other)[0] == 1
    assert command("compare", run, "nowhere")[0] == 2


def test_strict_compare_fails_on_an_effect_alone_and_refuses_nan(command, whole, run):
    edit(run, each_effect(lambda x: x.update(estimate=x["estimate"] + 0.01)))
    status, out, _ = command("compare", "--strict", whole, run)
    assert status == 1 and "Verdicts: the same" in out
    edit(run, each_effect(lambda x: x.update(estimate=math.nan)))
    assert command("compare", run, run)[0] == 2


def test_strict_compare_fails_on_a_report_that_has_lost_its_effects(command, whole, run):
    edit(run, first(effects=[]))
    status, out, _ = command("compare", "--strict", whole, run)
    assert status == 1 and "absent" in out


def test_what_only_one_run_has_takes_one_line(command, tmp_path):
    plain = shutil.copytree(STORED / "0.1.0", tmp_path / "plain")
    edit(plain, lambda x: [x.update(probes=[]), *(c.update(robustness=None) for c in x["claims"])])
    status, out, _ = command("compare", "--strict", STORED / "0.1.0", plain)
    assert status == 0 and len(out.splitlines()) == 7
    assert re.search(r"Only in A: 5 result\(s\) \(.*\), 1\d\d variant", out)
