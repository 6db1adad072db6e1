"""Diagrams and distances beside ripser, gudhi, Hera and persim, on real attention."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import Any

import gudhi
import gudhi.hera
import gudhi.wasserstein
import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from ripser import ripser
from scipy.spatial.distance import squareform

import replication as rp
from benchmarks.timing import Row, best_of, threads
from replication._compute.threads import map_heads
from replication._storage import REFERENCE
from replication.topology import persistence
from replication.topology.attention import attention_diagrams, attention_graph
from replication.topology.crosscheck import (
    diagram_disagreement,
    reference_diagrams,
    reference_distance,
)
from replication.topology.distances import Metric, pairwise
from replication.topology.packed import Floats, PackedDiagrams

Attention = NDArray[np.float32]
Points = NDArray[np.float64]
Pair = tuple[Points, Points]
Peer = Callable[[Points, Points], float]

TIMED_LINES = 48  # for diagrams
PUBLIC_LINES = 12  # for `persistence`
MATRIX_LINES = 200  # for distances
PAIRS_PER_HEAD = 2  # for the peers
TOLERANCE = 1e-6
SENTENCE = (  # model-written; 30 of mBERT's tokens
    "They are blue and have a very unique look, but the red house at the end of the old road is "
    "still the one we like."
)

# Hera's Wasserstein distance is approximate; it is timed at its default of 1%. persim's is another
# distance, and its bottleneck is tried on a few pairs only, being far slower than the rest.
PEERS: dict[Metric, dict[str, Peer]] = {
    Metric.WASSERSTEIN: {
        "gudhi": partial(gudhi.wasserstein.wasserstein_distance, order=2, internal_p=np.inf),
        "Hera": partial(gudhi.hera.wasserstein_distance, order=2, internal_p=np.inf),
    },
    Metric.BOTTLENECK: {
        "gudhi": gudhi.bottleneck_distance,
        "Hera": partial(gudhi.hera.bottleneck_distance, delta=0),
        "persim": partial(reference_distance, metric=Metric.BOTTLENECK),
    },
}
# `gudhi.bottleneck_distance` is sometimes wrong, so it is timed but not trusted.
TRUSTED = {Metric.WASSERSTEIN: "gudhi", Metric.BOTTLENECK: "Hera"}

_ripser = partial(ripser, maxdim=1, distance_matrix=True)


def rows(attention: list[Attention]) -> list[Row]:
    """`attention` has a (heads, T, T) array for each line. Raises if a peer's answer differs."""
    with threads(1), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the peers warn of empty diagrams
        h0, h1 = _by_head(_evenly(attention, MATRIX_LINES))
        distances = [
            _distance_row(f"{metric.capitalize()} H{dim}", heads, metric)
            for metric in PEERS
            for dim, heads in enumerate((h0, h1))
        ]
        ours, theirs = sum(row.ours for row in distances), sum(row.theirs or 0 for row in distances)
        summed = Row("four distances, summed", "the fastest for each", ours, theirs, "pair")
        diagrams = _diagram_row(_evenly(attention, TIMED_LINES))
        public = _public_rows(_evenly(attention, PUBLIC_LINES))
        return [diagrams, *public, *distances, summed, *_scaling_rows(attention), *sentence_rows()]


def sentence_rows() -> list[Row]:
    """`Encoder.attention` beside transformers and gudhi, both loaded, on torch's threads.

    gudhi's generators are only the edges at which a loop is born and dies, and not its cycle.
    """
    encoder, head = rp.Encoder("mbert", device="cpu"), 7
    source, revision = encoder.model.checkpoint.source, encoder.model.checkpoint.revision
    tokenizer = transformers.AutoTokenizer.from_pretrained(source, revision=revision)
    model = transformers.AutoModel.from_pretrained(
        source, revision=revision, attn_implementation="eager"
    )

    @torch.inference_mode()
    def theirs(layer: int) -> Points:
        output = model(**tokenizer(SENTENCE, return_tensors="pt"), output_attentions=True)
        graph = attention_graph(output.attentions[layer][0, head].numpy())
        tree = gudhi.RipsComplex(distance_matrix=graph).create_simplex_tree(max_dimension=2)
        tree.compute_persistence(homology_coeff_field=2)
        tree.flag_persistence_generators()
        return np.reshape(sorted(tree.persistence_intervals_in_dimension(1).tolist()), (-1, 2))

    def ours(layer: int) -> Points:
        return encoder.attention(SENTENCE, layer, head).h1

    found, tokens = [], len(tokenizer(SENTENCE).input_ids)
    for layer in (2, encoder.layers - 1):  # we stop at the layer, so the last is our slowest
        np.testing.assert_allclose(ours(layer), theirs(layer), 0, 1e-5)
        turns = [[best_of(partial(side, layer), 1) for side in (ours, theirs)] for _ in range(15)]
        stage, (own, peers) = f"attention, {tokens} tokens, layer {layer}", np.min(turns, 0)
        found.append(Row(stage, "transformers, then gudhi", own, peers, "sentence"))
    return found


def head_average(attention: list[Attention]) -> Points:
    """The condensed Wasserstein H1 matrix that the language test reads."""
    h1 = _by_head(attention)[1]
    total: Points = np.sum([pairwise(each, Metric.WASSERSTEIN) for each in h1], 0)
    return total / len(h1)


