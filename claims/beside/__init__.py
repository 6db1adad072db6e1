"""What an auditor is told beside each verdict, and each claim's line in the summary.

Nothing here can change a verdict. A check that would change the conclusion adds a caveat.
"""

from collections.abc import Callable, Iterable

from replication.report.wording import NONE, number, p_value, z_value
from replication.stats.effect import Effect


def is_positive(effect: Effect) -> bool:
    return effect.significant and (effect.estimate or 0) > 0


def estimates(effects: Iterable[Effect]) -> str:
    return _range([effect.estimate for effect in effects], number)


def zs(effects: Iterable[Effect]) -> str:
    return _range([effect.z for effect in effects], z_value)


def ps(effects: Iterable[Effect]) -> str:
    return _range([effect.p for effect in effects], p_value)


def _range(values: list[float | None], word: Callable[[float], str]) -> str:
    known = [value for value in values if value is not None]
    return " to ".join(dict.fromkeys(map(word, (min(known), max(known))))) if known else NONE
