"""Going through the heads in turn, so that only a few heads' matrices are ever in memory."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from replication.analysis.sample import Design
from replication.evidence.parts import Heads
from replication.evidence.provenance import CrossCheck
from replication.stats.bootstrap import errors, ratio
from replication.stats.distances import Distances
from replication.stats.seeds import generator
from replication.studies.diagrams import HeadDiagrams, verify
from replication.topology.crosscheck import reference_distance
from replication.topology.diagrams import Diagrams
from replication.topology.distances import Metric, pairwise
from replication.topology.threads import map_heads
from replication.trees import Array

_CHECKED_HEADS = 12
Measured = tuple[dict[tuple[int, int], Array], CrossCheck]  # a head's four matrices


def wasserstein(diagrams: HeadDiagrams) -> Metric:
    return Metric.WASSERSTEIN if diagrams.settings.wasserstein_order == 2 else Metric.WASSERSTEIN_1


def distances_entry(diagrams: HeadDiagrams, lines: Array) -> Path:
    inputs = diagrams.identity, lines.tolist(), wasserstein(diagrams)
    return diagrams.model.cache.entry("distances", *inputs)


def head_average(diagrams: HeadDiagrams, lines: Array, label: str) -> tuple[Array, CrossCheck]:
    """(metric, dimension, pair) mean distances, and how a sample compares with the references."""
    entry = distances_entry(diagrams, lines)
    checked = generator(0, entry.name).permutation(diagrams.heads)[:_CHECKED_HEADS]
    pairs = len(lines) * (len(lines) - 1) // 2

    def measure(head: int, threads: int) -> Measured:
        matrices, check = {}, CrossCheck() if head else diagrams.crosscheck()
        for dim in (0, 1):
            own = diagrams.of(head, dim, lines)
            for at, metric in enumerate((wasserstein(diagrams), Metric.BOTTLENECK)):
                matrices[at, dim] = pairwise(own, metric, threads)
                if head in checked:
                    rng = generator(head, entry.name, dim, metric)
                    check += _check_a_pair(own, metric, matrices[at, dim], rng)
        return matrices, check

    def measure_all(heads: range) -> Iterable[Measured]:
        if heads:
            diagrams.load()  # here, so that the threads do not all start on it
        return map_heads(measure, heads, 4 * 8 * pairs)

    def add(state: dict[str, Any], measured: Measured) -> None:
        for cell, matrix in measured[0].items():
            state["sum"][cell] += matrix
        state["check"] = (CrossCheck(**state["check"]) + measured[1]).model_dump()

    start, cache = {"sum": np.zeros((2, 2, pairs)), "check": {}}, diagrams.model.cache
    state = cache.fold(entry, f"distances, {label}", diagrams.heads, start, add, measure_all)
    return (state["sum"] / diagrams.heads).astype(np.float32), CrossCheck(**state["check"])


def _check_a_pair(
    diagrams: Diagrams, metric: Metric, distances: Array, rng: np.random.Generator
) -> CrossCheck:
    size = len(diagrams)
    i, j = sorted(rng.choice(size, 2, replace=False))
    ours = distances[i * (2 * size - i - 3) // 2 + j - 1]
    error = abs(ours - reference_distance(diagrams[i], diagrams[j], metric))
    return CrossCheck(distances=1, distance_error=verify(f"a {metric} distance", float(error)))


def head_tests(diagrams: HeadDiagrams, lines: Array, design: Design, inputs: object) -> Heads:
    """`inputs` names whatever decides the design's shuffles and resamples."""

    def test(state: dict[str, Array], head: int) -> None:
        for dim in (0, 1):
            distances = Distances(pairwise(diagrams.of(head, dim, lines), wasserstein(diagrams)))
            state["z"][:, dim, head], state["p"][dim, head] = z_and_p(distances, design)

    cache, checkpoint = diagrams.model.cache, diagrams.model.checkpoint
    entry = cache.entry(
        "heads", distances_entry(diagrams, lines).name, design.name, design.group.tolist(), inputs
    )
    resamples = diagrams.settings.resamples
    start = {"z": np.zeros((1 + resamples, 2, diagrams.heads)), "p": np.zeros((2, diagrams.heads))}
    state = cache.fold(entry, "a test in each head", diagrams.heads, start, test)
    shape = 2, checkpoint.layers, checkpoint.heads
    z, p = state["z"].reshape(-1, *shape), state["p"].reshape(shape)
    return Heads(lines=len(lines), z=z[0], p=p, resampled_z=z[1:].astype(np.float32))


def z_and_p(distances: Distances, design: Design) -> tuple[Array, float]:
    """z for the sample and for each resample of it, all against the sample's null; and p."""
    test = design.test(distances)
    within, between = design.within_and_between(distances)
    resampled = test.z + np.nan_to_num(ratio(errors(between - within), test.null.std()))
    return np.concatenate([[test.z], resampled]), test.p
