"""Threads that cannot change a result.

Work is cut into pieces that do not depend on the number of threads, and each piece runs on one
thread, so every sum is taken in the same order on any machine size.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numba

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORKER = "replication-worker"


def thread_count() -> int:
    """The usable cores, or NUMBA_NUM_THREADS."""
    return int(numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]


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
