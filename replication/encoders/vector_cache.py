"""The vector of the target word in each line, computed once and then read from the cache.

An entry holds a *block* of up to 100 lines of one word. A smaller sample is the start of a larger
one, so runs of different sizes share their full blocks.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from replication._compute import Array
from replication._storage.cache import digest
from replication.encoders.model import Block, Model, blocks_of
from replication.encoders.settings import Readout
from replication.encoders.tokens import Span, Tokenized

_BLOCK_LINES = 100


class CachedVectors:
    """One model's vectors at one layer and pooling. The same forward pass caches `also`."""

    def __init__(
        self, model: Model, max_tokens: int, readout: Readout, also: Sequence[Readout] = ()
    ) -> None:
        self._model, self._max_tokens, self._readout = model, max_tokens, readout
        self._readouts = sorted({readout, *also})

    def prepare(self, words: Iterable[Block]) -> None:
        """Compute all that the cache lacks, so that the model is loaded only once."""
        blocks, get = blocks_of(words, _BLOCK_LINES), self._model.cache.get
        if missing := [block for block in blocks if get(self._entry(block, self._readout)) is None]:
            depth, label = self._readouts[-1][0], f"{self._model.name}: word vectors"
            self._model.run(depth, missing, self._max_tokens, self._forward, self._store, label)

    def of(self, language: str, lines: Sequence[Span]) -> tuple[Array, Array]:
        """Each line's vector, and its target's piece count. An unreadable line has NaN and 0."""
        blocks, get = blocks_of([(language, lines)], _BLOCK_LINES), self._model.cache.get
        entries = [self._entry(block, self._readout) for block in blocks]
        if not all(found := list(map(get, entries))):
            self.prepare(blocks)
            found = list(map(get, entries))
        vectors, pieces = (np.concatenate([x[key] for x in found]) for key in ("vectors", "pieces"))
        return vectors, pieces

    def _entry(self, block: Block, readout: Readout) -> Path:
        inputs = self._model.identity, self._max_tokens, digest(block), readout
        return self._model.cache.entry("vectors", *inputs)

    def _forward(self, engine: Any, lines: Tokenized) -> Iterable[Sequence[Array]]:
        """For each line, its vector at each readout."""
        return zip(*engine.vectors(lines, self._readouts), strict=True)

    def _store(self, block: Block, lines: Tokenized, found: list[Sequence[Array]]) -> None:
        pieces = np.array([len(line.target) if line else 0 for line in lines])
        for readout, *vectors in zip(self._readouts, *found, strict=True):
            stored = {"vectors": np.stack(vectors), "pieces": pieces}
            self._model.cache.put(self._entry(block, readout), stored)
