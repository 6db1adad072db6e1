"""Compiled kernels and thread counts on a machine that is not as it should be."""

import importlib.util
import sys

import numba

from replication._compute import threads
from replication._compute.compiling import jit


def test_a_damaged_compiled_kernel_is_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    (source := tmp_path / "small.py").write_text("def double(x): return 2 * x")
    spec = importlib.util.spec_from_file_location("small", source)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    monkeypatch.setitem(sys.modules, "small", module)
    assert jit(module.double)(2) == 4
    for pattern in ("*.nbc", "*.nbi"):
        [file] = tmp_path.rglob(pattern)
        file.write_bytes(file.read_bytes()[:60])
        assert jit(module.double)(2) == 4
        mended = jit(module.double)
        assert (mended(2), len(mended.stats.cache_hits)) == (4, 1)


def test_a_containers_quota_limits_the_threads_unless_they_are_chosen(monkeypatch):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 64)
    monkeypatch.setattr(numba.config, "NUMBA_DEFAULT_NUM_THREADS", 64)
    monkeypatch.setattr(threads, "_usable_cores", threads._usable_cores.__wrapped__)
    monkeypatch.setattr("joblib.externals.loky.backend.context._cpu_count_cgroup", lambda _: 1)
    monkeypatch.setenv("NUMBA_NUM_THREADS", "64")
    assert threads.thread_count() == 64
    monkeypatch.delenv("NUMBA_NUM_THREADS")
    assert threads.thread_count() == 1
