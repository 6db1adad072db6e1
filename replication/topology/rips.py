"""Vietoris-Rips persistence in dimensions 0 and 1, over Z/2, for batches of small graphs.

Edges enter in order, each with the triangles that it completes: one for each common neighbour of
its ends. An edge in no triangle joins two components, which ends an H0 bar, or else opens a loop.
An edge in triangles opens none that lasts, but its triangles may end some.

One such pass over a graph is a *sweep*. `filtration` sorts its edges, and `cocycles` tracks which
loops are open.
"""

from typing import Any, NamedTuple

import numpy as np

from replication._compute.compiling import bare, kernel, lowest_bit, monomorphic, step, tail
from replication.errors import InputError
from replication.topology import cocycles, filtration
from replication.topology.cocycles import VACANT, Cocycles, no_cocycles
from replication.topology.filtration import Filtration, Levels
from replication.topology.packed import Integers

MAX_NODES = 1024
MAX_COCYCLE_BYTES = 2**31
# Matrix entries per kernel call: enough to hide the call, few enough to stay in the cache.
BATCH_ENTRIES = 2**18
_FIRST_CAPACITY = 80  # not a power of two, which would crowd the rows into a few cache sets
_WORK_BETWEEN_PAUSES = 2**24  # in visits to a slot


class Bars(NamedTuple):
    """Graph g has the (birth, death) levels `levels[offsets[g] : offsets[g + 1]]`."""

    levels: Levels
    offsets: Integers


class Skeleton(NamedTuple):
    """The edges that have entered so far."""

    parent: Integers  # a union-find forest of the components
    neighbours: Integers  # a set of nodes for each node
    common: Integers  # the common neighbours of the latest edge's ends


class Sweep(NamedTuple):
    """A batch of graphs, and everything that a pass over one of them writes to."""

    graphs: Levels
    edges: Filtration
    skeleton: Skeleton
    basis: Cocycles
    h0: Bars
    h1: Bars
    paused: Integers  # the next edge, the number of edges, the radius and the slots in use


def sweep_of(graphs: Levels) -> Sweep:
    """Buffers for a (G, T, T) array of symmetric levels with a zero diagonal."""
    graphs = np.require(graphs, np.int32, ["C", "W", "A"])
    count, nodes, _ = graphs.shape
    words = (nodes + 63) // 64
    h0, h1 = _room_for(count, nodes)
    skeleton = Skeleton(*(np.empty(size, np.int64) for size in (nodes, nodes * words, words)))
    basis = no_cocycles(nodes, words, _FIRST_CAPACITY)
    return Sweep(graphs, filtration.empty(nodes), skeleton, basis, h0, h1, np.zeros(4, np.int64))


def resized(sweep: Sweep, count: int) -> Sweep:
    """A sweep with room for `count` graphs of the same size. It shares the other buffers."""
    nodes = sweep.basis.nodes
    h0, h1 = _room_for(count, nodes)
    return sweep._replace(graphs=np.empty((count, nodes, nodes), np.int32), h0=h0, h1=h1)


def find_bars(sweep: Sweep) -> Sweep:
    """Fill `sweep.h0` and `sweep.h1`. Only the sweep that is returned can take other graphs."""
    done, count = 0, len(sweep.graphs)
    advance = _sweep_narrow if sweep.basis.words == 1 else _sweep_wide
    while (done := advance(sweep, done, count)) < count:
        if not sweep.paused[0]:
            sweep = sweep._replace(basis=_with_more_slots(sweep.basis))
    return sweep


def _with_more_slots(basis: Cocycles) -> Cocycles:
    if 2 * 8 * basis.nodes * basis.words * basis.capacity > MAX_COCYCLE_BYTES:
        raise InputError(
            f"a graph of {basis.nodes} nodes has over {basis.capacity:,} loops open at once, which "
            f"needs more than {MAX_COCYCLE_BYTES >> 30} GiB; use ripser for it."
        )
    return no_cocycles(basis.nodes, basis.words, 2 * basis.capacity)


