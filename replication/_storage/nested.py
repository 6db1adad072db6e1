"""Nested JSON values with arrays among their leaves: how the cache and evidence avoid pickle."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from replication._compute import Array

_ARRAY = "$array"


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
