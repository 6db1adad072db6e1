"""`replication audit` and `compare`, on evidence that a stranger may have touched."""

import csv
import hashlib
import io
import json
import math
import re
import shutil
import subprocess
import sys
from copy import deepcopy
from pathlib import Path
from unittest.mock import patch
from xml.etree import ElementTree

import numpy as np
import pytest
from support import synthetic
from support.judged import report_of

from replication import Effect, InputError, UnavailableError, load_run
from replication._storage.records import detach
from replication.authoring import Finding, Value
from replication.cli import audit
from replication.report.folder import rendered, write_reports
from replication.suite import migrations
from replication.suite.comparison import agreement
from replication.suite.judging.plugin import judge
from replication.suite.judging.results import exit_status
from replication.suite.paper import catalogue, papers
from replication.suite.run_folder import load, read_report, save

STORED = Path(__file__).parents[1] / "stored"
MAP, GRID = "topology.head-map", "geometry.language-over-encoder"
INVARIANT, PROTOTYPE = "geometry.sentence-invariant", "geometry.language-prototype"
RELEASES = sorted(path.name for path in STORED.iterdir())
VERDICTS = "PASS", "FAIL", "INCONCLUSIVE", "NOT RUN", "ERROR"


@pytest.fixture(autouse=True)
def _judge_each_evidence_once(monkeypatch, judged={}):  # noqa: B006 (shared between the tests)
    """Most tests alter only the reports, which judging never reads."""

    def remembered(source, wanted):
        key = source([])[1], papers()["topology"].version, *map(wanted, catalogue().values())
        return judged.get(key) or judged.setdefault(key, judge(source, wanted))

    monkeypatch.setattr(audit, "judge", remembered)


def make_run(folder, keywords=MAP, seed=0, agreement=0.8, **parts):
    profile = synthetic.settings(seed=seed)
    evidence = synthetic.evidence(profile, heads=synthetic.heads(agreement, seed), **parts)
    evidence.repeat.update({"profile.toml": "seed = 0\n", "words/en.toml": ""})
    for name, own in evidence.papers.items():
        claims = [claim for claim in keywords.split(" or ") if claim.startswith(name)]
        evidence.papers[name] = own.model_copy(
            update={"claims": claims, "version": papers()[name].version}
        )
    seal = save(evidence, folder / "evidence")
    report = report_of(evidence, keywords).model_copy(update={"evidence": seal})
    write_reports(report, folder, evidence.repeat)
    return folder


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    """A run with a failing claim, a caveat, a variant and exhibits."""
    few = {"languages": synthetic.LANGUAGES[:4], "encoders": synthetic.ENCODERS[:2]}
    grid = synthetic.geometry(language=0, noise=30, same_lines=0.9, **few)
    variant = synthetic.variant("x", [GRID], grid)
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
    assert unchecked.startswith("Not checked: which text and models")


def test_evidence_alone_is_enough(command, run):
    (run / "report.json").unlink()
    status, out, _ = command("audit", run / "evidence")
    assert status == 0 and "PASS" in out and "no report.json" in out


@pytest.mark.parametrize("page", ["report.html", "report.md", "junit.xml"])
def test_deleting_the_report_does_not_hide_an_edited_page(command, varied, tmp_path, page):
    run = shutil.copytree(varied, tmp_path / "run")
    (run / "report.json").unlink()
    (run / page).write_text((run / page).read_text("utf-8").replace("FAIL", "PASS"), "utf-8")
    status, _, err = command("audit", run, "--intact")
    assert status == 2 and f"{page}, line" in err


def test_the_pages_of_a_strict_run_agree_without_its_report(command, varied, tmp_path):
    run = shutil.copytree(varied, tmp_path / "run")
    report = read_report(run)
    claims = [x.model_copy(update={"verdict": "INCONCLUSIVE"}) for x in report.claims]
    report = report.model_copy(update={"claims": claims})
    (run / "junit.xml").write_bytes(
        rendered(report.model_copy(update={"strict": True}), "junit.xml")
    )
    for name in ("report.json", "report.md", "report.html"):
        (run / name).unlink()
    with patch.object(audit, "rejudged", return_value=report):
        assert command("audit", run, "--intact")[0] == 0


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
    "papers.topology.version": lambda report: report["papers"]["topology"].update(version="0"),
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
        ("repeat/profile.toml", "0", "1"),
    ],
)
def test_an_altered_page_is_named(command, run, name, old, new):
    (run / name).write_text(re.sub(old, new, (run / name).read_text("utf-8"), count=1), "utf-8")
    status, _, err = command("audit", run)
    assert status == 2 and f"{name}, line" in err


