"""An encoder that loads only when the cache lacks something."""

from functools import cached_property
from typing import TYPE_CHECKING

from replication._storage.cache import Cache
from replication.encoders.checkpoints import Checkpoint, loading
from replication.encoders.tokens import Tokenizer

if TYPE_CHECKING:
    from replication.encoders.engine import Engine


class Model:
    def __init__(
        self, name: str, checkpoint: Checkpoint, cache: Cache, device: str, tf32: bool
    ) -> None:
        self.name, self.checkpoint, self.cache = name, checkpoint, cache
        self._device, self._tf32 = device, tf32
        self.identity = [*checkpoint.identity, device, tf32]

    @cached_property
    def tokenizer(self) -> Tokenizer:
        with loading(self.checkpoint):
            return Tokenizer(self.checkpoint.source, self.checkpoint.hub_revision)

    def load(self, depth: int) -> "Engine":
        """Not kept here, so that only one model's weights are in memory at a time."""
        from replication.encoders.engine import Engine

        return Engine(self.checkpoint, depth, self._device, self._tf32)
