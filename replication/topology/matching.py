"""The bottleneck and Wasserstein distances of any two diagrams, by augmenting paths.

The points of diagram `a` are the *rows* of an assignment, and those of `b` its *columns*. Costs are
computed where they are needed, a SIMD vector of columns at a time, so no matrix is stored.

**Bottleneck.** Within a bound, only the *long* bars, which are further than that from the diagonal,
need partners. If one matching serves the long bars of `a` and another those of `b`, then some
matching serves both (Mendelsohn-Dulmage). So each side in turn raises the bound as far as it must.

**Wasserstein,** by shortest augmenting paths (Jonker-Volgenant). Start with every column on the
diagonal. A row then pays for the diagonal itself, or for a pair less the column's diagonal cost,
which it saves. That is an assignment of size n × m, not the usual (n + m)². A column's *toll* is
its price less that saving. Prices start at 0, rise only on owned columns, and keep every placed row
on its cheapest choice, which by duality makes the matching optimal.
"""

from typing import NamedTuple

import numpy as np

from replication._compute import simd
from replication._compute.compiling import bare, choose, kernel, step
from replication._compute.simd import LANES, Lanes, load, spread, store, where
from replication.topology import packed
from replication.topology.packed import Diagram, Integers, KernelInput, Reals, pair_cost

NOBODY = -1


class Matching(NamedTuple):
    """A partial matching, and the state of one search for a path that extends it."""

    partner: Integers  # of each row
    owner: Integers  # of each column
    toll: Reals  # added to the cost of entering a column; infinite once the search has closed it
    reach: Reals  # the best way found to each open column
    via: Integers  # and the row that it comes from
    closed: Integers  # the columns that the search has passed through
    notes: Reals  # for the solver's own use
    waiting: Integers  # rows that need a search


def empty_matching(size: int) -> Matching:
    """Buffers for diagrams of up to `size` points."""
    kinds = np.int64, np.int64, np.float64, np.float64, np.int64, np.int64, np.float64, np.int64
    return Matching(*(simd.buffer(size, kind) for kind in kinds))


@step
def cost_of(a: Diagram, row: int, b: Diagram, column: int, ground: int) -> Lanes:
    """The cost of one pair."""
    return pair_cost(b.births[column] - a.births[row], b.deaths[column] - a.deaths[row], ground)


@step
def costs_from(a: Diagram, row: int, b: Diagram, at: int, ground: int) -> Lanes:
    """The costs from one row to the vector of columns that starts at `at`."""
    return pair_cost(load(b.births, at) - a.births[row], load(b.deaths, at) - a.deaths[row], ground)


@step
def relax(
    a: Diagram, row: int, base: float, b: Diagram, ground: int, matching: Matching
) -> tuple[float, int]:
    """Offer each column `base` + cost + toll from `row`. The nearest open one: reach and index."""
    nearest, starts = spread(np.inf), spread(0)
    for at in range(0, b.size, LANES):
        offer = costs_from(a, row, b, at, ground) + load(matching.toll, at) + base
        reach = load(matching.reach, at)
        store(matching.via, at, where(offer < reach, row, load(matching.via, at)))
        reach = min(offer, reach)
        store(matching.reach, at, reach)
        starts = where(reach < nearest, at, starts)
        nearest = min(reach, nearest)
    return simd.argmin(nearest, starts)


@step
def close(matching: Matching, column: int, count: int) -> int:
    """Take a column out of the search, after `count` others. How many are closed now."""
    matching.closed[count] = column
    # Whole vectors are written, since reading a vector must wait for a write to just a part of it.
    at, only = column & -LANES, 1 << (column & LANES - 1)
    store(matching.toll, at, where(only, np.inf, load(matching.toll, at)))
    store(matching.reach, at, where(only, np.inf, load(matching.reach, at)))
    return count + 1


@step
def flip(matching: Matching, column: int) -> None:
    """Give each column on the path to `column` to the row that reached it, back to the root."""
    while column != NOBODY:
        row = matching.via[column]
        matching.owner[column] = row
        matching.partner[row], column = column, matching.partner[row]


