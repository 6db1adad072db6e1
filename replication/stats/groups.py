"""Whether groups of lines, such as languages, lie apart: ABX accuracy and separation (S).

Labels are checked and matched to their lines here, and `abx` and `design` do the arithmetic. An
ABX test is either run at once (`abx_effects`), or stored as evidence and run later (`apart`).
"""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from replication._compute import Array
from replication._storage.records import Record, expect, pairs_of
from replication._terminal import say
from replication.errors import InputError, UnavailableError, whole_number
from replication.stats import abx
from replication.stats.contrast import Contrast
from replication.stats.design import Design, Draws, Within, numbered
from replication.stats.effect import Effect
from replication.stats.halves import same_sentence
from replication.stats.label_sums import PairDistances
from replication.stats.line_distances import Labels, LineDistances, from_square, labels_of

NAME = "told apart"
_MOST_GROUPS = 100
_DISTANCES_AT_ONCE = 2**24  # which take about half a gigabyte


def told_apart(
    distances: LineDistances | pd.DataFrame,
    by: Labels = "language",
    within: Labels | None = "tokens",
    *,
    name: str = NAME,
    permutations: int = 10_000,
    seed: int = 0,
) -> Effect:
    """ABX accuracy: how often a line X is nearer to A, of its own group, than to B, of another.

    Chance is .5. The three lines share their label of `within`, and are of three sentences. Lines
    are of one sentence if their `text` overlaps or they share a value of a `sentence` column; a
    distance of 0 does not make them so. Every two groups count alike, whatever their sizes.

    Args:
        distances: What `diagrams.distances()` gives, or a square DataFrame, whose index levels
            then serve as the columns of `distances.table`.
        by: The groups: a column's name, a Series with the table's index, or a label for each line.
        within: What is held fixed, given like `by`. By default it is the length in tokens.
        name: The effect's name.
        permutations: How often to shuffle the groups within the labels of `within`.
        seed: Fixes the shuffles.

    Returns:
        The accuracy, with a one-sided p. The interval is a jackknife over the labels of `within`,
        and needs five of them. `n` counts the lines that stand in a triple.

    Examples:
        >>> import pandas as pd
        >>> import replication as rp
        >>> places = [0, 1, 2, 7, 8, 9]
        >>> square = pd.DataFrame([[abs(a - b) for a in places] for b in places])
        >>> rp.told_apart(square, by=["en"] * 3 + ["es"] * 3, within=None).estimate
        1.0
    """
    draws, (lines, order) = checked_draws(seed, permutations), _line_distances(distances)

    def measure(blocks: list[Array]) -> list[Array]:
        pairs = _pairs(lines, blocks)
        if lines.table.filter(["text", "sentence"]).empty and (zeros := np.sum(pairs == 0)):
            say(f"{zeros:,} distances are 0; if lines repeat a sentence, index them by `sentence`")
        return [pairs]

    return abx_effects(lines.table, order, measure, by, within, name, draws)[0]


