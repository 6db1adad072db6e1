"""Nothing is lost, and nothing is misread."""

import errno
import shutil
import signal
import time
from contextlib import chdir
from unittest.mock import patch

import pytest
from support.tiny_run import effects, finish, start, write_profile

from replication._storage import DATA, SAMPLE, cache
from replication.cli import run as running
from replication.cli.options import Options
from replication.encoders import diagram_cache as heads
from replication.encoders.engine import Engine
from replication.encoders.model import Model
from replication.suite.run_folder import read_report

GRID = "geometry.language-over-encoder"
BOTH = f"{GRID} or topology.head-map or topology.length-control"
ENCODERS = ["mbert", "xlmr-base"]
LANGUAGES = ["en", "es", "it", "ru"]  # the fewest whose shuffles can give p < .05


@pytest.fixture
def profile(tiny, tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "text")
    return write(tmp_path, tiny)


@pytest.fixture(autouse=True)
def _no_pages(monkeypatch):
    """These tests read `report.json` only, and drawing takes longer than their runs."""
    monkeypatch.setattr("replication.report.folder.PAGES", ())


def write(folder, encoders, geometry=None, **tables):
    grid = {"languages": LANGUAGES, "encoders": ENCODERS}
    geometry = {"corpus": "text", "lines_per_word": 6} | grid | (geometry or {})
    topology = {"corpus": "text"}
    return write_profile(
        folder / "p.toml", encoders, geometry=geometry, topology=topology, **tables
    )


@pytest.fixture(scope="module")
def clean(tiny, tmp_path_factory):
    """A folder with that profile's run of both papers, in `out`, and its cache."""
    folder = tmp_path_factory.mktemp("clean")
    shutil.copytree(SAMPLE, folder / "text")
    with pytest.MonkeyPatch.context() as patched, chdir(folder):
        patched.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        patched.setattr("replication.report.folder.PAGES", ())
        patched.setattr("numba.config.NUMBA_NUM_THREADS", 2)
        running.run(Options(str(write(folder, tiny)), keywords=BOTH, out="out"))
    return folder


@pytest.fixture
def warm(clean, tmp_path):
    """As if the test had made that run itself."""
    for name in ("cache", "out"):
        shutil.copytree(clean / name, tmp_path / name)


def test_kills_and_threads_change_no_effect(command, profile, clean, tmp_path):
    run = "run", "--profile", profile, "-k", BOTH, "--out"
    for stage, stop in (("vectors", signal.SIGINT), ("distances", signal.SIGKILL)):
        process = start(*run, "killed", cwd=tmp_path, NUMBA_NUM_THREADS=1)
        finished = f"cache/replication/{stage}/*/{'[0-9a-f]' * 64}"
        while process.poll() is None and not any(tmp_path.glob(finished)):
            time.sleep(0.005)
        process.send_signal(stop)
        assert finish(process).returncode in (130, -signal.SIGKILL)
    assert not (tmp_path / "killed" / "report.json").exists()

    with patch("numba.config.NUMBA_NUM_THREADS", 3):
        command(*run, "killed")
    assert all(effects(clean / "out").values())
    assert effects(tmp_path / "killed") == effects(clean / "out")


def test_a_full_disk_is_named_and_the_heads_done_are_kept(command, profile, monkeypatch):
    run = "run", "--profile", profile, "-k", "topology.fertility"
    pairwise, write_atomically, calls = heads.pairwise, cache.write_atomically, []

    def counted(*arguments):
        calls.append(1)
        return pairwise(*arguments)

    def filling(*arguments):
        if len(calls) > 4 * 100:
            raise OSError(errno.ENOSPC, "No space left on device")
        write_atomically(*arguments)

    monkeypatch.setattr(heads, "pairwise", counted)
    with monkeypatch.context() as full:
        full.setattr(cache, "write_atomically", filling)
        status, _, err = command(*run)
    assert status == 3 and "Free some space" in err and "Traceback" not in err
    calls.clear()
    assert command(*run)[0] in (0, 1)
    assert 0 < len(calls) < 4 * 144


