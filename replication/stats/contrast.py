"""What every control comes to: a value, between chance and the full value."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from replication._compute import Array
from replication._storage.records import Record, expect
from replication.errors import InputError, UnavailableError
from replication.stats.effect import Effect, jackknifed


class Contrast(NamedTuple):
    value: Effect
    full: Effect | None = None  # what the value would be if nothing were lost
    loss: Effect | None = None  # full − value, jackknifed as one number
    chance: float = 0
    terms: Sequence[Effect] = ()  # those that the value is made of


def jackknifed_row(name: str, values: Array) -> Effect:
    """From the estimate, followed by the estimate without each unit in turn."""
    return jackknifed(name, float(values[0]), values[1:])


def means(values: Array) -> Array:
    """The mean, and then the mean without each value."""
    return np.append(values.mean(), (values.sum() - values) / max(len(values) - 1, 1))


class Scores(Record):
    """A control on a paper's own measure: the mean of a score for each of five or more units."""

    kind: Literal["score"] = "score"
    value: np.ndarray
    full: np.ndarray
    chance: float = 0

    @classmethod
    def of(cls, value: "pd.Series[float]", full: "pd.Series[float]", chance: float = 0) -> Self:
        """Each unit's score under the control, and without it. They are paired by their index."""
        value, full = pd.Series(value), pd.Series(full)
        if value.index.has_duplicates or sorted(value.index) != sorted(full.index):
            raise InputError("value and full have different labels; give each unit once in both.")
        if len(undefined := value.index[value.isna() | full[value.index].isna()]):
            raise UnavailableError(f"the score of {undefined[0]!r} is undefined")
        return cls(
            value=value.to_numpy(float), full=full[value.index].to_numpy(float), chance=chance
        )

    @model_validator(mode="after")
    def _shapes(self) -> Self:
        expect("value", self.value, "f", None)
        expect("full", self.full, "f", len(self.value))
        return self

    def contrast(self, seed: int = 0, permutations: int = 0) -> Contrast:
        value, full = means(self.value), means(self.full)
        found = (jackknifed_row("score", each) for each in (value, full, full - value))
        return Contrast(next(found), next(found), next(found), self.chance)
