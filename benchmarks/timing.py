"""What every benchmark shares: a stopwatch and a row of the table."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from unittest.mock import patch

from threadpoolctl import threadpool_limits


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


@contextmanager
def threads(count: int) -> Iterator[None]:
    """Our own threads. As in a run, BLAS gets none of its own."""
    with patch("numba.config.NUMBA_NUM_THREADS", count), threadpool_limits(1):
        yield