def abx_effects(
    table: pd.DataFrame,
    order: Array,
    measure: Callable[[list[Array]], Iterable[Array]],
    by: Labels,
    within: Labels | None,
    name: str,
    draws: Draws,
) -> list[Effect]:
    """`told_apart` for each set of distances that `measure` gives.

    `order` puts the table's rows as they are stored, so that sorting it changes no draw. `measure`
    is given each stratum's rows, and yields each set's distances within them.
    """
    groups, sentence = _groups(table, order, by), same_sentence(table.iloc[order])
    whole_number("the number of groups in by", groups.max() + 1, 2, _MOST_GROUPS)
    strata = np.zeros_like(groups) if within is None else _numbered(table, order, "within", within)
    blocks, tallies, tests = [order[rows] for rows in abx.members(strata)], [], []
    sets, pairs = iter(measure(blocks)), sum(pairs_of(len(rows)) for rows in blocks)
    while some := list(islice(sets, 1 + _DISTANCES_AT_ONCE // (1 + pairs))):
        test = abx.AbxTest(np.stack(some), strata, groups, sentence)
        tallies += test.tallies()
        if not tallies[0].cells:
            raise InputError(
                "no two groups of by have two different sentences each at one label of within; "
                "give more lines, or a coarser within."
            )
        tests += test.permutation_tests(draws.permutations, draws.seed)
        del test  # before the next one is built, as it is large
    if lost := (possible := pairs_of(groups.max() + 1)) - len(tallies[0].pairs):
        say(f"{lost} of {possible} pairs of groups share too few lines, and are left out")
    return [tally.effect(name, test) for tally, test in zip(tallies, tests, strict=True)]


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
    """Separation, S: the mean distance between groups less that within them, over that within.

    S is 0 if the groups make no difference, and .1 if lines of two groups lie a tenth farther
    apart than lines of one.

    Args:
        distances: What `diagrams.distances()` gives without `within`, or a square DataFrame, whose
            index levels then serve as the columns of `distances.table`.
        by: The groups: a column's name, a Series with the table's index, or a label for each line.
        within: What is held fixed, given like `by`. The groups are then shuffled only among lines
            that share this label, and S is what exceeds its mean under those shuffles.
        name: The effect's name.
        permutations: How often to shuffle the groups.
        resamples: How many bootstrap resamples of the lines give the interval.
        seed: Fixes the shuffles and the resamples.

    Returns:
        S, with a two-sided p. `n` counts the lines.

    Examples:
        >>> import pandas as pd
        >>> import replication as rp
        >>> places = [0, 1, 3, 4]
        >>> square = pd.DataFrame([[abs(a - b) for a in places] for b in places])
        >>> round(rp.separation(square, by=["en", "en", "es", "es"]).estimate, 3)  # (3 - 1) / 1
        2.0
    """
    draws, (lines, order) = checked_draws(seed, permutations, resamples), _line_distances(distances)
    group, matrix = _groups(lines.table, order, by), PairDistances(_pairs(lines, [order]))
    if matrix.mean <= 0:
        raise InputError(f"distances has a mean of {matrix.mean:.3g}; give positive distances.")
    if within is None:
        design = Design("separation", group, group, draws)
        return design.effect(name, design.separation(matrix), design.test(matrix))
    strata = _numbered(lines.table, order, "within", within)
    cells = strata * (group.max() + 1) + group
    if len(set(cells)) == len(set(strata)):
        raise InputError("no two groups share a label of within, so nothing can be shuffled.")
    design = Design("separation", group, cells, draws)
    shuffled = Within(design, strata)
    return design.effect(name, shuffled.separation(matrix), shuffled.test(matrix))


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
    """The ABX test of a control condition's lines, and of its baseline's (`full`)."""

    kind: Literal["told-apart"] = "told-apart"
    lines: list[EqualLengthPairs] = Field(min_length=1)  # groups are compared within each
    full: EqualLengthPairs | None = None
    every_length: bool = False  # keep the token counts that the baseline lacks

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
    """ABX accuracy at equal length under a control condition, beside a baseline, to be judged.

    The accuracy is that of `told_apart`. With a baseline, both are taken at the token counts that
    they share.

    Args:
        distances: `diagrams.distances(within="tokens")` under the control.
        full: The baseline: the same without the control.
        by: The groups, as in `told_apart`.
        full_by: The baseline's groups, if they are not `by`.

    Returns:
        What a control returns for one of its rows. It holds labels and distances, and no text.

    Examples:
        >>> import replication as rp
        >>> from replication.authoring import apart
        >>> lines, mbert = rp.mine("sample", ["en", "es"], per_word=2), rp.Encoder("mbert")
        >>> untrained, trained = (
        ...     each.diagrams(lines).distances(heads=[(2, 7)], within="tokens")
        ...     for each in (mbert.untrained(), mbert)
        ... )
        >>> apart(untrained, full=trained).full.groups
        ['en', 'es']
    """
    baseline = full and equal_pairs(full, by if full_by is None else full_by)
    return AbxCondition(lines=[equal_pairs(distances, by)], full=baseline)


def equal_pairs(distances: LineDistances, by: Labels = "language") -> EqualLengthPairs:
    """What the ABX test at equal length needs of these distances, in a form that can be stored."""
    lines, order = _line_distances(distances)
    groups, table = labels_of(lines.table, "by", by)[order].astype(str), lines.table.iloc[order]
    tokens = labels_of(table, "within", "tokens").astype(int)
    pairs = _pairs(lines, [order[rows] for rows in abx.members(tokens)])
    found = EqualLengthPairs.of(groups, tokens, pairs, same_sentence(table))
    fertility = table["fertility"].groupby(groups).mean().to_dict()
    return found.model_copy(update={"pieces_a_word": fertility})


def _line_distances(distances: LineDistances | pd.DataFrame) -> tuple[LineDistances, Array]:
    """With the rows of their table in stored order."""
    if isinstance(distances, pd.DataFrame):
        distances = from_square(distances)
    if not isinstance(distances, LineDistances):
        raise InputError(
            f"distances is a {type(distances).__name__}; give what `diagrams.distances()` gives, "
            "or a square DataFrame."
        )
    return distances, np.argsort(distances.places())


def _numbered(table: pd.DataFrame, order: Array, name: str, given: Labels) -> Array:
    return numbered(labels_of(table, name, given)[order])


def _groups(table: pd.DataFrame, order: Array, by: Labels) -> Array:
    groups = _numbered(table, order, "by", by)
    if not 0 < groups.max(initial=0) < len(groups) - 1:
        raise InputError("by gives one group, or a group to each line; give at least two groups.")
    return groups


def _pairs(lines: LineDistances, blocks: list[Array]) -> Array:
    """The distances within each block of the table's rows."""
    places = lines.places()
    distances = np.concatenate([lines.among(places[rows]) for rows in blocks])
    if gaps := np.isnan(distances).sum():
        remedy = "give each pair's number twice"
        raise InputError(f"distances has a gap for {gaps:,} pair(s); {remedy}.")
    return distances


def checked_draws(seed: int, permutations: int, resamples: int = 1000) -> Draws:
    """The arguments of these names, as every public function limits them."""
    return Draws(
        whole_number("seed", seed, 0, 2**32 - 1),
        whole_number("permutations", permutations, 1, 100_000),
        whole_number("resamples", resamples, 20, 10_000),
    )
