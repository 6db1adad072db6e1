"""The claims and probes in words. It imports nothing heavy, so that `list` answers at once."""

import tomllib
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import TYPE_CHECKING

from replication._storage.paths import DATA
from replication.errors import InputError

if TYPE_CHECKING:
    from replication.evidence.parts import PartName
    from replication.evidence.provenance import StudyName


@dataclass(frozen=True)
class Entry:
    id: str
    study: "StudyName"
    statement: str
    source: str
    rule: str
    method: str
    assumptions: str
    needs: "list[PartName]"
    published: str = ""
    headline: bool = False

    @property
    def probe(self) -> bool:
        return self.id.startswith("probe.")

    @property
    def reads_text(self) -> bool:
        return self.needs != ["figure1"]


@cache
def catalogue() -> dict[str, Entry]:
    """The headline claims first, the probes last."""
    table = tomllib.loads((DATA / "claims.toml").read_text(encoding="utf-8"))
    entries = [Entry(name, **fields) for name, fields in table.items()]
    return {entry.id: entry for entry in sorted(entries, key=lambda entry: not entry.headline)}


def find(name: str) -> Entry:
    if name not in catalogue():
        close = get_close_matches(name, catalogue(), n=1, cutoff=0.5)
        remedy = f"Did you mean {close[0]!r}?" if close else "See `replication list`."
        raise InputError(f"no claim {name!r}. {remedy}")
    return catalogue()[name]
