"""The verdict that each kind of part gets, and the reason for it in words.

An undefined effect never passes.
"""

import math
from collections.abc import Iterable, Sequence

from replication._storage import DATA
from replication._storage.files import Strict, read_toml
from replication.stats.contrast import Contrast
from replication.stats.effect import Z95, Effect
from replication.suite.schema import Answer, Measured, Size, Verdict
from replication.suite.wording import bound, span, tested

WORDING = read_toml(DATA / "reasons.toml")
_UNDEFINED = "could not be measured on this text"


class Value(Strict):
    """What a paper gives for an effect.

    Attributes:
        value: Its estimate. Its sign is the direction of the claim.
        range: The lowest and the highest, if it gives only those.
        n: How many lines lie behind it.
        z: Its z against shuffled labels.
        p: Its p.
        rounding: Half of the last digit that the paper gives.
        whole_grid: The paper's own figure, when `value` is recomputed for fewer cells.
        like_ours: False if it is for other cells than ours, so that sizes are not compared.

    Examples:
        >>> Value(value=0.61, n=13_200).value
        0.61
    """

    value: float | None = None
    range: tuple[float, float] | None = None
    n: int | None = None
    z: float | None = None
    p: float | None = None
    rounding: float = 0
    whole_grid: float | None = None
    like_ours: bool = True


def present(effect: Effect, floor: float, interval_too: bool = False) -> Verdict:
    """By the effect's own test if it has one, and otherwise by its interval.

    The floor's sign says on which side of 0 the effect must lie.
    """
    if effect.estimate is None:
        return "INCONCLUSIVE"
    sign = math.copysign(1, floor)
    ends = sorted(sign * end for end in (effect.low, effect.high) if end is not None)
    found = bool(ends) and ends[0] > 0
    if effect.smallest_p is not None:
        found = effect.significant and sign * effect.estimate > 0 and (found or not interval_too)
    if found:
        return "PASS"
    return "FAIL" if ends and ends[-1] < abs(floor) else "INCONCLUSIVE"


def quarter(contrast: Contrast) -> float | None:
    """What is too small to matter, if the baseline is clearly above chance."""
    full = contrast.full
    if full is None or full.estimate is None or full.low is None or full.low <= contrast.chance:
        return None
    return (full.estimate - contrast.chance) / 4


def is_there(contrast: Contrast) -> Answer:
    """Whether a control condition's value is above chance."""
    value, least = contrast.value, quarter(contrast)
    if value.low is None or value.high is None:
        return "UNCLEAR"
    if value.low > contrast.chance:
        return "YES"
    return "NO" if least and value.high - contrast.chance < least else "UNCLEAR"


def is_weaker(contrast: Contrast) -> Answer:
    """Whether it falls short of its baseline by a quarter or more."""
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


def within(effect: Effect, low: float | None, high: float | None, closed: bool = False) -> Verdict:
    """The whole interval inside the bounds, or the whole of it outside. None is no limit."""
    if effect.low is None or effect.high is None:
        return "INCONCLUSIVE"
    low, high = -math.inf if low is None else low, math.inf if high is None else high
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
    if bounds is None or effect.estimate is None or effect.se is None or not published.like_ours:
        return None
    their_share = effect.n / published.n if effect.n and published.n else 0
    margin = Z95 * effect.se * math.sqrt(1 + their_share) + published.rounding + 1e-9
    if effect.estimate < bounds[0] - margin:
        return "smaller"
    return "larger" if effect.estimate > bounds[1] + margin else "consistent"


def reason(verdict: Verdict, parts: Sequence[Measured]) -> str:
    """A sentence for each kind of rule among the parts that decided the verdict."""
    deciding: dict[str, list[Measured]] = {}
    for part in parts:
        if part.verdict == verdict:
            deciding.setdefault(_told(part), []).append(part)
    said = [_sentence(told, alike, len(parts)) for told, alike in deciding.items()]
    no_effect = all(x.kind == "within" and x.p is not None and not x.significant for x in parts)
    if verdict == "INCONCLUSIVE" and no_effect:
        said.insert(0, "No test found an effect, but that does not rule one out.")
    if verdict == "PASS" and len(said) > 1:
        said.insert(0, "Every part of the rule holds.")
    return " ".join(said)


def sides(floor: float) -> tuple[str, str]:
    """Where an effect must lie, and where it fails."""
    return ("above", "below") if math.copysign(1, floor) > 0 else ("below", "above")


def limits(low: float | None, high: float | None) -> str:
    """Such as "below our bound of .02"."""
    if low is None or high is None:
        side, end = ("below", high) if low is None else ("above", low)
        return f"{side} our bound of {bound(end)}"
    return f"between our bounds of {bound(low)} and {bound(high)}"


def _kind(part: Measured) -> str:
    """What decided the part, where its kind of rule has two ways."""
    if part.kind == "present" and part.smallest_p:
        by_test = present(part, part.floor or 0)
        return "tested" if by_test == part.verdict else "present"
    if part.bounds and part.verdict == "INCONCLUSIVE":
        return "at best" if within(part, *part.bounds) == "FAIL" else "within"
    return "no effect" if part.kind == "exact" and part.p_holm is not None else str(part.kind)


def _told(part: Measured) -> str:
    kind = _kind(part)
    lacking = part.estimate is None or (part.low is None and kind != "tested")
    if part.verdict == "INCONCLUSIVE" and lacking:
        return _UNDEFINED if part.estimate is None else "cannot be judged without an interval"
    side, other = sides(0 if part.floor is None else part.floor)
    told: str = WORDING["parts"][kind].get(part.verdict, _UNDEFINED)
    return told.replace("{side}", side).replace("{other}", other)


def _sentence(told: str, alike: list[Measured], total: int) -> str:
    first, count = alike[0], len(alike)
    verbs = WORDING["verbs"]["singular" if count == 1 else "plural"]
    predicate = told.format(limit=_limit(alike), **verbs)
    if count == 1:
        return f"The measure {_named(first)} {predicate}."
    every = "Both" if count == 2 else f"All {count}"
    if first.verdict != "PASS":
        subject = every if count == total else f"{count} of the {total}"
        return f"{subject} measures {predicate}. One is {_named(first)}."
    if count == 2:
        return f"The measures {_named(first)} and {_named(alike[1])} {predicate}."
    return f"{every if count == total else count} measures, such as {_named(first)}, {predicate}."


def _named(part: Measured) -> str:
    if part.estimate is None:
        return f"“{part.name}”"
    p = f", p {tested(part)}" if part.p is not None and part.kind in ("present", "exact") else ""
    return f"“{part.name}” ({span([part])}{p})"


def _limit(alike: list[Measured]) -> str:
    first = alike[0]
    if first.kind == "exact":
        return "; ".join(dict.fromkeys(str(part.rule) for part in alike))
    if first.bounds:
        same = all(part.bounds == first.bounds for part in alike)
        return limits(*first.bounds) if same else "within the bounds that we set"
    floors = {bound(part.floor) for part in alike}
    return f"our floor of {floors.pop()}" if len(floors) == 1 else "the floors that we set"
