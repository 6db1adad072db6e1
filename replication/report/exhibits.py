"""Arrays as `report.json` holds them."""

from typing import Any

import numpy as np

from replication._compute import Array

Matrix = list[list[float | None]]  # None is undefined


def rounded(array: Array) -> Any:
    values = array.astype(float).round(4).astype(object)
    values[~np.isfinite(array)] = None
    return values.tolist()
