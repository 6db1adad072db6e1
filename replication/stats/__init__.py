"""Statistics on arrays and labels: effect sizes, permutation tests, the bootstrap, and ABX.

- `effect`, `contrast`: results, with their intervals.
- `permutation`, `bootstrap`, `correlation`: the general methods.
- `groups`: `rp.told_apart` and `rp.separation`, which take `line_distances`. `abx` computes the
  first, and `design` and `label_sums` the second.
- `regression`: regression on distance matrices.
- `halves`: which lines are of one sentence, and split halves that share none.
"""

from collections.abc import Callable

import numpy as np

from replication._compute import Array

_ENTRIES_AT_ONCE = 2**17  # so many stay in the processor's cache


def batches(count: int, size: int, most: int = _ENTRIES_AT_ONCE) -> list[slice]:
    """Slices that cover `count` items of `size` entries each, with up to `most` entries in each."""
    step = max(most // size, 1)
    return [slice(at, at + step) for at in range(0, count, step)]


def batched(function: Callable[[Array], Array], items: Array) -> Array:
    """`function(items)`, a few items at a time, so that its temporary arrays stay small."""
    return np.concatenate([function(items[at]) for at in batches(len(items), items[0].size)])
