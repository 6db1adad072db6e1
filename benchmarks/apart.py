"""The ABX test on real mBERT: from the pairs of equal length alone, and head by head."""

import shutil
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import replication as rp
from benchmarks.timing import Row, best_of
from replication._storage.cache import Cache
from replication._terminal import say
from replication.corpus.lines import Lines
from replication.stats.line_distances import LineDistances

LINES = 2000
LOOP_LINES = 500  # for the loop over heads, which is slow
LANGUAGES = "en", "es", "ru"


def rows(corpus: Path, most: int = LINES) -> list[Row]:
    """Each time includes reading the diagrams from the cache. No distance is ever found there."""
    many, few = _lines(corpus, most)
    with _mbert() as encoder:

        def distances(lines: Lines, within: str | None) -> LineDistances:
            _forget_distances(encoder)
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
    stage = f"ABX accuracy, {len(many):,} lines"
    return [
        Row(stage, "our whole matrix", large, whole, "test"),
        Row(stage, f"{len(few):,} lines", large / pairs, small / fewer, "pair of equal length"),
    ]


def by_head_rows(corpus: Path, most: int = LINES) -> list[Row]:
    """`by_head` beside a loop over the heads, and beside itself on a tenth of the lines."""
    some, found = _lines(corpus, min(most, LOOP_LINES))[0], {}
    with _mbert() as encoder:
        diagrams = encoder.diagrams(some)

        def at_once() -> None:
            found["ours"] = diagrams.by_head().drop(columns="q")

        def loop() -> None:
            _forget_distances(encoder)
            heads = np.ndindex(encoder.layers, encoder.heads)
            each = {x: rp.told_apart(diagrams.distances(heads=[x], within="tokens")) for x in heads}
            found["theirs"] = rp.table(each)[["estimate", "low", "high", "p"]]

        def per_pair(lines: Lines) -> tuple[float, int]:
            own = encoder.diagrams(lines)
            pairs = len(own.distances(heads=[(0, 0)], within="tokens").condensed)
            peak = _peak_memory(own.by_head)
            return best_of(own.by_head, 1) / pairs, peak

        ours, theirs = best_of(at_once), best_of(loop, 1)
        pd.testing.assert_frame_equal(found["ours"], found["theirs"], check_names=False)
        many, few = _lines(corpus, most)
        (large, peak), (small, _) = per_pair(many), per_pair(few)
    stage, pair = "by_head, {:,} lines", "pair of equal length"
    return [
        Row(stage.format(len(some)), "a loop over distances and told_apart", ours, theirs, "table"),
        Row(stage.format(len(many)), f"{len(few):,} lines", large, small, pair, peak),
    ]


def _lines(corpus: Path, most: int) -> tuple[Lines, Lines]:
    """Up to `most` lines, and a tenth of them."""
    mined = rp.mine(corpus, LANGUAGES, per_word=most // 10)
    rank = np.random.default_rng(0).permutation(len(mined))
    many = mined.where(rank < most)
    return many, mined.where(rank < len(many) // 10)


@contextmanager
def _mbert() -> Iterator[rp.Encoder]:
    """With an empty cache of its own."""
    with TemporaryDirectory() as folder:
        yield rp.Encoder.of(replace(rp.Encoder("mbert").model, cache=Cache(Path(folder))), {})


def _forget_distances(encoder: rp.Encoder) -> None:
    shutil.rmtree(encoder.model.cache.folder / "distances", ignore_errors=True)


def _peak_memory(function: Callable[[], object]) -> int:
    """In bytes, of what the call itself allocates."""
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
