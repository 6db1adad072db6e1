"""What a claim's test writes down: its parts, and what is shown beside them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from replication.errors import UnavailableError
from replication.stats.contrast import Contrast
from replication.stats.effect import ALPHA, Effect, finite
from replication.stats.permutation import holm
from replication.suite.judging import rules
from replication.suite.judging.rules import NOT_SIGNIFICANT, Value, limits, reason, sides
from replication.suite.schema import Measured, Robustness, Row, Verdict
from replication.suite.wording import bound, p_value, span

UNPUBLISHED = Value()
_FOREIGN_FLOOR = " (half the paper's value, for its own set-up; the setting `floor` gives another)"


class Finding:
    def __init__(
        self, comparable: bool = True, floor: float | None = None, labels: Mapping[str, str] = {}
    ) -> None:
        """Unless the run is `comparable` with the paper's, no published value is set beside it.

        `floor` takes the place of those that would come from published values.
        """
        self.comparable, self._floor, self.labels = comparable, floor, labels
        self.effects: list[Measured] = []
        self.rows: list[Row] = []
        self.caveats: list[str] = []
        self.caveat_codes: list[str] = []
        self.notes: list[str] = []
        self.family: set[str] = set()  # the keys of the tests that Holm's correction is over
        self.ours = ""  # for summary tables; the range of the parts if left empty
        self.recomputed = ""  # the paper's value for this run's grid, if that is smaller
        self.robustness: Robustness | None = None
        self._stopped: Verdict | None = None
        self._reason = ""

    def present(
        self, effect: Effect, published: Value = UNPUBLISHED, floor: float | Value | None = None
    ) -> None:
        """The effect must lie on the published side of 0, which by default is above.

        The floor is half the published effect, or half of another that is given, or a number.
        """
        _require_power(effect, self.parts)
        origin, negative = "", _sign_giver(published) < 0
        if floor is None or isinstance(floor, Value):
            floor = half_of(floor or published) if self._floor is None else self._floor
            if floor and self._floor is None:
                origin = " (half the paper's value)" if self.comparable else _FOREIGN_FLOOR
        floor = -abs(float(floor)) if negative else floor
        side, other = sides(floor)
        if side == "below" and effect.p_below is not None:
            effect = effect.model_copy(update={"p": effect.p_below})
        how = f"significantly {side} 0" if effect.smallest_p else f"{side} 0, with all its interval"
        rule = f"must be {how}; if not, it fails when wholly {other} our floor of {bound(floor)}"
        verdict = rules.present(effect, floor)
        self._add(
            effect, published, kind="present", rule=rule + origin, floor=floor, verdict=verdict
        )

    def against_floor(self, effect: Effect, floor: float) -> None:
        """Yes if the whole interval is above the floor, and no if it is below."""
        rule = f"yes if its interval is above our floor of {bound(floor)}, and no if it is below"
        verdict = rules.against_floor(effect, floor)
        self._add(effect, UNPUBLISHED, kind="floor", rule=rule, floor=floor, verdict=verdict)

    def within(
        self,
        effect: Effect,
        low: float | None,
        high: float | None,
        published: Value = UNPUBLISHED,
        closed: bool = False,
    ) -> None:
        low, high = -math.inf if low is None else low, math.inf if high is None else high
        bounds = finite(low), finite(high)
        rule = f"its interval must lie {limits(*bounds)}"
        verdict = rules.within(effect, low, high, closed)
        self._add(effect, published, kind="within", rule=rule, bounds=bounds, verdict=verdict)

    def exact(self, effect: Effect, holds: bool | None, rule: str) -> None:
        self._add(effect, UNPUBLISHED, kind="exact", rule=rule, verdict=rules.exact(holds))

    def none_significant(self, family: Sequence[tuple[Effect, Value]]) -> None:
        """An exact part for each test, after Holm's correction over them all."""
        adjusted = with_holm([effect for effect, _ in family])
        self.family |= {effect.key for effect in adjusted}
        for effect, (_, published) in zip(adjusted, family, strict=True):
            _require_power(effect, self.parts, len(family))
            verdict = rules.exact(None if effect.p_holm is None else effect.p_holm > ALPHA)
            self._add(effect, published, kind="exact", rule=NOT_SIGNIFICANT, verdict=verdict)

    def show(self, effect: Effect, published: Value = UNPUBLISHED) -> Effect:
        """Report an effect with no say in the verdict."""
        self._add(effect, published)
        return effect

    def row(self, key: str, label: str, contrast: Contrast, weaker: bool = False) -> None:
        """Show a line of the paper's table and plot of controls."""
        value, full = contrast.value, contrast.full
        named = {"": (value, value.name), ".full": (full, "its full value")}
        named[".loss"] = contrast.loss if weaker else None, "the full value minus its own"
        named |= {f".{x.name}": (x, f"ρ with the {x.name} language") for x in contrast.terms}
        for suffix, (effect, name) in named.items():
            if effect:
                words = {"key": key + suffix, "name": f"{label}: {name}"}
                self.show(effect.model_copy(update=words))
        row = Row(
            label=label,
            value=key,
            full=full and f"{key}.full",
            chance=contrast.chance,
            there=rules.is_there(contrast),
            weaker=rules.is_weaker(contrast) if weaker else None,
        )
        self.rows.append(row)

    def decide(self, key: str, verdict: Verdict, floor: float | None, reason: str) -> None:
        """Make an effect that is shown the one part of a control's rule."""
        part = {"kind": "floor", "rule": "decides the answer", "verdict": verdict, "floor": floor}
        self.effects = [x.model_copy(update=part) if x.key == key else x for x in self.effects]
        self._reason = reason

    def caveat(self, code: str, sentence: str) -> None:
        """What would change the conclusion. A conclusion's sentences are chosen by the `code`."""
        self.caveat_codes.append(code)
        self.caveats.append(sentence)

    def stop(self, verdict: Verdict, reason: str) -> None:
        """NOT RUN or ERROR: half a rule says nothing, so what was found so far is dropped."""
        self._stopped, self._reason, self.ours = verdict, reason, ""
        for found in (self.effects, self.rows, self.caveats, self.caveat_codes, self.notes):
            found.clear()

    @property
    def parts(self) -> list[Measured]:
        return [effect for effect in self.effects if effect.kind]

    @property
    def verdict(self) -> Verdict:
        if self._stopped:
            return self._stopped
        return rules.combined(part.verdict for part in self.parts)

    @property
    def reason(self) -> str:
        return self._reason or reason(self.verdict, self.parts)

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
    whole, value = _sign_giver(published), published.value or 0
    return (value if value * whole > 0 else published.whole_grid or 0) / 2


def _sign_giver(published: Value) -> float:
    return published.whole_grid or published.value or sum(published.range or ())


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
            f"{p_value(min(least, 1))}. It needs more permutations or, if it shuffles languages, "
            "a fourth language or a third encoder. "
            f"Without a verdict, {measured}"
        )
