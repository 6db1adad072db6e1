"""How a run's evidence was made."""

from typing import Any

from replication._storage.files import Strict
from replication.corpus.records import FileRead
from replication.encoders.records import CrossCheck


class CorpusRead(Strict):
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
    version: str
    code: str = ""  # a hash of the package's source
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
    # Departures that only computing could find, such as a missing model or dropped lines.
    departures: dict[str, list[str]] = {}
    crosscheck: CrossCheck = CrossCheck()
    seconds: dict[str, float] = {}
