"""Effect sizes: an estimate with its standard error, 95% interval and p-value.

The standard error is given, or comes from bootstrap resamples or from a jackknife.
"""

import math
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from pydantic import ConfigDict, Field

from replication._compute import Array
from replication._storage.files import Strict
from replication.errors import InputError
from replication.stats.permutation import PermutationResult

if TYPE_CHECKING:
    import pandas as pd

ALPHA = 0.05
Z95 = 1.96
FEWEST_GROUPS = 5  # for a jackknife's interval
_COLUMNS = dict.fromkeys(("estimate", "low", "high", "se", "p", "z"), "float64") | {"n": "Int64"}


class Effect(Strict):
    """An effect size: an estimate with its standard error, 95% interval and p-value.

    A value that is undefined or does not apply is `None`, never NaN. `rp.table` puts several
    effects in a DataFrame.

    Attributes:
        name: What was measured.
        key: Its name in every release, however `name` is reworded. By default it is `name`.
        estimate: The value on the sample.
        se: Its standard error, from a bootstrap or a jackknife.
        low: The lower end of the 95% confidence interval.
        high: The upper end.
        p: The p-value of a permutation test.
        z: The statistic's distance from its mean under that test's shuffles, in their standard
            deviations.
        smallest_p: The least p that the test could have given.
        n: How many lines, concepts or languages the estimate rests on.

    Examples:
        >>> import replication as rp
        >>> rho = rp.Effect(name="ρ", estimate=0.61, low=0.43, high=0.74, p=0.001)
        >>> rho
        ρ = .61 [.43, .74], p = .001
        >>> rho.low, rho.z
        (0.43, None)
    """

    model_config = ConfigDict(allow_inf_nan=False)

    name: str
    key: str = Field(default_factory=lambda fields: fields.get("name", ""))
    estimate: float | None = None
    se: float | None = None
    low: float | None = None
    high: float | None = None
    p: float | None = None
    z: float | None = None
    smallest_p: float | None = None  # set exactly when a test belongs to the effect
    n: int | None = None
    p_below: float | None = Field(None, exclude=True)  # a one-sided test's, the other way round
    symbol: str = Field("", exclude=True)  # stands for the name when it is printed

    def called(self, name: str, symbol: str = "") -> Self:
        """The same effect, with the same key, in other words."""
        return self.model_copy(update={"name": name, "symbol": symbol})

    def __str__(self) -> str:
        """Such as "ρ = .61 [.43, .74], p = .001"."""
        label = self.symbol or self.name
        if self.estimate is None:
            return f"{label} is undefined"
        size = max(abs(x or 0) for x in (self.estimate, self.low, self.high)) or 1
        places = max(2, 1 - math.floor(math.log10(size)))
        value, low, high = (f"{x or 0:z.{places}f}" for x in (self.estimate, self.low, self.high))
        text = value + f" [{low}, {high}]" * (self.low is not None)
        text += "" if self.p is None else f", p = {self.p:.2g}"
        return f"{label} = " + re.sub(r"\b0\.", ".", text)

    __repr__ = __str__

    @property
    def significant(self) -> bool:
        return self.p is not None and self.p <= ALPHA

    @property
    def significantly_positive(self) -> bool:
        return self.significant and (self.estimate or 0) > 0


def table(effects: Mapping[Any, Effect]) -> "pd.DataFrame":
    """Several effects as one DataFrame, which `rp.plot.effects` can draw.

    Args:
        effects: An `Effect` for each label. Tuples as labels give an index of several levels.

    Returns:
        A row for each label, in the given order, with the columns `estimate`, `low`, `high`, `se`,
        `p`, `z` and `n`. What an effect lacks is missing.

    Examples:
        >>> import replication as rp
        >>> emotion = rp.Effect(name="Δ", estimate=0.34, low=0.28, high=0.4, p=0.001, n=900)
        >>> kinship = rp.Effect(name="Δ", estimate=0.12, n=300)
        >>> rp.table({"emotion": emotion, "kinship": kinship})
                 estimate   low  high  se      p   z    n
        emotion      0.34  0.28   0.4 NaN  0.001 NaN  900
        kinship      0.12   NaN   NaN NaN    NaN NaN  300
    """
    import pandas as pd  # here, like scipy below, so that reading a report needs neither

    example = 'such as {"kinship": grid.delta}'
    if not isinstance(effects, Mapping):
        raise InputError(f"effects is a {type(effects).__name__}; give a dict, {example}.")
    for label, each in effects.items():
        if not isinstance(each, Effect):
            kind = type(each).__name__
            raise InputError(f"effects[{label!r}] is a {kind}; give an Effect, {example}.")
    rows = [each.model_dump() for each in effects.values()]
    found = pd.DataFrame(rows, pd.Index(list(effects)), list(_COLUMNS), dtype=object)
    return found.astype(_COLUMNS)


def effect(
    name: str,
    estimate: float,
    se: float = math.nan,
    n: int | None = None,
    test: PermutationResult | None = None,
    bounds: tuple[float, float] = (-math.inf, math.inf),
    critical: float = Z95,
) -> Effect:
    """The interval is estimate ± `critical` se, cut to the values that the statistic can take."""
    has_interval = math.isfinite(estimate) and math.isfinite(se)
    return Effect(
        name=name,
        estimate=finite(estimate),
        se=finite(se),
        low=max(estimate - critical * se, bounds[0]) if has_interval else None,
        high=min(estimate + critical * se, bounds[1]) if has_interval else None,
        p=finite(test.p) if test else None,
        p_below=finite(test.p_below) if test else None,
        z=finite(test.z) if test else None,
        smallest_p=test.smallest_p if test else None,
        n=n,
    )


def resampled(
    name: str,
    values: Array,
    n: int | None = None,
    test: PermutationResult | None = None,
    bounds: tuple[float, float] = (-math.inf, math.inf),
) -> Effect:
    """From the estimate followed by its bootstrap resamples."""
    return effect(name, float(values[0]), float(bootstrap_se(values[1:])), n, test, bounds)


def bootstrap_se(resamples: Array) -> Array:
    """The standard deviation along the first axis. An undefined resample is passed over."""
    defined = np.ma.masked_invalid(resamples.astype(np.float64))
    se: Array = np.ma.filled(defined.var(0, ddof=1, keepdims=True), np.nan)[0] ** 0.5
    return se


def estimate_and_se(statistic: Array) -> tuple[float, float]:
    """From an estimate, its resamples and their mirror images, as `stats.bootstrap` gives them."""
    resampled, mirrored = np.split(statistic[1:], 2)
    odd, even = np.mean((resampled - mirrored) ** 2) / 4, np.var(resampled + mirrored) / 4
    # odd estimates the lines' part plus twice the pairs' part, and even the pairs' part.
    return float(statistic[0]), float(np.sqrt(np.maximum(odd - even, even)))


def finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def jackknife_error(without_each: Array, fewest: int = FEWEST_GROUPS) -> tuple[float, float]:
    """The standard error and its critical value, or NaN with under `fewest` groups to leave out.

    With so few groups the standard error is itself uncertain, so the critical value is Student's t.
    """
    from scipy.special import stdtrit

    if (groups := len(without_each)) < fewest:
        return math.nan, math.nan
    return math.sqrt((groups - 1) * without_each.var()), float(stdtrit(groups - 1, 1 - ALPHA / 2))


def jackknife(name: str, estimate: float, without_each: Array, fewest: int = 2) -> Effect:
    """From the estimate, and the estimate without each group in turn. `n` counts the groups."""
    se, t = jackknife_error(without_each, fewest)
    return effect(name, estimate, se, len(without_each), critical=t)
