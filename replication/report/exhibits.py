"""Arrays as `report.json` holds them."""

from typing import Any

import numpy as np

from replication._compute import Array


def rounded(array: Array) -> Any:
    """As nested lists, with None for what is undefined."""
    values = array.astype(float).round(4).astype(object)
    values[~np.isfinite(array)] = None
    return values.tolist()
