"""Tests on labelled data: whether two RDMs agree, and whether groups of lines lie apart."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from replication._compute import Array
from replication._terminal.progress import say
from replication.errors import InputError
from replication.geometry.halves import sentences
from replication.interface.arguments import whole_number
from replication.interface.distances import Labels, LineDistances, labels_of, square_of
from replication.stats import abx
from replication.stats.concepts import spearman_over_concepts
from replication.stats.correlation import mantel, ranks
from replication.stats.design import Design, Draws, Within
from replication.stats.distances import Distances
from replication.stats.effect import Effect, effect
from replication.stats.seeds import generator

_FEWEST_CONCEPTS, _MOST_CONCEPTS = 4, 100
_MOST_GROUPS = 100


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
    rho = spearman_over_concepts(both, draws.resamples, rng)[:, 0, 1].clip(-1, 1)
    defined = rho[1:][np.isfinite(rho[1:])]  # a resample of two concepts has no correlation
    se = defined.std(ddof=1) if len(defined) > 1 else np.nan
    return effect(name, rho[0], se, len(a), test, (-1, 1)).called(name, "ρ")


def condensed_rdm(rdm: pd.DataFrame, name: str, concepts: list[str] | None = None) -> Array:
    """The distances in pdist order, for `concepts` or for the table's own rows."""
    if not isinstance(rdm, pd.DataFrame):
        raise InputError(
            f"{name} is a {type(rdm).__name__}; give a DataFrame with the concepts as its index "
            "and its columns."
        )
    labels = rdm.index if concepts is None else pd.Index(concepts)
    square = square_of(rdm, name, labels)
    whole_number(f"the number of concepts in {name}", len(labels), _FEWEST_CONCEPTS, _MOST_CONCEPTS)
    return _without_gaps(squareform(square, checks=False), name)


def told_apart(
    distances: LineDistances | pd.DataFrame,
    by: Labels = "language",
    within: Labels | None = "tokens",
    *,
    name: str = "told apart",
    permutations: int = 10_000,
    seed: int = 0,
) -> Effect:
    """How often a line is nearer to one of its own group than to one of another. Chance is .5.

    The three lines share their label of `within`, and no two share their `text` or `sentence`.
    The interval is a jackknife over the labels of `within`, and needs five. p is one-sided, from
    shuffling the groups within those labels. The labels are given as to `separation`.
    """
    draws, lines = _draws(seed, permutations), _Compared(distances)
    groups = lines.groups(by)
    whole_number("the number of groups in by", groups.max() + 1, 2, _MOST_GROUPS)
    strata = np.zeros_like(groups) if within is None else lines.numbered("within", within)
    pairs = np.concatenate([lines.among(rows) for rows in abx.members(strata)])
    labelled = pairs, strata, groups, lines.sentences(pairs, strata)
    found, possible = abx.tally(*labelled), groups.max() * (groups.max() + 1) // 2
    if not found.cells:
        raise InputError(
            "no two groups of by have two different sentences each at one label of within; "
            "give more lines, or a coarser within."
        )
    if lost := possible - len(found.pairs):
        say(f"{lost} of {possible} pairs of groups share too few lines, and are left out")
    test = abx.shuffle_test(*labelled, permutations=draws.permutations, seed=draws.seed)
    return found.effect(name, test)


def separation(
    distances: LineDistances | pd.DataFrame,
    by: Labels = "language",
    within: Labels | None = None,
    *,
    name: str = "S",
    permutations: int = 10_000,
    resamples: int = 1000,
    seed: int = 0,
) -> Effect:
    """S: the mean distance between groups less that within them, as a share of that within.

    `by` and `within` are columns of `distances.table`, or levels of a square DataFrame's index, or
    Series with that index, or a label for each line. The test shuffles the groups' labels, and is
    two-sided. With `within`, it shuffles them only among lines that share that label, and S is
    what exceeds its mean under those shuffles.
    """
    draws, lines = _draws(seed, permutations, resamples), _Compared(distances)
    group = lines.groups(by)
    matrix = Distances(lines.among(np.arange(len(group))))
    if matrix.mean <= 0:
        raise InputError(f"distances has a mean of {matrix.mean:.3g}; give positive distances.")
    if within is None:
        design = Design("separation", group, group, draws)
        return design.effect(name, design.separation(matrix), design.test(matrix))
    strata = lines.numbered("within", within)
    cells = strata * (group.max() + 1) + group
    if len(set(cells)) == len(set(strata)):
        raise InputError("no two groups share a label of within, so nothing can be shuffled.")
    design = Design("separation", group, cells, draws)
    shuffled = Within(design, strata)
    return design.effect(name, shuffled.separation(matrix), shuffled.test(matrix))


class _Compared:
    """The lines of a test, in an order of their own, so that sorting a table changes no draw."""

    def __init__(self, distances: LineDistances | pd.DataFrame) -> None:
        if isinstance(distances, pd.DataFrame):
            index = _sorted(distances.index)
            condensed = squareform(square_of(distances, "distances", index), checks=False)
            self._table, places = distances.index.to_frame(), index.get_indexer(distances.index)
            distances = LineDistances(index.to_frame(), condensed)
        elif isinstance(distances, LineDistances):
            self._table, places = distances.table, distances.places()
        else:
            raise InputError(
                f"distances is a {type(distances).__name__}; give what `diagrams.distances()` "
                "gives, or a square DataFrame."
            )
        self._distances, self._order, self._places = distances, np.argsort(places), np.sort(places)

    def among(self, rows: Array) -> Array:
        return _without_gaps(self._distances.among(self._places[rows]), "distances")

    def numbered(self, name: str, given: Labels) -> Array:
        return pd.factorize(labels_of(self._table, name, given)[self._order])[0]

    def groups(self, by: Labels) -> Array:
        groups = self.numbered("by", by)
        if not 0 < groups.max(initial=0) < len(groups) - 1:
            raise InputError(
                "by gives one group, or a group to each line; give at least two groups."
            )
        return groups

    def sentences(self, pairs: Array, strata: Array) -> Array:
        """A number that lines share if their texts overlap, or they share a `sentence`."""
        table = self._table.iloc[self._order]
        texts = [*table["text"].astype(str)] if "text" in table else None
        keys = [sentences(texts) if texts else abx.same_text(pairs, strata)]
        keys += [table["sentence"].to_numpy()] if "sentence" in table else []
        lines = pd.Series(np.arange(len(table)))
        # A line without a key is linked only to itself.
        firsts = [lines.groupby(key, sort=False).transform("first").fillna(lines) for key in keys]
        return abx.linked(np.tile(lines, len(keys)), np.hstack(firsts).astype(int), len(lines))


def _sorted(labels: "pd.Index[Any]") -> "pd.Index[Any]":
    return labels[np.argsort([str(label) for label in labels])]


def _without_gaps(distances: Array, name: str) -> Array:
    if gaps := np.isnan(distances).sum():
        raise InputError(f"{name} has a gap for {gaps:,} pair(s); give each pair's number twice.")
    return distances


def _draws(seed: int, permutations: int, resamples: int = 1000) -> Draws:
    return Draws(
        whole_number("seed", seed, 0, 2**32 - 1),
        whole_number("permutations", permutations, 1, 100_000),
        whole_number("resamples", resamples, 20, 10_000),
    )