def test_pictures_are_checked_when_a_page_is_asked_for_and_else_named(command, run):
    page = run / "report.html"
    page.write_bytes(re.sub(rb"base64,[\w+/=]+", b"base64,PHN2Zy8+", page.read_bytes(), count=1))
    status, out, _ = command("audit", run)
    assert status == 0 and "pictures" in out.partition("Not checked:")[2]
    status, _, err = command("audit", run, "--out", "again")
    assert status == 2 and "report.html, line" in err


@pytest.mark.parametrize(
    ("removed", "added"),
    [("profile.toml", None), (None, "words/ru.toml"), ("words/en.toml", "words/EN.toml")],
)
def test_a_file_added_to_the_stored_profile_or_taken_from_it_is_named(command, run, removed, added):
    if removed:
        (run / "repeat" / removed).unlink()
    if added:
        (run / "repeat" / added).write_text("")
    status, _, err = command("audit", run)
    assert status == 2 and f"repeat/{added or removed}" in err


def test_intact_asks_only_whether_the_run_is_unaltered(command, varied, tmp_path):
    assert [command("audit", varied, *x)[0] for x in ([], ["--intact"])] == [1, 0]
    edit(run := shutil.copytree(varied, tmp_path / "run"), first(verdict="FAIL"))
    assert command("audit", run, "--intact")[0] == 2


def test_a_revised_paper_is_held_to_its_numbers_and_any_other_to_its_words(
    command, varied, tmp_path, monkeypatch
):
    monkeypatch.setattr(papers()["topology"], "version", "revised")
    run = shutil.copytree(varied, tmp_path / "run")
    for at, change, status in (
        (1, {"statement": "Other words."}, 0),
        (1, {"verdict": "PASS"}, 2),
        (0, {"statement": "Other words."}, 2),
        (0, {"statement": "Other words.", "study": "topology"}, 2),
    ):
        shutil.copy(varied / "report.json", run)
        edit(run, lambda report, at=at, change=change: report["claims"][at].update(change))
        assert command("audit", run, "--intact")[0] == status


def test_load_run_refuses_anothers_report_and_what_is_no_path(run, varied):
    shutil.copy(varied / "report.json", run)
    for bad in (run, None, 3):
        with pytest.raises(InputError):
            load_run(bad)


@pytest.mark.parametrize("verdict", VERDICTS)
@pytest.mark.parametrize("strict", [False, True])
def test_junit_fails_when_the_exit_status_does(whole, verdict, strict):
    (passed,) = (report := read_report(whole)).claims
    claim, probe = (
        passed.model_copy(update={"verdict": x, "reason": "<why>"}) for x in (verdict, "ERROR")
    )
    changes = {"claims": [passed, claim], "probes": [probe], "strict": strict}
    report = report.model_copy(update=changes)
    root = ElementTree.fromstring(rendered(report, "junit.xml"))
    faults = [*root.iter("failure"), *root.iter("error")]
    assert bool(faults) == bool(exit_status(report, strict))
    assert all("<why>" in x.text for x in (*faults, *root.iter("skipped")))
    assert all(float(case.get("time")) >= 0 for case in root.iter("testcase"))


def test_rounding_and_a_later_releases_field_are_let_through(command, run):
    edit(run, each_effect(lambda x: x.update(estimate=x["estimate"] + 1e-9, later="a field")))
    edit(run, lambda report: report.update(later=1))
    assert command("audit", run)[0] == 0


def test_a_report_cannot_escape_the_check_by_claiming_a_later_release(command, run):
    edit(run, first(statement="Other words."))
    edit(run, lambda report: report.update(release="99.0"))
    status, out, err = command("audit", run)
    assert status == 2 and "agrees" not in out and "release 99.0" in err


