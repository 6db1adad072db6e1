"""Persistence diagrams: cases worked by hand, and agreement with ripser."""

from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from replication.errors import InputError
from replication.topology import persistence, rips
from replication.topology.attention import attention_diagrams, attention_graph
from replication.topology.crosscheck import diagram_disagreement, reference_diagrams

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=50)
seeds = st.integers(0, 2**32 - 1)

SQUARE = np.array([[0, 0.3, 0.8, 0.3], [0.3, 0, 0.3, 0.8], [0.8, 0.3, 0, 0.3], [0.3, 0.8, 0.3, 0]])


def symmetric(matrix):
    upper = np.triu(matrix, 1)
    return upper + upper.T


def random_graph(seed, nodes, levels=2**20):
    """Lengths that float32 holds exactly. Few levels give many ties, and edges of length 0."""
    return symmetric(np.random.default_rng(seed).integers(0, levels, (nodes, nodes))) / 2**20


def bipartite(side):
    """Short edges across two sides and long ones within: (side - 1)² loops are open at once."""
    across = np.not_equal.outer(*[np.arange(2 * side) < side] * 2)
    return symmetric(random_graph(side, 2 * side) + np.where(across, 0, 1))


def random_attention(seed, heads, tokens):
    weights = np.exp(3 * np.random.default_rng(seed).normal(size=(heads, tokens, tokens)))
    return (weights / weights.sum(axis=2, keepdims=True)).astype(np.float32)


def bars(diagram):
    return sorted(np.asarray(diagram, float).tolist())


def assert_as_ripser(graph, diagrams):
    for ours, theirs in zip(diagrams, reference_diagrams(graph), strict=True):
        assert bars(ours) == bars(theirs)


def test_a_square_has_one_loop_under_any_relabelling():
    for order in permutations(range(4)):
        h0, h1 = persistence(SQUARE[np.ix_(order, order)])
        assert h0.tolist() == [[0, 0.3]] * 3
        assert h1.tolist() == [[0.3, 0.8]]


def test_nodes_at_distance_zero_give_no_bar():
    h0, h1 = persistence([[0, 0, 0.7], [0, 0, 0.4], [0.7, 0.4, 0]])
    assert h0.tolist() == [[0, 0.4]]
    assert h1.shape == (0, 2)


def test_a_hexagon_is_filled_by_its_short_chords():
    apart = np.abs(np.subtract.outer(range(6), range(6)))
    assert persistence(np.minimum(apart, 6 - apart))[1].tolist() == [[1, 2]]


def test_lengths_are_not_rounded_to_float32():
    assert persistence(np.where(SQUARE > 0.5, 0.3 + 1e-12, SQUARE))[1].tolist() == [
        [0.3, 0.3 + 1e-12]
    ]


@pytest.mark.parametrize("nodes", [1, 2, 3, 63, 64, 65, 128, 129, 200])
def test_graphs_of_any_size_equal_ripsers(nodes):
    for graph in random_graph(nodes, nodes), 0.5 - 0.5 * np.eye(nodes), np.zeros((nodes, nodes)):
        assert_as_ripser(graph, persistence(graph))


@seeded
@given(seeds, st.integers(1, 24) | st.integers(60, 72), st.sampled_from([2, 3, 5, 20, 300, 2**20]))
def test_diagrams_equal_ripsers(seed, nodes, levels):
    graph = random_graph(seed, nodes, levels)
    assert_as_ripser(graph, persistence(graph))


@seeded
@given(seeds, st.integers(4, 40))
def test_diagrams_of_point_clouds_equal_ripsers(seed, nodes):
    points = np.random.default_rng(seed).normal(size=(nodes, 3))
    graph = np.linalg.norm(points[:, None] - points, axis=2).astype(np.float32)
    assert_as_ripser(graph, persistence(graph))


@pytest.mark.parametrize("side", [9, 10, 18, 40])
def test_many_loops_at_once(side):
    graph = bipartite(side)
    diagrams = persistence(graph)
    assert len(diagrams[1]) >= (side - 1) ** 2
    assert_as_ripser(graph, diagrams)


