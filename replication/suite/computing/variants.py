"""Computing a variant: the same pipeline, with one choice changed."""

import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from replication._storage.cache import fingerprint
from replication._terminal.progress import say
from replication.errors import UnavailableError, ends_the_run
from replication.stats.effect import Effect
from replication.suite.computing.run import Run
from replication.suite.evidence.records import Variant

OTHER_SAMPLES = 5

Effects = Mapping[str, Callable[[], Effect]]


@dataclass(frozen=True)
class Choice:
    group: str
    label: str  # completes "it does not hold when …"
    settings: dict[str, Any] = field(default_factory=dict)
    seed: int = 0  # added to the run's


def variant(
    main: Run[Any],
    choice: Choice,
    claims: Sequence[str],
    vary: Callable[[Run[Any], Choice], dict[str, Any]],
) -> Variant:
    """`vary` gives the variant's `effects` and `context`. Its crash costs this variant alone."""
    say(f"variant: {choice.label}")
    named: dict[str, Any] = {"group": choice.group, "label": choice.label, "claims": list(claims)}
    try:
        run = main.varied((main.seed + choice.seed) % 2**32, **choice.settings)
        return Variant(**named, **vary(run, choice))
    except UnavailableError as error:
        return Variant(**named, unavailable=str(error))
    except Exception as error:
        if ends_the_run(error):
            raise
        say(traceback.format_exc())
        return Variant(**named, crashed=f"{type(error).__name__}: {error}")


def recorded(run: Run[Any], inputs: object, effects: Effects) -> Any:
    """Each effect, or why it cannot be had. `inputs` is the evidence that they are taken from."""

    def one(effect: Callable[[], Effect]) -> object:
        try:
            return effect().model_dump()
        except UnavailableError as error:
            return str(error)

    draws = run.seed, run.profile.permutations, run.settings.model_dump(mode="json")
    entry = run.entry("effects", fingerprint(inputs), draws, list(effects))
    return run.cache.once(entry, lambda: {key: one(effect) for key, effect in effects.items()})
