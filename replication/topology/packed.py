"""Many persistence diagrams in one array, and their layout for the distance kernels.

`PackedDiagrams` is how diagrams are stored and passed around. `batches_of` turns them into a
`KernelInput`, priced by a *ground* cost: that of matching one point with another.

There, the diagrams whose bars are all born at 0 (*anchored* ones, as in H0) are ranked first, and
each kind by size, so that neighbours need about the same work. Within a diagram the longest bar
comes first, and bars at infinity, which nothing can be matched to, fill up the last SIMD vector.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from replication._compute.compiling import bare, kernel, step, tail
from replication._compute.simd import LANES, Lanes, buffer
from replication.errors import InputError

Floats = NDArray[np.floating[Any]]
Reals = NDArray[np.float64]
Integers = NDArray[np.int64]

CHEBYSHEV, SQUARED_CHEBYSHEV, EUCLIDEAN = range(3)  # the ground costs
_KEPT = np.dtype(np.float32), np.dtype(np.float64)


def offsets_of(sizes: ArrayLike) -> Integers:
    """Where each of several runs starts when they are laid end to end, and where the last ends."""
    return np.concatenate(([0], np.cumsum(sizes, dtype=np.int64)))


@dataclass(frozen=True, eq=False)
class PackedDiagrams:
    """Diagram `i` is the (birth, death) rows `points[offsets[i]:offsets[i + 1]]`.

    The kernels index by the offsets without bounds checks, so those come from `offsets_of`.
    """

    points: Floats
    offsets: Integers

    @classmethod
    def of(cls, diagrams: Sequence[ArrayLike]) -> Self:
        """Pack (k, 2) arrays."""
        if not np.iterable(diagrams):
            raise InputError(f"diagrams is {diagrams!r}; give a list of (k, 2) arrays.")
        arrays = [_rows(diagram, f"diagrams[{i}]") for i, diagram in enumerate(diagrams)]
        return cls(_stack(arrays), offsets_of([len(array) for array in arrays]))

    @classmethod
    def concatenate(cls, parts: Sequence["PackedDiagrams"]) -> Self:
        """The diagrams of all the parts, in order."""
        sizes = np.concatenate([np.empty(0, np.int64), *(part.sizes for part in parts)])
        return cls(_stack([part.points for part in parts]), offsets_of(sizes))

    @property
    def sizes(self) -> Integers:
        """The number of points in each diagram."""
        return self.offsets[1:] - self.offsets[:-1]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> Floats:
        index = range(len(self))[index]
        return self.points[self.offsets[index] : self.offsets[index + 1]]

    def take(self, indices: ArrayLike) -> Self:
        """The diagrams at `indices`, which may repeat."""
        chosen = np.asarray(indices, np.int64)
        starts = self.offsets[chosen]
        sizes = self.offsets[chosen + 1] - starts
        offsets = offsets_of(sizes)
        rows = np.repeat(starts - offsets[:-1], sizes) + np.arange(offsets[-1])
        return type(self)(self.points.take(rows, axis=0), offsets)


def real_array(value: ArrayLike, name: str) -> Floats:
    """`value` as float32 if it is that already, and as float64 otherwise."""
    array = value if type(value) is np.ndarray else _as_array(value, name)
    if array.dtype in _KEPT:
        return array
    if array.dtype.kind not in "biuf" and array.dtype.name != "bfloat16":
        raise InputError(f"{name} has dtype {array.dtype}; give real numbers.")
    return array.astype(np.float64)


def _as_array(value: Any, name: str) -> NDArray[Any]:
    """Other libraries' arrays are known by their methods, so that none need be imported."""
    sparse = hasattr(value, "toarray") or getattr(value, "is_sparse", False)
    rows = value if isinstance(value, list | tuple) else [value]
    if sparse or any(isinstance(row, np.ma.MaskedArray) and np.ma.is_masked(row) for row in rows):
        raise InputError(
            f"{name} is {'sparse' if sparse else 'masked'}, and an entry that it leaves out may "
            "mean 0 or no edge; give a plain array with every entry."
        )
    try:
        if hasattr(value, "detach"):  # a torch tensor, perhaps of a float type that numpy lacks
            value = value.detach().cpu()
            if value.is_floating_point() and value.element_size() < 4:
                value = value.float()
        return np.asarray(value)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{name} is not an array ({error}); give rows of equal length.") from error


def _rows(diagram: ArrayLike, name: str) -> Floats:
    array = real_array(diagram, name)
    if array.shape == (0,):
        return array.reshape(0, 2)
    if array.ndim != 2 or array.shape[1] != 2:
        raise InputError(f"{name} has shape {array.shape}; give (birth, death) rows, shape (k, 2).")
    return array


