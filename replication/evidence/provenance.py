"""How a run's evidence was made."""

from typing import Literal

from replication.files import Strict
from replication.settings import Profile

StudyName = Literal["geometry", "topology"]


class FileRead(Strict):
    name: str
    bytes: int  # of the part that was read, as is the hash
    sha256: str
    stopped: Literal["end", "filled", "budget"]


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


class CrossCheck(Strict):
    """The largest disagreement of our kernels with the reference libraries, on a random sample."""

    diagrams: int = 0
    diagram_error: float = 0
    distances: int = 0
    distance_error: float = 0

    def __add__(self, other: "CrossCheck") -> "CrossCheck":
        return CrossCheck(
            diagrams=self.diagrams + other.diagrams,
            diagram_error=max(self.diagram_error, other.diagram_error),
            distances=self.distances + other.distances,
            distance_error=max(self.distance_error, other.distance_error),
        )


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
