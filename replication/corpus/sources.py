"""The table of sources: the texts that a profile can ask for by name."""

from typing import Annotated, Literal

from pydantic import Field

from replication._storage import DATA
from replication._storage.files import Strict, read_toml


class Source(Strict):
    """A row of `data/corpora.toml`, whose heading explains the fields."""

    title: str
    description: str
    makers: str
    licence: str
    link: str = ""
    host: str | None = None
    folder: str = ""
    files: dict[str, tuple[str, ...]] = {}
    sha256: dict[str, str] = {}
    reader: Literal["lines", "sentences", "captions"] | None = None
    left_out: dict[str, tuple[int, int]] = {}
    budget: str | None = None
    parallel: bool = False
    same_genre: bool = False
    model_written: bool = False

    def paths(self, language: str) -> list[str]:
        """The language's files, under `folder`."""
        paths = self.files.get(language, self.files.get("*", ()))
        return [path.format(language=language) for path in paths]

    def text_name(self, language: str) -> str:
        """What a run calls the text that the reader takes out of the language's file."""
        return f"{self.title}-{language}.txt"

    def hashes(self, language: str) -> dict[str, str]:
        """Those that are recorded for the language, by the name that a run gives the text."""
        if self.reader and language in self.sha256:
            return {self.text_name(language): self.sha256[language]}
        return {path: self.sha256[path] for path in self.paths(language) if path in self.sha256}


_TABLE = read_toml(DATA / "corpora.toml")
ARCHIVES = _TABLE["archives"]
SOURCES = {name: Source(**row) for name, row in _TABLE["sources"].items()}


def sources_of(corpus: str) -> list[Source]:
    """The sources that a corpus names, as in "a" or "a+b". A user's own text has none."""
    names = dict.fromkeys(corpus.split("+"))
    return [SOURCES[name] for name in names] if names.keys() <= SOURCES.keys() else []


def is_table(corpus: str) -> bool:
    """Whether the corpus is a table of exact lines, which are not mined."""
    return corpus.lower().endswith((".tsv", ".csv"))


Address = Annotated[str, Field(pattern=r"^https?://\S+$")]


class Sources(Strict):
    cc100_url: Address = "https://data.statmt.org/cc-100"
    leipzig_url: Address = "https://downloads.wortschatz-leipzig.de/corpora"
    github_url: Address = "https://raw.githubusercontent.com"
    folder: str | list[str] | None = None
    cc100_bytes: int = Field(2**30, ge=1)
    attempts: int = Field(16, ge=1, le=1000)  # with the default back-off, nine minutes
    backoff_seconds: float = Field(0.5, ge=0, le=600)


# Each host's own address, by its key. Any other address is a mirror's.
HOSTS: dict[str, str] = {key: url for key, url in Sources() if key.endswith("_url")}


Stop = Literal["end", "filled", "budget"]


class FileRead(Strict):
    name: str
    bytes: int  # of the part that was read, as is the hash
    sha256: str
    stopped: Stop
    # Earlier releases recorded neither of these, and parallel text has no hits.
    lines: int | None = None
    hits: int | None = None  # occurrences that gave a line, before sampling and with repeats