def test_a_graph_with_many_loops_leaves_its_batch_intact():
    graphs = [random_graph(0, 36), bipartite(18), random_graph(1, 36)]
    for graph, diagrams in zip(graphs, persistence(graphs), strict=True):
        assert_as_ripser(graph, diagrams)


def test_too_many_loops_for_the_memory_limit_are_refused(monkeypatch):
    monkeypatch.setattr(rips, "MAX_COCYCLE_BYTES", 2**16)
    with pytest.raises(InputError, match="loops open at once"):
        persistence(bipartite(40))


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        ([[0, np.nan], [np.nan, 0]], r"d\[0, 1\] is nan"),
        ([[0, -0.5], [-0.5, 0]], r"d\[0, 1\] is -0.5, which is negative"),
        ([[0, np.inf], [np.inf, 0]], "infinite"),
        ([[0, 1], [2, 0]], "symmetric"),
        ([[1, 1], [1, 0]], "diagonal"),
        ([[0, 1, 2], [1, 0, 3]], "square"),
        ([0, 1], "square"),
        ([[0, 1], [1]], "not an array"),
        ([["a"]], "real numbers"),
        (np.zeros((0, 0)), "0 nodes"),
        (np.zeros((1025, 1025)), "1025 nodes"),
    ],
)
def test_a_bad_graph_is_named(graph, message):
    with pytest.raises(InputError, match=message):
        persistence(graph)


def test_attention_graph_by_hand():
    attention = [[1, 1, 2], [0.75, 0.2495, 0.0005], [0, 0, 0]]
    assert attention_graph(attention).tolist() == [[0, 0.25, 0.5], [0.25, 0, 1], [0.5, 1, 0]]


@seeded
@given(seeds, st.integers(1, 30) | st.integers(62, 68), st.sampled_from([0, 0.001, 0.05, 1]))
def test_attention_diagrams_equal_ripsers_on_the_attention_graph(seed, tokens, cutoff):
    attention = random_attention(seed, 2, tokens + 2)[:, 1:-1, 1:-1]
    attention[0, 0] = 0
    for head, *diagrams in zip(attention, *attention_diagrams(attention, cutoff, 1), strict=True):
        assert_as_ripser(attention_graph(head, cutoff), diagrams)


@pytest.mark.parametrize("weight", [np.nan, np.inf, -0.25])
def test_a_bad_attention_weight_is_named(weight):
    attention = random_attention(0, 5, 6)
    attention[3, 1, 2] = weight
    with pytest.raises(InputError, match=rf"attention\[3, 1, 2\] is {weight}"):
        attention_diagrams(attention)


def test_diagrams_depend_on_neither_threads_nor_batch():
    attention = random_attention(0, 150, 50)
    attention.flags.writeable = False
    whole = attention_diagrams(attention, threads=1)
    for threads in 2, 5:
        for ours, expected in zip(
            attention_diagrams(attention, threads=threads), whole, strict=True
        ):
            assert np.array_equal(ours.points, expected.points)
            assert np.array_equal(ours.offsets, expected.offsets)
    for alone, expected in zip(attention_diagrams(attention[140:141]), whole, strict=True):
        assert np.array_equal(alone[0], expected[140])


def test_no_graphs_give_no_diagrams():
    assert [len(each) for each in attention_diagrams(np.empty((0, 4, 4)))] == [0, 0]


def test_the_cross_check_notices_a_wrong_diagram():
    graph = random_graph(0, 20)
    h0, h1 = persistence(graph)
    assert diagram_disagreement(graph, h0, h1[::-1]) == 0
    assert diagram_disagreement(graph, h0, h1 + np.array([0, 0.01])) == pytest.approx(0.01)
    assert diagram_disagreement(graph, h0 * 1.01, h1) > 1e-4
    for wrong in h1[1:], [*h1, h1[0]], [*h1, (0.5, 0.5)], h1 * np.nan:
        assert diagram_disagreement(graph, h0, wrong) == np.inf
