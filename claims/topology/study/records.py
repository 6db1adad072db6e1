"""What the topology study stores as evidence, and the tables that `load_run` makes of it."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator
from scipy.spatial.distance import squareform

from replication._storage.files import Model, validate
from replication._storage.records import Record, expect, pairs_of
from replication.claims.topology.study.published import H1, MEASURES, METRICS, Measure
from replication.corpus.lines import WordLabel
from replication.stats.abx import of_equal_pairs
from replication.stats.effect import ALPHA
from replication.stats.groups import AbxCondition, EqualLengthPairs
from replication.stats.permutation import benjamini_hochberg
from replication.suite.judging.case import Case
from replication.suite.settings import MAX_MATRIX_LINES

_LINE_LABELS = ["language", "concept", "word", "id", "tokens"]


class Contexts(Record):
    """Lines of the topology study: their labels, tokenization, and head-averaged distances."""

    words: list[WordLabel] = Field(max_length=1000)
    word: np.ndarray  # (line,), an index into `words`
    counts: np.ndarray  # (line, 4): tokens, fertility, share of later pieces, the target's pieces
    matched: np.ndarray  # (line,)
    distances: np.ndarray  # (metric, dimension, pair), Wasserstein first. H0 may be left out.
    ids: np.ndarray | None = None  # (line,): each line's id, as a number. Format 1 has none.
    sentence: np.ndarray | None = None  # (line,): equal for windows of one. Older runs have none.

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
        if not 1 <= self.distances.shape[1] <= 2:
            raise ValueError(f"distances has {self.distances.shape[1]} homology dimensions")
        return self

    @property
    def measures(self) -> list[Measure]:
        return [measure for measure in MEASURES if measure.dim >= 2 - self.distances.shape[1]]

    def labels(self, field: str) -> np.ndarray:
        """Each line's "language", "concept" or "lemma"."""
        return np.array([getattr(self.words[at], field) for at in self.word])

    def condensed(self, measure: Measure) -> np.ndarray:
        # The dimensions are counted from the last, which is always H1.
        return np.asarray(self.distances[METRICS.index(measure.metric), measure.dim - 2])

    def pairs(self, measure: Measure, by: str = "language") -> EqualLengthPairs:
        """The distances between lines of equal length, which ABX accuracy is computed from."""
        distances = of_equal_pairs(self.condensed(measure), tokens := self.counts[:, 0])
        return EqualLengthPairs.of(self.labels(by), tokens, distances, self.sentence)

    @property
    def word_counts(self) -> np.ndarray:
        """Only the right number of special tokens makes every line's count whole."""
        each = (self.counts[:, 0] - np.arange(3)[:, None]) / self.counts[:, 1]
        return np.array(each[np.abs(each - each.round()).sum(1).argmin()].round(), np.int16)

    def table(self, measure: Measure) -> pd.DataFrame:
        """Line × line. Where no ids are stored, a line has its row number in their place."""
        ids = range(len(self.word)) if self.ids is None else [f"{x:016x}" for x in self.ids]
        words = map(self.labels, ("language", "concept", "lemma"))
        labels: list[Any] = [*words, ids, self.counts[:, 0].astype(int)]
        index = pd.MultiIndex.from_arrays(labels, names=_LINE_LABELS)
        matrix = pd.DataFrame(squareform(self.condensed(measure), checks=False), index, index)
        sentence = self.pairs(measure).sentence.tolist()  # ABX leaves out pairs of one sentence
        matrix.attrs["sentence"] = dict(zip(ids, sentence, strict=True))
        return matrix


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

    @property
    def significant(self) -> np.ndarray:
        """(dimension, layer, head), by Benjamini–Hochberg within each dimension."""
        p = np.nan_to_num(self.p, nan=1)
        return np.reshape([benjamini_hochberg(each.ravel()) <= ALPHA for each in p], p.shape)

    def table(self) -> pd.DataFrame:
        places = list(map(range, self.z.shape))
        index = pd.MultiIndex.from_product(places, names=["dim", "layer", "head"])
        return pd.DataFrame({x: getattr(self, x).ravel() for x in ("z", "p", "significant")}, index)


class Figure1(Record):
    """The attention graph of the paper's example sentence in one head, and its barcode."""

    graph: np.ndarray  # (token, token) distances
    bars: np.ndarray  # (bar, 3): dimension, birth, death
    pieces: list[str]

    @model_validator(mode="after")
    def _shapes(self) -> Self:
        expect("graph", self.graph, "f", None, None)
        expect("bars", self.bars, "f", None, 3)
        return self


class Entropy(Record):
    """The entropy of attention, which a control holds fixed."""

    by_head: np.ndarray  # (length-matched colour line, head)


def stored(case: Case[Any]) -> dict[str, Callable[[], Any]]:
    """The attributes `heads` and `distances` of a stored run."""

    def distances() -> dict[tuple[str, str, int], Callable[[], pd.DataFrame]]:
        return {
            (name, *measure): partial(own.table, measure)
            for name, part in case.evidence.parts.items()
            if isinstance(part, dict) and "matched" in part
            for own in [_record(Contexts, part)]
            for measure in own.measures
        }

    return {"heads": lambda: _record(Heads, case.need("heads")).table(), "distances": distances}


def _record(kind: type[Model], part: object) -> Model:
    return validate(kind, part, "the evidence", stored=True)


class _Translations(Record):
    """How release 0.2.0 stored its control on translated text."""

    languages: list[str]
    tokens: np.ndarray  # (language, sentence)
    distances: np.ndarray  # (metric, pair)


def as_conditions(part: Any, color: object) -> dict[str, AbxCondition]:
    """An older run's control. It read only the lines matched for length, so its baseline does."""
    main = _record(Contexts, color)
    lines = [_pairs(each) for each in (part if isinstance(part, list) else [part])]
    return {"h1": AbxCondition(lines=lines, full=main.pairs(H1[0]).only(main.matched))}


def _pairs(part: dict[str, Any]) -> EqualLengthPairs:
    if "offered" not in part:
        return _record(Contexts, part).pairs(H1[0])
    found = _record(_Translations, part)
    tokens, (languages, sentences) = found.tokens.ravel(), found.tokens.shape
    distances = of_equal_pairs(found.distances[0], tokens)
    sentence = np.tile(range(sentences), languages)
    return EqualLengthPairs.of(np.repeat(found.languages, sentences), tokens, distances, sentence)
