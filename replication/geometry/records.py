"""A grid of RDMs with its resamples: all that its analysis needs."""

from typing import Self

import numpy as np
from pydantic import Field, model_validator

from replication._storage.records import Record, expect, pairs_of


class View(Record):
    """The RDMs of a part of the concepts or of the lines, and Δ in each resample of it."""

    name: str
    rdms: np.ndarray  # (cell, pair)
    resampled_advantage: np.ndarray
    lines: int | None = None  # older runs do not say


class Geometry(Record):
    languages: list[str] = Field(min_length=1, max_length=100)
    encoders: list[str] = Field(min_length=1, max_length=100)
    families: list[str]  # for each encoder, what it counts as
    concepts: list[str] = Field(min_length=3, max_length=100)
    lines: list[list[int]]  # by language, then word
    rdms: np.ndarray  # (cell, pair); cells by language, then encoder
    resampled_ranks: np.ndarray  # (resample, cell, pair), doubled to be whole; 0 if undefined
    without: list[View] = []
    fifths: list[View] = []
    halves: np.ndarray | None = None  # (1 + resample, cell, cell): ρ across disjoint halves
    controls: np.ndarray | None = None  # (cell, 2, pair): spelling and piece-count RDMs
    sides: np.ndarray | None = None  # (half, cell, pair): the RDMs that the signature compares
    tokenizers: list[str] = []  # each encoder's
    left_out: list[str] = []  # concepts that some language has too few lines of
    not_in_fifths: list[str] = []  # those that have too few for five samples

    @property
    def cells(self) -> list[tuple[str, str]]:
        return [(language, encoder) for language in self.languages for encoder in self.encoders]

    @model_validator(mode="after")
    def _shapes(self) -> Self:
        cells, pairs = len(self.cells), pairs_of(len(self.concepts))
        if len(self.families) != len(self.encoders) or len(self.lines) != len(self.languages):
            raise ValueError("families or lines do not match the grid")
        expect("rdms", self.rdms, "f", cells, pairs)
        expect("resampled_ranks", self.resampled_ranks, "u", None, cells, pairs)
        for view in self.without + self.fifths:
            expect(view.name, view.rdms, "f", cells, None)
            expect(view.name, view.resampled_advantage, "f", None)
        if self.halves is not None:
            expect("halves", self.halves, "f", len(self.resampled_ranks) + 1, cells, cells)
        if self.controls is not None:
            expect("controls", self.controls, "f", cells, 2, pairs)
        if self.sides is not None:
            expect("sides", self.sides, "f", 2, cells, pairs)
        return self
