"""Running work on several threads, in ways that cannot change a result.

Each piece of work runs on one thread, and results come back in order. No sum is cut in a way that
depends on the number of threads, so it is taken in the same order on any machine size.

The kernels release the GIL, so plain threads serve. Unlike numba's `prange`, they start no OpenMP
runtime that could clash with another library's.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar

import numba
import numpy as np
from numpy.typing import ArrayLike

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORKER = "replication-worker"
# Work is only estimated, so a thread that finishes early must find another range waiting.
_RANGES_PER_THREAD = 8
_HELD_BYTES = 2**30


def thread_count() -> int:
    """NUMBA_NUM_THREADS, or else the usable cores."""
    config: Any = numba.config
    threads = int(config.NUMBA_NUM_THREADS)
    is_chosen = "NUMBA_NUM_THREADS" in os.environ or threads != config.NUMBA_DEFAULT_NUM_THREADS
    return threads if is_chosen else _usable_cores()


@cache
def _usable_cores() -> int:
    """numba counts the host's cores even where a container's quota allows only a few."""
    import joblib

    return int(joblib.cpu_count())


def thread_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int = 0, held: int = 0
) -> Iterator[Result]:
    """Results in order. With `held`, no more than that many are begun and not yet taken."""
    pool = ThreadPoolExecutor(threads or thread_count(), _WORKER)
    begun: deque[Future[Result]] = deque()
    try:
        for item in items:
            begun.append(pool.submit(function, item))
            if len(begun) == held:
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)  # Ctrl-C must not wait for the whole queue


def share_out(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`thread_map` for short computations. A worker does them alone, as the cores are taken."""
    threads = min(thread_count(), len(items))
    if threads < 2 or threading.current_thread().name.startswith(_WORKER):
        return [function(item) for item in items]
    return list(thread_map(function, items, threads))


def map_ranges(
    task: Callable[[int, int], Result], work: ArrayLike, threads: int | None, most: float = np.inf
) -> list[Result]:
    """Call `task(start, stop)` on consecutive ranges of about equal `work`; results in order.

    Ctrl-C is noticed only between calls, so a range of several items has about `most` work at most.
    """
    workers = threads or thread_count()
    done = np.cumsum(work)
    if not done.any():
        return []
    ranges = max(1 if workers == 1 else workers * _RANGES_PER_THREAD, int(done[-1] / most))
    if ranges == 1 or len(done) == 1:
        return [task(0, len(done))]
    shares = np.linspace(0, done[-1], min(ranges, 8 * len(done)), endpoint=False)
    cuts = sorted({0, *np.searchsorted(done, shares, side="right").tolist(), len(done)})
    if workers == 1:
        return [task(*bounds) for bounds in pairwise(cuts)]
    return list(thread_map(lambda bounds: task(*bounds), pairwise(cuts), workers))


def map_heads(
    task: Callable[[int, int], Result], heads: Iterable[int], size: int
) -> Iterator[Result]:
    """`task(head, threads)` for each head, in order. A result takes `size` bytes.

    Threads that fill one matrix fight over its cache lines, so each takes a head of its own. They
    share one only when the results are too large to hold so many.
    """
    threads = thread_count()
    held = min(max(_HELD_BYTES // max(size, 1), 1), threads * _RANGES_PER_THREAD)
    workers = min(threads, held)
    return thread_map(lambda head: task(head, -(-threads // workers)), heads, workers, held)
