"""The topology study's evidence."""

from typing import ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from replication._compute import Array
from replication.interface.labels import WordLabel
from replication.papers.attention_loops.published import MEASURES, METRICS, Measure
from replication.suite.evidence.records import Record, expect, pairs_of
from replication.suite.settings import MAX_MATRIX_LINES


class Contexts(Record):
    """Lines of the topology study: their labels, tokenization, and head-averaged distances."""

    _fewest_dimensions: ClassVar[int] = 2

    words: list[WordLabel] = Field(max_length=1000)
    word: np.ndarray  # (line,), an index into `words`
    counts: np.ndarray  # (line, 4): tokens, fertility, share of later pieces, the target's pieces
    matched: np.ndarray  # (line,)
    distances: np.ndarray  # (metric, dimension, pair), Wasserstein first, pairs in pdist order
    ids: np.ndarray | None = None  # (line,): each line's id, as a number. Format 1 has none.

    @model_validator(mode="after")
    def _shapes(self) -> Self:
        expect("word", self.word, "i", None)
        size = len(self.word)
        if size > MAX_MATRIX_LINES or not np.isin(self.word, range(len(self.words))).all():
            raise ValueError("word is too long, or holds a number that is no word's")
        expect("counts", self.counts, "f", size, 4)
        if self.ids is not None:
            expect("ids", self.ids, "u", size)
        expect("matched", self.matched, "b", size)
        expect("distances", self.distances, "f", 2, None, pairs_of(size))
        if not self._fewest_dimensions <= self.distances.shape[1] <= 2:
            raise ValueError(f"distances has {self.distances.shape[1]} homology dimensions")
        return self

    @property
    def measures(self) -> list[Measure]:
        return [measure for measure in MEASURES if measure.dim >= 2 - self.distances.shape[1]]

    def condensed(self, measure: Measure) -> Array:
        # The dimensions are counted from the last, which is always H1.
        distances: Array = self.distances[METRICS.index(measure.metric), measure.dim - 2]
        return distances


class Loops(Contexts):
    """A probe's lines. Only their H1 distances are kept, though older runs kept H0 as well."""

    _fewest_dimensions = 1


class Translations(Record):
    """Sentences in every language. Their lines are in order of language, then of sentence."""

    languages: list[str] = Field(min_length=2, max_length=100)
    offered: int  # how many different sentences the parallel corpus has
    tokens: np.ndarray  # (language, sentence)
    ids: np.ndarray  # (language, sentence): each line's id, as a number
    distances: np.ndarray  # (metric, pair), in H1

    @model_validator(mode="after")
    def _shapes(self) -> Self:
        expect("tokens", self.tokens, "i", len(self.languages), None)
        expect("ids", self.ids, "u", *self.tokens.shape)
        if self.tokens.size > MAX_MATRIX_LINES:
            raise ValueError("tokens is too long")
        expect("distances", self.distances, "f", 2, pairs_of(self.tokens.size))
        return self


class Heads(Record):
    """Each head's language test: Wasserstein, colour terms, matched for length."""

    lines: int
    concepts: list[str] = []  # format 1 does not say
    z: np.ndarray  # (dimension, layer, head)
    p: np.ndarray
    resampled_z: np.ndarray  # (resample, dimension, layer, head)

    @model_validator(mode="after")
    def _shapes(self) -> Self:
        expect("z", self.z, "f", 2, None, None)
        expect("p", self.p, "f", *self.z.shape)
        expect("resampled_z", self.resampled_z, "f", None, *self.z.shape)
        return self


class Figure1(Record):
    graph: np.ndarray  # (token, token) distances
    bars: np.ndarray  # (bar, 3): dimension, birth, death
    pieces: list[str]

    @model_validator(mode="after")
    def _shapes(self) -> Self:
        expect("graph", self.graph, "f", None, None)
        expect("bars", self.bars, "f", None, 3)
        return self


class Entropy(Record):
    by_head: np.ndarray  # (length-matched colour line, head)