@pytest.mark.parametrize("release", RELEASES)
def test_a_run_of_every_format_opens_whole_and_audits_with_status_0(command, release):
    folder = STORED / release
    status, out, err = command("audit", folder)
    assert status == 0 and "The stored report.json agrees" in out, out + err
    evidence, opened = load(folder / "evidence")[0], {}
    detach(evidence.model_dump(), opened)
    held = {array.tobytes() for array in opened.values()}
    assert all(np.load(path).tobytes() in held for path in (folder / "evidence").glob("*.npy"))
    assert len(load_run(folder).effects) > 0


def test_a_run_of_format_1_has_its_labels():
    run = load_run(STORED / "0.1.0")
    assert len(run.rdms) == 18 and run.distances["color", "wasserstein", 1].shape == (136, 136)


def test_an_older_report_is_held_to_its_numbers_and_not_its_words(command, tmp_path):
    run = shutil.copytree(STORED / "0.1.0", tmp_path / "run")
    edit(run, first(statement="Other words.", caveats=["Another caveat."]))
    edit(run, lambda x: x["claims"][0]["robustness"]["variants"][0].update(label="other words"))
    edit(run, lambda report: report["exhibits"]["rdms"]["languages"].reverse())
    status, out, _ = command("audit", run)
    assert status == 0 and "Not checked: the wording" in out
    whole = (run / "report.json").read_bytes()
    for change in (first(verdict="PASS"), first(effects=[]), a_variant, an_exhibit):
        edit(run, change)
        assert command("audit", run)[0] == 2
        (run / "report.json").write_bytes(whole)


def test_claims_cut_from_a_report_of_format_1_are_judged_and_named(command, tmp_path):
    run = shutil.copytree(STORED / "0.1.0", tmp_path / "run")
    cut = [x.id for x in read_report(run).claims if x.verdict != "PASS"]
    edit(run, lambda x: x.update(claims=[c for c in x["claims"] if c["id"] not in cut]))
    status, out, _ = command("audit", "--strict", run)
    assert status == 1 and ", ".join(cut) in out


def judged_again(release):
    evidence, seal = load(STORED / release / "evidence")
    stored = read_report(STORED / release)
    return stored, audit.rejudged(evidence, seal, stored)


def replaced(report, name, **fields):
    """The report with some fields of one result changed."""
    claims, probes = (
        [x.model_copy(update=fields) if x.id == name else x for x in own]
        for own in (report.claims, report.probes)
    )
    return report.model_copy(update={"claims": claims, "probes": probes})


def with_verdict(judged, verdict, **numbers):
    """The fields that give a result or a variant that verdict, and every part of its rule too."""
    part = {"verdict": verdict} | numbers
    effects = [x.model_copy(update=part) if x.kind else x for x in judged.effects]
    return {"verdict": verdict, "effects": effects}


def alone(report, name):
    """With one result and no figure data, which makes it quick to compare."""
    kept = {x: [y for y in getattr(report, x) if y.id == name] for x in ("claims", "probes")}
    return report.model_copy(update=kept | {"exhibits": {}})


@pytest.mark.parametrize("release", RELEASES)
def test_any_edited_verdict_of_an_older_report_is_wrong(release):
    stored, fresh = judged_again(release)
    for claim in stored.claims:
        a, b = alone(stored, claim.id), alone(fresh, claim.id)
        assert not agreement(a, b, []).wrong
        for verdict in set(VERDICTS) - {claim.verdict}:
            for fields in ({"verdict": verdict}, with_verdict(claim, verdict)):
                assert agreement(replaced(a, claim.id, **fields), b, []).wrong, (claim.id, verdict)


def test_a_verdict_that_changed_with_its_rule_is_named_in_a_short_summary(command):
    status, out, _ = command("audit", STORED / "0.3.0", "--intact")
    assert status == 0 and f"Changed with its rule: {INVARIANT} (PASS to INCONCLUSIVE)" in out
    notes = out[out.index("The evidence matches") :].splitlines()
    assert sum(math.ceil(len(line) / 100) for line in notes) <= 6


