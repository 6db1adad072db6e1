"""The geometry probes from the command line, on tiny encoders."""

import pytest
from support.tiny_run import write_profile

from replication._storage.paths import SAMPLE
from replication.encoders import vectors
from replication.suite.run_folder import read_report

NEW = (
    "needs-training or needs-context or needs-encoder or across-genres or other-encoders or own-rdm"
)
MODEL = ",black,blue,gray,red\nblack\nblue,1\ngray,2,4\nred,3,5,6\n"


@pytest.fixture
def profile(tiny, tmp_path):
    def write(**settings):
        geometry = {"corpus": "sample", "languages": ["en", "es"], "lines_per_word": 8}
        geometry |= {"encoders": ["mbert", "xlmr-base"], "other_encoders": ["mmbert", "mdeberta"]}
        tables = {"geometry": geometry | settings, "robustness": {"probe_lines": 4}}
        return write_profile(tmp_path / "p.toml", tiny, "sample", **tables)

    return write


def probes(folder):
    return {probe.id.removeprefix("probe."): probe for probe in read_report(folder).probes}


def test_every_probe_runs_and_no_line_is_encoded_twice(command, profile, tmp_path, monkeypatch):
    (tmp_path / "second").mkdir()
    for name in ("en.txt", "es.txt"):
        rows = (SAMPLE / name).read_text("utf-8").splitlines()
        (tmp_path / "second" / name).write_text("".join(f"Ya {x}\n" for x in rows), "utf-8")
    (tmp_path / "model.csv").write_text(MODEL)
    fed, compute = [], vectors.Vectors._compute

    def recorded(self, blocks):
        fed.extend((self._model.name, line) for block in blocks for line in block)
        compute(self, blocks)

    monkeypatch.setattr(vectors.Vectors, "_compute", recorded)
    run = "run", "--profile", profile(model_rdm="model.csv"), "--second-corpus", "second"
    plan = " ".join(command(*run, "-k", "needs-training", "--dry-run")[1].split())
    assert "up to 88 lines through mbert, xlmr-base with random weights" in plan and not fed

    command(*run, "-k", NEW, "--out", "run")
    found = probes(tmp_path / "run")
    assert len(found) == 6 and all(probe.parts and probe.share for probe in found.values())
    own = [line for name, line in fed if name == "mbert"]
    assert len([x for x in own if " " in x.text]) == 22 * (8 + 4)  # the two corpora, once each
    assert len([x for name, x in fed if name == "mbert, untrained"]) == 22 * 4
    assert any(line.text == line.form for line in own)
    deltas = {x.estimate for probe in found.values() for x in probe.effects if x.rival}
    assert len(deltas) == 5  # every rival is another reading of the lines

    (tmp_path / "model.csv").unlink()
    assert "The stored report.json agrees" in command("audit", "run")[1]


def test_a_probe_without_its_input_says_what_it_needs(command, profile, tmp_path):
    settings = profile(other_encoders=["mmbert"])
    command(
        "run",
        "--profile",
        settings,
        "-k",
        "across-genres or other-encoders or own-rdm",
        "--out",
        "run",
    )
    reasons = {name: x.reason for name, x in probes(tmp_path / "run").items() if not x.parts}
    assert "--second-corpus" in reasons["across-genres"]
    assert "other_encoders" in reasons["other-encoders"] and "model_rdm" in reasons["own-rdm"]


def test_a_corpus_is_no_other_genre_of_itself(command, profile, tmp_path):
    settings = profile(lines_per_word=4)
    command("run", "--profile", settings, "--second-corpus", SAMPLE, "-k", "genres", "--out", "run")
    found = probes(tmp_path / "run")["across-genres"]
    assert found.verdict == "NOT RUN" and "different lines" in found.reason


@pytest.mark.parametrize(
    ("setting", "told"),
    [
        ({"model_rdm": "model.csv"}, "Did you mean 'gray'"),
        ({"other_encoders": ["x"]}, "encoder 'x'"),
    ],
)
def test_a_bad_setting_is_refused_before_any_work(command, profile, tmp_path, setting, told):
    (tmp_path / "model.csv").write_text(MODEL.replace("gray", "grey"))
    status, _, err = command("run", "--profile", profile(**setting), "--study", "geometry")
    assert status == 2 and told in " ".join(err.split())
    assert not list(tmp_path.glob("cache/*/lines"))
