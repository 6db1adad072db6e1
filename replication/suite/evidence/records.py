"""What evidence holds. A paper's records check their shapes, as compiled code indexes by them."""

from typing import Any

from pydantic import ConfigDict

from replication._compute import Array
from replication._storage.files import Strict
from replication.errors import CrashedError, UnavailableError
from replication.stats.effect import Effect
from replication.suite.evidence.provenance import Provenance


class Record(Strict):
    """A part of the evidence. Its fields are JSON values, numeric arrays, and other records."""

    model_config = ConfigDict(arbitrary_types_allowed=True)


def expect(name: str, array: Array, kinds: str, *shape: int | None) -> None:
    fits = array.ndim == len(shape) and all(
        wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=False)
    )
    if not fits or array.dtype.kind not in kinds:
        raise ValueError(f"{name} is {array.dtype} of shape {array.shape}, not {shape}")


def pairs_of(size: int) -> int:
    return size * (size - 1) // 2


class Variant(Strict):
    """The headline effects under one other choice. Its matrices would be too large to keep."""

    group: str
    label: str  # completes "it does not hold when …"
    claims: list[str]  # those that it bears on
    key: str = ""  # names it in every release; older runs have none
    effects: dict[str, Effect | str] = {}  # a string says why the effect could not be had
    context: dict[str, Any] = {}  # whatever else the paper needs to judge it
    unavailable: str | None = None
    crashed: str | None = None

    def effect(self, key: str) -> Effect:
        if key not in self.effects:
            raise LookupError(f"the variant in which {self.label} has no effect {key!r}")
        if isinstance(found := self.effects[key], str):
            raise UnavailableError(found)
        return found


class PaperEvidence(Record):
    claims: list[str] = []  # the claims and probes that the run was asked to judge
    version: str = ""  # of the paper, when the run was made; older runs have none
    parts: dict[str, Any] = {}  # records; plain trees, if the paper is not installed
    unavailable: dict[str, str] = {}
    crashed: dict[str, str] = {}
    lines: dict[str, dict[str, str]] = {}  # by language and word, the lines' ids, between spaces

    def need(self, name: str) -> Any:
        if name in self.crashed:
            raise CrashedError(self.crashed[name])
        if name not in self.parts:
            raise UnavailableError(self.unavailable.get(name, "this run did not compute it"))
        return self.parts[name]

    def was_sought(self, name: str) -> bool:
        return name in self.parts or name in self.unavailable or name in self.crashed


class Evidence(Record):
    provenance: Provenance
    papers: dict[str, PaperEvidence]
    repeat: dict[str, str] = {}  # the profile and the word lists, by file name

    @property
    def asked(self) -> set[str]:
        """The claims and probes that the run was to judge. Format 1 does not say."""
        return {name for own in self.papers.values() for name in own.claims}
