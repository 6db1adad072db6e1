"""Going through the heads in turn, so that only a few heads' matrices are ever in memory."""

import numpy as np

from replication._compute import Array
from replication.analysis.sample import Design
from replication.encoders.diagrams import HeadDiagrams
from replication.encoders.head_distances import distances_entry
from replication.evidence.parts import Heads
from replication.settings import Topology
from replication.stats.bootstrap import errors, ratio
from replication.stats.distances import Distances
from replication.topology.distances import Metric, pairwise


def wasserstein(settings: Topology) -> Metric:
    return Metric.WASSERSTEIN if settings.wasserstein_order == 2 else Metric.WASSERSTEIN_1


def measures(settings: Topology) -> list[tuple[Metric, int]]:
    return [(m, dim) for m in (wasserstein(settings), Metric.BOTTLENECK) for dim in (0, 1)]


def head_tests(
    diagrams: HeadDiagrams, lines: Array, design: Design, settings: Topology, inputs: object
) -> Heads:
    """`inputs` names whatever decides the design's shuffles and resamples."""

    def test(state: dict[str, Array], head: int) -> None:
        for dim in (0, 1):
            distances = Distances(pairwise(diagrams.of(head, dim, lines), wasserstein(settings)))
            state["z"][:, dim, head], state["p"][dim, head] = z_and_p(distances, design)

    cache, checkpoint = diagrams.model.cache, diagrams.model.checkpoint
    entry = cache.entry(
        "heads",
        distances_entry(diagrams, lines, measures(settings)).name,
        design.name,
        design.group.tolist(),
        inputs,
    )
    resamples = settings.resamples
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
