"""A variant's headline effects, recorded from an analysis and played back as one.

A headline claim is thus judged on a variant by the very function that judges the main run.
"""

from collections.abc import Callable
from typing import Any

from replication.analysis.topology import DOMAINS
from replication.errors import ReplicationError, UnavailableError
from replication.evidence.parts import Variant
from replication.published import CELLS, H1, PublishedGeometry
from replication.stats.effect import Effect

Call = tuple[Any, ...]  # a method's name, then its arguments
GEOMETRY_CALLS: list[Call] = [
    (name,) for name in ("advantage", "same_language", "language_accuracy", "accuracy_lead")
]
LANGUAGE_CALLS: list[Call] = [
    ("beta", domain, cell, "matched") for domain in DOMAINS for cell in H1
]
BLUES_CALLS: list[Call] = [(name, cell) for name in ("split", "direct") for cell in CELLS]


class NotVariedError(ReplicationError):
    """The variant does not bear on this claim."""


def key(call: Call) -> str:
    return f"{call[0]}({', '.join(map(str, call[1:]))})"


def record(analysis: object, calls: list[Call]) -> dict[str, Effect | str]:
    effects: dict[str, Effect | str] = {}
    for call in calls:
        try:
            effects[key(call)] = getattr(analysis, call[0])(*call[1:])
        except UnavailableError as error:
            effects[key(call)] = str(error)
    return effects


class Recorded:
    def __init__(self, variant: Variant) -> None:
        self._variant = variant

    @property
    def published(self) -> PublishedGeometry:
        return PublishedGeometry(self._variant.cells, self._variant.families, 0)

    def __getattr__(self, method: str) -> Callable[..., Effect]:
        def play(*arguments: object) -> Effect:
            found = self._variant.effects.get(key((method, *arguments)))
            if found is None:
                raise NotVariedError(method)
            if isinstance(found, str):
                raise UnavailableError(found)
            return found

        return play
