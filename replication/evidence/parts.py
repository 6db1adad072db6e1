"""What evidence holds. Shapes are checked here, because compiled code indexes by them."""

from typing import Any, Literal, Self, get_args

import numpy as np
from pydantic import ConfigDict, Field, model_validator

from replication._compute import Array
from replication._storage.files import Strict
from replication.errors import ReplicationError, UnavailableError
from replication.evidence.provenance import Provenance
from replication.settings import MAX_MATRIX_LINES
from replication.stats.effect import Effect

PartName = Literal[
    "geometry",
    "figure1",
    "color",
    "adjective",
    "heads",
    "blues",
    "geometry_variants",
    "topology_variants",
    "geometry_control",
    "shuffled",
    "entropy",
    "genre",
]
PARTS: tuple[PartName, ...] = get_args(PartName)


class CrashedError(ReplicationError):
    """Computing a part of the evidence crashed: what needs it is ERROR."""


class Record(Strict):
    model_config = ConfigDict(arbitrary_types_allowed=True)


def _expect(name: str, array: Array, kinds: str, *shape: int | None) -> None:
    fits = array.ndim == len(shape) and all(
        wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=False)
    )
    if not fits or array.dtype.kind not in kinds:
        raise ValueError(f"{name} is {array.dtype} of shape {array.shape}, not {shape}")


def _pairs(size: int) -> int:
    return size * (size - 1) // 2


class View(Record):
    """The RDMs of a part of the concepts or of the lines, and Δ in each resample of it."""

    name: str
    rdms: np.ndarray  # (cell, pair)
    resampled_advantage: np.ndarray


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

    @property
    def cells(self) -> list[tuple[str, str]]:
        return [(language, encoder) for language in self.languages for encoder in self.encoders]

    @model_validator(mode="after")
    def _shapes(self) -> Self:
        cells, pairs = len(self.cells), _pairs(len(self.concepts))
        if len(self.families) != len(self.encoders) or len(self.lines) != len(self.languages):
            raise ValueError("families or lines do not match the grid")
        _expect("rdms", self.rdms, "f", cells, pairs)
        _expect("resampled_ranks", self.resampled_ranks, "u", None, cells, pairs)
        for view in self.without + self.fifths:
            _expect(view.name, view.rdms, "f", cells, None)
            _expect(view.name, view.resampled_advantage, "f", None)
        if self.halves is not None:
            _expect("halves", self.halves, "f", len(self.resampled_ranks) + 1, cells, cells)
        if self.controls is not None:
            _expect("controls", self.controls, "f", cells, 2, pairs)
        return self


class WordLabel(Strict):
    language: str
    concept: str
    lemma: str


class Contexts(Record):
    """Lines of the topology study: their labels, tokenization, and head-averaged distances."""

    words: list[WordLabel] = Field(max_length=1000)
    word: np.ndarray  # (line,), an index into `words`
    counts: np.ndarray  # (line, 4): tokens, fertility, share of ## pieces, the target's pieces
    matched: np.ndarray  # (line,)
    distances: np.ndarray  # (metric, dimension, pair), Wasserstein first, pairs in pdist order

    @model_validator(mode="after")
    def _shapes(self) -> Self:
        _expect("word", self.word, "i", None)
        size = len(self.word)
        if size > MAX_MATRIX_LINES or not np.isin(self.word, range(len(self.words))).all():
            raise ValueError("word is too long, or holds a number that is no word's")
        _expect("counts", self.counts, "f", size, 4)
        _expect("matched", self.matched, "b", size)
        _expect("distances", self.distances, "f", 2, 2, _pairs(size))
        return self


class Heads(Record):
    """Each head's language test: Wasserstein, colour terms, matched for length."""

    lines: int
    z: np.ndarray  # (dimension, layer, head)
    p: np.ndarray
    resampled_z: np.ndarray  # (resample, dimension, layer, head)

    @model_validator(mode="after")
    def _shapes(self) -> Self:
        _expect("z", self.z, "f", 2, None, None)
        _expect("p", self.p, "f", *self.z.shape)
        _expect("resampled_z", self.resampled_z, "f", None, *self.z.shape)
        return self


class Figure1(Record):
    graph: np.ndarray  # (token, token) distances
    bars: np.ndarray  # (bar, 3): dimension, birth, death
    pieces: list[str]

    @model_validator(mode="after")
    def _shapes(self) -> Self:
        _expect("graph", self.graph, "f", None, None)
        _expect("bars", self.bars, "f", None, 3)
        return self


class Entropy(Record):
    by_head: np.ndarray  # (length-matched colour line, head)


class Variant(Strict):
    """The headline effects under one other choice. Its matrices would be too large to keep."""

    group: str
    label: str
    cells: list[tuple[str, str]] = []
    families: list[str] = []
    effects: dict[str, Effect | str]  # a string says why the effect could not be had


class Control(Record):
    """Both domains' geometry on the languages that have control adjectives."""

    color: Geometry
    adjective: Geometry


class Evidence(Record):
    provenance: Provenance
    unavailable: dict[PartName, str] = {}
    crashed: dict[PartName, str] = {}
    geometry: Geometry | None = None
    figure1: Figure1 | None = None
    color: Contexts | None = None
    adjective: Contexts | None = None
    heads: Heads | None = None
    blues: Contexts | None = None
    geometry_variants: list[Variant] | None = None
    topology_variants: list[Variant] | None = None
    geometry_control: Control | None = None
    shuffled: Contexts | None = None
    entropy: Entropy | None = None
    genre: list[Contexts] | None = None

    def need(self, name: PartName) -> Any:
        if name in self.crashed:
            raise CrashedError(self.crashed[name])
        if (part := getattr(self, name)) is None:
            raise UnavailableError(self.unavailable.get(name, "this run did not compute it"))
        return part

    def was_sought(self, name: PartName) -> bool:
        return getattr(self, name) is not None or name in self.unavailable or name in self.crashed
