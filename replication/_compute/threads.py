"""Threads that cannot change a result.

Work is cut into pieces that do not depend on the number of threads, and each piece runs on one
thread, so every sum is taken in the same order on any machine size.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

import numba

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORKER = "replication-worker"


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
