"""`rp.grid` on made-up arrays, beside rsatoolbox doing the same bootstrap and comparisons."""

from functools import partial
from importlib import import_module
from itertools import product

import numpy as np
import pandas as pd

import replication as rp
from benchmarks.timing import Row, alone, best_of, threads
from replication._compute import Array
from replication.rsa.cells import Cells

LANGUAGES, CONCEPTS, LINES, WIDTH, RESAMPLES = 20, 11, 200, 768, 500
_PEER_RESAMPLES = 4  # each takes it as long as the next
_HEADLINE = "delta", "signature", "same_language", "language_accuracy", "accuracy_lead"
_THE_REST = "without_each_concept", "in_each_fifth", "reliability"


def rows() -> list[Row]:
    found = [_beside_rsatoolbox()]
    for stage, effects in {"headline effects": _HEADLINE, "all": _HEADLINE + _THE_REST}.items():
        seconds, peak = alone(_seconds, LANGUAGES, LINES, effects)
        found.append(Row(f"grid, {stage}", "", seconds, None, "grid", peak))
    (few, _), (many, peak) = (alone(_seconds, 4, n, _HEADLINE) for n in (LINES, 10 * LINES))
    stage = f"grid, 4 languages, {10 * LINES:,} lines a word"
    return [*found, Row(stage, f"{LINES} lines a word", many, few, "grid", peak)]


def _array(languages: int, lines: int, encoder: int) -> Array:
    """(language, concept, line, width). Each line's mean is 0, so its r is its cosine."""
    centres = np.random.default_rng(0).standard_normal((languages, CONCEPTS, 1, WIDTH), np.float32)
    rng = np.random.default_rng(1 + encoder)
    array: Array = rng.standard_normal((languages, CONCEPTS, lines, WIDTH), np.float32)
    array += centres / 10
    array -= array.mean(-1, keepdims=True)
    return array


def _inputs(languages: int, lines: int) -> tuple[rp.Lines, list[rp.Vectors]]:
    places = product(range(languages), range(CONCEPTS), range(lines))
    table = pd.DataFrame(
        [(f"l{a}", f"c{b}", f"word {a} {b} {c}", 0, 4) for a, b, c in places],
        columns=["language", "concept", "text", "start", "end"],
    )
    text = rp.Lines.from_table(table)
    return text, [
        rp.Vectors.from_array(text, _array(languages, lines, at).reshape(-1, WIDTH), name)
        for at, name in enumerate("ab")
    ]


def _seconds(languages: int, lines: int, effects: tuple[str, ...]) -> float:
    def run() -> None:
        grid = rp.grid(*given)
        for name in effects:
            getattr(grid, name)

    given = _inputs(languages, lines)
    return best_of(run, 2)


def _beside_rsatoolbox() -> Row:
    rsa, rng = import_module("rsatoolbox"), np.random.default_rng(0)
    cells, word = Cells.of(LANGUAGES, "ab"), np.repeat(np.arange(CONCEPTS), LINES)
    given, arrays = _inputs(LANGUAGES, LINES), [_array(LANGUAGES, LINES, at) for at in (0, 1)]

    def rdm(vectors: Array) -> object:
        data = rsa.data.Dataset(vectors - vectors.mean(0), obs_descriptors={"word": word})
        return rsa.rdm.calc_rdm(data, "correlation", "word")

    def delta(drawn: Array) -> float:
        rdms = rsa.rdm.concat([rdm(x[at, word, drawn]) for at in range(LANGUAGES) for x in arrays])
        return float(cells.advantage(rsa.rdm.compare(rdms, rdms, "spearman")))

    with threads(1):
        exact = delta(np.tile(np.arange(LINES), CONCEPTS))
        np.testing.assert_allclose(
            rp.grid(*given, resamples=20).delta.estimate or 0, exact, 0, 1e-5
        )
        ours = best_of(lambda: rp.grid(*given, resamples=RESAMPLES).delta, 2)
        theirs = best_of(partial(delta, rng.integers(LINES, size=len(word))), _PEER_RESAMPLES)
    return Row("grid, Δ with its interval", "rsatoolbox", ours, theirs * (1 + RESAMPLES), "grid")