def test_a_changed_rule_excuses_no_other_number_bound_or_release():
    stored, fresh = (alone(x, INVARIANT) for x in judged_again("0.3.0"))
    for fields in (
        with_verdict(stored.claims[0], "PASS", low=0.9),
        with_verdict(stored.claims[0], "FAIL", bounds=(0.0, 0.1)),
    ):
        assert agreement(replaced(stored, INVARIANT, **fields), fresh, []).wrong
    assert agreement(stored.model_copy(update={"release": "0.4.0.dev0"}), fresh, ["geometry"]).wrong


@pytest.mark.parametrize(("p", "excused"), [(0.01, True), (0.2, False)])
def test_a_lead_that_was_significant_passed_though_its_interval_holds_0(p, excused):
    stored, fresh = (alone(x, PROTOTYPE) for x in judged_again("0.3.0"))
    numbers = {"estimate": 0.1, "low": -0.2, "high": 1.0, "p": p}

    def judged(report, verdict):
        claim = report.claims[0]
        fields = with_verdict(claim.robustness.variants[0], verdict, **numbers)
        variant = claim.robustness.variants[0].model_copy(update=fields)
        robustness = claim.robustness.model_copy(update={"variants": [variant]})
        fields = with_verdict(claim, verdict, **numbers)
        return replaced(report, PROTOTYPE, robustness=robustness, **fields)

    found = agreement(judged(stored, "PASS"), judged(fresh, "INCONCLUSIVE"), [])
    named = [f"{x}{PROTOTYPE} (PASS to INCONCLUSIVE)" for x in ("", "1 variant of ")]
    assert found.changed["Changed with its rule"] == named * excused
    assert bool(found.wrong) != excused


@pytest.mark.parametrize(("name", "excused"), [("geometry.no-single-term", True), (GRID, False)])
def test_a_restatement_that_is_no_longer_judged_must_follow_from_its_own_numbers(name, excused):
    stored, fresh = (alone(x, name) for x in judged_again("0.3.0"))
    fresh = replaced(fresh, name, verdict="NOT RUN", effects=[], robustness=None)
    found = agreement(stored, fresh, [])
    assert bool(found.wrong) != excused and (name in str(dict(found.changed))) == excused
    other = "FAIL" if stored.claims[0].verdict == "PASS" else "PASS"
    assert agreement(
        replaced(stored, name, **with_verdict(stored.claims[0], other)), fresh, []
    ).wrong


def test_a_controls_answer_may_change_with_its_rule_but_not_by_an_edit():
    stored, fresh = judged_again("0.2.0")
    found, name = agreement(stored, fresh, []), "probe.human-colour"
    assert not found.wrong and "probe." not in str(dict(found.changed))
    assert "probe.needs-training (NO to NOT RUN)" in str(dict(found.details))
    assert agreement(replaced(stored, name, verdict="YES"), fresh, []).wrong


def test_a_controls_answer_is_held_to_its_rule_since_that_was_fixed():
    stored, fresh = judged_again("0.3.0")
    answered = [x for x in stored.probes if x.parts]
    assert answered
    for control in answered:
        a, b = alone(stored, control.id), alone(fresh, control.id)
        other = with_verdict(control, "NO" if control.verdict == "YES" else "YES")
        assert not agreement(a, b, []).wrong
        assert agreement(replaced(a, control.id, **other), b, []).wrong


def test_variants_cannot_be_cut_from_an_older_report():
    stored, fresh = (alone(x, GRID) for x in judged_again("0.3.0"))
    (wrong,) = agreement(replaced(stored, GRID, robustness=None), fresh, []).wrong
    assert wrong.what == f"{GRID}.variants"


def by_rule(rule, **settings):
    """The fields of a result or a variant that a rule gives."""
    rule(finding := Finding(settings=settings))
    return {"verdict": finding.verdict, "effects": finding.effects}


def test_a_variant_that_touches_a_closed_bound_was_once_inconclusive():
    """The bundled claim stands for an outside paper's, which marks no rule as changed."""
    stored, fresh = (alone(x, GRID) for x in judged_again("0.3.0"))
    effect = Effect(name="ρ", estimate=0.95, low=0.89, high=1)

    def judged(report, closed):
        robustness = report.claims[0].robustness
        fields = by_rule(lambda finding: finding.within(effect, 0.8, 1, closed=closed))
        variants = [robustness.variants[0].model_copy(update=fields)]
        return replaced(
            report, GRID, robustness=robustness.model_copy(update={"variants": variants})
        )

    found = agreement(judged(stored, False), judged(fresh, True), [])
    assert not found.wrong
    assert found.changed["Changed with its rule"] == [f"1 variant of {GRID} (INCONCLUSIVE to PASS)"]


