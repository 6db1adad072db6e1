"""A checkpoint with its device, precision and cache: all that decides an encoder's results.

Making a `Model` loads nothing. Its tokenizer and weights are loaded when the cache lacks a result.
"""

import gc
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from replication._storage.cache import Cache, digest
from replication.encoders.checkpoints import Checkpoint, loading
from replication.encoders.settings import Precision
from replication.encoders.tokens import Tokenizer
from replication.errors import InputError

if TYPE_CHECKING:
    from replication.encoders.engine import Engine

_kept: "WeakKeyDictionary[Model, Engine]" = WeakKeyDictionary()


@dataclass(eq=False)
class Model:
    name: str
    checkpoint: Checkpoint
    cache: Cache
    device: str
    tf32: bool
    precision: Precision = "float32"  # of word vectors; attention is always float32
    seed: int | None = None  # of random weights that replace the trained ones

    @property
    def identity(self) -> list[object]:
        """Everything about the model that decides a result, for cache keys."""
        return [*self.checkpoint.identity, self.device, self.tf32, self.precision, self.seed]

    @property
    def tokenizer(self) -> Tokenizer:
        return _tokenizer(self.checkpoint)

    @property
    def tokenizer_id(self) -> str:
        entry = self.cache.entry("vocabulary", self.checkpoint.identity)
        return str(self.cache.once(entry, lambda: digest(self.tokenizer.vocabulary())[:16]))

    def in_float32(self) -> "Model":
        """The model that attention is read from, whatever the precision of word vectors."""
        return replace(self, precision="float32")

    def load(self, depth: int) -> "Engine":
        """The layers up to `depth`, for many lines. No other weights stay in memory beside them."""
        _kept.clear()
        return self._engine(depth)

    def kept(self) -> "Engine":
        """All layers in float32, for single sentences. They stay loaded until the next `load`."""
        if self not in _kept:
            _kept[self] = self.in_float32()._engine(self.checkpoint.layers)
        return _kept[self]

    def _engine(self, depth: int) -> "Engine":
        from replication.encoders.engine import Engine

        if self.device == "cuda":
            gc.collect()  # reference cycles may still hold the last model's weights
        engine = Engine(self.checkpoint, depth, self.device, self.precision, self.seed)
        if self.tokenizer.last_id >= engine.embeddings:
            raise InputError(
                f"{self.checkpoint.source} has {self.tokenizer.size:,} tokens but "
                f"{engine.embeddings:,} embeddings. Save it after resize_token_embeddings."
            )
        return engine


@lru_cache(maxsize=8)  # a run's encoders; each may take some hundred megabytes
def _tokenizer(checkpoint: Checkpoint) -> Tokenizer:
    with loading(checkpoint):
        return Tokenizer(checkpoint.source, checkpoint.hub_revision)
