"""Records of labels and arrays, and splitting them into JSON and arrays for the disk.

A record checks its shapes with `expect`, because compiled code indexes by them unchecked.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from pydantic import ConfigDict

from replication._compute import Array
from replication._storage.files import Strict

_ARRAY = "$array"  # in JSON, {"$array": NAME} stands for an array


class Record(Strict):
    """A part of the evidence. Its fields are JSON values, numeric arrays, and other records.

    Subclass it and declare the fields. It is immutable, and is stored without pickle.

    Examples:
        >>> import numpy as np
        >>> from replication.authoring import Record
        >>> class Norms(Record):
        ...     words: list[str]
        ...     norms: np.ndarray
        >>> Norms(words=["hand", "foot"], norms=np.ones(2)).words
        ['hand', 'foot']
    """

    model_config = ConfigDict(
        arbitrary_types_allowed=True, validate_by_name=True, serialize_by_alias=True
    )


def expect(name: str, array: Array, kinds: str, *shape: int | None) -> None:
    """Raise unless the array has one of numpy's dtype `kinds`, and that shape. None is any size."""
    fits = array.ndim == len(shape) and all(
        wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=False)
    )
    if not fits or array.dtype.kind not in kinds:
        raise ValueError(f"{name} is {array.dtype} of shape {array.shape}, not {shape}")


def pairs_of(size: int) -> int:
    return size * (size - 1) // 2


def detach(tree: Any, arrays: dict[str, Array], path: str = "") -> Any:
    """`tree` as plain JSON. Each array moves to `arrays`, named by its place in the tree."""
    if isinstance(tree, np.ndarray):
        name = re.sub(r"[^a-z0-9_.]", "_", path.lstrip(".").lower())  # it may name a file
        while name in arrays:
            name += "_"
        arrays[name] = tree
        return {_ARRAY: name}
    if isinstance(tree, dict):
        return {key: detach(value, arrays, f"{path}.{key}") for key, value in tree.items()}
    if isinstance(tree, list | tuple):
        return [detach(value, arrays, f"{path}.{i}") for i, value in enumerate(tree)]
    return tree


def attach(tree: Any, array: Callable[[str], Array]) -> Any:
    """The inverse of `detach`."""
    if isinstance(tree, dict):
        if tree.keys() == {_ARRAY}:
            return array(tree[_ARRAY])
        return {key: attach(value, array) for key, value in tree.items()}
    if isinstance(tree, list):
        return [attach(value, array) for value in tree]
    return tree
