"""`make bench`: our stages beside the fastest peers. A peer's differing answer stops it."""

import argparse
import platform
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from tabulate import tabulate

from benchmarks import apart, language, mining, sample, topology, vectors
from benchmarks.timing import Row
from replication._compute import Array
from replication._compute.threads import thread_count
from replication._storage.paths import SAMPLE
from replication._terminal.progress import say

_by_language = cache(sample.attention_by_language)


def _attention() -> list[Array]:
    return [line for lines in _by_language() for line in lines]


def _language() -> list[Row]:
    labels = np.repeat(np.arange(len(_by_language())), list(map(len, _by_language())))
    return language.rows(topology.head_average(_attention()), labels)


STAGES: dict[str, Callable[[], list[Row]]] = {
    "topology": lambda: topology.rows(_attention()),
    "language": _language,
    "vectors": vectors.rows,
    "mining": mining.rows,
}


def _duration(seconds: float) -> str:
    units = (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9))
    name, size = next((unit for unit in units if seconds >= unit[1]), units[-1])
    return f"{seconds / size:.3g} {name}"


def _cells(row: Row) -> Iterator[str]:
    yield from (row.stage, row.unit, _duration(row.ours), row.peer, _duration(row.theirs))
    ratio = row.theirs / row.ours
    yield f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.2f}×"


def main() -> None:
    every = [*STAGES, "apart"]
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=every, default=every)
    parser.add_argument("--corpus", type=Path, default=SAMPLE, help="the text that apart reads")
    options, rows = parser.parse_args(), []
    stages = STAGES | {"apart": partial(apart.rows, options.corpus)}
    chosen = dict.fromkeys(options.only)
    torch.set_num_threads(1)  # as in a run, where each of our threads has a batch of its own
    for name in chosen:
        say(f"measuring: {name}")
        rows += stages[name]()
    print(f"{platform.machine()}, {thread_count()} cores, Python {platform.python_version()}\n")
    headers = "Stage", "Per", "Ours", "Beside", "Theirs", "Speed-up"
    print(tabulate(map(_cells, rows), headers, "github"))
    if "mining" in chosen:
        small, large = (size / 2**20 for size in mining.peak_memory())
        print(f"\nMining's peak memory: {small:.0f} MiB, and {large:.0f} MiB on ten times the text")


if __name__ == "__main__":
    main()