def _room_for(graphs: int, nodes: int) -> list[Bars]:
    """Every bar is born or dies at an edge of its own, which bounds their number in H0 and H1."""
    return [
        Bars(np.empty((graphs * bars + 1, 2), np.int32), np.zeros(graphs + 1, np.int64))
        for bars in (nodes, nodes * (nodes - 1) // 2)
    ]


@kernel
def _sweep_wide(sweep: Sweep, start: int, stop: int) -> int:
    return _sweep_graphs(bare(sweep), start, stop)


@monomorphic
@kernel
def _sweep_narrow(sweep: Sweep, start: int, stop: int) -> int:
    """The same, compiled in the knowledge that a set of nodes is one word."""
    graphs, edges, skeleton, (sets, births, odd, nodes, _, slots), h0, h1, paused = bare(sweep)
    one: Any = np.int64(1)  # numba would give a bare 1 a type of its own
    basis = Cocycles(sets, births, odd, nodes, one, slots)
    return _sweep_graphs(Sweep(graphs, edges, skeleton, basis, h0, h1, paused), start, stop)


@step
def _sweep_graphs(sweep: Sweep, start: int, stop: int) -> int:
    """The first graph that is paused or whose loops outnumber the slots, or else `stop`."""
    for g in range(start, stop):
        if not _sweep_graph(sweep, g):
            return g
    return stop


@step
def _sweep_graph(sweep: Sweep, g: int) -> bool:
    """Whether the graph is finished. A long sweep pauses, since only Python can notice Ctrl-C."""
    _, edges, skeleton, basis, h0, _, paused = sweep
    if not paused[0]:
        _begin(sweep, g)
    first, count, radius, used = paused[0], paused[1], paused[2], paused[3]
    paused[0] = work = 0
    for at in range(first, count):
        level, u, v = filtration.edge_at(edges, at)
        apex = _add_edge(skeleton, basis.words, u, v)
        if apex >= 0:
            if not cocycles.extend(basis, used, u, v, apex, skeleton.common):
                work += used * basis.nodes
                used = _fill_triangles(sweep, g, used, level, u, v)
        elif _join(skeleton.parent, u, v):
            _record(h0, g, 0, level)
        elif used < basis.capacity:
            used = cocycles.open_loop(basis, used, u, v, level)
        else:
            return False
        work += used
        if basis.words > 1 and work > _WORK_BETWEEN_PAUSES:
            paused[0], paused[3] = at + 1, used
            return False
    _end_all(sweep, g, used, radius)
    return True


@step
def _begin(sweep: Sweep, g: int) -> None:
    graphs, edges, skeleton, basis, h0, h1, paused = sweep
    graph = tail(graphs, g * basis.nodes * basis.nodes)
    h0.offsets[g + 1], h1.offsets[g + 1] = h0.offsets[g], h1.offsets[g]
    _isolate(skeleton, basis.nodes, basis.words)
    radius = filtration.enclosing_radius(graph, basis.nodes)
    count = filtration.sort_edges(graph, basis.nodes, radius, edges)
    paused[1], paused[2], paused[3] = count, radius, 0


@step
def _isolate(skeleton: Skeleton, nodes: int, words: int) -> None:
    for u in range(nodes):
        skeleton.parent[u] = u
    for at in range(nodes * words):
        skeleton.neighbours[at] = 0


@step
def _add_edge(skeleton: Skeleton, words: int, u: int, v: int) -> int:
    """Find the common neighbours of u and v. One of them, or -1."""
    of_u, of_v = tail(skeleton.neighbours, u * words), tail(skeleton.neighbours, v * words)
    apex = -1
    for k in range(words):
        skeleton.common[k] = common = of_u[k] & of_v[k]
        if common:
            apex = 64 * k + lowest_bit(common)
    of_u[v >> 6] |= 1 << (v & 63)
    of_v[u >> 6] |= 1 << (u & 63)
    return apex


@step
def _join(parent: Integers, u: int, v: int) -> bool:
    """Unite the components of u and v. Whether they were two."""
    u, v = _root(parent, u), _root(parent, v)
    parent[u] = v
    return u != v


@step
def _root(parent: Integers, node: int) -> int:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


@step
def _fill_triangles(sweep: Sweep, g: int, used: int, level: int, u: int, v: int) -> int:
    """End the loops that the triangles on uv fill. How many slots are still in use."""
    for k in range(sweep.basis.words):
        common = sweep.skeleton.common[k]
        while common:
            birth = cocycles.fill_triangle(sweep.basis, used, u, v, 64 * k + lowest_bit(common))
            if birth != VACANT:
                _record(sweep.h1, g, birth, level)
            common &= common - 1
    while used > 0 and sweep.basis.births[used - 1] == VACANT:
        used -= 1
    return used


@step
def _end_all(sweep: Sweep, g: int, used: int, radius: int) -> None:
    """At the enclosing radius every loop ends, and every component but the one that has node 0."""
    for u in range(1, sweep.basis.nodes):
        if _join(sweep.skeleton.parent, u, 0):
            _record(sweep.h0, g, 0, radius)
    for slot in range(used):
        if sweep.basis.births[slot] != VACANT:
            _record(sweep.h1, g, sweep.basis.births[slot], radius)
    cocycles.vacate(sweep.basis, used)


@step
def _record(bars: Bars, g: int, birth: int, death: int) -> None:
    """Add a bar to graph g, unless its length is 0."""
    end = bars.offsets[g + 1]
    bars.levels[2 * end], bars.levels[2 * end + 1] = birth, death
    bars.offsets[g + 1] = end + (birth != death)
