"""The cycles of an `AttentionGraph`, checked over GF(2) by linear algebra on all triangles."""

import subprocess
import sys
from collections import Counter
from itertools import chain, combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import squareform

from replication._storage import PACKAGE
from replication.errors import InputError
from replication.topology import persistence
from replication.topology.attention import AttentionGraph
from replication.topology.crosscheck import diagram_disagreement

seeded = settings(derandomize=True, deadline=None, database=None)

SQUARE = np.array([[0, 1, 8, 4], [1, 0, 2, 9], [8, 2, 0, 3], [4, 9, 3, 0]]) / 10


def graph_of(d):
    return AttentionGraph([f"t{at}" for at in range(len(d))], d)


@st.composite
def matrices(draw):
    """With few distinct lengths there are many ties, and edges of length 0."""
    nodes, lengths = draw(st.integers(1, 12)), draw(st.sampled_from([2, 4, 9, 10**6]))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    return squareform(rng.integers(lengths, size=nodes * (nodes - 1) // 2) / lengths)


def is_boundary(edges, allowed):
    """Whether the edges are a sum of triangles whose sides are all `allowed`."""

    def remainder(sides):
        vector = sum(1 << (i * len(allowed) + j) for i, j in sides)
        for each in basis:
            vector = min(vector, vector ^ each)
        return vector

    basis = []
    for corners in combinations(range(len(allowed)), 3):
        sides = list(combinations(corners, 2))
        if all(allowed[side] for side in sides) and (vector := remainder(sides)):
            basis.append(vector)
    return not remainder(edges)


def textbook_loops(d):
    """Reduce the column of every triangle. One enters with its last edge, by its third corner."""
    edges = sorted(combinations(range(len(d)), 2), key=lambda edge: (d[edge], edge))
    triangles = [
        ({edges.index(side) for side in combinations(corners, 2)}, corners)
        for corners in combinations(range(len(d)), 3)
    ]
    owners, loops = {}, []
    for column, _ in sorted(triangles, key=lambda each: (max(each[0]), each[1])):
        death = d[edges[max(column)]]
        while column and max(column) in owners:
            column = column ^ owners[max(column)]
        if column:
            owners[max(column)] = column
            loops.append((d[edges[max(column)]], death, sorted(edges[at] for at in column)))
    return sorted(loop for loop in loops if loop[0] < loop[1])


def test_a_square_is_one_loop_that_its_shorter_diagonal_fills():
    graph = AttentionGraph(["the", "<b>", "the", "синий"], SQUARE)
    assert graph.h0.tolist() == [[0, 0.1], [0, 0.2], [0, 0.3]]
    assert graph.h1.tolist() == [[0.4, 0.8]]
    assert graph.loops.to_dict("records") == [
        {
            "birth": 0.4,
            "death": 0.8,
            "edges": [(0, 1), (0, 3), (1, 2), (2, 3)],
            "tokens": ["the", "<b>", "the", "синий"],
        }
    ]
    assert list(graph.distances.index) == list(graph.distances.columns) == graph.tokens
    assert graph.distances.loc["<b>", "синий"] == 0.9


def test_two_loops_with_the_same_bar_keep_their_own_tokens():
    d = np.ones((8, 8))
    d[:4, :4] = d[4:, 4:] = np.where(SQUARE < 0.5, 0.3, 0.8)
    np.fill_diagonal(d, 0)
    graph = graph_of(d)
    assert graph.h1.tolist() == [[0.3, 0.8], [0.3, 0.8]]
    assert graph.loops["tokens"].tolist() == [graph.tokens[:4], graph.tokens[4:]]


@pytest.mark.parametrize(
    "d", [np.zeros((1, 1)), np.zeros((5, 5)), 1 - np.eye(6), abs(np.c_[:7] - np.r_[:7])]
)
def test_a_graph_without_loops_has_an_empty_table(d):
    graph = graph_of(d)
    assert graph.h1.shape == (0, 2) and graph.loops.empty
    assert list(graph.loops) == ["birth", "death", "edges", "tokens"]
    assert graph.loops["birth"].dtype == float
    np.testing.assert_array_equal(graph.h0, persistence(d)[0], strict=True)


@seeded
@given(matrices())
def test_a_cycle_is_closed_is_born_with_its_longest_edge_and_is_first_filled_at_its_death(d):
    graph = graph_of(d)
    for birth, death, edges, tokens in graph.loops.itertuples(index=False):
        degrees = Counter(chain(*edges))
        assert all(degree % 2 == 0 for degree in degrees.values())
        assert max(d[edge] for edge in edges) == birth
        assert is_boundary(edges, d <= death) and not is_boundary(edges, d < death)
        assert tokens == [graph.tokens[at] for at in sorted(degrees)]


@seeded
@given(matrices())
def test_the_cycles_are_those_of_the_textbook_reduction_and_the_bars_are_the_kernels(d):
    graph = graph_of(d)
    found = graph.loops[["birth", "death", "edges"]].itertuples(index=False, name=None)
    assert list(found) == textbook_loops(d)
    for ours, kernels in zip((graph.h0, graph.h1), persistence(d), strict=True):
        np.testing.assert_array_equal(ours, kernels, strict=True)


def test_a_large_graph_has_ripsers_bars():
    d = squareform(np.random.default_rng(0).random(80 * 79 // 2, np.float32))
    graph = graph_of(d)
    assert len(graph.h1) > 100 and diagram_disagreement(d, graph.h0, graph.h1) == 0


@pytest.mark.parametrize(
    ("tokens", "d", "told"),
    [
        ("abc", SQUARE, "3 tokens, and distances has 4 rows"),
        ("abcd", np.triu(SQUARE), "symmetric"),
        ("abcd", SQUARE * np.nan, "NaN"),
        ("abcd", SQUARE[:3], "square"),
    ],
)
def test_distances_that_do_not_fit_are_refused(tokens, d, told):
    with pytest.raises(InputError, match=told):
        AttentionGraph(list(tokens), d)


def test_a_stored_graph_needs_no_torch_and_no_compiled_kernel():
    script = f"""
import sys
from numba.core.dispatcher import Dispatcher
from replication.topology.attention import AttentionGraph
Dispatcher.compile = None
assert len(AttentionGraph(list("abcd"), {SQUARE.tolist()}).loops) == 1
assert not {{"torch", "transformers", "ripser"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=PACKAGE.parent)
