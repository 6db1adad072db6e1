"""Occurrence vectors, cached in blocks of one word's lines.

A smaller sample is the start of a larger one, so runs of different sizes share their full blocks.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from replication._compute import Array
from replication._compute.threads import thread_map
from replication._storage.cache import digest
from replication._terminal.progress import track
from replication.corpus.kwic import Line
from replication.encoders.model import Model
from replication.encoders.settings import Pooling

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
        found = []
        for block in blocks_of(lines, _BLOCK_LINES):
            entry = self._entry(block, self._reading)
            if (stored := self._model.cache.get(entry)) is None:
                self._compute([block])
                stored = self._model.cache.get(entry)
            found.append(stored)
        vectors, pieces = (np.concatenate([x[key] for x in found]) for key in ("vectors", "pieces"))
        return vectors, pieces

    def _entry(self, block: Sequence[Line], reading: Reading) -> Path:
        inputs = self._model.identity, self._max_tokens, digest(block), reading
        return self._model.cache.entry("vectors", *inputs)

    def _compute(self, blocks: list[Sequence[Line]]) -> None:
        tokenizer, engine = self._model.tokenizer, self._model.load(self._readings[-1][0])

        def compute(block: Sequence[Line]) -> None:
            tokens = tokenizer(block, self._max_tokens)
            pieces = np.array([len(line.target) if line else 0 for line in tokens])
            found = engine.vectors([line for line in tokens if line], self._readings)
            for reading, readable in zip(self._readings, found, strict=True):
                vectors = np.full((len(block), readable.shape[1]), np.nan, np.float32)
                vectors[pieces > 0] = readable
                self._model.cache.put(
                    self._entry(block, reading), {"vectors": vectors, "pieces": pieces}
                )

        label = f"{self._model.name}: word vectors"
        for _ in track(thread_map(compute, blocks), label, len(blocks)):
            pass
