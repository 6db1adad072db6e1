"""Share out the work of kernels that release the GIL.

Plain threads, unlike numba's `prange`, start no OpenMP runtime that could clash with another's.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from replication._compute.threads import thread_count, thread_map
from replication.errors import InputError

T = TypeVar("T")

# Work is only estimated, so a thread that finishes early must find another range waiting.
RANGES_PER_THREAD = 8
_HELD_BYTES = 2**30


def map_ranges(
    task: Callable[[int, int], T], work: ArrayLike, threads: int | None, most: float = np.inf
) -> list[T]:
    """Call `task(start, stop)` on consecutive ranges of about equal `work`; results in order.

    Ctrl-C is noticed only between calls, so a range of several items has about `most` work at most.
    """
    workers = thread_count() if threads is None else threads
    if not isinstance(workers, int | np.integer) or workers < 1:
        raise InputError(f"threads is {threads!r}; give a positive integer, or None for all cores.")
    done = np.cumsum(work)
    if not done.any():
        return []
    ranges = max(1 if workers == 1 else workers * RANGES_PER_THREAD, int(done[-1] / most))
    if ranges == 1 or len(done) == 1:
        return [task(0, len(done))]
    shares = np.linspace(0, done[-1], min(ranges, 8 * len(done)), endpoint=False)
    cuts = sorted({0, *np.searchsorted(done, shares, side="right").tolist(), len(done)})
    if workers == 1:
        return [task(*bounds) for bounds in pairwise(cuts)]
    return list(thread_map(lambda bounds: task(*bounds), pairwise(cuts), workers))


def map_heads(task: Callable[[int, int], T], heads: Iterable[int], size: int) -> Iterator[T]:
    """`task(head, threads)` for each head, in order. A result takes `size` bytes.

    Threads that fill one matrix fight over its cache lines, so each takes a head of its own. They
    share one only when the results are too large to hold so many.
    """
    threads = thread_count()
    held = min(max(_HELD_BYTES // max(size, 1), 1), threads * RANGES_PER_THREAD)
    workers = min(threads, held)
    return thread_map(lambda head: task(head, -(-threads // workers)), heads, workers, held)
