"""An attention head as a graph on a sentence's tokens: its distances, diagrams and loops.

Two tokens are near if either attends strongly to the other. `attention_graph` defines the
distances, and `attention_diagrams` gives the diagrams of many heads at once through the kernels.

`AttentionGraph` is one head, with the tokens of each loop. The kernels keep no cycles, so it
reduces the boundary matrix in plain Python. That reduction never uses a column that came to zero,
so the triangles whose columns must come to zero can be skipped without changing any cycle.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from replication._compute.compiling import bare, kernel, step, tail
from replication._compute.threads import map_ranges
from replication.errors import InputError
from replication.topology.matrices import check_distances, check_entries, square
from replication.topology.packed import Floats, PackedDiagrams, Reals
from replication.topology.rips import BATCH_ENTRIES, find_bars, sweep_of

CUTOFF = 0.001

_Edge = tuple[int, int]  # two positions, the lower first
_Loop = tuple[float, float, list[_Edge]]  # a birth, a death and a cycle


class AttentionGraph:
    """One attention head over one sentence: its graph, its persistence diagrams and its loops.

    `Encoder.attention` makes one, and `replication.plot.attention` draws it.

    Args:
        tokens: The graph's nodes, in the order of the sentence.
        distances: A matrix with a row and a column for each token, as `persistence` takes it.

    Attributes:
        tokens: The nodes, as the tokenizer spells them. A *position* is an index into this list.
        distances: A token × token DataFrame of the edges' lengths. For a head, a length is 1 minus
            the larger of the attention that two tokens pay each other.
        h0: The (birth, death) rows of the connected components, without the one that never dies.
        h1: The (birth, death) rows of the loops, sorted by birth and then by death.
        loops: A DataFrame with a row for each row of `h1`: its `birth` and `death`, the `edges` of
            a cycle as pairs of positions, and that cycle's `tokens` in the order of the sentence.
            The cycle closes at the birth, and triangles fill it in at the death. It is one of
            several such cycles: the one that the standard reduction of the boundary matrix gives,
            where edges of equal length enter in order of position.

    Examples:
        >>> from replication.topology.attention import AttentionGraph
        >>> ring = [[0, 1, 8, 4], [1, 0, 2, 9], [8, 2, 0, 3], [4, 9, 3, 0]]
        >>> AttentionGraph(["a", "very", "blue", "sky"], ring).loops
           birth  death                             edges                tokens
        0    4.0    8.0  [(0, 1), (0, 3), (1, 2), (2, 3)]  [a, very, blue, sky]
    """

    def __init__(self, tokens: Sequence[str], distances: ArrayLike) -> None:
        matrix = square(distances, "distances", ndim=2).astype(np.float64)
        check_distances(matrix, "distances")
        if len(tokens) != len(matrix):
            raise InputError(
                f"there are {len(tokens)} tokens, and distances has {len(matrix)} rows; "
                "give a row and a column for each token."
            )
        deaths, loops = _reduce_boundaries(matrix)
        self.tokens = list(tokens)
        self.distances = pd.DataFrame(matrix, self.tokens, self.tokens)
        self.h0 = np.array([(0, death) for death in deaths], float).reshape(-1, 2)
        self.h1 = np.array([loop[:2] for loop in loops], float).reshape(-1, 2)
        edges = pd.Series([cycle for _, _, cycle in loops], dtype=object)
        words = edges.map(lambda cycle: [self.tokens[at] for at in np.unique(cycle)])
        self.loops = pd.DataFrame(
            {"birth": self.h1[:, 0], "death": self.h1[:, 1], "edges": edges, "tokens": words}
        )

    def __repr__(self) -> str:
        return f"<AttentionGraph: {len(self.tokens)} token(s), {len(self.loops)} loop(s)>"


def _reduce_boundaries(matrix: Reals) -> tuple[list[float], list[_Loop]]:
    """The deaths in H0 and the loops, both sorted, and without bars of length 0.

    An edge's column is a set of nodes, and a triangle's is a set of edges, each named by its rank.
    """
    pairs = np.transpose(np.triu_indices(len(matrix), 1))
    pairs = pairs[matrix[*pairs.T].argsort(kind="stable")]
    edges, lengths = [(u, v) for u, v in pairs.tolist()], matrix[*pairs.T].tolist()
    ranks: list[dict[int, int]] = [{} for _ in matrix]  # by node and neighbour, of the edges so far
    edge_columns, triangle_columns = dict[int, set[int]](), dict[int, set[int]]()
    deaths, loops = [], []
    for rank, (u, v) in enumerate(edges):
        common = ranks[u].keys() & ranks[v].keys()
        if not common and _reduce({u, v}, edge_columns) and lengths[rank] > 0:
            deaths.append(lengths[rank])
        for w in _apexes(common, ranks):
            cycle = _reduce({rank, ranks[u][w], ranks[v][w]}, triangle_columns)
            if cycle and (birth := lengths[max(cycle)]) < lengths[rank]:
                loops.append((birth, lengths[rank], sorted(edges[at] for at in cycle)))
        ranks[u][v] = ranks[v][u] = rank
        if len(matrix) - 1 in (len(ranks[u]), len(ranks[v])):
            break  # a node is joined to all others, so the complex is a cone from here on
    return deaths, sorted(loops)


def _reduce(column: set[int], by_pivot: dict[int, set[int]]) -> set[int]:
    """Add earlier columns over Z/2 until none has the same last entry, and keep what is left."""
    while column and max(column) in by_pivot:
        column ^= by_pivot[max(column)]
    if column:
        by_pivot[max(column)] = column
    return column


def _apexes(common: set[int], neighbours: list[dict[int, int]]) -> Iterator[int]:
    """The first node of each connected group among the `common` neighbours of a new edge's ends.

    If two of them are adjacent, their triangles on that edge are faces of one tetrahedron. So they
    differ by earlier triangles, and only the first triangle of a group can fill a loop.
    """
    while common:
        reached = [min(common)]
        common = common - {reached[0]}
        yield reached[0]
        while reached and common:
            adjacent = common & neighbours[reached.pop()].keys()
            common -= adjacent
            reached += adjacent


def attention_graph(attention: ArrayLike, cutoff: float = CUTOFF) -> NDArray[np.float32]:
    """The distances 1 - max(a[i, j], a[j, i]) of one head's attention: the definition, in numpy.

    Rows are first scaled to sum to 1 (a zero row stays zero), and weights up to `cutoff` become 0.
    """
    weights = square(attention, "attention", ndim=2).astype(np.float32)
    check_entries(weights, "attention")
    totals = weights.sum(axis=1, keepdims=True, dtype=np.float64).astype(np.float32)
    weights /= np.where(totals > 0, totals, 1)
    weights[weights <= np.float32(cutoff)] = 0
    distances: NDArray[np.float32] = np.float32(1) - np.maximum(weights, weights.T)
    np.fill_diagonal(distances, 0)
    return distances


def attention_diagrams(
    attention: ArrayLike, cutoff: float = CUTOFF, threads: int | None = None
) -> tuple[PackedDiagrams, PackedDiagrams]:
    """H0 and H1 of the `attention_graph` of each matrix in a (G, T, T) array.

    Points are float32, and in order of death within a diagram.
    """
    weights = np.require(square(attention, "attention", ndim=3), np.float32, ["C", "W"])
    count, nodes, _ = weights.shape

    def diagrams(start: int, stop: int) -> list[PackedDiagrams]:
        batch = weights[start:stop]
        if not 0 <= batch.min() <= batch.max() < np.inf:
            check_entries(weights, "attention")
        graphs = np.empty_like(batch)
        _attention_graphs(batch, np.float32(cutoff), np.empty(nodes, np.float32), graphs)
        # Non-negative floats sort as their bit patterns do, so those serve as the levels.
        sweep = find_bars(sweep_of(graphs.view(np.int32)))
        return [
            PackedDiagrams(levels[: offsets[-1]].view(np.float32).copy(), offsets)
            for levels, offsets in (sweep.h0, sweep.h1)
        ]

    parts = map_ranges(diagrams, np.full(count, nodes**2), threads, BATCH_ENTRIES)
    h0, h1 = (PackedDiagrams.concatenate([part[dim] for part in parts]) for dim in (0, 1))
    return h0, h1


@kernel
def _attention_graphs(heads: Floats, cutoff: np.float32, scratch: Floats, graphs: Floats) -> None:
    """`attention_graph` of each matrix. The larger of two weights is cut off only if both are."""
    count, nodes, _ = heads.shape
    attention, divisors, distances = bare(heads), bare(scratch), bare(graphs)
    zero, one = np.float32(0), np.float32(1)
    for g in range(count):
        weights, graph = tail(attention, g * nodes * nodes), tail(distances, g * nodes * nodes)
        _row_divisors(weights, nodes, divisors)
        for i in range(nodes):
            for j in range(i):
                ij, ji = i * nodes + j, j * nodes + i
                weight = max(weights[ij] / divisors[i], weights[ji] / divisors[j])
                graph[ij] = graph[ji] = one - (weight if weight > cutoff else zero)
            graph[i * nodes + i] = zero


@step
def _row_divisors(weights: Floats, nodes: int, divisors: Floats) -> None:
    """Each row's sum, or 1 if that is 0. Two rows at a time, so that their additions overlap."""
    for i in range(0, nodes, 2):
        k = min(i + 1, nodes - 1)
        first = second = 0.0
        for j in range(nodes):
            first += weights[i * nodes + j]
            second += weights[k * nodes + j]
        divisors[i], divisors[k] = first or 1.0, second or 1.0
