"""How far two numbers may differ because two processors round differently."""

import re
from typing import NamedTuple

from replication.suite.schema import Measured

TIES = 2.5  # permuted statistics that rounding may move across the observed one
Z = 0.05
_DECIMAL = re.compile(r"([−-]?\d*\.\d+)")


class Slack(NamedTuple):
    share_of_se: float
    absolute: float


SAME_EVIDENCE = Slack(0.01, 1e-7)
# An encoder's rounding can swap two nearly equal distances of an RDM, which moves its ranks.
COMPUTED_AGAIN = Slack(0.05, 2e-5)


def near(a: object, b: object, allowed: float) -> bool:
    """NaN is near nothing."""
    if isinstance(a, int | float) and isinstance(b, int | float):
        return abs(a - b) <= allowed
    return a == b


def moved(a: Measured, b: Measured, slack: Slack) -> list[str]:
    """The names of the measured numbers that differ."""
    size = slack.absolute + slack.share_of_se * min(a.se or 0, b.se or 0)
    p = TIES * min(a.smallest_p or 0, b.smallest_p or 0)
    allowed = dict.fromkeys(("estimate", "se", "low", "high"), size) | {"p": p, "z": Z, "n": 0}
    return [name for name, x in allowed.items() if not near(getattr(a, name), getattr(b, name), x)]


def same_words(a: str, b: str) -> bool:
    """The same text, but that a decimal in it may be off by one in its last digit."""
    first, second = _DECIMAL.split(a), _DECIMAL.split(b)
    return first[::2] == second[::2] and all(map(_same_decimal, first[1::2], second[1::2]))


def _same_decimal(a: str, b: str) -> bool:
    unit = 10.0 ** -max(len(each.partition(".")[2]) for each in (a, b))
    return abs(float(a.replace("−", "-")) - float(b.replace("−", "-"))) < 1.5 * unit
