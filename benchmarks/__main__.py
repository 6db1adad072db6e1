"""`make bench`: our stages beside their peers or floors. A peer's differing answer stops it."""

import argparse
import platform
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from tabulate import tabulate

from benchmarks import apart, commands, grid, language, mining, sample, topology, vectors, whole_run
from benchmarks.timing import Row
from replication._compute import Array
from replication._compute.threads import thread_count
from replication._storage import SAMPLE
from replication._terminal import say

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
    "grid": grid.rows,
    "commands": commands.rows,
}


def _duration(seconds: float) -> str:
    units = (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9))
    name, size = next((unit for unit in units if seconds >= unit[1]), units[-1])
    return f"{seconds / size:.3g} {name}" if seconds < 100 else f"{seconds:,.0f} s"


def _cells(row: Row) -> Iterator[str]:
    yield from (row.stage, row.unit, _duration(row.ours))
    yield f"{row.peak / 1e9:.2f} GB" if row.peak else ""
    if row.theirs:
        ratio, way = max((row.theirs / row.ours, "fast"), (row.ours / row.theirs, "long"))
        yield from (row.peer, _duration(row.theirs), f"{ratio:,.{2 * (ratio < 10)}f}× as {way}")


def main() -> None:
    every = [*STAGES, "apart", "by_head", "run"]
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=every, default=every)
    parser.add_argument("--corpus", type=Path, default=SAMPLE, help="what apart and by_head read")
    parser.add_argument("--profile", default="sample", help="the name or file of what run runs")
    parser.add_argument("--recorded", metavar="RUN", help="run reads this run's times instead")
    options, rows = parser.parse_args(), []
    stages = STAGES | {"apart": partial(apart.rows, options.corpus)}
    stages["by_head"] = partial(apart.by_head_rows, options.corpus)
    stages["run"] = partial(whole_run.rows, options.profile)
    if options.recorded:
        stages["run"] = partial(whole_run.recorded, options.recorded)
    torch.set_num_threads(1)  # as in a run, where each of our threads has a batch of its own
    for name in dict.fromkeys(options.only):
        say(f"measuring: {name}")
        rows += stages[name]()
    print(f"{platform.machine()}, {thread_count()} cores, Python {platform.python_version()}\n")
    headers = "Stage", "Per", "Ours", "Peak memory", "Beside", "Theirs", "Ours is"
    print(tabulate([[*_cells(row), "", "", ""][: len(headers)] for row in rows], headers, "github"))


if __name__ == "__main__":
    main()
