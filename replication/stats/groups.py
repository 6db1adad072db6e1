"""Tests on labelled data: whether two RDMs agree, and whether groups of lines lie apart."""

from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator
from scipy.spatial.distance import squareform

from replication._compute import Array
from replication._storage.records import Record, expect, pairs_of
from replication._terminal import say
from replication.errors import InputError, UnavailableError, whole_number
from replication.stats import abx
from replication.stats.abx import members
from replication.stats.contrast import Contrast
from replication.stats.design import Design, Draws, Within
from replication.stats.effect import Effect
from replication.stats.halves import sentences
from replication.stats.label_sums import PairDistances
from replication.stats.line_distances import Labels, LineDistances, labels_of, square_of

NAME = "told apart"


class EqualLengthPairs(Record):
    """Groups of lines, and the distances between those of equal length."""

    groups: list[str] = Field(max_length=1000)
    group: np.ndarray  # (line,), an index into `groups`
    tokens: np.ndarray  # (line,)
    sentence: np.ndarray  # (line,), equal for lines of one sentence or its translations
    distances: np.ndarray  # in the order of `abx.equal_pairs`
    words: np.ndarray | None = None  # (line,); if given, a triple's may differ by at most one
    pieces_a_word: dict[str, float] = {}  # by group

    @classmethod
    def of(
        cls, groups: Array, tokens: Array, distances: Array, sentence: Array | None = None
    ) -> Self:
        names, group = np.unique(groups, return_inverse=True)
        return cls(
            groups=names.tolist(),
            group=group.astype(np.int16),
            tokens=tokens.astype(np.int16),
            sentence=abx.same_text(distances, tokens) if sentence is None else sentence,
            distances=distances.astype(np.float32),
        )

    @model_validator(mode="after")
    def _shapes(self) -> Self:
        expect("group", self.group, "i", None)
        for each in (self.tokens, self.sentence, self.tokens if self.words is None else self.words):
            expect("a label of the lines", each, "i", len(self.group))
        if not np.isin(self.group, range(len(self.groups))).all():
            raise ValueError("group holds a number that is no group's")
        sizes = np.unique(self.tokens, return_counts=True)[1].tolist()
        expect("distances", self.distances, "f", sum(map(pairs_of, sizes)))
        return self

    @property
    def labels(self) -> Array:
        labels: Array = np.array(self.groups)[self.group]
        return labels

    def only(self, kept: Array) -> Self:
        i, j = abx.equal_pairs(self.tokens)
        distances = self.distances[kept[i] & kept[j]]
        return self.of(self.labels[kept], self.tokens[kept], distances, self.sentence[kept])

    def tally(self) -> abx.Tally:
        return self.abx_test().tallies(self.words)[0]

    def abx_test(self) -> abx.AbxTest:
        return abx.AbxTest(self.distances[None], self.tokens, self.labels, self.sentence)


class AbxCondition(Record):
    """A control's lines, and those that give its full value at the same token counts."""

    kind: Literal["told-apart"] = "told-apart"
    lines: list[EqualLengthPairs] = Field(min_length=1)  # groups are compared within each
    full: EqualLengthPairs | None = None
    every_length: bool = False  # keep the token counts that the full value lacks; then no loss

    def contrast(self, seed: int = 0, permutations: int = 0) -> Contrast:
        ours = abx.Tally({k: v for each in self.lines for k, v in each.tally().cells.items()})
        own = self.lines[0]
        if own.words is not None:
            ours = ours.with_intervals()
        full = self.full.tally() if self.full else None
        if full and self.every_length:
            full = full.only(ours.strata)
        elif full and set(ours.pairs) & set(full.pairs):
            ours, full = ours.shared_with(full), full.shared_with(ours)
        elif full:  # other groups, such as genres, can share only the token counts
            ours, full = ours.only(full.strata), full.only(ours.strata)
        if not ours.cells:
            raise UnavailableError("its groups have too few lines of equal length")
        test = None
        if permutations and own.words is None and len(self.lines) == 1:
            own = own.only(np.isin(own.tokens, ours.strata))
            (test,) = own.abx_test().permutation_tests(permutations, seed)
        if not full:
            return Contrast(ours.effect(NAME, test), chance=abx.CHANCE)
        loss = full.minus(ours, NAME)
        return Contrast(ours.effect(NAME, test), full.effect(NAME), loss, abx.CHANCE)


def apart(
    distances: LineDistances,
    full: LineDistances | None = None,
    by: Labels = "language",
    full_by: Labels | None = None,
) -> AbxCondition:
    """A control's reading: how often its groups are told apart, beside the same in `full`."""
    whole = full and equal_pairs(full, by if full_by is None else full_by)
    return AbxCondition(lines=[equal_pairs(distances, by)], full=whole)


def equal_pairs(distances: LineDistances, by: Labels = "language") -> EqualLengthPairs:
    """Lines of one `sentence`, by that column or else by their text, never share a triple."""
    order = np.argsort(places := distances.places())
    groups = labels_of(distances.table, "by", by)[order].astype(str)
    table = distances.table.iloc[order]
    tokens = table["tokens"].to_numpy()
    sentence = table["sentence"] if "sentence" in table else sentences([*table["text"]])
    pairs = np.concatenate([distances.among(places[order][rows]) for rows in members(tokens)])
    found = EqualLengthPairs.of(groups, tokens, pairs, pd.factorize(sentence)[0])
    return found.model_copy(
        update={"pieces_a_word": table["fertility"].groupby(groups).mean().to_dict()}
    )


_MOST_GROUPS = 100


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
    draws, lines = checked_draws(seed, permutations), _Compared(distances)
    groups = lines.groups(by)
    whole_number("the number of groups in by", groups.max() + 1, 2, _MOST_GROUPS)
    strata = np.zeros_like(groups) if within is None else lines.numbered("within", within)
    pairs = np.concatenate([lines.among(rows) for rows in abx.members(strata)])
    test = abx.AbxTest(pairs[None], strata, groups, lines.sentences(pairs, strata))
    found, possible = test.tallies()[0], groups.max() * (groups.max() + 1) // 2
    if not found.cells:
        raise InputError(
            "no two groups of by have two different sentences each at one label of within; "
            "give more lines, or a coarser within."
        )
    if lost := possible - len(found.pairs):
        say(f"{lost} of {possible} pairs of groups share too few lines, and are left out")
    return found.effect(name, *test.permutation_tests(draws.permutations, draws.seed))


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
    draws, lines = checked_draws(seed, permutations, resamples), _Compared(distances)
    group = lines.groups(by)
    matrix = PairDistances(lines.among(np.arange(len(group))))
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
        return without_gaps(self._distances.among(self._places[rows]), "distances")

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


def without_gaps(distances: Array, name: str) -> Array:
    if gaps := np.isnan(distances).sum():
        raise InputError(f"{name} has a gap for {gaps:,} pair(s); give each pair's number twice.")
    return distances


def checked_draws(seed: int, permutations: int, resamples: int = 1000) -> Draws:
    return Draws(
        whole_number("seed", seed, 0, 2**32 - 1),
        whole_number("permutations", permutations, 1, 100_000),
        whole_number("resamples", resamples, 20, 10_000),
    )
