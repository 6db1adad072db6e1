"""The language test in each attention head."""

import numpy as np

from replication._compute import Array
from replication.papers.attention_loops.records import Heads
from replication.papers.attention_loops.sample import matched_design
from replication.papers.attention_loops.settings import TopologySettings
from replication.papers.attention_loops.study import TopologyStudy
from replication.stats.bootstrap import errors, ratio
from replication.stats.design import Design, Draws, numbered
from replication.stats.distances import Distances
from replication.suite.computing.run import Run


def head_tests(run: Run[TopologySettings]) -> Heads:
    """On the Wasserstein distances of the length-matched lines."""
    from replication.topology.distances import Metric, pairwise

    study, metric = run.shared(TopologyStudy), Metric(run.settings.wasserstein)
    selection = study.selection()
    rows, diagrams = selection.matched_rows(), study.diagrams(selection.lines).stored
    draws = Draws(run.seed, run.profile.permutations, run.settings.resamples)
    language, tokens = numbered(selection.languages[rows]), selection.counts[rows, 0]
    design = matched_design("color", language, tokens, draws)

    def test(state: dict[str, Array], head: int) -> None:
        for dim in (0, 1):
            distances = Distances(pairwise(diagrams.of(head, dim, rows), metric))
            state["z"][:, dim, head], state["p"][dim, head] = z_and_p(distances, design)

    inputs = diagrams.identity, rows.tolist(), language.tolist(), metric, draws
    heads, entry = diagrams.heads, run.entry("heads", *inputs)
    start = {"z": np.zeros((1 + draws.resamples, 2, heads)), "p": np.zeros((2, heads))}
    state = run.cache.fold(entry, "a test in each head", heads, start, test)
    shape = 2, study.encoder.layers, study.encoder.heads
    z, p = state["z"].reshape(-1, *shape), state["p"].reshape(shape)
    concepts = list(dict.fromkeys(word.concept for word in selection.lines.by_word))
    return Heads(
        lines=len(rows), concepts=concepts, z=z[0], p=p, resampled_z=z[1:].astype(np.float32)
    )


def z_and_p(distances: Distances, design: Design) -> tuple[Array, float]:
    """z for the sample and for each resample of it, all against the sample's null; and p."""
    test = design.test(distances)
    within, between = design.within_and_between(distances)
    # If every shuffle gives the same value, their spread is rounding and cannot scale anything.
    spread = test.null.std() * (test.null.std() > distances.tolerance)
    resampled = test.z + np.nan_to_num(ratio(errors(between - within), spread))
    return np.concatenate([[test.z], resampled]), test.p
