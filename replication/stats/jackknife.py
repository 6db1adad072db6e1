"""An interval over a few groups, such as languages, from leaving out each in turn."""

import numpy as np
from scipy.special import stdtrit

from replication._compute import Array
from replication.stats.effect import ALPHA, Effect, effect

FEWEST_GROUPS = 5


def jackknife(name: str, estimate: float, without_each: Array) -> Effect:
    """With so few groups the standard error is itself uncertain, so the interval uses t."""
    groups = len(without_each)
    se = float(np.sqrt((groups - 1) * without_each.var()))
    found = effect(name, estimate, se, groups)
    if found.low is None:
        return found
    margin = float(stdtrit(groups - 1, 1 - ALPHA / 2)) * se
    return found.model_copy(update={"low": estimate - margin, "high": estimate + margin})


def jackknifed(name: str, estimate: float, left_out: Array, n: int | None = None) -> Effect:
    """The same, but under five groups are too few for an interval. `n` is by default the groups."""
    enough = len(left_out) >= FEWEST_GROUPS
    found = jackknife(name, estimate, left_out) if enough else effect(name, estimate)
    return found.model_copy(update={"n": len(left_out) if n is None else n})
