"""A run is never lost, never touches a user's files, and takes no orders from its surroundings."""

import errno
import os
import shlex
import shutil
from contextlib import chdir
from pathlib import Path

import huggingface_hub
import pytest
from filelock import FileLock
from support.tiny_run import effects, finish, start, write_profile

from replication import load_run
from replication._storage import CHECK, CLAIMS, SAMPLE, cache
from replication.cli import output_folder
from replication.cli import run as running
from replication.cli.compare import beside_recorded
from replication.cli.options import Options
from replication.suite import run_folder
from replication.suite.judging.plugin import select
from replication.suite.run_folder import read_report

pytestmark = pytest.mark.usefixtures("undrawn")
PAIR = "geometry.english-pair"
ENCODERS = {name: CHECK / name for name in ("mbert", "xlmr-base")}
NOTEBOOK = {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}


def laid_out(folder):
    """The arguments of a run of one claim, on a copy of the sample."""
    shutil.copytree(SAMPLE, folder / "text")
    small = {"corpus": "text", "languages": ["en", "es"], "model_written": True}
    geometry = small | {"encoders": list(ENCODERS), "lines_per_word": 3}
    profile = write_profile(
        folder / "p.toml", ENCODERS, "sample", geometry=geometry, topology=small
    )
    return "run", "--profile", profile, "-k", PAIR


@pytest.fixture
def run(tmp_path):
    return laid_out(tmp_path)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """That run, made once."""
    folder = tmp_path_factory.mktemp("finished")
    with pytest.MonkeyPatch.context() as patch, chdir(folder):
        patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        patch.setattr("replication.report.folder.PAGES", ())
        running.run(Options(str(laid_out(folder)[2]), keywords=PAIR, out="p"))
    return folder / "p"


@pytest.fixture
def warm(run, finished, tmp_path):
    """Its arguments again, with all of it in the cache."""
    shutil.copytree(finished.parent / "cache", tmp_path / "cache")
    return run


def test_a_reader_that_goes_away_and_a_notebooks_backend_lose_nothing(warm, finished, tmp_path):
    process = start(*warm, "--out", "cut", cwd=tmp_path, **NOTEBOOK)
    process.stdout.close()
    process.stderr.close()
    assert process.wait(timeout=300) == 0
    assert effects(tmp_path / "cut") == effects(finished)
    assert "<img " in (tmp_path / "cut" / "report.html").read_text("utf-8")


def test_a_users_own_latest_is_left_alone(command, warm, tmp_path):
    (latest := tmp_path / "runs" / "latest").parent.mkdir()
    latest.write_text("mine")
    status, _, err = command(*warm, "--strict")
    assert "runs/latest was not updated" in err and latest.read_text() == "mine"
    (junit,) = latest.parent.glob("*/junit.xml")
    assert status == ("<failure" in junit.read_text("utf-8"))


def test_a_run_is_set_beside_the_recorded_run_of_its_profiles_name(
    command, warm, finished, monkeypatch
):
    monkeypatch.setattr(run_folder, "REFERENCE", finished.with_name("reference"))
    assert run_folder.run_folder("p") == finished
    assert command(*warm)[1].splitlines()[-1].startswith("Agrees")
    assert "settings.seed" in command(*warm, "--seed", 1)[1].splitlines()[-1]
    report = read_report(finished)
    lost = report.claims[0].model_copy(update={"verdict": "NOT RUN"})
    told = beside_recorded(report.model_copy(update={"claims": [lost]}), "p", finished)
    assert f"1 verdict ({lost.id} is NOT RUN)" in told


def test_a_labs_own_tests_keep_their_options_and_their_failure(warm, finished, tmp_path):
    (lab := tmp_path / "lab").mkdir()
    (lab / "conftest.py").write_text("def pytest_addoption(parser): parser.addoption('--device')")
    (lab / "test_own.py").write_text("def test_own(): 1 / 0")
    options = "--profile", warm[2], "--device", "tpu", "--replication-out", "out"
    chosen = CLAIMS, lab, "-k", f"{PAIR} or test_own", "-p", "no:cacheprovider"
    arguments = "-p", "replication.authoring", *chosen, *options
    done = finish(start(*arguments, cwd=tmp_path, module="pytest", **NOTEBOOK))
    assert done.returncode == 1 and "ZeroDivisionError" in done.stdout, done.stdout + done.stderr
    assert effects(tmp_path / "out") == effects(finished)
    assert "<img " in (tmp_path / "out" / "report.html").read_text("utf-8")  # despite the notebook


def test_a_broken_link_in_the_way_of_a_new_folder_is_an_error_and_no_endless_search(tmp_path):
    (tmp_path / "earlier").symlink_to("nowhere")
    with pytest.raises(FileExistsError):
        output_folder._fresh(tmp_path / "earlier")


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
    command, warm, finished, tmp_path, monkeypatch
):
    def read_only(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    # Permissions would not stop root, so the two ways of writing there are broken instead.
    monkeypatch.setattr(cache, "write_atomically", read_only)
    monkeypatch.setattr(cache, "FileLock", lambda _: type("Lock", (), {"acquire": read_only})())
    assert command(*warm, "--out", "warm")[0] == 0
    assert effects(tmp_path / "warm") == effects(finished)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "p.toml"))
    for extra in ([], ["--dry-run"]):
        status, _, err = command(*warm, *extra)
        assert status == 2 and "Set XDG_CACHE_HOME" in err and "Traceback" not in err


def test_pytests_variables_have_no_say(monkeypatch):
    monkeypatch.setenv("PYTEST_ADDOPTS", "-q -m 'not headline'")
    monkeypatch.setenv("PYTEST_PLUGINS", "absent")
    assert len(select(Options().wants, "")) == 19
    assert os.environ["PYTEST_PLUGINS"] == "absent"


@pytest.mark.parametrize(
    ("keywords", "probes"),
    [
        ("beyond-spelling", ["probe.beyond-spelling"]),
        ("headline or word-order", ["probe.word-order"]),
        ("blue and not triples", []),
        ("geometry", []),
    ],
)
def test_a_control_is_selected_by_its_name_and_not_by_accident(keywords, probes):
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
    assert wet == dry and wet[0] == 2 and told in wet[2].splitlines()[-1]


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
