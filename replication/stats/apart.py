"""How often groups of lines are told apart, in the form that a control stores."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from replication._compute import Array
from replication._storage.records import Record, expect, pairs_of
from replication.errors import UnavailableError
from replication.stats import abx
from replication.stats.contrast import Contrast

NAME = "told apart"


class EqualPairs(Record):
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
        return abx.tally(self.distances, self.tokens, self.labels, self.sentence, self.words)


class Apart(Record):
    """A control's lines, and those that give its full value at the same token counts."""

    kind: Literal["told-apart"] = "told-apart"
    lines: list[EqualPairs] = Field(min_length=1)  # groups are compared within each
    full: EqualPairs | None = None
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
            labelled = own.distances, own.tokens, own.labels, own.sentence
            test = abx.shuffle_test(*labelled, permutations=permutations, seed=seed)
        if not full or self.every_length:
            return Contrast(
                ours.effect(NAME, test), full.effect(NAME) if full else None, None, abx.CHANCE
            )
        loss = full.minus(ours, NAME)
        return Contrast(ours.effect(NAME, test), full.effect(NAME), loss, abx.CHANCE)
