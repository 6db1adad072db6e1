"""Distances between diagrams whose bars are all born at 0, as in H0.

Such a diagram is a sorted list of deaths, and the cost of a pair is convex in their difference, so
some best matching has no two pairs that cross. That leaves no search and no branch, and a *block*
of `LANES` diagrams is compared with another diagram at once, one in each lane. Bars of length 0
bring the block to one size: they go to the diagonal for nothing, and change no bit of a result.
"""

from typing import NamedTuple

import numpy as np

from replication._compute.compiling import bare, kernel, step
from replication._compute.simd import LANES, Lanes, buffer, lane, load, spread, store
from replication.topology.batch import Batch, Diagram, Reals, ranked, record
from replication.topology.costs import CHEBYSHEV, EUCLIDEAN, as_distance, diagonal_cost

# A bar over this share of another's length costs less paired with it than if both are dropped.
_SHORT = 0.46


class Block(NamedTuple):
    """Item `j * LANES + k` belongs to bar j of the diagram in lane k."""

    deaths: Reals
    diagonal: Reals
    costs: Reals  # one row of the alignment's table


def anchored_distances(batch: Batch, ground: int, start: int, stop: int) -> None:
    """Compare the blocks from `start` to `stop` with every anchored diagram of a later rank."""
    size = int(batch.sizes[batch.anchored - 1]) * LANES
    _compare_blocks(batch, ground, start, stop, Block(buffer(size), buffer(size), buffer(size)))


@kernel
def _compare_blocks(arrays: Batch, ground: int, start: int, stop: int, scratch: Block) -> None:
    batch, block = bare(arrays), bare(scratch)
    for first in range(start * LANES, stop * LANES, LANES):
        last = min(first + LANES, batch.anchored)
        depth = _transpose(batch, first, last, block)
        for p in range(first + 1, batch.anchored):
            a = ranked(batch, p)
            if ground == CHEBYSHEV:
                distances = _bottleneck(a, block)
            else:
                distances = as_distance(_align(a, block, min(depth, a.size), ground), ground)
            for q in range(first, min(last, p)):
                record(batch, p, q, lane(distances, q - first))


@step
def _transpose(batch: Batch, first: int, last: int, block: Block) -> int:
    """Put these ranks in the lanes. Sizes rise with rank, so the previous block is overwritten."""
    for rank in range(first, last):
        diagram = ranked(batch, rank)
        for j in range(diagram.size):
            block.deaths[j * LANES + rank - first] = diagram.deaths[j]
            block.diagonal[j * LANES + rank - first] = diagram.diagonal[j]
    return int(batch.sizes[last - 1])


@step
def _bottleneck(a: Diagram, block: Block) -> Lanes:
    """Pair the i-th longest bars, or drop both. It holds for lanes with no more bars than `a`.

    Nothing does better: if the longer of the two is kept, so are the i - 1 before it, and one of
    them must be matched to the shorter of the two or to a bar shorter still.
    """
    worst = spread(0.0)
    for i in range(a.size):
        deaths = load(block.deaths, i * LANES)
        dropped = diagonal_cost(max(deaths, a.deaths[i]), CHEBYSHEV)
        worst = max(worst, min(abs(deaths - a.deaths[i]), dropped))
    return worst


@step
def _fewest_pairs(a: Diagram, block: Block, depth: int) -> int:
    """A number of pairs that the best matching of `a` with any lane has at least.

    With just k pairs, each side leaves out one of its k + 1 longest bars. If none of those is short
    beside the other side's longest, the two that are left out would cost less as a pair.
    """
    ours, theirs = a.deaths[0] * _SHORT, load(block.deaths, 0) * _SHORT
    for k in range(depth):
        long = (ours < load(block.deaths, k * LANES)) & (theirs < a.deaths[k])
        if long != (1 << LANES) - 1:
            return k
    return depth


@step
def _align(a: Diagram, block: Block, depth: int, ground: int) -> Lanes:
    """The least total cost, as an edit distance in which the diagonal deletes and inserts.

    Each deletion or insertion is a step away from the table's own diagonal. There can be only so
    many of them, so only a band of the table is filled.
    """
    pairs = _fewest_pairs(a, block, depth)
    deletions, insertions = a.size - pairs, depth - pairs
    cost = spread(0.0)
    for j in range(0, depth * LANES, LANES):
        cost = cost + load(block.diagonal, j)
        store(block.costs, j, cost if j < insertions * LANES else spread(np.inf))
    margin = 0.0
    for i in range(a.size):
        death, diagonal, corner = a.deaths[i], a.diagonal[i], spread(margin)
        margin += diagonal
        cost, first = spread(margin), max(i - deletions, 0)
        if first:
            cost, corner = spread(np.inf), load(block.costs, (first - 1) * LANES)
        for j in range(first * LANES, min(i + 1 + insertions, depth) * LANES, LANES):
            apart, above = load(block.deaths, j) - death, load(block.costs, j)
            matched = corner + (abs(apart) if ground == EUCLIDEAN else apart * apart)
            cost = min(min(matched, above + diagonal), cost + load(block.diagonal, j))
            store(block.costs, j, cost)
            corner = above
    return cost
