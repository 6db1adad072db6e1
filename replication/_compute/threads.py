"""Threads that cannot change a result.

Work is cut into pieces that do not depend on the number of threads, and each piece runs on one
thread, so every sum is taken in the same order on any machine size.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numba

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_count() -> int:
    """The usable cores, or NUMBA_NUM_THREADS."""
    return int(numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]


def thread_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int = 0, held: int = 0
) -> Iterator[Result]:
    """Results in order. With `held`, no more than that many are begun and not yet taken."""
    pool = ThreadPoolExecutor(threads or thread_count())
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
