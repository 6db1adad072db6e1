"""How a run's evidence was made."""

from typing import Literal

from replication._storage.files import Strict
from replication.corpus.records import FileRead
from replication.encoders.records import CrossCheck
from replication.settings import Profile

StudyName = Literal["geometry", "topology"]


class CorpusRead(Strict):
    study: StudyName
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
    created: str = ""
    command: list[str] = []
    packages: dict[str, str] = {}
    device: str = "cpu"
    threads: int = 1
    seed: int = 0
    settings: Profile
    models: dict[str, ModelUsed] = {}
    corpora: list[CorpusRead] = []
    # Departures that only computing could find, such as a missing model or dropped lines.
    departures: dict[StudyName, list[str]] = {}
    crosscheck: CrossCheck = CrossCheck()
    seconds: dict[str, float] = {}
