"""An estimate with its uncertainty."""

import math

from replication._storage.files import Strict
from replication.stats.permutation import Permuted

ALPHA = 0.05
Z95 = 1.96


class Effect(Strict):
    """None stands for a value that is undefined or does not apply; there is never a NaN."""

    name: str
    estimate: float | None = None
    se: float | None = None
    low: float | None = None
    high: float | None = None
    p: float | None = None
    z: float | None = None
    smallest_p: float | None = None  # set exactly when a test belongs to the effect
    n: int | None = None

    @property
    def significant(self) -> bool:
        return self.p is not None and self.p <= ALPHA


def effect(
    name: str,
    estimate: float,
    se: float = math.nan,
    n: int | None = None,
    test: Permuted | None = None,
    bounds: tuple[float, float] = (-math.inf, math.inf),
) -> Effect:
    """The interval is estimate ± 1.96 se, cut to the values that the statistic can take."""
    has_interval = math.isfinite(estimate) and math.isfinite(se)
    return Effect(
        name=name,
        estimate=finite(estimate),
        se=finite(se),
        low=max(estimate - Z95 * se, bounds[0]) if has_interval else None,
        high=min(estimate + Z95 * se, bounds[1]) if has_interval else None,
        p=finite(test.p) if test else None,
        z=finite(test.z) if test else None,
        smallest_p=test.smallest_p if test else None,
        n=n,
    )


def finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
