"""Distances of the pairs in which a diagram is not anchored, as in H1: one matching for each."""

from replication._compute.compiling import bare, kernel, step
from replication.topology.batch import Batch, Diagram, ranked, record
from replication.topology.bottleneck import bottleneck
from replication.topology.costs import CHEBYSHEV, EUCLIDEAN, SQUARED_CHEBYSHEV
from replication.topology.matching import Matching, empty_matching
from replication.topology.wasserstein import wasserstein


def general_distances(batch: Batch, ground: int, start: int, stop: int) -> None:
    """Compare the ranks from `start` to `stop` with every later rank that is not anchored."""
    _KERNELS[ground](batch, start, stop, empty_matching(int(batch.sizes.max())))


@step
def _compare(batch: Batch, ground: int, start: int, stop: int, matching: Matching) -> None:
    for q in range(start, stop):
        for p in range(max(q + 1, batch.anchored), batch.size):
            a, b = ranked(batch, q), ranked(batch, p)
            if _precedes(b, a):
                a, b = b, a
            if ground == CHEBYSHEV:
                record(batch, p, q, bottleneck(a, b, matching))
            else:
                record(batch, p, q, wasserstein(a, b, ground, matching))


@step
def _precedes(a: Diagram, b: Diagram) -> bool:
    """An order by size and then content, so that d(a, b) is rounded just as d(b, a) is."""
    if a.size != b.size:
        return a.size < b.size
    for k in range(a.size):
        if (a.births[k], a.deaths[k]) != (b.births[k], b.deaths[k]):
            return bool((a.births[k], a.deaths[k]) < (b.births[k], b.deaths[k]))
    return False


# One kernel for each ground cost, so that the inner loops are compiled without the choice.


@kernel
def _chebyshev(batch: Batch, start: int, stop: int, matching: Matching) -> None:
    _compare(bare(batch), CHEBYSHEV, start, stop, bare(matching))


@kernel
def _squared_chebyshev(batch: Batch, start: int, stop: int, matching: Matching) -> None:
    _compare(bare(batch), SQUARED_CHEBYSHEV, start, stop, bare(matching))


@kernel
def _euclidean(batch: Batch, start: int, stop: int, matching: Matching) -> None:
    _compare(bare(batch), EUCLIDEAN, start, stop, bare(matching))


_KERNELS = {CHEBYSHEV: _chebyshev, SQUARED_CHEBYSHEV: _squared_chebyshev, EUCLIDEAN: _euclidean}