@step
def bottleneck(a: Diagram, b: Diagram, matching: Matching) -> float:
    """The bottleneck distance, under the L-infinity ground cost."""
    return _cover(a, b, _cover(b, a, 0.0, matching), matching)


@step
def _cover(a: Diagram, b: Diagram, bound: float, matching: Matching) -> float:
    """The least bound, from `bound` up, within which all the long bars of `a` have partners."""
    simd.fill(matching.owner, b.size, NOBODY)
    simd.fill(matching.toll, b.size, 0.0)
    for row in range(a.size):
        if a.diagonal[row] <= bound:
            break
        cost, column = _nearest_free(a, row, b, matching)
        if cost <= bound:
            matching.partner[row], matching.owner[column] = column, row
        else:
            bound = _augment_within(a, row, b, bound, matching)
    return bound


@step
def _nearest_free(a: Diagram, row: int, b: Diagram, matching: Matching) -> tuple[float, int]:
    nearest, starts = spread(np.inf), spread(0)
    for at in range(0, b.size, LANES):
        free = load(matching.owner, at) == NOBODY
        costs = where(free, costs_from(a, row, b, at, packed.CHEBYSHEV), np.inf)
        starts = where(costs < nearest, at, starts)
        nearest = min(costs, nearest)
    return simd.argmin(nearest, starts)


@step
def _augment_within(a: Diagram, row: int, b: Diagram, bound: float, matching: Matching) -> float:
    """Grow a tree from `row` by its cheapest edge until it has a free column. The new bound.

    The tree has one row more than it has columns, so by Hall's theorem that edge is unavoidable,
    unless the bound frees `row`, the shortest bar so far. Then it frees all later ones too.
    """
    simd.fill(matching.reach, b.size, np.inf)
    matching.partner[row] = NOBODY
    leaving: float = a.diagonal[row]
    count = 0
    while row != NOBODY:
        cost, column = relax(a, row, 0.0, b, packed.CHEBYSHEV, matching)
        if cost >= leaving:
            return leaving
        bound, row = max(bound, cost), matching.owner[column]
        count = close(matching, column, count)
    for k in range(count):
        matching.toll[matching.closed[k]] = 0.0
    flip(matching, column)
    return bound


@step
def wasserstein(a: Diagram, b: Diagram, ground: int, matching: Matching) -> float:
    """The Wasserstein distance under a ground cost. It is fastest when `a` is the smaller."""
    for at in range(0, b.size, LANES):
        store(matching.owner, at, NOBODY)
        store(matching.toll, at, 0.0 - load(b.diagonal, at))
    _choose_favourites(a, b, ground, matching)
    for k in range(_claim_favourites(a, b, matching)):
        _augment(a, matching.waiting[k], b, ground, matching)
    return float(packed.as_distance(_total_cost(a, b, ground, matching), ground))


@step
def _choose_favourites(a: Diagram, b: Diagram, ground: int, matching: Matching) -> None:
    """Each row's cheapest column while all prices are 0, or NOBODY if the diagonal is no dearer.

    Its bid, in `notes`, is how far that column's price can rise before it would choose otherwise.
    """
    for at in range(0, a.size, LANES):
        births, deaths = load(a.births, at), load(a.deaths, at)
        cheapest, favourite = load(a.diagonal, at), spread(NOBODY)
        second = cheapest
        for j in range(b.size):
            cost = pair_cost(births - b.births[j], deaths - b.deaths[j], ground) - b.diagonal[j]
            favourite = where(cost < cheapest, j, favourite)
            second = min(second, max(cost, cheapest))
            cheapest = min(cost, cheapest)
        store(matching.notes, at, second - cheapest)
        store(matching.partner, at, favourite)


