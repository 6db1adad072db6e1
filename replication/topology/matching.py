"""Augmenting paths between the points of two diagrams: the *rows* of `a` and the *columns* of `b`.

Costs are computed where they are needed, a vector of columns at a time, so no matrix is stored.
"""

from typing import NamedTuple

import numpy as np

from replication._compute.compiling import step
from replication._compute.simd import LANES, Lanes, argmin, buffer, load, spread, store, where
from replication.topology.batch import Diagram, Reals
from replication.topology.costs import pair_cost
from replication.topology.diagrams import Integers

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
    return Matching(*(buffer(size, kind) for kind in kinds))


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
    return argmin(nearest, starts)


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
