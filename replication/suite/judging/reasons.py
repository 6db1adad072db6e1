"""Why a claim got its verdict, in plain sentences."""

from collections.abc import Sequence

from replication.suite.schema import Measured, Verdict
from replication.suite.wording import bound, span, tested

NOT_SIGNIFICANT = "must not be significant, after Holm's correction"

# What became of a part, by its kind of rule and its verdict. A word in braces has a singular and
# a plural, and {limit} is the floor or the bounds.
_TOLD = {
    ("tested", "PASS"): "{is} positive and significant",
    ("tested", "FAIL"): "{is} not significantly positive, and {lies} wholly below {limit}",
    ("tested", "INCONCLUSIVE"): "{is} not significantly positive, but could still reach {limit}",
    ("present", "PASS"): "{lies} wholly above 0",
    ("present", "FAIL"): "{is} not clearly above 0, and {lies} wholly below {limit}",
    ("present", "INCONCLUSIVE"): "could be 0, but could also reach {limit}",
    ("floor", "PASS"): "{lies} wholly above {limit}",
    ("floor", "FAIL"): "{lies} wholly below {limit}",
    ("floor", "INCONCLUSIVE"): "could lie on either side of {limit}",
    ("within", "PASS"): "{lies} wholly {limit}",
    ("within", "FAIL"): "should lie {limit}, and {is} wholly outside",
    ("within", "INCONCLUSIVE"): "{is} too uncertain to be placed {limit}",
    ("no effect", "PASS"): "{shows} no significant effect, after Holm's correction",
    ("no effect", "FAIL"): "{shows} a significant effect, even after Holm's correction",
    ("exact", "PASS"): "{meets} the requirement ({limit})",
    ("exact", "FAIL"): "{does} not meet the requirement ({limit})",
}
_UNDEFINED = "could not be measured on this text"
_SINGULAR = {"is": "is", "lies": "lies", "shows": "shows", "meets": "meets", "does": "does"}
_PLURAL = {"is": "are", "lies": "lie", "shows": "show", "meets": "meet", "does": "do"}


def reason(verdict: Verdict, parts: Sequence[Measured]) -> str:
    """A sentence for each kind of rule among the parts that decided the verdict."""
    deciding: dict[str, list[Measured]] = {}
    for part in parts:
        if part.verdict == verdict:
            deciding.setdefault(_told(part), []).append(part)
    said = [_sentence(told, alike, len(parts)) for told, alike in deciding.items()]
    no_effect = all(x.kind == "within" and x.p is not None and not x.significant for x in parts)
    return " ".join(["No test found an effect."] * (no_effect and verdict != "FAIL") + said)


def limits(low: float | None, high: float | None) -> str:
    """Such as "below our bound of .02"."""
    if low is None or high is None:
        side, end = ("below", high) if low is None else ("above", low)
        return f"{side} our bound of {bound(end)}"
    return f"between our bounds of {bound(low)} and {bound(high)}"


def _told(part: Measured) -> str:
    kind = "tested" if part.kind == "present" and part.smallest_p else str(part.kind)
    kind = "no effect" if part.rule == NOT_SIGNIFICANT else kind
    lacking = part.estimate is None or (part.low is None and kind != "tested")
    if part.verdict == "INCONCLUSIVE" and lacking:
        return _UNDEFINED if part.estimate is None else "cannot be judged without an interval"
    return _TOLD.get((kind, str(part.verdict)), _UNDEFINED)


def _sentence(told: str, alike: list[Measured], total: int) -> str:
    first = alike[0]
    if len(alike) == 1:
        return f"The measure {_named(first)} {told.format(limit=_limit(alike), **_SINGULAR)}."
    subject = "Both" if total == 2 else f"All {total}"
    subject = subject if len(alike) == total else f"{len(alike)} of the {total}"
    text = f"{subject} measures {told.format(limit=_limit(alike), **_PLURAL)}."
    return text if first.verdict == "PASS" else f"{text} One is {_named(first)}."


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
