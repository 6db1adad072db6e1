"""`told_apart` from the pairs of equal length, beside our whole matrix, on real mBERT."""

import shutil
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import replication as rp
from benchmarks.timing import Row, best_of
from replication._storage.cache import Cache
from replication._terminal import say
from replication.corpus.lines import Lines
from replication.stats.line_distances import LineDistances

LINES = 2000
LANGUAGES = "en", "es", "ru"


def rows(corpus: Path, most: int = LINES) -> list[Row]:
    """Each time includes reading the diagrams from the cache. No distance is ever found there."""
    mined, mbert = rp.mine(corpus, LANGUAGES, per_word=most // 10), rp.Encoder("mbert")
    rank = np.random.default_rng(0).permutation(len(mined))
    many = mined.where(rank < most)
    few = mined.where(rank < len(many) // 10)
    with TemporaryDirectory() as folder:
        encoder = rp.Encoder.of(replace(mbert.model, cache=Cache(Path(folder))), {})

        def distances(lines: Lines, within: str | None) -> LineDistances:
            shutil.rmtree(Path(folder, "distances"), ignore_errors=True)
            return encoder.diagrams(lines).distances(within=within)

        def measure(lines: Lines) -> tuple[float, int]:
            def test() -> rp.Effect:
                return rp.told_apart(distances(lines, "tokens"))

            pairs = len(distances(lines, "tokens").condensed)  # which also stores the diagrams
            seconds, size = best_of(test), _peak_memory(test) / 2**20
            say(f"{len(lines):,} lines, {pairs:,} pairs: {seconds:.2f} s, {size:.0f} MiB at most")
            return seconds, pairs

        (small, fewer), (large, pairs) = measure(few), measure(many)
        whole = best_of(lambda: distances(many, None), 1)
    stage = f"told apart, {len(many):,} lines"
    return [
        Row(stage, "our whole matrix", large, whole, "test"),
        Row(stage, f"{len(few):,} lines", large / pairs, small / fewer, "pair of equal length"),
    ]


def _peak_memory(function: Callable[[], object]) -> int:
    """In bytes, of what the call itself allocates."""
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
