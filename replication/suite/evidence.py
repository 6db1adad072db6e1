"""The evidence of a run: each paper's computed parts, and the provenance of them all.

It is all that judging sees. It holds plain values and arrays, and never a corpus's text.
"""

from typing import Any

from replication._storage.files import Strict
from replication._storage.records import Record
from replication.corpus.sources import FileRead
from replication.encoders.settings import CrossCheck
from replication.errors import CrashedError, UnavailableError
from replication.stats.effect import Effect


class CorpusRead(Strict):
    """What one study read in one language."""

    study: str
    language: str
    files: list[FileRead]
    word_list: str  # its hash
    lines: dict[str, int]  # analysed, by word


class ModelUsed(Strict):
    source: str
    revision: str
    layer: int


class Provenance(Strict):
    """The software, settings, encoders and text that made a run."""

    version: str
    code: str = ""  # a hash of the package's code, claims and data
    commit: str | None = None  # when it ran from an unchanged checkout, or was installed from git
    created: str = ""
    command: list[str] = []
    packages: dict[str, str] = {}
    device: str = "cpu"
    device_name: str = ""
    threads: int = 1
    seed: int = 0
    settings: dict[str, Any]  # in the shape of a profile
    models: dict[str, ModelUsed] = {}
    corpora: list[CorpusRead] = []
    passed_over: dict[str, dict[str, str]] = {}  # by corpus and file, why it was not read
    rows: dict[str, str] = {}  # by table, one line on what became of its rows
    missing_encoders: dict[str, str] = {}  # those that the claims were to read, and why not
    # Departures that only computing could find, such as a missing model or dropped lines.
    departures: dict[str, list[str]] = {}
    crosscheck: CrossCheck = CrossCheck()
    seconds: dict[str, float] = {}


class RecordedVariant(Strict):
    """The headline effects under one other choice. Its matrices would be too large to keep."""

    group: str
    label: str  # completes "it does not hold when …"
    claims: list[str]  # those that it bears on
    key: str = ""  # names it in every release; older runs have none
    effects: dict[str, Effect | str] = {}  # a string says why the effect could not be had
    context: dict[str, Any] = {}  # by key, its parts' `floors`, `bounds`, `verdicts` and `hold`
    unavailable: str | None = None
    crashed: str | None = None


class PaperEvidence(Record):
    claims: list[str] = []  # the claims and controls that the run was asked to judge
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
        """The claims and controls that the run was to judge. Format 1 does not say."""
        return {name for own in self.papers.values() for name in own.claims}
