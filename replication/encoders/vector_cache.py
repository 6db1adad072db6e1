"""The vector of the target word in each line, computed once and then read from the cache.

An entry holds a *block* of up to 100 lines of one word. A smaller sample is the start of a larger
one, so runs of different sizes share their full blocks.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from replication._compute import Array
from replication._storage.cache import digest
from replication.corpus.kwic import Line
from replication.encoders.batching import feed, turn_of
from replication.encoders.model import Model
from replication.encoders.settings import Readout
from replication.encoders.tokens import Tokens

Block = tuple[str, Sequence[Line]]  # a language, and one word's lines or some of them
_BLOCK_LINES = 100


def blocks_of(words: Iterable[Block], size: int) -> list[Block]:
    return [
        (language, lines[at : at + size])
        for language, lines in words
        for at in range(0, len(lines), size)
    ]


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
            self._compute(missing)

    def of(self, language: str, lines: Sequence[Line]) -> tuple[Array, Array]:
        """Each line's vector, and its target's piece count. An unreadable line has NaN and 0."""
        blocks, get = blocks_of([(language, lines)], _BLOCK_LINES), self._model.cache.get
        entries = [self._entry(block, self._readout) for block in blocks]
        found = list(map(get, entries))
        if missing := [block for block, each in zip(blocks, found, strict=True) if each is None]:
            self._compute(missing)
            found = list(map(get, entries))
        vectors, pieces = (np.concatenate([x[key] for x in found]) for key in ("vectors", "pieces"))
        return vectors, pieces

    def _entry(self, block: Block, readout: Readout) -> Path:
        inputs = self._model.identity, self._max_tokens, digest(block), readout
        return self._model.cache.entry("vectors", *inputs)

    def _compute(self, blocks: list[Block]) -> None:
        def read(block: Block) -> list[Tokens | None]:
            language, lines = block
            tokens = tokenizer(lines, self._max_tokens, language)
            return [line if line and line.target else None for line in tokens]

        def forward(lines: list[Tokens]) -> list[Array]:
            return list(np.hstack(engine.vectors(lines, self._readouts)))

        def store(block: Block, tokens: list[Tokens | None], found: list[Array]) -> None:
            pieces = np.array([len(line.target) if line else 0 for line in tokens])
            cuts = np.cumsum([engine.widths[layer] for layer, _ in self._readouts])
            vectors = np.full((len(tokens), cuts[-1]), np.nan, np.float32)
            vectors[pieces > 0] = np.reshape(found, (-1, cuts[-1]))
            for readout, each in zip(self._readouts, np.hsplit(vectors, cuts[:-1]), strict=True):
                entry = self._entry(block, readout)
                self._model.cache.put(entry, {"vectors": each, "pieces": pieces})

        tokenizer = self._model.tokenizer
        with turn_of(self._model):
            engine = self._model.load(self._readouts[-1][0])
            feed(engine, blocks, read, forward, store, f"{self._model.name}: word vectors")
