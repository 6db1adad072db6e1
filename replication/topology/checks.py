"""What a matrix must be, and the message that names the first entry that is not."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from replication.errors import InputError
from replication.topology.diagrams import Floats, real_array
from replication.topology.rips import MAX_NODES

# d[i, j] and d[j, i] may differ by this share of the largest distance: a few float32 roundings.
ASYMMETRY = 1e-6


def square(value: ArrayLike, name: str, ndim: int) -> Floats:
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
