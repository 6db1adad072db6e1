"""The bottleneck distance of any two diagrams.

Within a bound, only the *long* bars, which are further than that from the diagonal, need partners.
If one matching serves the long bars of `a` and another those of `b`, then some matching serves both
(Mendelsohn-Dulmage). So each side in turn raises the bound as far as it must.
"""

import numpy as np

from replication._compute.compiling import step
from replication._compute.simd import LANES, argmin, fill, load, spread, where
from replication.topology.batch import Diagram
from replication.topology.costs import CHEBYSHEV
from replication.topology.matching import NOBODY, Matching, close, costs_from, flip, relax


@step
def bottleneck(a: Diagram, b: Diagram, matching: Matching) -> float:
    """The distance under the L-infinity ground cost."""
    return _cover(a, b, _cover(b, a, 0.0, matching), matching)


@step
def _cover(a: Diagram, b: Diagram, bound: float, matching: Matching) -> float:
    """The least bound, from `bound` up, within which all the long bars of `a` have partners."""
    fill(matching.owner, b.size, NOBODY)
    fill(matching.toll, b.size, 0.0)
    for row in range(a.size):
        if a.diagonal[row] <= bound:
            break
        cost, column = _nearest_free(a, row, b, matching)
        if cost <= bound:
            matching.partner[row], matching.owner[column] = column, row
        else:
            bound = _augment(a, row, b, bound, matching)
    return bound


@step
def _nearest_free(a: Diagram, row: int, b: Diagram, matching: Matching) -> tuple[float, int]:
    nearest, starts = spread(np.inf), spread(0)
    for at in range(0, b.size, LANES):
        free = load(matching.owner, at) == NOBODY
        costs = where(free, costs_from(a, row, b, at, CHEBYSHEV), np.inf)
        starts = where(costs < nearest, at, starts)
        nearest = min(costs, nearest)
    return argmin(nearest, starts)


@step
def _augment(a: Diagram, row: int, b: Diagram, bound: float, matching: Matching) -> float:
    """Grow a tree from `row` by its cheapest edge until it has a free column. The new bound.

    The tree has one row more than it has columns, so by Hall's theorem that edge is unavoidable,
    unless the bound frees `row`, the shortest bar so far. Then it frees all later ones too.
    """
    fill(matching.reach, b.size, np.inf)
    matching.partner[row] = NOBODY
    leaving: float = a.diagonal[row]
    count = 0
    while row != NOBODY:
        cost, column = relax(a, row, 0.0, b, CHEBYSHEV, matching)
        if cost >= leaving:
            return leaving
        bound, row = max(bound, cost), matching.owner[column]
        count = close(matching, column, count)
    for k in range(count):
        matching.toll[matching.closed[k]] = 0.0
    flip(matching, column)
    return bound
