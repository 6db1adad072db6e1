"""The probes' evidence. An array of values holds the estimate first, and then its resamples."""

from typing import Self

import numpy as np
from pydantic import Field, model_validator

from replication._compute import Array
from replication.suite.evidence.records import Record, expect, pairs_of


class Terms(Record):
    """The two mean correlations whose difference is Δ."""

    same_language: np.ndarray
    other_language: np.ndarray

    @classmethod
    def of(cls, same: Array, other: Array) -> Self:
        return cls(same_language=same.astype(np.float32), other_language=other.astype(np.float32))

    @property
    def advantage(self) -> Array:
        difference: Array = self.same_language.astype(np.float64) - self.other_language
        return difference

    @model_validator(mode="after")
    def _shapes(self) -> Self:
        expect("same_language", self.same_language, "f", None)
        expect("other_language", self.other_language, "f", len(self.same_language))
        return self


class Reading(Record):
    """What one set of encoders makes of a probe's lines."""

    encoders: list[str] = Field(min_length=2)
    rdms: np.ndarray  # (cell, pair)
    shared: Terms  # every encoder reads the same lines, as in the paper
    disjoint: Terms  # the two RDMs of a pair come from disjoint halves of them
    language_hits: np.ndarray  # how many RDMs are assigned to their own language
    encoder_hits: np.ndarray

    @model_validator(mode="after")
    def _shapes(self) -> Self:
        expect("rdms", self.rdms, "f", None, None)
        for values in (self.disjoint.same_language, self.language_hits, self.encoder_hits):
            expect("a reading's resamples", values, "f", len(self.shared.same_language))
        return self


class Sampled(Record):
    languages: list[str] = Field(min_length=2)
    lines: list[list[int]]  # by language, then word
    left_out: list[str] = []  # a sentence for each thing that could not be used

    @property
    def size(self) -> int:
        return sum(map(sum, self.lines))


class Rival(Sampled):
    """The run's encoders and a rival to them, on the same lines and the same resamples."""

    own: Reading
    rival: Reading


class Counts(Sampled):
    """All three compare disjoint halves of the lines."""

    encoders: Terms
    counts: Terms
    beyond_counts: Terms  # the encoders' RDMs, less their fit on the counts' RDM


class Genres(Sampled):
    """Both compare different encoders, on disjoint samples of the same size."""

    within: Terms  # two samples of the run's corpus
    across: Terms  # one of them, and a sample of the second corpus


class ModelRdm(Record):
    name: str
    concepts: list[str] = Field(min_length=4, max_length=100)
    distances: np.ndarray  # in pdist order

    @model_validator(mode="after")
    def _shapes(self) -> Self:
        expect("distances", self.distances, "f", pairs_of(len(self.concepts)))
        return self