@pytest.mark.parametrize(
    ("release", "setting", "published", "excused"),
    [
        ("0.3.0", 0.1, Value(), True),
        ("0.3.0", None, Value(), False),
        ("0.3.0", 0.1, Value(value=-0.4), False),
        ("0.4.0.dev0", 0.1, Value(), False),
    ],
)
def test_a_floor_that_once_lost_its_direction_is_a_changed_rule(
    release, setting, published, excused
):
    effect = Effect(
        name="ρ", estimate=-0.4, low=-0.5, high=-0.3, p=1, p_below=0.01, smallest_p=0.01
    )
    then = by_rule(lambda finding: finding.present(effect, floor=0.1))
    now = by_rule(lambda finding: finding.present(effect, published, Value(value=-0.4)), floor=0.1)
    stored, fresh = (alone(x, MAP).model_copy(deep=True) for x in judged_again("0.3.0"))
    for report in (stored, fresh):
        report.provenance.settings["topology"]["floor"] = setting
    stored = stored.model_copy(update={"release": release})
    found = agreement(replaced(stored, MAP, **then), replaced(fresh, MAP, **now), ["topology"])
    assert bool(found.wrong) != excused
    assert found.changed["Changed with its rule"] == [f"{MAP} (FAIL to PASS)"] * excused


def test_a_mirror_in_an_older_runs_settings_becomes_a_departure_once():
    tree = json.loads((STORED / "0.2.0" / "report.json").read_bytes())
    settings = tree["provenance"]["settings"]
    settings["geometry"]["corpus"], settings["topology"]["corpus"] = "cc100", "leipzig"
    settings["sources"]["cc100_url"] = "file:///mirror"
    evidence = {"provenance": deepcopy(tree["provenance"]), "papers": {}}
    for migrated in (migrations.report(migrations.report(tree)), migrations.evidence(evidence, 2)):
        assert migrated["provenance"]["departures"] == {
            "geometry": ["CC-100 is read from a mirror."]
        }


def test_another_releases_figure_data_are_compared_where_their_shapes_agree():
    stored, fresh = (alone(x, GRID) for x in judged_again("0.3.0"))
    fresh = fresh.model_copy(update={"exhibits": {"a": {"rho": [0.1, 0.2], "new": 1}}})
    for old, wrong in (
        ([0.1, 0.2], False),
        ([0.3], False),
        ({"en": 0.3}, False),
        ([0.1, 0.3], True),
    ):
        stored = stored.model_copy(update={"exhibits": {"a": {"rho": old, "gone": 2}}})
        assert bool(agreement(stored, fresh, []).wrong) == wrong


@pytest.mark.parametrize("release", RELEASES[:2])
def test_an_older_run_is_migrated_but_keeps_its_provenance(release):
    evidence, report = load(STORED / release / "evidence")[0], read_report(STORED / release)
    written = json.loads((STORED / release / "report.json").read_bytes())["provenance"]
    assert evidence.provenance.settings == report.provenance.settings == written["settings"]
    parts, layers = evidence.papers["geometry"].parts, [f"layer.{x}" for x in range(23)]
    assert [x["key"] for x in parts["variants"][:23]] == layers
    assert [x.key for x in report.by_id[GRID].robustness.variants[:23]] == layers
    assert parts["grid"].tokenizers == ["mbert", "xlmr", "mmbert"]
    assert "probe.word-order" in evidence.papers["topology"].parts
    assert report.exhibits["rdms"]["comparable"] is True


@pytest.mark.parametrize("release", RELEASES)
def test_a_stored_runs_grid_and_heads_are_those_of_its_report(release):
    run, report = load_run(STORED / release), read_report(STORED / release)
    assert run.grid.delta.estimate == pytest.approx(report.by_id[GRID].parts[0].estimate)
    assert run.heads.index.names == ["dim", "layer", "head"]
    drawn = report.exhibits["head_map"]
    assert run.heads.z[1, 2, 3] == pytest.approx(drawn["z"][1][2][3], abs=1e-4)
    assert run.heads.significant.tolist() == np.ravel(drawn["significant"]).tolist()


