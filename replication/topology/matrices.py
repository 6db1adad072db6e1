"""`persistence`: the diagrams of any distance matrices, exact in float64.

Persistence depends only on the order of the lengths. So each length becomes an integer *level* that
sorts as it does, `rips` sweeps the levels, and the bars' levels are turned back into lengths. A
small graph takes microseconds, so those conversions and the checks of the entries are kernels too.
"""

from collections import defaultdict
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from replication._compute.compiling import bare, kernel, step, tail
from replication.errors import InputError
from replication.topology.filtration import Levels
from replication.topology.packed import Floats, Integers, Reals, real_array
from replication.topology.rips import BATCH_ENTRIES, MAX_NODES, Sweep, find_bars, resized, sweep_of

Pair = tuple[Reals, Reals]  # H0 and H1

# d[i, j] and d[j, i] may differ by this share of the largest distance: a few float32 roundings.
ASYMMETRY = 1e-6

# What `_read` finds. Lengths that float32 cannot hold need ranks as their levels.
_DOUBTFUL, _NEEDS_RANKS = 1, 2
_NO_LENGTHS = np.empty((0, 0))

# Making the buffers for one small graph takes longer than sweeping it, so they are kept, by size.
# A call takes them out while it works: no two threads share any, and a failed call leaves none.
_idle: dict[int, Sweep] = {}
_MOST_KEPT_NODES = 64


def persistence(d: ArrayLike) -> Any:
    """The Vietoris-Rips persistence diagrams of a distance matrix, in H0 and H1, over Z/2.

    Edges are added from the shortest to the longest, and a triangle is filled once it has all its
    sides. The diagrams say at which length each connected component (H0) and each loop (H1) is
    born and dies.

    Args:
        d: A square array, DataFrame or torch tensor of 1 to 1,024 nodes: finite, non-negative,
            zero on the diagonal, and symmetric up to rounding (the upper triangle counts). It need
            not obey the triangle inequality. Or several of them, as an array of shape (G, T, T) or
            as a list, in which they may differ in size.

    Returns:
        `(h0, h1)`, or for several matrices a list of such pairs. Each diagram is a float64 array
        of (birth, death) rows, sorted by birth and then by death. The values are entries of `d`,
        unrounded. Bars of length zero and the infinite H0 bar are left out.

    Raises:
        InputError: If `d` is anything else. It names the first faulty entry.

    Examples:
        A square whose sides are 3 long and whose diagonals are 8 is a loop from 3 to 8.

        >>> from replication.topology import persistence
        >>> h0, h1 = persistence([[0, 3, 8, 3], [3, 0, 3, 8], [8, 3, 0, 3], [3, 8, 3, 0]])
        >>> h0.tolist(), h1.tolist()
        ([[0.0, 3.0], [0.0, 3.0], [0.0, 3.0]], [[3.0, 8.0]])
    """
    if isinstance(d, (list, tuple)) and _depth(d) > 2:
        return _of_list([square(each, f"d[{at}]", ndim=2) for at, each in enumerate(d)])
    array = real_array(d, "d")
    if array.ndim < 3:
        return _of_one(square(array, "d", ndim=2))
    stack = square(array, "d", ndim=3)
    return _of_one_size(stack, range(len(stack)), stack.shape[1])


def square(value: ArrayLike, name: str, ndim: int) -> Floats:
    """`value` as one square matrix of real numbers or, if `ndim` is 3, as a stack of them."""
    array = real_array(value, name)
    if array.ndim != ndim or array.shape[-1] != array.shape[-2]:
        wanted = "a square matrix" if ndim == 2 else "square matrices, shape (G, T, T)"
        raise InputError(f"{name} has shape {array.shape}; give {wanted}.")
    if not 1 <= array.shape[-1] <= MAX_NODES:
        raise InputError(f"{name} has {array.shape[-1]} nodes; give 1 to {MAX_NODES}.")
    return array


def check_distances(array: Floats, name: str) -> None:
    check_entries(array, name)
    diagonal = np.eye(array.shape[-1], dtype=bool)
    _refuse(diagonal & (array != 0), array, name, "on the diagonal; set the diagonal to 0")
    tolerance = ASYMMETRY * array.max(axis=(-2, -1), keepdims=True)
    uneven = np.abs(array - array.swapaxes(-2, -1)) > tolerance
    _refuse(uneven, array, name, "unlike its mirror entry; give a symmetric matrix")


