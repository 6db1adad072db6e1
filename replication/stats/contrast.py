"""The result of a control condition: its value, beside its baseline and chance."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import model_validator

from replication._compute import Array
from replication._storage.records import Record, expect
from replication.errors import InputError, UnavailableError
from replication.stats.effect import FEWEST_GROUPS, Effect, jackknife


class Contrast(NamedTuple):
    """A measure under a control condition. Where there is a baseline, there is a loss too."""

    value: Effect
    full: Effect | None = None  # the baseline: the same measure without the control
    loss: Effect | None = None  # baseline − value, paired, and jackknifed as one number
    chance: float = 0
    terms: Sequence[Effect] = ()  # those that the value is made of


def jackknifed_row(name: str, values: Array) -> Effect:
    """From the estimate, followed by the estimate without each unit in turn."""
    return jackknife(name, float(values[0]), values[1:], FEWEST_GROUPS)


def means(values: Array) -> Array:
    """The mean, and then the mean without each value."""
    return np.append(values.mean(), (values.sum() - values) / max(len(values) - 1, 1))


class Scores(Record):
    """A control condition on a paper's own measure: a score for each unit, such as a language.

    Make one with `Scores.of`. The control's value is the mean score, and its baseline is the mean
    without the control. Their intervals are jackknifes over the units, and need five.

    Attributes:
        value: Each unit's score under the control.
        full: Each unit's baseline score, in the same order.
        chance: The score that no effect would give.

    Examples:
        >>> import pandas as pd
        >>> from replication.authoring import Scores
        >>> baseline = pd.Series({"en": 0.9, "es": 0.8, "ru": 0.7, "tr": 0.8, "el": 0.8})
        >>> Scores.of(baseline - 0.25, baseline, chance=0.5).contrast().value
        score = .55 [.46, .64]
    """

    kind: Literal["score"] = "score"
    value: np.ndarray
    full: np.ndarray
    chance: float = 0

    @classmethod
    def of(cls, value: "pd.Series[float]", full: "pd.Series[float]", chance: float = 0) -> Self:
        """Pair each unit's score under the control with its baseline score, by their index.

        Args:
            value: The scores under the control, indexed by unit.
            full: The baseline: the same units' scores without the control, in any order.
            chance: The score that no effect would give.

        Returns:
            What a control returns for one of its rows.

        Raises:
            InputError: The two have different units, or a unit twice.
            UnavailableError: A score is NaN.

        Examples:
            >>> import pandas as pd
            >>> from replication.authoring import Scores
            >>> Scores.of(pd.Series({"en": 0.6, "es": 0.5}), pd.Series({"es": 0.8, "en": 0.9})).full
            array([0.9, 0.8])
        """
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
        """The mean score, the mean baseline and their paired difference. Nothing is random."""
        value, full = means(self.value), means(self.full)
        score, baseline, loss = (jackknifed_row("score", x) for x in (value, full, full - value))
        return Contrast(score, baseline, loss, self.chance)
