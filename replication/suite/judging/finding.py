"""What a claim's test writes down: its parts, and what is shown beside them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from replication.errors import UnavailableError
from replication.stats.effect import ALPHA, Effect, finite
from replication.stats.permutation import holm
from replication.suite.judging import rules
from replication.suite.judging.reasons import NOT_SIGNIFICANT, limits, reason
from replication.suite.judging.rules import Value
from replication.suite.schema import Measured, Robustness, Verdict
from replication.suite.wording import bound, p_value, span

UNPUBLISHED = Value()


class Finding:
    def __init__(self, comparable: bool = True) -> None:
        """Unless the run is `comparable` with the paper's, no published value is set beside it."""
        self.comparable = comparable
        self.share = ""  # a probe's result, in a plain sentence
        self.effects: list[Measured] = []
        self.caveats: list[str] = []
        self.notes: list[str] = []
        self.ours = ""  # for summary tables; the range of the parts if left empty
        self.same_cells = ""  # the published value for this run's grid, if that is smaller
        self.robustness: Robustness | None = None
        self._stopped: tuple[Verdict, str] | None = None

    def present(
        self, effect: Effect, published: Value = UNPUBLISHED, floor: float | None = None
    ) -> None:
        """The floor is half the published effect unless one is given."""
        _require_power(effect, self.parts)
        floor = half_of(published) if floor is None else floor
        how = "positive and significant" if effect.smallest_p else "above 0, with all its interval"
        rule = f"must be {how}; if not, it fails when wholly below our floor of {bound(floor)}"
        self._add(
            effect,
            published,
            kind="present",
            rule=rule,
            floor=floor,
            verdict=rules.present(effect, floor),
        )

    def against_floor(self, effect: Effect, floor: float) -> None:
        """A probe's part: yes if the whole interval is above the floor, and no if it is below."""
        rule = f"yes if its interval is above our floor of {bound(floor)}, and no if it is below"
        verdict = rules.against_floor(effect, floor)
        self._add(effect, UNPUBLISHED, kind="floor", rule=rule, floor=floor, verdict=verdict)

    def within(
        self,
        effect: Effect,
        low: float,
        high: float,
        published: Value = UNPUBLISHED,
        closed: bool = False,
    ) -> None:
        rule = f"its interval must lie {limits(finite(low), finite(high))}"
        verdict = rules.within(effect, low, high, closed)
        self._add(
            effect,
            published,
            kind="within",
            rule=rule,
            bounds=(finite(low), finite(high)),
            verdict=verdict,
        )

    def exact(self, effect: Effect, holds: bool, rule: str) -> None:
        self._add(effect, UNPUBLISHED, kind="exact", rule=rule, verdict=rules.exact(holds))

    def none_significant(self, family: Sequence[tuple[Effect, Value]]) -> None:
        """An exact part for each test, after Holm's correction over them all."""
        adjusted = with_holm([effect for effect, _ in family])
        for effect, (_, published) in zip(adjusted, family, strict=True):
            _require_power(effect, self.parts, len(family))
            verdict = rules.exact(None if effect.p_holm is None else effect.p_holm > ALPHA)
            self._add(effect, published, kind="exact", rule=NOT_SIGNIFICANT, verdict=verdict)

    def show(
        self, effect: Effect, published: Value = UNPUBLISHED, rival: str | None = None
    ) -> Effect:
        """Report an effect with no say in the verdict. A `rival` is drawn beside the headline."""
        self._add(effect, published, rival=rival)
        return effect

    def stop(self, verdict: Verdict, reason: str) -> None:
        """NOT RUN or ERROR: half a rule says nothing, so what was found so far is dropped."""
        self._stopped = verdict, reason
        self.effects, self.caveats, self.notes, self.ours, self.share = [], [], [], "", ""

    @property
    def parts(self) -> list[Measured]:
        return [effect for effect in self.effects if effect.kind]

    @property
    def verdict(self) -> Verdict:
        if self._stopped:
            return self._stopped[0]
        return rules.combined(part.verdict for part in self.parts)

    @property
    def reason(self) -> str:
        if self._stopped:
            return self._stopped[1]
        return reason(self.verdict, self.parts)

    def _add(self, effect: Effect, published: Value, **part: Any) -> None:
        published = published if self.comparable else UNPUBLISHED
        self.effects.append(
            Measured(
                **effect.model_dump(exclude_none=True),
                **part,
                published=published.value,
                published_whole_grid=published.whole_grid,
                published_range=published.range,
                published_z=published.z,
                published_p=published.p,
                size=rules.size(effect, published),
            )
        )


def half_of(published: Value) -> float:
    """A few cells of the published grid may show no effect; the whole grid's then stands."""
    return next((x for x in (published.value, published.whole_grid) if x and x > 0), 0) / 2


def half(effect: Effect) -> float:
    """A probe's usual floor: half of the effect to be explained, or 0 if there is none."""
    return max(effect.estimate or 0, 0) / 2


def with_holm(effects: Sequence[Effect]) -> list[Measured]:
    adjusted = holm(np.array([1 if effect.p is None else effect.p for effect in effects]))
    return [
        Measured(**effect.model_dump(), p_holm=None if effect.p is None else p)
        for effect, p in zip(effects, adjusted, strict=True)
    ]


def _require_power(effect: Effect, earlier: Sequence[Effect], tests: int = 1) -> None:
    """A test that could never be significant gives no verdict, but the estimates still stand."""
    if effect.smallest_p and (least := tests * effect.smallest_p) > ALPHA:
        measured = "; ".join(f"“{each.name}” is {span([each])}" for each in (*earlier, effect))
        raise UnavailableError(
            f"this run is too small for its test, which cannot give a p below "
            f"{p_value(min(least, 1))}. It needs more permutations, languages or encoders. "
            f"Without a verdict, {measured}"
        )
