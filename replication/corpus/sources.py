"""The table of sources: the texts that a profile can ask for by name."""

from typing import Literal

from replication._storage.files import Strict, read_toml
from replication._storage.paths import DATA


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
