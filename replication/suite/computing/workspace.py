"""What all the papers of one run share: the cache, the corpora, the device and the encoders."""

from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path

from replication._compute.threads import thread_map
from replication._storage.cache import Cache
from replication.corpus.corpora import Corpora
from replication.encoders.checkpoints import resolve
from replication.encoders.devices import choose_device
from replication.encoders.encoder import Encoder
from replication.encoders.model import Model
from replication.encoders.settings import CrossCheck
from replication.errors import UnavailableError
from replication.suite.evidence import ModelUsed
from replication.suite.settings import Profile


class Workspace:
    def __init__(self, profile: Profile, store: Cache, offline: bool = False) -> None:
        """An `offline` one, for the dry run, finds only the encoders that are already here."""
        self.cache, self._profile, self._offline = store, profile, offline
        self.corpora = cache(lambda words: Corpora(store, profile.sources, words, offline))
        self.crosschecks: dict[str, CrossCheck] = {}
        self.used: dict[str, ModelUsed] = {}
        self._encoders: dict[str, Encoder | str] = {}  # a string says why it cannot be had

    @cached_property
    def device(self) -> str:
        return choose_device(self._profile.device)

    def find_encoders(self, names: Iterable[str]) -> None:
        """All at once, so that a dead network is waited for only once."""
        new = [name for name in dict.fromkeys(names) if name not in self._encoders]
        self._encoders |= zip(new, thread_map(self._find, new, max(len(new), 1)), strict=True)

    def encoder(self, name: str) -> Encoder:
        self.find_encoders([name])
        if isinstance(encoder := self._encoders[name], str):
            raise UnavailableError(encoder)
        checkpoint = encoder.model.checkpoint
        source = checkpoint.source if checkpoint.hub_revision else Path(checkpoint.source).name
        self.used[name] = ModelUsed(
            source=source, revision=checkpoint.revision, layer=encoder.layer
        )
        return encoder

    @property
    def unavailable(self) -> dict[str, str]:
        """Each encoder that was sought and cannot be had, and why."""
        return {name: why for name, why in self._encoders.items() if isinstance(why, str)}

    def lose_encoder(self, name: str, reason: str) -> None:
        """For one whose weights turn out not to load."""
        self._encoders[name] = reason
        self.used.pop(name, None)

    def _find(self, name: str) -> Encoder | str:
        profile = self._profile
        if name not in profile.encoders:
            return f"the profile has no encoder {name!r}"
        try:
            checkpoint = resolve(name, profile.encoders[name], offline=self._offline)
        except UnavailableError as error:
            return str(error)
        model = Model(name, checkpoint, self.cache, self.device, profile.tf32, profile.precision)
        return Encoder.of(model, self.crosschecks)
