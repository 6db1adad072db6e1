"""Occurrence vectors, cached in blocks of one word's lines.

A smaller sample is the start of a larger one, so runs of different sizes share their full blocks.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from replication._compute import Array
from replication._storage.cache import digest
from replication.corpus.kwic import Line
from replication.encoders.feeding import feed, turn_on
from replication.encoders.model import Model
from replication.encoders.settings import Pooling
from replication.encoders.tokens import Tokens

Reading = tuple[int, Pooling]
_BLOCK_LINES = 100


def blocks_of(lines: Sequence[Line], size: int) -> list[Sequence[Line]]:
    return [lines[at : at + size] for at in range(0, len(lines), size)]


class Vectors:
    """One model's vectors at one reading. `also` are stored from the same forward pass."""

    def __init__(
        self, model: Model, max_tokens: int, reading: Reading, also: Sequence[Reading] = ()
    ) -> None:
        self._model, self._max_tokens, self._reading = model, max_tokens, reading
        self._readings = sorted({reading, *also})

    def missing(self, words: Sequence[Sequence[Line]]) -> list[Sequence[Line]]:
        blocks = [block for lines in words for block in blocks_of(lines, _BLOCK_LINES)]
        has = self._model.cache.has
        return [block for block in blocks if not has(self._entry(block, self._reading))]

    def prepare(self, words: Sequence[Sequence[Line]]) -> None:
        if blocks := self.missing(words):
            self._compute(blocks)

    def of(self, lines: Sequence[Line]) -> tuple[Array, Array]:
        """Each line's vector, and its target's piece count. An unreadable line has NaN and 0."""
        blocks, get = blocks_of(lines, _BLOCK_LINES), self._model.cache.get
        entries = [self._entry(block, self._reading) for block in blocks]
        found = list(map(get, entries))
        if missing := [block for block, each in zip(blocks, found, strict=True) if each is None]:
            self._compute(missing)
            found = list(map(get, entries))
        vectors, pieces = (np.concatenate([x[key] for x in found]) for key in ("vectors", "pieces"))
        return vectors, pieces

    def _entry(self, block: Sequence[Line], reading: Reading) -> Path:
        inputs = self._model.identity, self._max_tokens, digest(block), reading
        return self._model.cache.entry("vectors", *inputs)

    def _compute(self, blocks: list[Sequence[Line]]) -> None:
        def read(block: Sequence[Line]) -> list[Tokens | None]:
            return [x if x and x.target else None for x in tokenizer(block, self._max_tokens)]

        def forward(lines: list[Tokens]) -> list[Array]:
            return list(np.stack(engine.vectors(lines, self._readings), axis=1))

        def store(block: Sequence[Line], tokens: list[Tokens | None], found: list[Array]) -> None:
            pieces = np.array([len(line.target) if line else 0 for line in tokens])
            shape = len(self._readings), engine.width
            vectors = np.full((len(block), *shape), np.nan, np.float32)
            vectors[pieces > 0] = np.reshape(found, (-1, *shape))
            for reading, each in zip(self._readings, vectors.swapaxes(0, 1), strict=True):
                entry = self._entry(block, reading)
                self._model.cache.put(entry, {"vectors": each, "pieces": pieces})

        tokenizer = self._model.tokenizer
        with turn_on(self._model.device):
            engine = self._model.load(self._readings[-1][0])
            feed(engine, blocks, read, forward, store, f"{self._model.name}: word vectors")
