"""The language test in each attention head."""

from collections.abc import Iterable

import numpy as np

from replication._compute import Array
from replication.authoring import Run
from replication.papers.attention_loops.records import Heads
from replication.papers.attention_loops.sample import matched_design
from replication.papers.attention_loops.settings import TopologySettings
from replication.papers.attention_loops.study import TopologyStudy
from replication.stats.bootstrap import errors, ratio
from replication.stats.design import Design, Draws, numbered
from replication.stats.distances import Distances

_Tested = tuple[int, list[tuple[Array, float]]]  # a head, and its z and p in each dimension
_ROUNDING = 1e-5  # of float32 sums, as a share of the largest


def head_tests(run: Run[TopologySettings]) -> Heads:
    """On the Wasserstein distances of the length-matched lines."""
    from replication.topology.distances import Metric, pairwise
    from replication.topology.threads import map_heads

    study, metric = run.shared(TopologyStudy), Metric(run.settings.wasserstein)
    selection = study.selection()
    rows, diagrams = selection.matched_rows(), study.diagrams(selection.lines).stored
    draws = Draws(run.seed, run.profile.permutations, run.settings.resamples)
    language, tokens = numbered(selection.languages[rows]), selection.counts[rows, 0]
    design = matched_design("color", language, tokens, draws)

    def test(head: int, threads: int) -> _Tested:
        matrices = (pairwise(diagrams.of(head, dim, rows), metric, threads) for dim in (0, 1))
        return head, [z_and_p(Distances(matrix), design) for matrix in matrices]

    def test_all(heads: range) -> Iterable[_Tested]:
        if heads:  # here, so that the threads do not all start on these
            _ = diagrams.load(), design.labellings, design.resampling
        return map_heads(test, heads, 32 * len(rows) ** 2)

    def add(state: dict[str, Array], tested: _Tested) -> None:
        head, by_dim = tested
        for dim, (z, p) in enumerate(by_dim):
            state["z"][:, dim, head], state["p"][dim, head] = z, p

    inputs = diagrams.identity, rows.tolist(), language.tolist(), metric, draws
    heads, entry = diagrams.heads, run.entry("heads", *inputs)
    start = {"z": np.zeros((1 + draws.resamples, 2, heads)), "p": np.zeros((2, heads))}
    state = run.cache.fold(entry, "a test in each head", heads, start, add, test_all)
    shape = 2, study.encoder.layers, study.encoder.heads
    z, p = state["z"].reshape(-1, *shape), state["p"].reshape(shape)
    concepts = list(dict.fromkeys(word.concept for word in selection.lines.by_word))
    resampled = z[1:][differ_from_the_sample(design)].astype(np.float32)
    return Heads(lines=len(rows), concepts=concepts, z=z[0], p=p, resampled_z=resampled)


def differ_from_the_sample(design: Design) -> Array:
    """Which resamples to keep: all of them, if no line can vary.

    Among few lines, a resample can draw each line once. All its errors are then 0, and it
    cannot rank heads that differ by no more than their noise.
    """
    moved = np.asarray(design.resampling.noise.any(0))
    return moved | ~moved.any()


def z_and_p(distances: Distances, design: Design) -> tuple[Array, float]:
    """z for the sample and for each resample of it, all against the sample's null; and p."""
    test = design.test(distances)
    within, between = design.within_and_between(distances)
    # If every shuffle gives the same value, their spread is rounding and cannot scale anything.
    spread = test.null.std() * (test.null.std() > distances.tolerance)
    error = np.nan_to_num(ratio(errors(between - within), spread))
    # A resample that moves none of a head's few loops must give exactly z, also once stored in
    # float32. Otherwise rounding would rank that head above or below all the heads without loops.
    error[np.abs(error) < _ROUNDING * np.abs(error).max()] = 0
    z = float(np.float32(test.z))
    return np.concatenate([[z], z + error]), test.p
