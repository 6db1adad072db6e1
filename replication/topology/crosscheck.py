"""Diagrams and their distances from ripser, persim and scipy, to check our kernels against.

Those libraries share no code with ours. Every run compares a random sample of its results.
"""

import warnings

import numpy as np
import persim
from numpy.typing import ArrayLike, NDArray
from ripser import ripser
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from replication.topology.distances import Metric

Points = NDArray[np.float64]


def reference_diagrams(graph: ArrayLike) -> tuple[Points, Points]:
    """ripser's finite H0 and H1 bars of a distance matrix. It works in float32."""
    with warnings.catch_warnings():
        # ripser guesses from the shape alone that a small matrix may be a transposed point cloud.
        warnings.filterwarnings("ignore", message="The input (matrix|point cloud)")
        h0, h1 = ripser(np.asarray(graph), maxdim=1, distance_matrix=True)["dgms"]
    return h0[np.isfinite(h0[:, 1])], h1


def diagram_disagreement(graph: ArrayLike, h0: ArrayLike, h1: ArrayLike) -> float:
    """The largest difference of a birth or death from ripser's; inf if the bars do not pair up."""
    theirs0, theirs1 = reference_diagrams(graph)
    return max(_difference(_points(h0), theirs0), _difference(_points(h1), theirs1))


def reference_distance(a: ArrayLike, b: ArrayLike, metric: Metric) -> float:
    """The distance between two diagrams by persim, or by scipy's assignment solver for order 2."""
    solver = {
        Metric.WASSERSTEIN: _wasserstein,
        Metric.BOTTLENECK: persim.bottleneck,
        Metric.WASSERSTEIN_1: persim.wasserstein,
    }[metric]
    return float(solver(_points(a), _points(b)))


def _points(diagram: ArrayLike) -> Points:
    return np.asarray(diagram, dtype=np.float64).reshape(-1, 2)


def _difference(ours: Points, theirs: Points) -> float:
    # Bars that float32 rounds to a point are invisible to ripser, and births that it rounds
    # together are ties there, so ours are filtered and sorted as it sees them.
    if not np.isfinite(ours).all():
        return np.inf
    rounded = ours.astype(np.float32)
    visible = (rounded[:, 0] != rounded[:, 1]) | (ours[:, 0] >= ours[:, 1])
    ours = ours[visible][np.lexsort(rounded[visible].T)]
    if len(ours) != len(theirs):
        return np.inf
    return float(np.abs(ours - theirs[np.lexsort(theirs.T)]).max(initial=0))


def _wasserstein(a: Points, b: Points) -> float:
    """The textbook reduction: each side gains one place on the diagonal per point of the other."""
    n, m = len(a), len(b)
    costs = np.zeros((n + m, n + m))
    costs[:n, :m] = cdist(a, b, "chebyshev") ** 2
    costs[:n, m:] = (np.diff(a) / 2) ** 2
    costs[n:, :m] = (np.diff(b).T / 2) ** 2
    return float(np.sqrt(costs[linear_sum_assignment(costs)].sum()))
