"""A headline claim under every variant: the parts of its rule, on the effects of the same keys."""

from collections.abc import Iterable

from replication.errors import UnavailableError
from replication.stats.effect import Effect
from replication.suite.evidence import RecordedVariant
from replication.suite.judging.finding import UNPUBLISHED, Finding
from replication.suite.schema import Robustness, VariantResult
from replication.suite.wording import NO_VERDICT, counted

_MOST_NAMED = 2  # of one kind of variant
_OUTCOMES = {
    "FAIL": "It does not hold",
    "INCONCLUSIVE": "It is inconclusive",
    "ERROR": "It crashed",
}


def vary(claim: str, main: Finding, variants: Iterable[RecordedVariant]) -> None:
    results = [_replay(main, each) for each in variants if claim in each.claims]
    judged = [each for each in results if each.verdict not in NO_VERDICT]
    held = sum(each.verdict == "PASS" for each in judged)
    said = [f"It holds in {held} of {counted(len(judged), 'variant')}.", *_exceptions(results)]
    if not_run := sum(each.verdict == "NOT RUN" for each in results):
        said.append(f"{counted(not_run, 'variant')} could not run.")
    main.robustness = Robustness(sentence=" ".join(said), variants=results)
    if main.verdict == "PASS" and held < len(judged):
        main.caveat("variants", " ".join(_exceptions(judged)))


def _replay(main: Finding, variant: RecordedVariant) -> VariantResult:
    finding = Finding(comparable=False)
    try:
        if variant.crashed:
            finding.stop("ERROR", variant.crashed)
        else:
            _apply(main, variant, finding)
    except UnavailableError as error:
        finding.stop("NOT RUN", str(error))
    named = variant.model_dump(include={"key", "group", "label"})
    return VariantResult(
        **named, verdict=finding.verdict, reason=finding.reason, effects=finding.parts
    )


def _apply(main: Finding, variant: RecordedVariant, finding: Finding) -> None:
    stored = {x.key: x for x in variant.effects.values() if isinstance(x, Effect)}
    if lacking := [part.name for part in main.parts if part.key not in stored]:
        reasons = [variant.unavailable, *variant.effects.values()]
        why = next((x for x in reasons if isinstance(x, str)), f"it has no “{lacking[0]}”")
        raise UnavailableError(why)
    floors, hold = (variant.context.get(name, {}) for name in ("floors", "hold"))
    pairs = [(part, stored[part.key].called(part.name)) for part in main.parts]
    finding.none_significant([(x, UNPUBLISHED) for part, x in pairs if part.key in main.family])
    for part, effect in pairs:
        floor = floors.get(part.key, part.floor)
        if part.kind == "present":
            finding.present(effect, floor=floor)
        elif part.kind == "floor":
            finding.against_floor(effect, floor)
        elif part.bounds:
            finding.within(effect, *part.bounds)
        elif part.key not in main.family:
            finding.exact(effect, hold.get(part.key), str(part.rule))


def _exceptions(results: list[VariantResult]) -> list[str]:
    said = []
    for verdict, words in _OUTCOMES.items():
        told = []
        for group in dict.fromkeys(x.group for x in results if x.verdict == verdict):
            alike = [each for each in results if each.group == group]
            labels = [f"when {each.label}" for each in alike if each.verdict == verdict]
            many = f"in {len(labels)} of the {len(alike)} variants of the kind “{group}”"
            told += labels if len(labels) <= _MOST_NAMED else [many]
        said += [f"{words} {', and '.join(told)}."] * bool(told)
    return said
