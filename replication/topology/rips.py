"""Vietoris-Rips persistence in dimensions 0 and 1, over Z/2, for batches of small graphs.

Persistence depends only on the order of the edges, so the kernels see each length as a *level*: a
non-negative int32 that sorts as the length does, with 0 for length 0. Edges enter in that order.
Union-find gives H0. H1 is kept as a basis of cocycles, each stored like a graph, with one set of
neighbours per node (the algorithm of de Silva, Morozov and Vejdemo-Johansson). A set of nodes is
`words` 64-bit words.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from replication.errors import InputError
from replication.topology.compiled import kernel, lowest_bit, step
from replication.topology.diagrams import Integers

Levels = NDArray[np.int32]

MAX_NODES = 1024
MAX_COCYCLE_BYTES = 2**31
_FULL = -1


class Bars(NamedTuple):
    """The (birth, death) levels of several graphs, end to end, and how many each graph has."""

    levels: Levels
    sizes: Integers


def rips_bars(levels: Levels) -> tuple[Bars, Bars]:
    """H0 and H1 of each graph in a (G, T, T) array of symmetric levels with a zero diagonal."""
    graphs, nodes, _ = levels.shape
    pairs, words = nodes * (nodes - 1) // 2, (nodes + 63) // 64
    # Every bar is born or dies at an edge of its own, which bounds their number.
    h0 = Bars(np.empty((graphs * nodes, 2), np.int32), np.zeros(graphs, np.int64))
    h1 = Bars(np.empty((graphs * pairs, 2), np.int32), np.zeros(graphs, np.int64))
    done, capacity = 0, 64
    while done < graphs:
        if 8 * nodes * words * capacity > MAX_COCYCLE_BYTES:
            raise InputError(
                f"a graph of {nodes} nodes has over {capacity // 2} loops open at once, which "
                f"needs more than {MAX_COCYCLE_BYTES >> 30} GiB; use ripser for it."
            )
        done = _sweep_graphs(
            levels,
            done,
            None if words == 1 else words,
            np.empty((2, pairs + 1), np.int64),
            np.empty(256, np.int32),
            np.empty(nodes, np.int64),
            np.empty((nodes + 1) * words, np.int64),
            np.empty((nodes * words, capacity), np.int64),
            np.empty(capacity, np.int32),
            *h0,
            *h1,
        )
        capacity *= 2
    return _trimmed(h0), _trimmed(h1)


def _trimmed(bars: Bars) -> Bars:
    return Bars(bars.levels[: bars.sizes.sum()].copy(), bars.sizes)


@kernel
def _sweep_graphs(
    levels, first, wide, edges, tally, parent, neighbours, cocycles, births, h0, n0, h1, n1
):
    words = 1 if wide is None else wide
    at0 = at1 = 0
    for g in range(first):
        at0 += n0[g]
        at1 += n1[g]
    for g in range(first, len(levels)):
        graph = levels[g]
        nodes = len(graph)
        radius = _enclosing_radius(graph)
        order = edges[0, : _sorted_edges(graph, radius, edges, tally)]
        for u in range(nodes):
            parent[u] = u
        for k in range(len(neighbours)):
            neighbours[k] = 0
        common = neighbours[nodes * words :]
        live = 0
        s0, s1 = at0, at1
        components = nodes
        for edge in order:
            level, u, v = edge >> 32, (edge >> 16) & 0xFFFF, edge & 0xFFFF
            apex = -1
            for k in range(words):
                common[k] = neighbours[u * words + k] & neighbours[v * words + k]
                if common[k]:
                    apex = 64 * k + lowest_bit(common[k])
            neighbours[u * words + (v >> 6)] |= 1 << (v & 63)
            neighbours[v * words + (u >> 6)] |= 1 << (u & 63)
            if apex < 0:
                a, b = _root(parent, u), _root(parent, v)
                if a != b:
                    parent[a] = b
                    components -= 1
                    at0 = _record(h0, at0, 0, level)
                    continue
                if live == len(births):
                    return g
                for k in range(nodes * words):
                    cocycles[k, live] = 0
                cocycles[u * words + (v >> 6), live] = 1 << (v & 63)
                cocycles[v * words + (u >> 6), live] = 1 << (u & 63)
                births[live] = level
                live += 1
                continue
            for c in range(live):
                value = (
                    cocycles[u * words + (apex >> 6), c] ^ cocycles[v * words + (apex >> 6), c]
                ) >> (apex & 63) & 1
                cocycles[u * words + (v >> 6), c] |= value << (v & 63)
                cocycles[v * words + (u >> 6), c] |= value << (u & 63)
            for c in range(live - 1, -1, -1):
                for k in range(words):
                    value = cocycles[u * words + (v >> 6), c] >> (v & 63) & 1
                    broken = (
                        cocycles[u * words + k, c] ^ cocycles[v * words + k, c] ^ -value
                    ) & common[k]
                    if broken:
                        w = lowest_bit(broken)
                        for o in range(c):
                            if (
                                (cocycles[u * words + k, o] ^ cocycles[v * words + k, o]) >> w
                                ^ cocycles[u * words + (v >> 6), o] >> (v & 63)
                            ) & 1:
                                for r in range(nodes * words):
                                    cocycles[r, o] ^= cocycles[r, c]
                        at1 = _record(h1, at1, births[c], level)
                        live -= 1
                        for o in range(c, live):
                            births[o] = births[o + 1]
                            for r in range(nodes * words):
                                cocycles[r, o] = cocycles[r, o + 1]
                        break
        for _ in range(components - 1):
            at0 = _record(h0, at0, 0, radius)
        for c in range(live):
            at1 = _record(h1, at1, births[c], radius)
        n0[g], n1[g] = at0 - s0, at1 - s1
    return len(levels)


@step
def _record(bars, count, birth, death):
    if birth == death:
        return count
    bars[count, 0], bars[count, 1] = birth, death
    return count + 1


@step
def _root(parent, node):
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


@step
def _enclosing_radius(graph):
    radius = np.int32(2**31 - 1)
    for u in range(len(graph)):
        reach = np.int32(0)
        for v in range(len(graph)):
            reach = max(reach, graph[u, v])
        radius = min(radius, reach)
    return radius


@step
def _sorted_edges(graph, radius, edges, tally):
    source, target = edges[0], edges[1]
    count = 0
    for u in range(len(graph)):
        for v in range(u):
            source[count] = np.int64(graph[u, v]) << 32 | u << 16 | v
            count += graph[u, v] < radius
    for shift in range(32, 64, 8):
        for digit in range(256):
            tally[digit] = 0
        for e in range(count):
            tally[source[e] >> shift & 255] += 1
        total = 0
        for digit in range(256):
            tally[digit], total = total, total + tally[digit]
        for e in range(count):
            digit = source[e] >> shift & 255
            target[tally[digit]] = source[e]
            tally[digit] += 1
        source, target = target, source
    return count