def check_entries(array: Floats, name: str) -> None:
    _refuse(np.isnan(array), array, name, "and NaN has no order; give finite numbers")
    _refuse(np.isinf(array), array, name, "which is infinite; give finite numbers")
    _refuse(array < 0, array, name, "which is negative; give numbers of at least 0")


def _refuse(faulty: NDArray[np.bool_], array: Floats, name: str, reason: str) -> None:
    if faulty.any():
        index = [int(i) for i in np.unravel_index(faulty.argmax(), faulty.shape)]
        raise InputError(f"{name}{index} is {array[tuple(index)]!s}, {reason}.")


def _depth(value: Any) -> int:
    """The number of dimensions, judging by first items."""
    if isinstance(value, list | tuple):
        return 1 + _depth(value[0]) if value else 1
    return getattr(value, "ndim", 0)


def _of_one(matrix: Floats) -> Pair:
    nodes = len(matrix)
    sweep = _borrow(nodes)
    entries = matrix.astype(np.float64, order="C").ravel()
    if (found := _read(entries, sweep.graphs)) & _DOUBTFUL:
        check_distances(matrix, "d")
    sweep, pair = _rows(sweep, entries, found)
    _give_back(sweep)
    return pair


def _borrow(nodes: int) -> Sweep:
    return _idle.pop(nodes, None) or sweep_of(np.empty((1, nodes, nodes), np.int32))


def _give_back(sweep: Sweep) -> None:
    if sweep.basis.nodes <= _MOST_KEPT_NODES:
        _idle[sweep.basis.nodes] = sweep


def _of_list(matrices: list[Floats]) -> list[Pair]:
    by_size, pairs = defaultdict(list), dict[int, Pair]()
    for at, matrix in enumerate(matrices):
        by_size[len(matrix)].append(at)
    for nodes, places in by_size.items():
        pairs.update(zip(places, _of_one_size(matrices, places, nodes), strict=True))
    return [pairs[at] for at in range(len(matrices))]


