"""What a matching pays for a pair of points, and for a point sent to the diagonal."""

import numpy as np

from replication._compute.compiling import step
from replication._compute.simd import Lanes

# The ground costs.
CHEBYSHEV, SQUARED_CHEBYSHEV, EUCLIDEAN = range(3)


@step
def pair_cost(births_apart: Lanes, deaths_apart: Lanes, ground: int) -> Lanes:
    """The cost of matching two points whose coordinates differ by these amounts."""
    if ground == EUCLIDEAN:
        return np.sqrt(births_apart * births_apart + deaths_apart * deaths_apart)
    if ground == SQUARED_CHEBYSHEV:
        return max(births_apart * births_apart, deaths_apart * deaths_apart)
    return max(abs(births_apart), abs(deaths_apart))


@step
def diagonal_cost(persistence: Lanes, ground: int) -> Lanes:
    """The nearest point of the diagonal is half the persistence away in each coordinate."""
    return pair_cost(persistence * 0.5, persistence * 0.5, ground)


@step
def as_distance(cost: Lanes, ground: int) -> Lanes:
    """The distance that the cost of a whole matching stands for."""
    return np.sqrt(cost) if ground == SQUARED_CHEBYSHEV else cost
