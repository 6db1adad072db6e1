"""An encoder that loads only when the cache lacks something."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from replication._storage.cache import Cache, digest
from replication.encoders.checkpoints import Checkpoint, loading
from replication.encoders.settings import Precision
from replication.encoders.tokens import Tokenizer
from replication.errors import InputError

if TYPE_CHECKING:
    from replication.encoders.engine import Engine

_SEEDS = 2**32  # torch's CPU generator ignores any higher bits


@dataclass(eq=False)
class Model:
    name: str
    checkpoint: Checkpoint
    cache: Cache
    device: str
    tf32: bool
    precision: Precision = "float32"  # of word vectors; attention is always float32
    seed: int | None = None  # of random weights that replace the trained ones
    # Shared with the models that are derived from this one, so that it loads once for all.
    _tokenizers: dict[Checkpoint, Tokenizer] = field(default_factory=dict, repr=False)

    @property
    def identity(self) -> list[object]:
        """Everything about the model that decides a result, for cache keys."""
        return [*self.checkpoint.identity, self.device, self.tf32, self.precision, self.seed]

    @property
    def tokenizer(self) -> Tokenizer:
        checkpoint = self.checkpoint
        if checkpoint not in self._tokenizers:
            with loading(checkpoint):
                self._tokenizers[checkpoint] = Tokenizer(checkpoint.source, checkpoint.hub_revision)
        return self._tokenizers[checkpoint]

    @property
    def tokenizer_id(self) -> str:
        entry = self.cache.entry("vocabulary", self.checkpoint.identity)
        return str(self.cache.once(entry, lambda: digest(self.tokenizer.vocabulary())[:16]))

    def untrained(self, seed: int) -> "Model":
        """The same architecture and tokenizer, with the weights that training would start from."""
        if not 0 <= seed < _SEEDS:
            raise InputError(f"seed is {seed}; give an integer from 0 to {_SEEDS - 1}.")
        return replace(self, name=f"{self.name}, untrained", seed=int(seed))

    def in_float32(self) -> "Model":
        """The model that attention is read from, whatever the precision of word vectors."""
        return replace(self, precision="float32")

    def load(self, depth: int) -> "Engine":
        """Not kept here, so that only one model's weights are in memory at a time."""
        from replication.encoders.engine import Engine

        engine = Engine(self.checkpoint, depth, self.device, self.precision, self.seed)
        if self.tokenizer.last_id >= engine.embeddings:
            raise InputError(
                f"{self.checkpoint.source} has {self.tokenizer.size:,} tokens but "
                f"{engine.embeddings:,} embeddings. Save it after resize_token_embeddings."
            )
        return engine

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_tokenizers": {}}  # another process loads its own