def _evenly(attention: list[Attention], most: int) -> list[Attention]:
    count = min(most, len(attention))
    return [attention[at * len(attention) // count] for at in range(count)]


def _by_head(attention: list[Attention]) -> list[list[PackedDiagrams]]:
    """For H0 and H1, for each head, the diagrams of all the lines."""
    heads, by_line = len(attention[0]), [attention_diagrams(line) for line in attention]
    joined = [PackedDiagrams.concatenate(each) for each in zip(*by_line, strict=True)]
    return [[each.take(range(h, len(each), heads)) for h in range(heads)] for each in joined]


def _time(calls: Iterable[Callable[[], object]], repeats: int = 3) -> float:
    """Short calls are timed one by one, so that some repeat of each escapes other programs."""
    return sum(best_of(call, repeats) for call in calls)


def _agree(what: str, error: float) -> None:
    if not error <= TOLERANCE:
        raise ArithmeticError(f"{what} differs from the peer's by {error:.3g}")


def _diagram_row(attention: list[Attention]) -> Row:
    """ripser gets a twelfth of the graphs, ready made. Our time includes making them."""
    graphs = []
    for at, line in enumerate(attention):
        h0, h1 = attention_diagrams(line, threads=1)
        for head in range(at % 12, len(line), 12):
            graphs.append(attention_graph(line[head]))
            _agree("a diagram", diagram_disagreement(graphs[-1], h0[head], h1[head]))
    ours = _time(partial(attention_diagrams, line, threads=1) for line in attention)
    theirs = _time(partial(reference_diagrams, graph) for graph in graphs)
    return Row("H0 + H1", "ripser", ours / sum(map(len, attention)), theirs / len(graphs), "graph")


def _public_rows(attention: list[Attention]) -> list[Row]:
    """Both sides get the same graphs, ready made: all the heads of a few lines."""
    stacks = [np.stack([attention_graph(head) for head in line]) for line in attention]
    graphs = [graph for stack in stacks for graph in stack]
    # Lengths that float32 cannot hold take a longer way.
    exact = [graph.astype(np.float64) / 3 for graph in graphs]
    figure = [np.load(REFERENCE / "evidence" / "topology.parts.figure1.graph.npy")] * 200
    return [
        _public_row("one matrix a call", graphs),
        _public_row("one matrix a call, float64", exact),
        _public_row("a stack for each line", graphs, lambda: chain(*map(persistence, stacks))),
        _public_row("a list of mixed sizes", graphs, partial(persistence, graphs)),
        _public_row(f"the paper's {len(figure[0])}-token graph", figure),
    ]


def _public_row(
    how: str, graphs: Sequence[Floats], stacked: Callable[[], Any] | None = None
) -> Row:
    def run() -> Any:
        return stacked() if stacked else [persistence(graph) for graph in graphs]

    for graph, diagrams in zip(graphs, run(), strict=True):
        _agree("a diagram", diagram_disagreement(graph, *diagrams))
    # They take turns, so that other programs disturb both alike.
    turns = [(best_of(run), best_of(lambda: list(map(_ripser, graphs)), 1)) for _ in range(5)]
    ours, theirs = map(min, zip(*turns, strict=True))
    return Row(f"persistence, {how}", "ripser", ours / len(graphs), theirs / len(graphs), "graph")


def _distance_row(stage: str, heads: list[PackedDiagrams], metric: Metric) -> Row:
    """We do all the pairs of every head, and the peers a random few of them."""
    rng, lines, pairs = np.random.default_rng(0), len(heads[0]), []
    for diagrams in heads:
        matrix = squareform(pairwise(diagrams, metric))
        for _ in range(PAIRS_PER_HEAD):
            i, j = rng.choice(lines, 2, replace=False)
            pairs.append((diagrams[i].astype(np.float64), diagrams[j].astype(np.float64)))
            _agree(stage, abs(matrix[i, j] - PEERS[metric][TRUSTED[metric]](*pairs[-1])))
    ours = _time(partial(pairwise, diagrams, metric, 1) for diagrams in heads)
    peer = min(PEERS[metric], key=lambda name: _per_pair(PEERS[metric][name], pairs[::12]))
    theirs = _per_pair(PEERS[metric][peer], pairs)
    return Row(stage, peer, ours / (len(heads) * lines * (lines - 1) // 2), theirs, "pair")


def _per_pair(peer: Peer, pairs: list[Pair]) -> float:
    return _time(partial(peer, *pair) for pair in pairs) / len(pairs)


def _scaling_rows(attention: list[Attention]) -> list[Row]:
    """All four distances on every sixth head. An even time per pair means that time goes as N²."""
    h0, h1 = (dim[::6] for dim in _by_head(attention))
    lines = len(attention)

    def per_pair(size: int, count: int, repeats: int = 5) -> float:
        chosen, pairs = np.arange(size) % lines, size * (size - 1) // 2

        def measure(head: int, own: int) -> list[Points]:
            both = h0[head].take(chosen), h1[head].take(chosen)
            return [pairwise(each, metric, own) for each in both for metric in PEERS]

        def run() -> None:
            deque(map_heads(measure, range(len(h0)), 4 * 8 * pairs), maxlen=0)

        with threads(count):
            return best_of(run, repeats) / (len(h0) * pairs)

    one, two, large = per_pair(lines, 1), per_pair(lines, 2), per_pair(4 * lines, 2, 1)
    return [
        Row("four distances, two threads", "one thread", two, one, "pair"),
        Row(f"four distances, N = {4 * lines:,}", f"N = {lines}", large, two, "pair"),
    ]
