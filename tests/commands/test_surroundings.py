"""A run is never lost, never touches a user's files, and takes no orders from its surroundings."""

import errno
import os
import shlex
import shutil
from pathlib import Path

import huggingface_hub
import pytest
from filelock import FileLock
from support.tiny_run import effects, start, write_profile

from replication import load_run
from replication._storage import cache
from replication._storage.paths import CHECK, SAMPLE
from replication.cli.options import Options
from replication.suite.judging.session import select
from replication.suite.run_folder import read_report

PAIR = "geometry.english-pair"
ENCODERS = {name: CHECK / name for name in ("mbert", "xlmr-base")}


@pytest.fixture
def run(tmp_path):
    """The arguments of a run of one claim, on a copy of the sample."""
    shutil.copytree(SAMPLE, tmp_path / "text")
    small = {"corpus": "text", "languages": ["en", "es"]}
    geometry = small | {"encoders": list(ENCODERS), "lines_per_word": 3}
    profile = write_profile(
        tmp_path / "p.toml", ENCODERS, "sample", geometry=geometry, topology=small
    )
    return "run", "--profile", profile, "-k", PAIR


def test_a_reader_that_goes_away_loses_nothing(command, run, tmp_path):
    command(*run, "--out", "whole")
    for arguments in ((*run, "--out", "cut"), ("audit", "whole", "--out", "again")):
        process = start(*arguments, cwd=tmp_path)
        process.stdout.close()
        process.stderr.close()
        assert process.wait(timeout=300) == 0
        assert effects(tmp_path / arguments[-1]) == effects(tmp_path / "whole")


def test_a_folder_that_another_run_is_writing_is_refused(command, run, tmp_path):
    (tmp_path / "out").mkdir()
    with FileLock(tmp_path / "out" / ".lock"):
        status, _, err = command(*run, "--out", "out")
    assert status == 2 and "another run is writing here" in err


@pytest.mark.parametrize("own", ["report.md", "evidence/notes.txt", "repeat/notes.txt"])
def test_a_users_own_files_are_refused_and_untouched(command, run, tmp_path, own):
    (path := tmp_path / "out" / own).parent.mkdir(parents=True)
    path.write_text("mine")
    for extra in ([], ["--dry-run"]):
        status, _, err = command(*run, "--out", "out", *extra)
        assert status == 2 and "is not part of a run" in err
    assert [x for x in (tmp_path / "out").rglob("*") if x.is_file()] == [path]


def test_an_unwritable_cache_is_named_when_cold_and_read_when_warm(
    command, run, tmp_path, monkeypatch
):
    def read_only(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    command(*run, "--out", "first")
    # Permissions would not stop root, so the two ways of writing there are broken instead.
    monkeypatch.setattr(cache, "write_atomically", read_only)
    monkeypatch.setattr(cache, "FileLock", lambda _: type("Lock", (), {"acquire": read_only})())
    assert command(*run, "--out", "warm")[0] == 0
    assert effects(tmp_path / "warm") == effects(tmp_path / "first")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "p.toml"))
    for extra in ([], ["--dry-run"]):
        status, _, err = command(*run, *extra)
        assert status == 2 and "Set XDG_CACHE_HOME" in err and "Traceback" not in err


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PYTEST_ADDOPTS", "-q"),
        ("PYTEST_ADDOPTS", "-m 'not headline'"),
        ("PYTEST_PLUGINS", "absent"),
    ],
)
def test_pytests_variables_have_no_say(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert len(select(Options().wants, "")) == 19
    assert os.environ[name] == value


@pytest.mark.parametrize(
    ("keywords", "probes"),
    [
        ("beyond-spelling", ["probe.beyond-spelling"]),
        ("headline or word-order", ["probe.word-order"]),
        ("blue and not triples", []),
        ("geometry", []),
    ],
)
def test_a_probe_is_selected_by_its_name_and_not_by_accident(keywords, probes):
    assert [x.id for x in select(Options(keywords=keywords).wants, keywords) if x.probe] == probes


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["--profile", "deep.toml"], "layer = 13, but it has 12"),
        (["--out", "p.toml"], "Name a writable folder"),
        (["--corpus", "garbled"], "garbled/en.txt"),
        (["--profile", "body.toml"], "has no domain 'body'"),
        (["--study", "topology", "--encoders", "mbert,xlmr-base"], "reads one encoder"),
    ],
)
def test_the_dry_run_refuses_what_the_run_refuses(command, run, tmp_path, arguments, told):
    text = (tmp_path / "p.toml").read_text()
    (tmp_path / "deep.toml").write_text(text + "layer = 13\n")
    (tmp_path / "body.toml").write_text(text.replace("[geometry]", '[geometry]\ndomain = "body"'))
    (tmp_path / "garbled").mkdir()
    (tmp_path / "garbled" / "en.txt").write_text("Nothing in this line is on a list.\n")
    wet, dry = command(*run, *arguments), command(*run, *arguments, "--dry-run")
    assert wet == dry and wet[0] == 2 and told in wet[2] and wet[2].count("\n") == 1


def test_text_with_no_word_of_the_domain_is_an_error(command, run, tmp_path):
    (tmp_path / "text" / "es.txt").write_text("Es una casa grande.\n")
    status, _, err = command(*run)
    assert status == 2 and "text/es.txt: no line has a color word" in err


def test_the_dry_run_never_asks_the_hub_and_plans_the_encoder_that_was_named(command, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", pytest.fail)
    status, out, _ = command("run", "--dry-run", "--study", "topology", "--encoders", "mdeberta")
    assert status == 0 and "encoder mdeberta" in out and "mbert" not in out


def test_a_run_accounts_for_its_files_and_lines_and_can_be_repeated(
    command, run, tmp_path, monkeypatch
):
    (tmp_path / "text" / "notes.md").write_text("A red herring.")
    _, _, err = command(*run, "--corpus", tmp_path / "text", "--seed", 5, "--out", "out")
    assert "read text/en.txt: 285 lines, 165 hits" in err and "passed over text/notes.md" in err
    report, stored = read_report(tmp_path / "out"), load_run(tmp_path / "out")
    assert "notes.md" in report.provenance.passed_over["text/"]
    written = b"".join(x.read_bytes() for x in (tmp_path / "out").rglob("*") if x.is_file())
    assert str(tmp_path).encode() not in written and str(CHECK).encode() not in written

    _, out, _ = command("lines", *run[1:3], "--seed", 5, "--language", "es", "--ids")
    printed = {tuple(row.split("\t")[:2]) for row in out.splitlines()}
    spanish = stored.lines.query("language == 'es'")
    assert len(spanish) == 33 and set(zip(spanish.id, spanish.word, strict=True)) <= printed

    assert sorted(report.rerun.needs) == ["mbert/", "text/", "xlmr-base/"]
    for name in report.rerun.needs:
        (tmp_path / "out" / name).symlink_to(SAMPLE if name == "text/" else CHECK / name)
    monkeypatch.chdir(tmp_path / "out")
    command(*shlex.split(report.rerun.command)[1:])
    again = read_report(Path("runs/latest"))
    assert again.claims == report.claims and again.provenance.seed == 5
