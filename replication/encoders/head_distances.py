"""Distances between lines, averaged over heads. Only a few heads' matrices are ever in memory."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from replication._compute import Array
from replication.encoders.diagrams import HeadDiagrams, verify
from replication.encoders.records import CrossCheck
from replication.stats.seeds import generator
from replication.topology.crosscheck import reference_distance
from replication.topology.diagrams import Diagrams
from replication.topology.distances import Metric, pairwise
from replication.topology.threads import map_heads

Measure = tuple[Metric, int]  # a distance between diagrams, and their homology dimension
_Measured = tuple[list[Array], CrossCheck]  # one head's matrix for each measure
_CHECKED_HEADS = 12


def distances_entry(
    diagrams: HeadDiagrams,
    blocks: Sequence[Array],
    measures: Sequence[Measure],
    heads: Sequence[int] = (),
) -> Path:
    inputs = diagrams.identity, *(block.tolist() for block in blocks), list(measures), list(heads)
    return diagrams.model.cache.entry("distances", *inputs)


def head_average(
    diagrams: HeadDiagrams,
    blocks: Sequence[Array],
    measures: Sequence[Measure],
    label: str,
    heads: Sequence[int] = (),
) -> tuple[Array, CrossCheck]:
    """(measure, pair) means over `heads` or all heads, and a sample's check against references.

    The pairs are those within each block of lines, in pdist order, one block after another.
    """
    entry = distances_entry(diagrams, blocks, measures, heads)
    chosen = list(heads or range(diagrams.heads))
    checked = generator(0, entry.name).permutation(len(chosen))[:_CHECKED_HEADS]
    lines, counts = np.concatenate(blocks), np.array([len(block) for block in blocks])
    pairs = int((counts * (counts - 1) // 2).sum())

    def measure(step: int, threads: int) -> _Measured:
        matrices, check = [], CrossCheck() if step else diagrams.crosscheck()
        own = {dim: diagrams.of(chosen[step], dim, lines) for dim in {dim for _, dim in measures}}
        for metric, dim in measures:
            matrices.append(pairwise(own[dim], metric, threads, counts))
            if step in checked:
                rng = generator(step, entry.name, dim, metric)
                check += _check_a_pair(own[dim], metric, counts, matrices[-1], rng)
        return matrices, check

    def measure_all(steps: range) -> Iterable[_Measured]:
        if steps:
            diagrams.load()  # here, so that the threads do not all start on it
        return map_heads(measure, steps, 8 * len(measures) * pairs)

    def add(state: dict[str, Any], measured: _Measured) -> None:
        for total, matrix in zip(state["sum"], measured[0], strict=True):
            total += matrix
        state["check"] = (CrossCheck(**state["check"]) + measured[1]).model_dump()

    start, cache = {"sum": np.zeros((len(measures), pairs)), "check": {}}, diagrams.model.cache
    state = cache.fold(entry, f"distances, {label}", len(chosen), start, add, measure_all)
    return (state["sum"] / len(chosen)).astype(np.float32), CrossCheck(**state["check"])


def _check_a_pair(
    diagrams: Diagrams, metric: Metric, counts: Array, distances: Array, rng: np.random.Generator
) -> CrossCheck:
    pairs = counts * (counts - 1) // 2
    block = rng.choice(len(counts), p=pairs / pairs.sum())
    size, first = counts[block], counts[:block].sum()
    i, j = sorted(rng.choice(size, 2, replace=False))
    ours = distances[pairs[:block].sum() + i * (2 * size - i - 3) // 2 + j - 1]
    error = abs(ours - reference_distance(diagrams[first + i], diagrams[first + j], metric))
    return CrossCheck(distances=1, distance_error=verify(f"a {metric} distance", float(error)))