@pytest.mark.usefixtures("warm")
def test_a_changed_input_is_never_served_from_the_old_entry(command, profile, tiny, tmp_path):
    def advantage():
        command("run", "--profile", profile, "-k", GRID, "--out", "out")
        return effects(tmp_path / "out")[GRID][0].estimate

    seen = [effects(tmp_path / "out")[GRID][0].estimate]
    for entry in (tmp_path / "cache" / "replication").glob(f"*/*/{'[0-9a-f]' * 64}"):
        entry.write_bytes(entry.read_bytes()[:-1])
    with patch.object(Model, "load", autospec=True, side_effect=Model.load) as load:
        assert advantage() == seen[0]  # damaged entries are computed again
    assert load.call_count == len(ENCODERS)  # and not with a model loaded anew for each

    text = tmp_path / "text" / "it.txt"
    text.write_text("\n".join(text.read_text("utf-8").splitlines()[::2]), "utf-8")
    seen.append(advantage())
    (tmp_path / "words").mkdir()
    words = (DATA / "words" / "es.toml").read_text("utf-8").replace('"negra", ', "")
    (tmp_path / "words" / "es.toml").write_text(words.replace('"roja", ', ""), "utf-8")
    own = {"": {"words": "words"}}
    write(tmp_path, tiny, **own)
    seen.append(advantage())
    write(tmp_path, tiny, {"pooling": "first"}, **own)
    seen.append(advantage())
    write(tmp_path, tiny | {"xlmr-base": tiny["xlmr-large"]}, {"pooling": "first"}, **own)
    seen.append(advantage())
    assert len(set(seen)) == 5
    assert len(list((tmp_path / "out" / "earlier").glob("*/report.json"))) == 5


@pytest.mark.usefixtures("warm")
def test_a_word_without_hits_and_a_broken_model_shrink_the_grid(command, profile, tiny, tmp_path):
    text = tmp_path / "text" / "it.txt"
    kept = [line for line in text.read_text("utf-8").splitlines() if "viola" not in line.lower()]
    text.write_text("\n".join(kept), "utf-8")
    broken = shutil.copytree(tiny["mmbert"], tmp_path / "broken")
    (broken / "pytorch_model.bin").write_bytes(b"cut")
    grid = {"languages": [*LANGUAGES, "tr"], "encoders": [*ENCODERS, "mmbert"]}
    write(tmp_path, tiny | {"mmbert": broken}, grid)
    command("run", "--profile", profile, "-k", f"{GRID} or mmbert", "--out", "out")
    judged, left_out = read_report(tmp_path / "out").claims
    told = " ".join(judged.departures)
    assert "“purple” is left out everywhere" in told and "lines in Italian" in told
    assert "mmbert is left out" in told and "\x1b" not in told
    assert judged.effects[0].estimate is not None
    assert left_out.verdict == "NOT RUN"


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["--encoders", "mbert,gpt"], "unknown encoder 'gpt'"),
        (["--study", "physics"], "--study physics"),
        (["--corpus", "empty"], "empty: no text"),
        (["--corpus", "nowhere"], "nowhere"),
        (["--corpus", "swapped"], "en.txt: reads as Italian"),
        (["--corpus", "latin"], "es.txt: not UTF-8"),
        (["--lines-per-word", "100000"], "lines_per_word"),
        (["--profile", "misspelt.toml"], "Did you mean 'permutations'"),
        (["--out", "p.toml"], "Name a writable folder"),
        (["-k", "nothing"], "selects no claim"),
    ],
)
def test_bad_input_gets_one_line_before_any_model_loads(
    command, profile, tmp_path, monkeypatch, arguments, told
):
    for name in ("empty", "swapped", "latin"):
        (tmp_path / name).mkdir()
    shutil.copy(SAMPLE / "it.txt", tmp_path / "swapped" / "en.txt")
    latin = (SAMPLE / "es.txt").read_text("utf-8").encode("latin-1", "replace")
    (tmp_path / "latin" / "es.txt").write_bytes(latin)
    (tmp_path / "misspelt.toml").write_text("permutaitons = 9")
    monkeypatch.setattr(Engine, "__init__", None)
    status, out, err = command("run", "--profile", profile, *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert told in err