def test_a_run_without_a_grid_says_so(whole):
    run = load_run(whole)
    with pytest.raises(UnavailableError, match="this run has no grid"):
        _ = run.grid
    assert run.rdms == {} and len(run.heads) == 288


def test_the_languages_of_a_stored_run_need_no_judging_and_no_kernel():
    program = (
        "import sys, replication as rp; rp.load_run('open').grid.by_language; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"torch", "pytest", "numba", "replication.claims.topology.study.records"} & {*loaded}


@pytest.mark.parametrize(("keys", "status"), [(True, 0), (False, 1)])
def test_variants_are_paired_by_key_where_both_runs_have_keys(command, varied, keys, status):
    """The second run has swapped the labels of two variants."""
    for name, labels in (("a.json", "xy"), ("b.json", "yx")):
        report = json.loads((varied / "report.json").read_bytes())
        variants = report["claims"][0]["robustness"]["variants"]
        variants[:] = [
            variants[0] | {"label": label, "verdict": verdict, "key": verdict * keys}
            for label, verdict in zip(labels, ("PASS", "FAIL"), strict=True)
        ]
        Path(name).write_text(json.dumps(report))
    assert command("compare", "--strict", "a.json", "b.json")[0] == status


def test_compare_names_the_verdicts_effects_and_inputs_that_differ(command, whole, run):
    assert command("compare", "--strict", whole, run)[0] == 0
    edit(run, first(verdict="FAIL"))
    edit(run, lambda report: report["provenance"]["settings"].update(seed=7))
    status, out, _ = command("compare", whole, run)
    rows = [line.split() for line in out.splitlines()]
    assert status == 0 and [MAP, "PASS", "FAIL"] in rows and ["settings.seed", "0", "7"] in rows
    assert command("compare", "--strict", whole, whole, "paper", run)[0] == 1
    assert command("compare", run, "nowhere")[0] == command("compare", "--strict", run)[0] == 2


@pytest.mark.parametrize(
    ("change", "status"),
    [
        (each_effect(lambda x: x.update(estimate=x["estimate"] + 0.01)), 1),
        (first(effects=[]), 1),
        (each_effect(lambda x: x.update(estimate=math.nan)), 2),
    ],
)
def test_strict_compare_fails_on_an_effect_alone(command, whole, run, change, status):
    edit(run, change)
    assert command("compare", "--strict", whole, run)[0] == status


def test_a_result_that_a_run_lacks_is_a_difference_if_it_was_asked_for(command, varied, tmp_path):
    edit(run := shutil.copytree(varied, tmp_path / "run"), lambda report: report["claims"].pop(0))
    for pair in ((varied, run), (run, varied)):
        status, out, _ = command("compare", "--strict", *pair)
        assert status == 1 and GRID in out
    evidence = load(run / "evidence")[0]
    evidence.papers["geometry"].claims.clear()
    save(evidence, run / "evidence")
    status, out, _ = command("compare", "--strict", varied, run)
    assert status == 0 and "1 of its 2 results" in out


def test_many_runs_make_one_table_in_which_names_stay_text(command, whole, varied):
    Path(name := "=1_a&b").symlink_to(varied)
    Path("paper").mkdir()  # as `export --out paper` leaves it
    table = "compare", "paper", whole, name, "reference", "--format"
    header, *rows = csv.reader(command(*table, "csv")[1].removeprefix("\ufeff").splitlines())
    rows = [row for row in rows if row[0] in catalogue()]  # the others are like-for-like values
    assert header == ["claim", "paper", str(whole), f"'{name}", "reference"] and len(rows) == 19
    assert rows[0][:2] == [MAP, catalogue()[MAP].published]
    assert rows[0][2] == f"PASS: {read_report(whole).claims[0].ours}"
    assert rows[0][3].startswith("FAIL") and rows[1][:3:2] == [GRID, "–"]
    assert r"=1\_a\&b" in command(*table, "latex")[1]
    assert name in command(*table[:-1])[1].splitlines()[0]
