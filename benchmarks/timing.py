"""What every benchmark shares: a stopwatch and a row of the table."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """Our time beside a peer's, in seconds per `unit`."""

    stage: str
    peer: str
    ours: float
    theirs: float
    unit: str


def best_of(function: Callable[[], object], repeats: int = 3) -> float:
    """The shortest wall time of several calls: noise only ever adds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)
