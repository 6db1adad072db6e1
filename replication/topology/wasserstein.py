"""The Wasserstein distance of any two diagrams, by shortest augmenting paths (Jonker-Volgenant).

Start with every column on the diagonal. A row then pays for the diagonal itself, or for a pair less
the column's diagonal cost, which it saves. That is an n x m assignment, not the usual (n + m)².

A column's toll is its price less that saving. Prices start at 0, rise only on owned columns, and
keep every placed row on its cheapest choice, which by duality makes the matching optimal.
"""

import numpy as np

from replication._compute.compiling import choose, step
from replication._compute.simd import LANES, fill, load, spread, store, total, where
from replication.topology.batch import Diagram
from replication.topology.costs import as_distance, pair_cost
from replication.topology.matching import NOBODY, Matching, close, cost_of, flip, relax


@step
def wasserstein(a: Diagram, b: Diagram, ground: int, matching: Matching) -> float:
    """The distance under a ground cost. It is fastest when `a` is the smaller diagram."""
    for at in range(0, b.size, LANES):
        store(matching.owner, at, NOBODY)
        store(matching.toll, at, 0.0 - load(b.diagonal, at))
    _choose_favourites(a, b, ground, matching)
    for k in range(_claim_favourites(a, b, matching)):
        _augment(a, matching.waiting[k], b, ground, matching)
    return float(as_distance(_total_cost(a, b, ground, matching), ground))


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
    fill(matching.reach, b.size, np.inf)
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
    cost: float = total(unowned)
    for row in range(a.size):
        column = matching.partner[row]
        # Both are priced and one is taken, because a branch here could not be predicted.
        paired = cost_of(a, row, b, max(column, 0), ground)
        cost += choose(column == NOBODY, a.diagonal[row], paired)
    return cost
