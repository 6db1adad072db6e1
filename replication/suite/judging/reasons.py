"""Why a claim got its verdict, in words."""

from collections.abc import Sequence

from replication.suite.schema import Measured, Verdict
from replication.suite.wording import p_value, span


def reason(verdict: Verdict, parts: Sequence[Measured]) -> str:
    if verdict == "PASS":
        return "every part holds"
    deciding = [part for part in parts if part.verdict == verdict]
    first, more = deciding[0], len(deciding) - 1
    p = "" if first.p is None or first.kind == "within" else f", p {p_value(first.p)}"
    others = f" (and {more} more part{'s' * (more > 1)})" if more else ""
    return f"{first.name} is {span([first])}{p}; the rule asks: {first.rule}{others}"
