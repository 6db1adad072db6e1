"""Two tests on labelled data: whether two RDMs agree, and whether groups of lines lie apart."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial.distance import squareform

from replication._compute import Array
from replication.errors import InputError
from replication.interface.arguments import one_of, whole_number
from replication.interface.diagrams import LineDistances
from replication.stats.concepts import spearman_over_concepts
from replication.stats.correlation import mantel, ranks
from replication.stats.design import Design, Draws
from replication.stats.distances import Distances, gap_test
from replication.stats.effect import Effect, effect
from replication.stats.seeds import generator

_FEWEST_CONCEPTS, _MOST_CONCEPTS = 4, 100


def compare_rdms(
    a: pd.DataFrame,
    b: pd.DataFrame,
    *,
    name: str = "ρ between the RDMs",
    permutations: int = 10_000,
    resamples: int = 1000,
    seed: int = 0,
) -> Effect:
    """Spearman's ρ between two tables of distances over the same concepts, aligned by label.

    p is from a one-sided Mantel test. The 95% interval comes from resampling the concepts.
    """
    draws = _draws(seed, permutations, resamples)
    first = condensed_rdm(a, "a")
    second = condensed_rdm(b, "b", list(a.index))
    test = mantel(ranks(first), ranks(second), draws.permutations, generator(seed, "mantel"))
    both, rng = np.stack([first, second]), generator(seed, "concepts")
    rho = spearman_over_concepts(both, draws.resamples, rng)[:, 0, 1]
    defined = rho[1:][np.isfinite(rho[1:])]  # a resample of two concepts has no correlation
    se = defined.std(ddof=1) if len(defined) > 1 else np.nan
    return effect(name, rho[0], se, len(a), test, (-1, 1))


def condensed_rdm(rdm: pd.DataFrame, name: str, concepts: list[str] | None = None) -> Array:
    """The distances in pdist order, for `concepts` or for the table's own rows."""
    if not isinstance(rdm, pd.DataFrame):
        raise InputError(
            f"{name} is a {type(rdm).__name__}; give a DataFrame with the concepts as its index "
            "and its columns."
        )
    concepts = list(rdm.index) if concepts is None else concepts
    for labels in (rdm.index, rdm.columns):
        if odd := [*labels[labels.duplicated()], *set(labels) ^ set(concepts)]:
            raise InputError(
                f"{name}: {', '.join(sorted(map(repr, odd)))} not once in every index and columns; "
                "select the concepts that all share with .loc[shared, shared]."
            )
    whole_number(
        f"the number of concepts in {name}", len(concepts), _FEWEST_CONCEPTS, _MOST_CONCEPTS
    )
    square = rdm.loc[concepts, concepts].apply(pd.to_numeric, errors="coerce").to_numpy(float, True)
    diagonal = np.nan_to_num(square.diagonal())
    np.fill_diagonal(square, 0)
    if not np.isfinite(square).all() or not np.allclose(square, square.T, atol=1e-6):
        raise InputError(f"{name} has a gap or is not symmetric; give each pair's number twice.")
    if np.abs(diagonal).max() > 1e-5 * max(np.abs(square).max(), 1):
        raise InputError(f"{name} is not 0 on its diagonal; give distances, not similarities.")
    distances: Array = squareform(square, checks=False)
    return distances


def separation(
    distances: LineDistances,
    by: str | ArrayLike = "language",
    within: str | ArrayLike | None = None,
    *,
    name: str = "S",
    permutations: int = 10_000,
    resamples: int = 1000,
    seed: int = 0,
) -> Effect:
    """S: the mean distance between groups less that within them, as a share of that within.

    `by` and `within` are columns of `distances.table`, or a label for each line. The test shuffles
    the groups' labels, and is two-sided. With `within`, it shuffles them only among lines that
    share that label, and S is what exceeds its mean under those shuffles.
    """
    if not isinstance(distances, LineDistances):
        kind = type(distances).__name__
        raise InputError(f"distances is a {kind}; give what `diagrams.distances()` gives.")
    draws, matrix = _draws(seed, permutations, resamples), Distances(distances.condensed)
    group = _labels(distances.table, "by", by)
    if not 0 < group.max() < len(group) - 1:
        raise InputError("by gives one group, or a group to each line; give at least two groups.")
    if within is None:
        design = Design("separation", group, group, draws)
        return design.effect(name, design.separation(matrix), design.test(matrix))
    strata = _labels(distances.table, "within", within)
    cells = strata * (group.max() + 1) + group
    if len(set(cells)) == len(set(strata)):
        raise InputError("no two groups share a label of within, so nothing can be shuffled.")
    design = Design("separation", group, cells, draws)
    test = gap_test(matrix, design.shuffles(group, strata))
    return design.effect(name, design.centred_separation(matrix, strata), test)


def _labels(table: pd.DataFrame, name: str, given: str | ArrayLike) -> Array:
    if isinstance(given, str):
        one_of(name, given, list(table.columns))
    values = table[given].to_numpy() if isinstance(given, str) else np.asarray(given)
    if values.shape != (len(table),) or pd.isna(values).any():
        raise InputError(f"{name} must name a column, or label each of the {len(table)} lines.")
    return pd.factorize(values)[0]


def _draws(seed: int, permutations: int, resamples: int) -> Draws:
    return Draws(
        whole_number("seed", seed, 0, 2**32 - 1),
        whole_number("permutations", permutations, 1, 100_000),
        whole_number("resamples", resamples, 20, 10_000),
    )
