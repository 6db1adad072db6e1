"""The kinds of part, and the comparison of sizes. An undefined effect never passes."""

import math
from collections.abc import Iterable

from replication._storage.files import Strict
from replication.stats.contrast import Contrast
from replication.stats.effect import Z95, Effect
from replication.suite.schema import Answer, Size, Verdict


class Value(Strict):
    """What a paper gives for an effect."""

    value: float | None = None
    range: tuple[float, float] | None = None
    n: int | None = None  # lines behind it
    z: float | None = None
    p: float | None = None
    rounding: float = 0  # half of the last digit that the paper gives
    whole_grid: float | None = None  # the paper's own figure, when `value` is for fewer cells


def present(effect: Effect, floor: float) -> Verdict:
    """By the effect's own test if it has one, and otherwise by its interval.

    The floor's sign says on which side of 0 the effect must lie.
    """
    if effect.estimate is None:
        return "INCONCLUSIVE"
    sign = math.copysign(1, floor)
    ends = sorted(sign * end for end in (effect.low, effect.high) if end is not None)
    if effect.smallest_p is not None:
        found = effect.significant and sign * effect.estimate > 0
    else:
        found = bool(ends) and ends[0] > 0
    if found:
        return "PASS"
    return "FAIL" if ends and ends[-1] < abs(floor) else "INCONCLUSIVE"


def quarter(contrast: Contrast) -> float | None:
    """What is too small to matter, if the full value is clearly above chance."""
    full = contrast.full
    if full is None or full.estimate is None or full.low is None or full.low <= contrast.chance:
        return None
    return (full.estimate - contrast.chance) / 4


def is_there(contrast: Contrast) -> Answer:
    value, least = contrast.value, quarter(contrast)
    if value.low is None or value.high is None:
        return "UNCLEAR"
    if value.low > contrast.chance:
        return "YES"
    return "NO" if least and value.high - contrast.chance < least else "UNCLEAR"


def is_weaker(contrast: Contrast) -> Answer:
    loss, least = contrast.loss, quarter(contrast)
    if not least or not loss or loss.low is None or loss.high is None:
        return "UNCLEAR"
    if loss.low > 0 and (loss.estimate or 0) >= least:
        return "YES"
    return "NO" if loss.high < least else "UNCLEAR"


def against_floor(effect: Effect, floor: float) -> Verdict:
    """The whole interval above the floor, or the whole of it below."""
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
    margin = Z95 * effect.se * math.sqrt(1 + their_share) + published.rounding + 1e-9
    if effect.estimate < bounds[0] - margin:
        return "smaller"
    return "larger" if effect.estimate > bounds[1] + margin else "consistent"
