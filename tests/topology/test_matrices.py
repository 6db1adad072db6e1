"""The public `persistence`: stacks, float64, other libraries' arrays, and Ctrl-C."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st
from support.naive import SEEDS, quick

from replication.errors import InputError
from replication.topology import distance_matrix, distances, persistence, rips
from replication.topology.crosscheck import reference_diagrams
from replication.topology.distances import Metric, pairwise
from replication.topology.packed import PackedDiagrams

SQUARE = np.array([[0, 3, 8, 3], [3, 0, 3, 8], [8, 3, 0, 3], [3, 8, 3, 0]]) / 8
OF_SQUARE = [[[0, 0.375]] * 3, [[0.375, 1]]]


def ranks_of(seed, nodes, levels=1000):
    upper = np.triu(np.random.default_rng(seed).integers(0, levels, (nodes, nodes)), 1)
    return upper + upper.T


def listed(pair):
    assert type(pair) is tuple
    assert all(each.dtype == np.float64 and each.shape[1:] == (2,) for each in pair)
    return [each.tolist() for each in pair]


def by_ripser(ranks, lengths):
    """Only the order of the lengths matters, so ripser's float32 is exact on their ranks."""
    return [sorted(lengths[each.astype(int)].tolist()) for each in reference_diagrams(ranks)]


def test_stacks_by_hand():
    of_others = [[[[0, 2]], []], [[], []]]
    found = persistence([SQUARE, [[0, 2], [2, 0]], np.zeros((1, 1)), SQUARE])
    assert list(map(listed, found)) == [OF_SQUARE, *of_others, OF_SQUARE]
    for stack in np.stack([SQUARE] * 2), [SQUARE.tolist()] * 2, (SQUARE, SQUARE):
        assert list(map(listed, persistence(stack))) == [OF_SQUARE] * 2
    assert persistence(np.empty((0, 4, 4))) == []


@quick
@given(SEEDS, st.sampled_from([1, 1e-14, 0.1]), st.sampled_from([1, 1e-300, 1e300]))
def test_any_float64_lengths_give_ripsers_bars_in_order(seed, spacing, scale):
    lengths = np.append(0, scale * (1 + spacing * np.arange(999)))
    sizes = np.random.default_rng(seed).choice([1, 2, 9, 30, 66], 5)
    graphs = [ranks_of(seed + at, nodes, 1000 if at % 2 else 6) for at, nodes in enumerate(sizes)]
    expected = [by_ripser(graph, lengths) for graph in graphs]
    assert [listed(persistence(lengths[graph])) for graph in graphs] == expected
    assert list(map(listed, persistence([lengths[graph] for graph in graphs]))) == expected


def test_a_stack_of_several_batches_equals_its_matrices():
    stack = np.stack([ranks_of(seed, 60) / (3 if seed > 20 else 1) for seed in range(40)])
    assert list(map(listed, persistence(stack))) == [listed(persistence(each)) for each in stack]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("error", [2e-7, 8e-7])
def test_the_upper_triangle_counts_in_any_layout(dtype, error):
    graph = np.where(SQUARE, SQUARE - error * np.tri(4), -0.0).astype(dtype, order="F")
    graph.flags.writeable = False
    h0, _ = found = persistence(graph)
    assert listed(found) == listed(persistence([graph])[0]) == OF_SQUARE
    assert not np.signbit(h0).any()


def test_results_outlive_later_calls_and_other_threads():
    graphs = [ranks_of(seed, 40) for seed in range(200)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(persistence, graphs))
    assert list(map(listed, found)) == list(map(listed, persistence(graphs)))


@pytest.mark.parametrize(
    ("stack", "message"),
    [
        ([SQUARE, [[0, -1], [-1, 0]]], r"d\[1\]\[0, 1\] is -1.0, which is negative"),
        (np.stack([SQUARE, SQUARE + np.eye(4)]), r"d\[1\]\[0, 0\] is 1.0, on the diagonal"),
        ([SQUARE, SQUARE + 2e-6 * np.tri(4, k=-1)], r"d\[1\]\[0, 1\] .* symmetric"),
        ([SQUARE, [0, 1]], r"d\[1\] has shape \(2,\)"),
        (np.zeros((2, 3, 4)), "square"),
        (np.zeros((1, 1, 2, 2)), "square"),
        (scipy.sparse.csr_matrix(SQUARE), "d is sparse"),
        ([scipy.sparse.coo_array(SQUARE)], r"d\[0\] is sparse"),
        (np.ma.masked_equal(SQUARE, 1), "d is masked"),
        (list(np.ma.masked_equal(SQUARE, 1)), "d is masked"),
        ([SQUARE, np.ma.masked_equal(SQUARE, 1)], r"d\[1\] is masked"),
    ],
)
def test_a_bad_stack_is_named(stack, message):
    with pytest.raises(InputError, match=message):
        persistence(stack)


def test_torch_tensors():
    import torch

    for dtype in torch.float64, torch.float32, torch.float16, torch.bfloat16:
        tensor = torch.tensor(SQUARE, dtype=dtype, requires_grad=True)
        assert listed(persistence(tensor)) == OF_SQUARE
        assert listed(persistence([tensor])[0]) == listed(persistence(tensor[None])[0]) == OF_SQUARE
        assert distance_matrix([tensor[:1, :2], []], "bottleneck")[0, 1] == 0.375 / 2
    for unreadable, cause in (tensor.to_sparse(), "sparse"), (list(tensor.float()), "grad"):
        with pytest.raises(InputError, match=cause):
            persistence(unreadable)


def test_a_long_sweep_keeps_returning_to_python_which_can_interrupt_it():
    ranks, pauses = ranks_of(0, 200, 10_000), []
    before = listed(persistence(ranks))

    def interrupt(frame, event, _):
        if frame.f_code is not rips.find_bars.__code__:
            return None
        if (edge := frame.f_locals["sweep"].paused[0]) and edge not in pauses:
            pauses.append(edge)
        if len(pauses) == 3:
            raise KeyboardInterrupt
        return interrupt

    tracer = sys.gettrace()
    sys.settrace(interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            persistence(ranks)
    finally:
        sys.settrace(tracer)
    assert listed(persistence(ranks)) == before


@pytest.mark.parametrize("threads", [1, 2])
def test_a_large_matrix_is_filled_in_short_calls_that_ctrl_c_can_stop(threads, monkeypatch):
    calls = []
    monkeypatch.setattr("numba.config.NUMBA_NUM_THREADS", threads)
    monkeypatch.setattr(distances, "general_distances", lambda *given: calls.append(given[2:]))
    monkeypatch.setattr(distances, "squareform", len)
    distance_matrix([np.tile([1, 2], (200, 1))] * 500, "wasserstein")
    pairs = [sum(499 - rank for rank in range(*call)) for call in calls]
    assert sum(pairs) == 500 * 499 // 2 and max(pairs) < 1000


@quick
@given(SEEDS, st.lists(st.integers(0, 20), min_size=1, max_size=4), st.sampled_from(list(Metric)))
def test_groups_of_diagrams_give_each_groups_own_distances(seed, counts, metric):
    rng = np.random.default_rng(seed)

    def diagram():
        return np.sort(rng.random((rng.integers(6), 2))) * [rng.integers(2), 1]

    groups = [PackedDiagrams.of([diagram() for _ in range(count)]) for count in counts]
    found = pairwise(PackedDiagrams.concatenate(groups), metric, counts=np.array(counts))
    assert np.array_equal(found, np.concatenate([pairwise(each, metric) for each in groups]))