def _stack(arrays: Sequence[Floats]) -> Floats:
    return np.concatenate([np.empty((0, 2), np.float32), *arrays])  # which widens no float32


@step
def pair_cost(births_apart: Lanes, deaths_apart: Lanes, ground: int) -> Lanes:
    """The cost of matching two points whose coordinates differ by these amounts."""
    if ground == EUCLIDEAN:
        return np.sqrt(births_apart * births_apart + deaths_apart * deaths_apart)
    if ground == SQUARED_CHEBYSHEV:
        return max(births_apart * births_apart, deaths_apart * deaths_apart)
    return max(abs(births_apart), abs(deaths_apart))


@step
def diagonal_cost(persistence: Lanes, ground: int) -> Lanes:
    """The nearest point of the diagonal is half the persistence away in each coordinate."""
    return pair_cost(persistence * 0.5, persistence * 0.5, ground)


@step
def as_distance(cost: Lanes, ground: int) -> Lanes:
    """The distance that the cost of a whole matching stands for."""
    return np.sqrt(cost) if ground == SQUARED_CHEBYSHEV else cost


class Diagram(NamedTuple):
    """One diagram of a batch. `diagonal` is what each point pays to go there."""

    births: Reals
    deaths: Reals
    diagonal: Reals
    size: int


class KernelInput(NamedTuple):
    """The diagrams by rank, and the condensed matrix that the kernels fill."""

    births: Reals
    deaths: Reals
    diagonal: Reals
    starts: Integers
    sizes: Integers
    positions: Integers  # in the caller's list
    distances: Reals
    anchored: int
    size: int


def batches_of(
    diagrams: PackedDiagrams, ground: int, counts: Integers, distances: Reals
) -> Iterator[KernelInput]:
    """Rank and sort the diagrams, and price the diagonal by a ground cost.

    Each batch has the next of `counts` diagrams, and fills the next part of `distances`.
    """
    count, points = len(diagrams), np.array(diagrams.points, np.float64, order="C")
    floating = np.diff(offsets_of(points[:, 0] != 0)[diagrams.offsets]) > 0
    positions = np.lexsort((diagrams.sizes, floating, np.arange(len(counts)).repeat(counts)))
    sizes = diagrams.sizes[positions].astype(np.int64)
    starts = offsets_of(-(-sizes // LANES) * LANES)
    births, deaths, diagonal = (buffer(starts[-1]) for _ in range(3))
    births[:] = deaths[:] = np.inf
    whole = KernelInput(births, deaths, diagonal, starts, sizes, positions, distances, 0, count)
    _lay_out(points, diagrams.offsets.astype(np.int64), ground, whole)
    first = filled = 0
    for size in counts.tolist():
        own = slice(first, first + size)
        yield whole._replace(
            starts=starts[own],
            sizes=sizes[own],
            positions=positions[own] - first,
            distances=distances[filled:],
            anchored=size - int(np.count_nonzero(floating[own])),
            size=size,
        )
        first, filled = first + size, filled + size * (size - 1) // 2


@step
def ranked(batch: KernelInput, rank: int) -> Diagram:
    """The diagram of that rank."""
    at, size = batch.starts[rank], batch.sizes[rank]
    return Diagram(tail(batch.births, at), tail(batch.deaths, at), tail(batch.diagonal, at), size)


@step
def record(batch: KernelInput, p: int, q: int, distance: float) -> None:
    """Write the distance of two ranks where scipy's `pdist` would."""
    i, j = min(batch.positions[p], batch.positions[q]), max(batch.positions[p], batch.positions[q])
    batch.distances[(i * (2 * batch.size - i - 3) >> 1) + j - 1] = distance


@kernel
def _lay_out(points: Reals, offsets: Integers, ground: int, arrays: KernelInput) -> None:
    batch = bare(arrays)
    for rank in range(batch.size):
        diagram, end = ranked(batch, rank), offsets[batch.positions[rank] + 1]
        # From the end, because bars in order of death are then sorted, or nearly.
        for k in range(diagram.size):
            _insert(diagram, k, points[end - 1 - k, 0], points[end - 1 - k, 1])
        for k in range(diagram.size):
            diagram.diagonal[k] = diagonal_cost(diagram.deaths[k] - diagram.births[k], ground)


@step
def _insert(diagram: Diagram, at: int, birth: float, death: float) -> None:
    """Insertion sort. Ties are broken by the coordinates, so the given order leaves no trace."""
    births, deaths, key = diagram.births, diagram.deaths, (birth - death, birth, death)
    while at > 0 and key < (births[at - 1] - deaths[at - 1], births[at - 1], deaths[at - 1]):
        births[at], deaths[at] = births[at - 1], deaths[at - 1]
        at -= 1
    births[at], deaths[at] = birth, death
