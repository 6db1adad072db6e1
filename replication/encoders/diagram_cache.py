"""The persistence diagrams of every attention head on some lines, and the distances between them.

Diagrams, and distances averaged over heads, are computed once and kept in the cache. A sample of
each is checked against a reference library.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import entr

from replication._compute import Array
from replication._compute.threads import map_heads
from replication._storage.cache import digest
from replication._storage.records import pairs_of
from replication._terminal import track
from replication.encoders.checkpoints import versions
from replication.encoders.model import Block, Model, blocks_of
from replication.encoders.settings import CrossCheck, GraphSettings
from replication.encoders.tokens import Tokenized
from replication.stats.permutation import generator
from replication.topology.attention import attention_diagrams, attention_graph
from replication.topology.crosscheck import diagram_disagreement, reference_distance
from replication.topology.distances import Metric, pairwise
from replication.topology.packed import PackedDiagrams

TOLERANCE = 1e-4  # of a cross-check; float32 alone gives about 1e-6
# Raise this whenever a change to the code changes the diagrams of the same attention.
STAGE_VERSION = 2
_LIBRARIES = ("llvmlite", "numba", "ripser", "scipy")  # besides the model's own
_BLOCK_LINES = 20
_CHECKED_HEADS = 12

Measure = tuple[str, int]  # the name of a distance between diagrams, and their homology dimension
_Measured = tuple[list[Array], CrossCheck]  # one head's distances for each measure


def _verify(what: str, error: float) -> float:
    """The error of a cross-check, if it is small enough for the run to go on."""
    if not error <= TOLERANCE:
        raise ArithmeticError(f"{what} differs from the reference library's by {error:.3g}")
    return error


@dataclass
class HeadDiagrams:
    """The diagrams of each word's lines, computed or read when first asked for.

    The model must be able to read every line. Lines go by number, in the order of `words`.
    """

    model: Model
    settings: GraphSettings
    words: Sequence[Block]
    crosschecks: dict[str, CrossCheck] = field(default_factory=dict)  # one for each computation

    @property
    def shape(self) -> tuple[int, int]:
        """The layers, and the heads in each. Heads are numbered layer by layer."""
        return self.model.checkpoint.layers, self.model.checkpoint.heads

    @property
    def heads(self) -> int:
        return self.shape[0] * self.shape[1]

    @cached_property
    def identity(self) -> str:
        return digest([self._entry(block).name for block in self._blocks])

    def load(self) -> list[PackedDiagrams]:
        """H0 and H1, by line and then by head."""
        return self._diagrams

    def of(self, head: int, dim: int, lines: Array) -> PackedDiagrams:
        return self.load()[dim].take(lines * self.heads + head)

    def entropy(self) -> Array:
        """(line, head): the mean entropy of a head's rows."""
        return np.concatenate([block["entropy"] for block in self._stored])

    def crosscheck(self) -> CrossCheck:
        errors = [block["error"] for block in self._stored]
        return CrossCheck(diagrams=len(errors), diagram_error=max(errors))

    def head_average(
        self, strata: list[Array], measures: list[Measure], label: str, heads: list[int]
    ) -> Array:
        """(measure, pair): the mean distance over `heads`, or over all heads if that is empty.

        The pairs are those within each stratum of lines, in pdist order, one stratum after another.
        Only a few heads' distances are ever in memory. `label` names the progress bar.
        """
        entry = self._mean_entry(strata, measures, heads)
        chosen, pairs = heads or range(self.heads), sum(pairs_of(len(x)) for x in strata)
        measure = partial(self._measure, entry.name, strata, measures, chosen)

        def add(state: dict[str, Any], measured: _Measured) -> None:
            for total, matrix in zip(state["sum"], measured[0], strict=True):
                total += matrix
            state["check"] = (CrossCheck(**state["check"]) + measured[1]).model_dump()

        start, cache = {"sum": np.zeros((len(measures), pairs)), "check": {}}, self.model.cache
        state = cache.fold(entry, f"distances, {label}", len(chosen), start, add, measure)
        self.crosschecks[entry.name] = CrossCheck(**state["check"])
        mean: Array = (state["sum"] / len(chosen)).astype(np.float32)
        return mean

    def each_head(self, strata: list[Array], measure: Measure) -> Iterator[Array]:
        """Each head's own distances in turn, as `head_average` gives them. They are not kept."""
        purpose, heads = self._mean_entry(strata, [measure], []).name, range(self.heads)
        measured = self._measure(purpose, strata, [measure], heads, heads)
        return (own[0].astype(np.float32) for own, _ in track(measured, "heads", self.heads))

    def _measure(
        self,
        purpose: str,
        strata: list[Array],
        measures: list[Measure],
        heads: Sequence[int],
        steps: range,
    ) -> Iterable[_Measured]:
        """The distances of `heads[step]` for each step, with the cross-checks of a sample."""
        checked = generator(0, purpose).permutation(len(heads))[:_CHECKED_HEADS]
        lines, counts = np.concatenate(strata), np.array([len(each) for each in strata])

        def measure(step: int, threads: int) -> _Measured:
            matrices, check = [], CrossCheck() if step else self.crosscheck()
            own = {dim: self.of(heads[step], dim, lines) for dim in {dim for _, dim in measures}}
            for metric, dim in measures:
                matrices.append(pairwise(own[dim], Metric(metric), threads, counts))
                if step in checked:
                    rng = generator(step, purpose, dim, metric)
                    check += _check_a_pair(own[dim], Metric(metric), counts, matrices[-1], rng)
            return matrices, check

        if steps:
            self.load()  # here, so that the threads do not all start on it
        return map_heads(measure, steps, 8 * len(measures) * sum(map(pairs_of, counts)))

    def _mean_entry(self, strata: list[Array], measures: list[Measure], heads: list[int]) -> Path:
        lines = (each.tolist() for each in strata)
        return self.model.cache.entry("distances", self.identity, *lines, measures, heads)

    @cached_property
    def _blocks(self) -> list[Block]:
        return blocks_of(self.words, _BLOCK_LINES)

    @cached_property
    def _diagrams(self) -> list[PackedDiagrams]:
        stored = [block["diagrams"] for block in self._stored]
        return [
            PackedDiagrams.concatenate([PackedDiagrams(**each[dim]) for each in stored])
            for dim in (0, 1)
        ]

    @cached_property
    def _stored(self) -> list[dict[str, Any]]:
        stored = [self.model.cache.get(self._entry(block)) for block in self._blocks]
        if missing := [x for x, each in zip(self._blocks, stored, strict=True) if each is None]:
            model, label = self.model.in_float32(), "attention and diagrams"
            depth, limit = model.checkpoint.layers, self.settings.max_tokens
            computed = iter(model.run(depth, missing, limit, _attention, self._store, label))
            stored = [each or next(computed) for each in stored]
        return stored

    def _entry(self, block: Block) -> Path:
        stage = STAGE_VERSION, versions(*_LIBRARIES), self.settings.model_dump()
        model = self.model.in_float32()
        return model.cache.entry("diagrams", model.identity, stage, digest(block))

    def _store(self, block: Block, lines: Tokenized, weights: list[Array]) -> dict[str, Any]:
        """Compute a block's diagrams and entropies, cross-check one diagram, and cache them."""
        entry = self._entry(block)
        diagrams, entropy = [], np.empty((len(lines), self.heads), np.float32)
        rng = generator(0, entry.name)
        checked_line, checked_head = rng.integers([len(lines), self.heads]).tolist()
        for at, (line, attention) in enumerate(zip(filter(None, lines), weights, strict=True)):
            entropy[at] = entr(attention).sum(2).mean(1)
            attention = self.settings.weights(attention, line.written)
            h0, h1 = attention_diagrams(attention, self.settings.cutoff, threads=1)
            diagrams.append((h0, h1))
            if at == checked_line:
                graph = attention_graph(attention[checked_head], self.settings.cutoff)
                error = diagram_disagreement(graph, h0[checked_head], h1[checked_head])
        by_dim = zip(*diagrams, strict=True)
        stored = {
            "diagrams": [vars(PackedDiagrams.concatenate(each)) for each in by_dim],
            "entropy": entropy,
            "error": _verify("a diagram", error),
        }
        self.model.cache.put(entry, stored)
        return stored


def _attention(engine: Any, lines: Tokenized) -> list[Array]:
    found = dict(engine.attention(lines))
    return [found[at] for at in range(len(lines))]


def _check_a_pair(
    diagrams: PackedDiagrams, metric: Metric, counts: Array, distances: Array, rng: Generator
) -> CrossCheck:
    """Compare a random one of what `pairwise` gave with the reference library's distance."""
    pairs = counts * (counts - 1) // 2
    stratum = rng.choice(len(counts), p=pairs / pairs.sum())
    size, first = counts[stratum], counts[:stratum].sum()
    i, j = sorted(rng.choice(size, 2, replace=False))
    ours = distances[pairs[:stratum].sum() + i * (2 * size - i - 3) // 2 + j - 1]
    error = abs(ours - reference_distance(diagrams[first + i], diagrams[first + j], metric))
    return CrossCheck(distances=1, distance_error=_verify(f"a {metric} distance", float(error)))
