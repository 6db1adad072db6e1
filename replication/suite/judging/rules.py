"""The kinds of part, and the comparison of sizes. An undefined effect never passes."""

import math
from collections.abc import Iterable

from replication._storage.files import Strict
from replication.stats.effect import Z95, Effect
from replication.suite.schema import Size, Verdict


class Value(Strict):
    """What a paper gives for an effect."""

    value: float | None = None
    range: tuple[float, float] | None = None
    n: int | None = None  # lines behind it
    z: float | None = None
    p: float | None = None
    whole_grid: float | None = None  # the paper's own figure, when `value` is for fewer cells


def present(effect: Effect, floor: float) -> Verdict:
    """By the effect's own test if it has one, and otherwise by its interval."""
    if effect.estimate is None:
        return "INCONCLUSIVE"
    if effect.smallest_p is not None:
        found = effect.significant and effect.estimate > 0
    else:
        found = effect.low is not None and effect.low > 0
    if found:
        return "PASS"
    return "FAIL" if effect.high is not None and effect.high < floor else "INCONCLUSIVE"


def against_floor(effect: Effect, floor: float) -> Verdict:
    """A probe's rule: the whole interval above the floor, or the whole of it below."""
    if effect.low is None or effect.high is None:
        return "INCONCLUSIVE"
    return "PASS" if effect.low > floor else "FAIL" if effect.high < floor else "INCONCLUSIVE"


def within(effect: Effect, low: float, high: float, closed: bool = False) -> Verdict:
    if effect.low is None or effect.high is None:
        return "INCONCLUSIVE"
    if closed:
        low, high = math.nextafter(low, -math.inf), math.nextafter(high, math.inf)
    if low < effect.low and effect.high < high:
        return "PASS"
    return "FAIL" if effect.high <= low or effect.low >= high else "INCONCLUSIVE"


def exact(holds: bool | None) -> Verdict:
    return "INCONCLUSIVE" if holds is None else "PASS" if holds else "FAIL"


def combined(parts: Iterable[str | None]) -> Verdict:
    verdicts = set(parts)
    return "FAIL" if "FAIL" in verdicts else "PASS" if verdicts == {"PASS"} else "INCONCLUSIVE"


def size(effect: Effect, published: Value) -> Size | None:
    """Both studies have sampling error. The paper's is taken as ours at the paper's N."""
    bounds = published.range if published.value is None else (published.value,) * 2
    if bounds is None or effect.estimate is None or effect.se is None:
        return None
    their_share = effect.n / published.n if effect.n and published.n else 0
    margin = Z95 * effect.se * math.sqrt(1 + their_share) + 1e-9
    if effect.estimate < bounds[0] - margin:
        return "smaller"
    return "larger" if effect.estimate > bounds[1] + margin else "consistent"
