"""Batches and threads, on the CPU and on a simulated GPU."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from support.encoders import LINES

from replication.encoders import batches, engine
from replication.encoders.batches import Batch, Batcher
from replication.encoders.diagram_cache import HeadDiagrams
from replication.encoders.forward import Bert
from replication.encoders.settings import GraphSettings
from replication.encoders.tokens import Tokens
from replication.encoders.vector_cache import CachedVectors
from replication.errors import UnavailableError

WORDS = [("en", [x._replace(text=f"{x.text} {'a ' * word}") for x in LINES]) for word in range(12)]
READOUT = (8, "mean")


def with_threads(monkeypatch, count):
    monkeypatch.setattr("numba.config.NUMBA_NUM_THREADS", count)


def vectors_of(model, words=WORDS):
    vectors = CachedVectors(model, 64, READOUT)
    vectors.prepare(words)
    return np.concatenate([vectors.of(*word)[0] for word in words])


@pytest.fixture(autouse=True)
def _no_collection(monkeypatch):
    """Loading onto a GPU starts with one, which takes long in a process that holds many models."""
    monkeypatch.setattr("replication.encoders.model.gc", SimpleNamespace(collect=lambda: 0))


@pytest.fixture
def gpu(monkeypatch):
    """A "cuda" that computes on the CPU, in a memory for `room` tokens that all threads share."""
    state = SimpleNamespace(room=10**6, held=0, tried=[], ran=[], threads=set())
    state.error, state.seconds, state.ran_before_load = torch.OutOfMemoryError(), 0, []

    def limited(forward):
        def run(batch, *rest):
            state.tried.append(len(batch.lengths))
            state.threads.add(threading.current_thread())
            state.held += sum(batch.lengths)
            try:
                if state.held > state.room:
                    raise state.error
                time.sleep(state.seconds)
                state.ran.append(sum(batch.lengths))
                return forward(batch, *rest)
            finally:
                state.held -= sum(batch.lengths)

        return run

    def network(*arguments):
        real = Bert(*arguments[:-1], "cpu")
        if arguments[-1] == "cuda":
            state.ran_before_load.append(len(state.ran))
            real.target_states, real.attention = map(limited, (real.target_states, real.attention))
        return real

    monkeypatch.setattr(engine, "Bert", network)
    monkeypatch.setattr(batches, "Batch", lambda lines, _: Batch(lines, "cpu"))
    with_threads(monkeypatch, 16)
    return state


def test_the_cpus_numbers_depend_on_neither_threads_nor_the_cache(model_of, monkeypatch):
    with_threads(monkeypatch, 1)
    expected = vectors_of(model_of("mbert"))
    with_threads(monkeypatch, 3)
    partly_cached = model_of("mbert", cache="other")
    vectors_of(partly_cached, WORDS[3:8])
    assert_array_equal(vectors_of(partly_cached), expected)


def test_one_thread_fills_the_gpu_with_the_lines_of_many_words(model_of, gpu):
    words = [
        *WORDS,
        ("en", [LINES[0]._replace(text="😀😀😀 wine")]),
    ]  # the last has no readable line
    assert_allclose(*(vectors_of(model_of("mbert", x), words) for x in ("cuda", "cpu")), atol=2e-4)
    assert gpu.tried == [60]
    assert len(gpu.threads) == 1


def test_diagrams_go_back_to_their_lines_from_full_batches(model_of, gpu, monkeypatch):
    monkeypatch.setitem(engine.BATCH_TOKENS, "cuda", 300)
    found, expected = (
        HeadDiagrams(model_of("mbert", each), GraphSettings(), WORDS) for each in ("cuda", "cpu")
    )
    assert_allclose(found.entropy(), expected.entropy(), atol=2e-4)
    assert len(gpu.threads) == 1
    assert 200 < np.median(gpu.ran) <= max(gpu.ran) <= 300


def test_a_model_is_loaded_onto_the_gpu_only_when_the_last_is_done(model_of, gpu):
    gpu.seconds, model = 1, model_of("mbert", "cuda")  # longer than a load takes
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(CachedVectors(model, 64, READOUT).prepare, ([each] for each in WORDS[:2])))
    assert gpu.ran_before_load == [0, 1]


@pytest.mark.parametrize(
    "error",
    [
        torch.OutOfMemoryError(),
        RuntimeError("CUDA error: out of memory"),
        RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
    ],
)
def test_batches_halve_until_they_fit_in_memory(model_of, gpu, error):
    lines = [LINES[1]] * 8
    gpu.room, gpu.error = 2 * len(model_of("mbert").tokenizer(lines, 64)[0].ids), error
    assert_allclose(
        *(vectors_of(model_of("mbert", x), [("en", lines)]) for x in ("cuda", "cpu")), atol=2e-4
    )
    assert gpu.tried == [8, 4, 2, 2, 2, 2]


def test_a_line_that_never_fits_gives_the_remedy(model_of, gpu):
    gpu.room = 1
    with pytest.raises(UnavailableError, match="use --device cpu"):
        vectors_of(model_of("mbert", "cuda"))


def test_another_failure_is_not_taken_for_lack_of_memory(model_of, gpu):
    gpu.room, gpu.error = 0, RuntimeError("CUDA error: an illegal memory access")
    with pytest.raises(RuntimeError, match="illegal"):
        vectors_of(model_of("mbert", "cuda"))
    assert len(gpu.tried) == 1


@pytest.mark.parametrize("users", ["none", "ieee", "tf32"])
@pytest.mark.parametrize(
    ("device", "tf32", "on_gpu"),
    [("cuda", False, "ieee"), ("cuda", True, "tf32"), ("cpu", True, "ieee")],
)
def test_tf32_decides_a_gpus_products_and_convolutions_but_not_the_cpus(
    model_of, request, users, device, tf32, on_gpu
):
    backends = torch.backends
    operations = (
        backends.cuda.matmul,
        backends.cudnn.conv,
        backends.mkldnn.matmul,
        backends.mkldnn.conv,
    )
    for each in operations:
        request.addfinalizer(partial(setattr, each, "fp32_precision", each.fp32_precision))
        each.fp32_precision = users
    before = [each.fp32_precision for each in operations]
    with replace(model_of("mbert", device), tf32=tf32).turn():
        assert [each.fp32_precision for each in operations] == [on_gpu, on_gpu, "ieee", "ieee"]
        assert backends.cuda.matmul.allow_tf32 == (on_gpu == "tf32")  # raises if the two disagree
        assert torch.get_num_threads() == 1
    assert [each.fp32_precision for each in operations] == before


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.integers(1, 40), max_size=25), st.integers(1, 150))
def test_batches_keep_to_their_size_and_give_every_line_its_own_result(lengths, limit):
    def forward(batch):
        assert sum(batch.lengths) <= limit or len(batch.lengths) == 1
        return [row.tolist() for row in batch.tokens.pack(batch.ids).split(batch.lengths)]

    lines = [Tokens([at] * length, [], [0], [], 1) for at, length in enumerate(lengths)]
    results = Batcher(limit, "cpu").run(lines, forward)
    assert sorted(results) == [(at, line.ids) for at, line in enumerate(lines)]
