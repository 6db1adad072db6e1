"""Which loops of a growing clique complex are open: a basis of cocycles over Z/2, one for each.

This is the algorithm of de Silva, Morozov and Vejdemo-Johansson. A cocycle is a set of edges that
has an even number of the sides of every triangle. It is stored like a graph, as a set of neighbours
for each node, so all the triangles on a new edge are checked by one XOR of two such sets. A set of
nodes is `words` 64-bit words. Each cocycle has a *slot*, and adjacent slots share a SIMD vector.
"""

from typing import NamedTuple

import numpy as np

from replication._compute.compiling import lowest_bit, step, tail
from replication._compute.simd import LANES, Lanes, buffer, load, store, where
from replication.topology.packed import Integers

VACANT = -1
"""The birth of a slot that is not in use. Its cocycle is empty."""


class Cocycles(NamedTuple):
    """Word k of node u's set is row `u * words + k` of `sets`, which has a column for each slot."""

    sets: Integers
    births: Integers  # of each slot
    odd: Integers  # at the first slot of each vector, a mask of the cocycles that a triangle breaks
    nodes: int
    words: int
    capacity: int


def no_cocycles(nodes: int, words: int, capacity: int) -> Cocycles:
    """Vacant slots; `capacity` is a multiple of `LANES`."""
    sets, odd = buffer(nodes * words * capacity, np.int64), buffer(capacity, np.int64)
    return Cocycles(sets, np.full(capacity, VACANT, np.int64), odd, nodes, words, capacity)


@step
def open_loop(basis: Cocycles, used: int, u: int, v: int, level: int) -> int:
    """An edge in no triangle is a cocycle by itself. How many slots are in use or passed over."""
    slot = 0
    while slot < used and basis.births[slot] != VACANT:
        slot += 1
    basis.births[slot] = level
    _row(basis, u, v >> 6)[slot] = 1 << (v & 63)
    _row(basis, v, u >> 6)[slot] = 1 << (u & 63)
    return max(used, slot + 1)


@step
def extend(basis: Cocycles, used: int, u: int, v: int, apex: int, common: Integers) -> bool:
    """Put the edge uv in the cocycles that need it for the triangle with `apex`.

    Whether that also suits the triangles with all the other `common` neighbours of u and v.
    """
    broken = 0
    for at in range(0, used, LANES):
        needed = (_sides(basis, u, v, apex >> 6, at) & 1 << (apex & 63)) != 0
        for k in range(basis.words):
            broken |= (_sides(basis, u, v, k, at) & common[k]) != where(needed, common[k], 0)
        _toggle(_row(basis, u, v >> 6), at, needed, 1 << (v & 63))
        _toggle(_row(basis, v, u >> 6), at, needed, 1 << (u & 63))
    return broken == 0


@step
def fill_triangle(basis: Cocycles, used: int, u: int, v: int, w: int) -> int:
    """End the youngest cocycle that the triangle breaks (the elder rule). Its birth, or VACANT."""
    birth, youngest = VACANT, 0
    for at in range(0, used, LANES):
        sides = (_sides(basis, u, v, w >> 6, at) & 1 << (w & 63)) != 0
        odd = sides ^ ((load(_row(basis, u, v >> 6), at) & 1 << (v & 63)) != 0)
        basis.odd[at] = odd
        while odd:
            slot = at + lowest_bit(odd)
            if basis.births[slot] > birth:
                birth, youngest = basis.births[slot], slot
            odd &= odd - 1
    if birth != VACANT:
        _eliminate(basis, used, youngest)
    return birth


@step
def vacate(basis: Cocycles, used: int) -> None:
    """Empty the slots for the next graph."""
    for at in range(0, used, LANES):
        store(basis.births, at, VACANT)
        for row in range(basis.nodes * basis.words):
            store(basis.sets, row * basis.capacity + at, 0)


@step
def _eliminate(basis: Cocycles, used: int, slot: int) -> None:
    """Adding a broken cocycle to every broken one mends the others, and empties its own slot."""
    for row in range(basis.nodes * basis.words):
        sets = tail(basis.sets, row * basis.capacity)
        word = sets[slot]
        if basis.words > 1 and word == 0:  # as most are; in a small graph, asking costs more
            continue
        for at in range(0, used, LANES):
            _toggle(sets, at, basis.odd[at], word)
    basis.births[slot] = VACANT


@step
def _row(basis: Cocycles, node: int, word: int) -> Integers:
    row: Integers = tail(basis.sets, (node * basis.words + word) * basis.capacity)
    return row


@step
def _sides(basis: Cocycles, u: int, v: int, word: int, at: int) -> Lanes:
    """For each cocycle, the nodes w such that it has just one of the edges uw and vw."""
    return load(_row(basis, u, word), at) ^ load(_row(basis, v, word), at)


@step
def _toggle(row: Integers, at: int, slots: int, bits: int) -> None:
    store(row, at, load(row, at) ^ where(slots, bits, 0))
