"""What every benchmark shares: a stopwatch and a row of the table."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar
from unittest.mock import patch

from threadpoolctl import threadpool_limits

Result = TypeVar("Result")


@dataclass(frozen=True)
class Row:
    """Our time beside a peer's, in seconds per `unit`."""

    stage: str
    peer: str
    ours: float
    theirs: float | None
    unit: str
    peak: int | None = None  # bytes of memory


def best_of(function: Callable[[], object], repeats: int = 3) -> float:
    """The shortest wall time of several calls: noise only ever adds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def alone(function: Callable[..., Result], *arguments: object) -> tuple[Result, int]:
    """What it gives in a new process, and that process's peak resident bytes."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result(), pool.submit(_own_peak).result()


def _own_peak() -> int:
    """From Linux's /proc: getrusage would count the parent process's peak as well."""
    status = Path("/proc/self/status").read_text()
    return 1024 * int(status.partition("VmHWM:")[2].split()[0])


@contextmanager
def threads(count: int) -> Iterator[None]:
    """Our own threads. As in a run, BLAS gets none of its own."""
    with patch("numba.config.NUMBA_NUM_THREADS", count), threadpool_limits(1):
        yield