@step
def _claim_favourites(a: Diagram, b: Diagram, matching: Matching) -> int:
    """Auction each column among the rows that chose it. The number of rows left waiting."""
    bidders = 0
    for row in range(a.size):
        matching.waiting[bidders] = row
        bidders += matching.partner[row] != NOBODY
    count = 0
    for k in range(bidders):
        row = matching.waiting[k]
        column = matching.partner[row]
        owner, bid = matching.owner[column], matching.notes[row] - b.diagonal[column]
        wins = (owner == NOBODY) | (bid > matching.toll[column])
        matching.toll[column] = max(matching.toll[column], bid)
        matching.owner[column] = choose(wins, row, owner)
        matching.waiting[count] = choose(wins, owner, row)
        count += owner != NOBODY
    return count


@step
def _augment(a: Diagram, row: int, b: Diagram, ground: int, matching: Matching) -> None:
    """Place `row` by Dijkstra's search, which ends at a free column or at some row's diagonal."""
    simd.fill(matching.reach, b.size, np.inf)
    matching.partner[row] = NOBODY
    base, count = 0.0, 0
    leaver, leaving = row, a.diagonal[row]
    while True:
        length, column = relax(a, row, base, b, ground, matching)
        if leaving <= length:
            length, column = leaving, matching.partner[leaver]
            matching.partner[leaver] = NOBODY
            break
        row = matching.owner[column]
        if row == NOBODY:
            break
        base = length - (cost_of(a, row, b, column, ground) + matching.toll[column])
        leaver = choose(base + a.diagonal[row] < leaving, row, leaver)
        leaving = min(leaving, base + a.diagonal[row])
        matching.notes[count] = matching.toll[column] - length
        count = close(matching, column, count)
    # A closed column's price rises by how much nearer it was than the end of the path.
    for k in range(count):
        matching.toll[matching.closed[k]] = matching.notes[k] + length
    flip(matching, column)


@step
def _total_cost(a: Diagram, b: Diagram, ground: int, matching: Matching) -> float:
    """Summed afresh from terms that are never negative, so small distances keep their digits."""
    unowned = spread(0.0)
    for at in range(0, b.size, LANES):
        unowned = unowned + where(load(matching.owner, at) == NOBODY, load(b.diagonal, at), 0.0)
    cost: float = simd.total(unowned)
    for row in range(a.size):
        column = matching.partner[row]
        # Both are priced and one is taken, because a branch here could not be predicted.
        paired = cost_of(a, row, b, max(column, 0), ground)
        cost += choose(column == NOBODY, a.diagonal[row], paired)
    return cost


def general_distances(batch: KernelInput, ground: int, start: int, stop: int) -> None:
    """Compare the ranks from `start` to `stop` with every later rank that is not anchored."""
    _KERNELS[ground](batch, start, stop, empty_matching(int(batch.sizes.max())))


@step
def _compare(batch: KernelInput, ground: int, start: int, stop: int, matching: Matching) -> None:
    for q in range(start, stop):
        for p in range(max(q + 1, batch.anchored), batch.size):
            a, b = packed.ranked(batch, q), packed.ranked(batch, p)
            if _precedes(b, a):
                a, b = b, a
            if ground == packed.CHEBYSHEV:
                packed.record(batch, p, q, bottleneck(a, b, matching))
            else:
                packed.record(batch, p, q, wasserstein(a, b, ground, matching))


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
def _chebyshev(batch: KernelInput, start: int, stop: int, matching: Matching) -> None:
    _compare(bare(batch), packed.CHEBYSHEV, start, stop, bare(matching))


@kernel
def _squared_chebyshev(batch: KernelInput, start: int, stop: int, matching: Matching) -> None:
    _compare(bare(batch), packed.SQUARED_CHEBYSHEV, start, stop, bare(matching))


@kernel
def _euclidean(batch: KernelInput, start: int, stop: int, matching: Matching) -> None:
    _compare(bare(batch), packed.EUCLIDEAN, start, stop, bare(matching))


_KERNELS = _chebyshev, _squared_chebyshev, _euclidean  # by the number of their ground cost