def _of_one_size(
    matrices: Floats | list[Floats], places: range | list[int], nodes: int
) -> list[Pair]:
    size = max(1, BATCH_ENTRIES // 4 // nodes**2)
    sweep = borrowed = _borrow(nodes)
    pairs: list[Pair] = []
    for start in range(0, len(places), size):
        batch = places[start : start + size]
        whole = isinstance(matrices, np.ndarray)
        chosen = matrices[start : start + size] if whole else [matrices[at] for at in batch]
        entries = np.array(chosen, np.float64, order="C").ravel()
        if len(batch) != len(sweep.graphs):
            sweep = resized(sweep, len(batch))
        if (found := _read(entries, sweep.graphs)) & _DOUBTFUL:
            for at in batch:
                check_distances(matrices[at], f"d[{at}]")
        sweep, (h0, h1) = _rows(sweep, entries, found)
        pairs += zip(_split(h0, sweep.h0.offsets), _split(h1, sweep.h1.offsets), strict=True)
    _give_back(borrowed._replace(basis=sweep.basis))
    return pairs


def _rows(sweep: Sweep, entries: Reals, found: int) -> tuple[Sweep, Pair]:
    """The sweep to use next, and all the bars of matrices that have been read and checked."""
    lengths = _NO_LENGTHS
    if found & _NEEDS_RANKS:
        count, nodes, _ = sweep.graphs.shape
        listed = np.empty((count, 1 + nodes * (nodes - 1) // 2))
        _list_lengths(entries, nodes, listed)
        lengths = np.empty_like(listed)
        _rank(listed, listed.argsort(), lengths, sweep.graphs)
    sweep = find_bars(sweep)
    h0, h1 = sweep.h0, sweep.h1
    rows = np.empty((h0.offsets.item(-1), 2)), np.empty((h1.offsets.item(-1), 2))
    _write_rows(*h0, lengths, rows[0])
    _write_rows(*h1, lengths, rows[1])
    return sweep, rows


def _split(rows: Reals, offsets: Integers) -> list[Reals]:
    return [rows[start:stop] for start, stop in pairwise(offsets.tolist())]


@kernel
def _read(entries: Reals, graphs: Levels) -> int:
    """Give each length of the upper triangles its bit pattern as a level, and say what was found.

    Anything near a fault is doubtful, and left for `check_distances` to decide and to name.
    """
    count, nodes, _ = graphs.shape
    sound, exact = True, True
    for g in range(count):
        matrix, graph = tail(bare(entries), g * nodes**2), tail(bare(graphs), g * nodes**2)
        for at in range(nodes**2):
            length: Any = np.float32(abs(matrix[at]))
            sound &= (matrix[at] >= 0) & (matrix[at] < np.inf)
            exact &= length == matrix[at]
            graph[at] = np.float32(length).view(np.int32)
        even = True
        for u in range(nodes):
            sound &= matrix[u * nodes + u] == 0
            for v in range(u):
                even &= matrix[u * nodes + v] == matrix[v * nodes + u]
        if not even:
            sound &= _mirror(matrix, nodes, graph)
    return _DOUBTFUL * (not sound) + _NEEDS_RANKS * (not exact)


@step
def _mirror(matrix: Reals, nodes: int, graph: Levels) -> bool:
    """Copy the upper triangle's levels to the lower. Whether the two were clearly close enough."""
    largest = gap = 0.0
    for u in range(nodes):
        for v in range(u):
            upper, lower = v * nodes + u, u * nodes + v
            largest, gap = max(largest, matrix[upper]), max(gap, abs(matrix[upper] - matrix[lower]))
            graph[lower] = graph[upper]
    return gap <= largest * (ASYMMETRY / 2)


@kernel
def _list_lengths(entries: Reals, nodes: int, lengths: Reals) -> None:
    """For each matrix, 0 and then the upper triangle."""
    for g in range(len(lengths)):
        matrix, listed = tail(bare(entries), g * nodes**2), tail(bare(lengths[g]), 1)
        lengths[g, 0] = 0
        for u in range(nodes):
            for k in range(nodes - u - 1):
                listed[k] = abs(matrix[u * nodes + u + 1 + k])
            listed = tail(listed, nodes - u - 1)


@kernel
def _rank(listed: Reals, orders: Integers, lengths: Reals, graphs: Levels) -> None:
    """A length's level is its place among the distinct `lengths`. It replaces it in `listed`."""
    count, nodes, _ = graphs.shape
    for g in range(count):
        ranks, order, distinct = bare(listed[g]), bare(orders[g]), bare(lengths[g])
        graph, rank, last = bare(graphs[g]), 0, 0.0
        for k in range(listed.shape[1]):
            length = ranks[order[k]]
            rank += length != last
            distinct[rank] = last = length
            ranks[order[k]] = rank
        k = 1
        for u in range(nodes):
            for v in range(u + 1, nodes):
                graph[u * nodes + v] = graph[v * nodes + u] = ranks[k]
                k += 1


@kernel
def _write_rows(levels: Levels, offsets: Integers, lengths: Reals, rows: Reals) -> None:
    """Each graph's bars as lengths, by birth and then by death."""
    for g in range(len(offsets) - 1):
        bars, size = tail(bare(levels), 2 * offsets[g]), offsets[g + 1] - offsets[g]
        out = tail(bare(rows), 2 * offsets[g])
        _shell_sort(bars, size)
        for at in range(2 * size):
            level: Any = np.int32(bars[at])
            out[at] = lengths[g, level] if len(lengths) else level.view(np.float32)


@step
def _shell_sort(bars: NDArray[np.int32], size: int) -> None:
    gap = 1
    while 9 * gap < size:
        gap = 3 * gap + 1
    while gap > 0:
        for start in range(gap, size):
            at, key = start, _key(bars, start)
            while at >= gap and key < _key(bars, at - gap):
                bars[2 * at], bars[2 * at + 1] = bars[2 * (at - gap)], bars[2 * (at - gap) + 1]
                at -= gap
            bars[2 * at], bars[2 * at + 1] = key >> 32, key & 0xFFFFFFFF
        gap //= 3


@step
def _key(bars: NDArray[np.int32], at: int) -> Any:
    return np.int64(bars[2 * at]) << 32 | bars[2 * at + 1]
