"""`Finding`: where a claim's test writes the parts of its rule, and what stands beside them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from replication.errors import CrashedError, UnavailableError
from replication.stats.contrast import Contrast
from replication.stats.effect import ALPHA, Effect, finite
from replication.stats.permutation import holm
from replication.suite.evidence import RecordedVariant
from replication.suite.judging import rules
from replication.suite.judging.cards import filled
from replication.suite.judging.rules import Value
from replication.suite.paper import Entry
from replication.suite.schema import Measured, Robustness, Row, Verdict
from replication.suite.wording import bound, p_value, span

UNPUBLISHED = Value()
_UNDECLARED = Entry("", "", "")
_FOREIGN_FLOOR = " (half the paper's value, for its own set-up; the setting `floor` gives another)"


class Finding:
    """The outcome of one claim. Its test gets it as the parameter `finding`.

    `present`, `within`, `exact`, `against_floor` and `none_significant` each add parts to the
    rule. One part that fails fails the claim, which passes only if all do. The other methods add
    to the report, and have no say in the verdict.

    Examples:
        >>> from replication import Effect
        >>> from replication.authoring import Finding, Value
        >>> finding = Finding()
        >>> finding.present(Effect(name="ρ", estimate=0.4, low=0.3, high=0.5), Value(value=0.5))
        >>> finding.verdict
        'PASS'
        >>> finding.within(Effect(name="gap", estimate=0.1, low=0.0, high=0.2), None, 0.15)
        >>> finding.verdict
        'INCONCLUSIVE'
    """

    def __init__(
        self,
        entry: Entry = _UNDECLARED,
        settings: Mapping[str, Any] = {},
        variant: RecordedVariant | None = None,
    ) -> None:
        self.entry, self._settings = entry, settings
        self._variant = variant  # its effects take the place of those that the rule hands over
        self.comparable = variant is None  # whether published values may stand beside ours
        self.effects: list[Measured] = []
        self.rows: list[Row] = []
        self.caveats: list[tuple[str, str]] = []  # each one's code and sentence
        self.notes: list[str] = []
        self.values: dict[str, Any] = {}  # what the entry's templates may quote
        self.compared: list[Measured] | None = None  # those whose size sums the claim up
        self.ours = ""  # for summary tables, if the entry declares no `summary`
        self.robustness: Robustness | None = None
        self._stopped: Verdict | None = None
        self._reason = ""

    def present(
        self,
        effect: Effect,
        published: Value = UNPUBLISHED,
        floor: float | Value | None = None,
        *,
        interval_too: bool = False,
    ) -> None:
        """The effect must lie on the published side of 0: by its test, or else by its interval.

        If it does not, the part fails when the whole interval falls short of the floor.

        Args:
            effect: What was measured.
            published: The paper's value. A negative one reverses the direction.
            floor: A number, or a `Value` to take half of. By default, half of `published`.
            interval_too: Require the interval to lie on that side even if there is a test.
        """
        effect = self._own(effect)
        self.require_power(effect)
        floor, origin = self._floor(published, floor)
        floor = self._recorded("floors", effect, floor)
        side, other = rules.sides(floor)
        if side == "below" and effect.p_below is not None:
            effect = effect.model_copy(update={"p": effect.p_below})
        needs = "significantly " * bool(effect.smallest_p) + f"{side} 0"
        needs += ", with all its interval" * (interval_too or not effect.smallest_p)
        fails = f"it fails when wholly {other} our floor of {bound(floor)}{origin}"
        rule = f"must be {needs}; if not, {fails}"
        verdict = rules.present(effect, floor, interval_too)
        self._add(effect, published, kind="present", rule=rule, floor=floor, verdict=verdict)

    def within(
        self,
        effect: Effect,
        low: float | None,
        high: float | None,
        published: Value = UNPUBLISHED,
        closed: bool = False,
        *,
        at_best: Effect | None = None,
    ) -> None:
        """The effect's whole interval must lie inside a range. The part fails if none of it does.

        Args:
            effect: What was measured.
            low: The range's lower bound, or None for no limit.
            high: Its upper bound, or None.
            published: The paper's value, to show beside ours.
            closed: Whether an interval may touch a bound.
            at_best: A more generous estimate. The part fails only if this one would too.
        """
        effect = self._own(effect)
        bounds = [None if x is None else finite(x) for x in (low, high)]
        bounds = low, high = self._recorded("bounds", effect, bounds)
        rule = f"its interval must lie {rules.limits(low, high)}"
        verdict = rules.within(effect, low, high, closed)
        if at_best:
            rule += f"; it fails only if “{at_best.name}” lies wholly outside too"
            if verdict == "FAIL" and rules.within(at_best, low, high, closed) != "FAIL":
                verdict = "INCONCLUSIVE"
            verdict = self._recorded("verdicts", effect, verdict)
        self._add(effect, published, kind="within", rule=rule, bounds=bounds, verdict=verdict)

    def exact(self, effect: Effect, holds: bool | None, rule: str) -> None:
        """A condition that holds or does not.

        Args:
            effect: The number to show with it.
            holds: Whether it does. None is inconclusive.
            rule: The condition in words, such as "at most .0002".
        """
        verdict = rules.exact(self._recorded("hold", effect, holds))
        self._add(self._own(effect), UNPUBLISHED, kind="exact", rule=rule, verdict=verdict)

    def against_floor(self, effect: Effect, floor: float) -> None:
        """The part passes if the whole interval is above a floor, and fails if it is below.

        Args:
            effect: What was measured.
            floor: The number to set it against.
        """
        effect, floor = self._own(effect), self._recorded("floors", effect, floor)
        rule = f"yes if its interval is above our floor of {bound(floor)}, and no if it is below"
        verdict = rules.against_floor(effect, floor)
        self._add(effect, UNPUBLISHED, kind="floor", rule=rule, floor=floor, verdict=verdict)

    def none_significant(self, family: Sequence[tuple[Effect, Value]]) -> None:
        """No test of a family may be significant, after Holm's correction. Each is a part.

        Args:
            family: Each effect, with its published value.
        """
        rule = "must not be significant, after Holm's correction"
        adjusted = with_holm([self._own(effect) for effect, _ in family])
        for effect, (_, published) in zip(adjusted, family, strict=True):
            self.require_power(effect, len(family))
            verdict = rules.exact(None if effect.p_holm is None else effect.p_holm > ALPHA)
            self._add(effect, published, kind="exact", rule=rule, verdict=verdict)

    def show(self, effect: Effect, published: Value = UNPUBLISHED) -> Measured:
        """Report an effect beside the rule.

        Args:
            effect: What was measured.
            published: The paper's value.

        Returns:
            The effect, as the report holds it.
        """
        return self._add(effect, published)

    def caveat(self, code: str, sentence: str) -> None:
        """Report something outside the rule that would change the conclusion.

        Args:
            code: A short name, by which a headline's `limits` may give a shorter sentence.
            sentence: The caveat in full.
        """
        self.caveats.append((code, sentence))

    def tell(self, code: str, caveat: object = False, **values: Any) -> None:
        """Report a sentence from the `[notes]` or the `[caveats]` of the paper's TOML file.

        Args:
            code: The sentence's key there.
            caveat: If true, the caveat is reported. If not, the note is, if there is one.
            **values: What the sentence quotes. The claim's summary and card may quote them too.
        """
        self.values |= values
        if caveat:  # a value that is missing must not make it vanish
            template = self.entry.caveats[code]
            self.caveat(code, filled(template, self.values) or template)
        elif note := filled(self.entry.notes.get(code, ""), self.values):
            self.notes.append(note)

    def row(self, key: str, label: str, contrast: Contrast, weaker: bool = False) -> None:
        """Add a row to the paper's table of controls, and its effects to this finding."""
        effects = {
            "": (contrast.value, contrast.value.name),
            ".full": (contrast.full, "baseline"),
            ".loss": (contrast.loss, "the baseline minus the value"),
        } | {f".{x.name}": (x, f"ρ with the {x.name} language") for x in contrast.terms}
        for suffix, (effect, name) in effects.items():
            if effect:
                words = {"key": key + suffix, "name": f"{label}: {name}"}
                self.show(effect.model_copy(update=words))
        row = Row(
            label=label,
            value=key,
            full=contrast.full and f"{key}.full",
            loss=contrast.loss and f"{key}.loss",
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

    def stop(self, verdict: Verdict, reason: str) -> None:
        """NOT RUN or ERROR: half a rule says nothing, so what was found so far is dropped."""
        self._stopped, self._reason, self.ours, self.compared = verdict, reason, "", None
        for found in (self.effects, self.rows, self.caveats, self.notes, self.values):
            found.clear()

    def require_power(self, effect: Effect, tests: int = 1) -> None:
        """A test that could never be significant gives no verdict, but its estimate stands."""
        if not effect.smallest_p or (least := tests * effect.smallest_p) <= ALPHA:
            return
        remedy = "Its labels can be shuffled in too few ways"
        for name, count in self._settings.items():
            if name.endswith("permutations") and math.isclose(effect.smallest_p, 1 / (count + 1)):
                remedy = f"Raise the setting {name} to {math.ceil(tests / ALPHA) - 1} or more"
        raise too_small(least, remedy, [*self.parts, effect])

    def measured(self, effect: Effect) -> Measured:
        """An effect that the finding has, with its published value and its verdict."""
        return next(each for each in self.effects if each.key == effect.key)

    @property
    def parts(self) -> list[Measured]:
        """The effects that the rule judged."""
        return [effect for effect in self.effects if effect.kind]

    @property
    def verdict(self) -> Verdict:
        """PASS, FAIL or INCONCLUSIVE, from the parts so far."""
        return self._stopped or rules.combined(part.verdict for part in self.parts)

    @property
    def reason(self) -> str:
        """Why it has that verdict, in words."""
        return self._reason or rules.reason(self.verdict, self.parts)

    def _floor(self, published: Value, floor: float | Value | None) -> tuple[float, str]:
        """The floor, whose sign is the direction of the claim, and where it comes from."""
        basis = floor if isinstance(floor, Value) else published
        sign = -1 if (_signed(published) or _signed(basis)) < 0 else 1
        if floor is not None and not isinstance(floor, Value):
            return (-abs(float(floor)) if sign < 0 else floor), ""
        if (size := self._settings.get("floor")) is not None:
            return math.copysign(size, sign), ""
        origin = " (half the paper's value)" if self.comparable else _FOREIGN_FLOOR
        size = half_of(basis)
        return math.copysign(size, sign), origin if size and not self._variant else ""

    def _own(self, effect: Effect) -> Effect:
        """In a variant's finding, the variant's effect of the same key."""
        if self._variant is None:
            return effect
        if self._variant.crashed:
            raise CrashedError(self._variant.crashed)
        stored = self._variant.effects.values()
        if own := [x for x in stored if isinstance(x, Effect) and x.key == effect.key]:
            return own[0].called(effect.name)
        reasons = [x for x in (self._variant.unavailable, *stored) if isinstance(x, str)]
        raise UnavailableError(reasons[0] if reasons else f"it has no “{effect.name}”")

    def _recorded(self, name: str, effect: Effect, main: Any) -> Any:
        """What the rule worked out from a variant's own evidence, which is not stored."""
        return self._variant.context.get(name, {}).get(effect.key, main) if self._variant else main

    def _add(self, effect: Effect, published: Value, **part: Any) -> Measured:
        published = published if self.comparable else UNPUBLISHED
        measured = Measured(
            **effect.model_dump(include={*Effect.model_fields, "p_holm"}),
            **part,
            published=published.value,
            published_whole_grid=published.whole_grid,
            published_range=published.range,
            published_z=published.z,
            published_p=published.p,
            size=rules.size(effect, published),
        )
        self.effects.append(measured)
        return measured


def too_small(least_p: float, remedy: str, effects: Sequence[Effect]) -> UnavailableError:
    """Why a design gives no verdict, with the estimates that it does give."""
    measured = "; ".join(f"“{each.name}” is {span([each])}" for each in effects[:3])
    return UnavailableError(
        f"this run is too small for its test, which cannot give a p below "
        f"{p_value(min(least_p, 1))}. {remedy}. Without a verdict, {measured}"
    )


def half_of(published: Value) -> float:
    """A few cells of the published grid may show no effect; the whole grid's then stands."""
    whole, value = _signed(published), published.value or 0
    return (value if value * whole > 0 else published.whole_grid or 0) / 2


def _signed(published: Value) -> float:
    """A number with the sign of the paper's effect, or 0 if it gives none."""
    return published.whole_grid or published.value or sum(published.range or ())


def with_holm(effects: Sequence[Effect]) -> list[Measured]:
    """The effects of one family of tests, each with its p after Holm's correction."""
    adjusted = holm(np.array([1 if effect.p is None else effect.p for effect in effects]))
    return [
        Measured(**effect.model_dump() | {"p_holm": None if effect.p is None else p})
        for effect, p in zip(effects, adjusted, strict=True)
    ]
