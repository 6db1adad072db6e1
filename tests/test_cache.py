import errno
import signal
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays, floating_dtypes, integer_dtypes

from replication._storage import cache as module
from replication._storage.cache import Cache, default_folder, digest, fingerprint
from replication.errors import is_disk_full

VALUE = {"heads": [np.arange(6.0).reshape(2, 3), None], "name": "синий"}


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path / "cache")


def files(cache):
    return [path for path in cache.folder.rglob("*") if path.is_file() and path.suffix != ".lock"]


def start(cache, code):
    """Another run, with the same `cache` and the `entry` of the stage "stage"."""
    head = f"""\
        import os, sys, signal
        from pathlib import Path
        from replication._storage.cache import Cache
        cache = Cache(Path({str(cache.folder)!r}))
        entry = cache.entry("stage")
    """
    script = textwrap.dedent(head) + textwrap.dedent(code)
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-c", script], text=True, **pipes)


def test_a_value_comes_back_as_it_was_put(cache):
    leaves = st.none() | st.integers() | st.text() | arrays(floating_dtypes() | integer_dtypes(), 3)
    keys = st.sampled_from(["a", "b", "0", "vectors"])

    @settings(derandomize=True, deadline=None, max_examples=25)
    @given(
        st.recursive(
            leaves, lambda each: st.lists(each) | st.dictionaries(keys, each), max_leaves=6
        )
    )
    def check(tree):
        cache.put(cache.entry("stage"), tree)
        np.testing.assert_equal(cache.get(cache.entry("stage")), tree)

    check()


def test_every_input_and_the_version_are_in_the_key(cache, monkeypatch):
    inputs = [("a", 1, 2), ("b", 1, 2), ("a", 2, 1), ("a", 12), ("a", "1", 2), ("a", [1, 2])]
    keys = {cache.entry(*each).name for each in inputs}
    monkeypatch.setattr(module, "CACHE_VERSION", module.CACHE_VERSION + 1)
    assert len(keys | {cache.entry(*inputs[0]).name}) == len(inputs) + 1
    assert digest({"a": 1, "b": 2}) == digest({"b": 2, "a": 1})
    assert fingerprint([np.zeros(2)]) == fingerprint([np.zeros(2)]) != fingerprint([np.ones(2)])


def test_the_folder_follows_xdg_cache_home(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert default_folder() == tmp_path / "replication"


@pytest.mark.parametrize("value", [VALUE, 0, []])
def test_a_stored_value_is_not_computed_again(cache, value):
    cache.once(cache.entry("stage"), lambda: value)
    np.testing.assert_equal(cache.once(cache.entry("stage"), pytest.fail), value)


DAMAGE = {
    "emptied": lambda content: b"",
    "cut": lambda content: content[:-1],
    "flipped": lambda content: content[:200] + bytes([content[200] ^ 1]) + content[201:],
    "zeroed": lambda content: bytes(len(content)),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_computed_again_and_mended(cache, damage):
    cache.put(entry := cache.entry("stage"), VALUE)
    entry.write_bytes(DAMAGE[damage](entry.read_bytes()))
    assert cache.once(entry, lambda: "again") == cache.get(entry) == "again"


def test_an_entry_under_another_key_is_not_served(cache):
    first, second = cache.entry("stage", 1), cache.entry("stage", 2)
    cache.put(first, "first")
    cache.put(second, "second")
    first.replace(second)
    assert cache.get(second) is None


def test_a_failed_computation_stores_nothing_and_frees_the_entry(cache):
    with pytest.raises(ZeroDivisionError):
        cache.once(cache.entry("stage"), lambda: 1 / 0)
    assert files(cache) == []
    assert cache.once(cache.entry("stage"), lambda: 1) == 1


# The system stops a write at 10,000 bytes: with an error, or by killing the process.
OVERFULL = """
    import resource
    signal.signal(signal.SIGXFSZ, signal.{action})
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))
    try:
        cache.put(entry, "new" * 100_000)
    except OSError as error:
        print(error.errno)
"""


def test_a_full_disk_leaves_nothing_behind(cache):
    said, _ = start(cache, OVERFULL.format(action="SIG_IGN")).communicate()
    assert is_disk_full(OSError(int(said), ""))
    assert not is_disk_full(OSError(errno.EACCES, ""))
    assert files(cache) == []


def test_a_run_killed_while_it_writes_leaves_the_old_entry_whole(cache):
    cache.put(cache.entry("stage"), "old")
    run = start(cache, OVERFULL.format(action="SIG_DFL"))
    run.communicate()
    assert run.returncode == -signal.SIGXFSZ
    assert cache.get(cache.entry("stage")) == "old"


def test_of_two_runs_one_computes_and_the_other_waits(cache):
    first = start(cache, "print(cache.once(entry, lambda: input('computing\\n')))")
    assert first.stdout.readline() == "computing\n"
    second = start(
        cache,
        """
        get = cache.get
        cache.get = lambda entry: get(entry) or print("absent", flush=True)
        print(cache.once(entry, lambda: "second's"))
        """,
    )
    assert second.stdout.readline() == "absent\n"
    assert first.communicate("first's\n")[0] == second.communicate()[0] == "first's\n"


def test_a_killed_fold_resumes_and_takes_each_step_once(cache):
    killed = start(
        cache,
        """
        def step(state, index):
            state.append(index)
            if index == 3:
                os.kill(os.getpid(), signal.SIGKILL)
        cache.fold(entry, "steps", 6, [], step)
        """,
    )
    killed.communicate()
    assert killed.returncode == -signal.SIGKILL
    taken = []

    def step(state, index):
        taken.append(index)
        state.append(index)

    assert cache.fold(cache.entry("stage"), "steps", 6, [], step) == list(range(6))
    assert 1 <= taken[0] <= 3
    assert cache.fold(cache.entry("stage"), "steps", 6, [], pytest.fail) == list(range(6))
