"""What a `corpus` setting can name: a source such as CC-100, a folder, or a table of lines.

The sources are listed in `data/corpora.toml`. Nothing here opens a corpus, so judging can use it.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from replication._storage import DATA
from replication._storage.files import Strict, read_toml

Address = Annotated[str, Field(pattern=r"^https?://\S+$")]
Stop = Literal["end", "filled", "budget"]  # why the reading of a file stopped
_TABLE_ENDING = re.compile(r"\.[ct]sv(\.(gz|xz|bz2))?$", re.IGNORECASE)


class Source(Strict):
    """A row of `data/corpora.toml`, whose heading explains the fields."""

    title: str
    genre: str = ""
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
    verified: bool = False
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


class Sources(Strict):
    """A profile's `[sources]` table: where downloads come from, and how long they are tried."""

    cc100_url: Address = "https://data.statmt.org/cc-100"
    leipzig_url: Address = "https://downloads.wortschatz-leipzig.de/corpora"
    github_url: Address = "https://raw.githubusercontent.com"
    folder: str | list[str] | None = None
    cc100_bytes: int = Field(2**30, ge=1)
    attempts: int = Field(16, ge=1, le=1000)  # with the default back-off, nine minutes
    backoff_seconds: float = Field(0.5, ge=0, le=600)


class FileRead(Strict):
    """What a run records of a file of text."""

    name: str
    bytes: int  # of the part that was read, as is the hash
    sha256: str
    stopped: Stop
    # The oldest runs have neither of these, and parallel text has no hits.
    lines: int | None = None
    hits: int | None = None  # occurrences that gave a line, before sampling and with repeats


_LISTED = read_toml(DATA / "corpora.toml")
ARCHIVES = _LISTED["archives"]
OTHER_COLUMN_NAMES: dict[str, list[str]] = _LISTED["columns"]
SOURCES = {name: Source(**row) for name, row in _LISTED["sources"].items()}
# Each host's own address, by its key. Any other address is a mirror's.
HOSTS: dict[str, str] = {key: url for key, url in Sources() if key.endswith("_url")}


@dataclass(frozen=True)
class Corpus:
    """A corpus setting, parsed: sources as in "a" or "a+b", or else a folder's or table's path."""

    setting: str

    def __str__(self) -> str:
        return self.setting

    @cached_property
    def sources(self) -> list[Source]:
        """The user's own text has none."""
        names = dict.fromkeys(self.setting.split("+"))
        return [SOURCES[name] for name in names] if names.keys() <= SOURCES.keys() else []

    @cached_property
    def ending(self) -> str:
        """A table's, such as ".csv.gz". A folder's is a slash."""
        return found[0] if (found := _TABLE_ENDING.search(self.setting)) else "/"

    @property
    def is_table(self) -> bool:
        return self.ending != "/"

    @property
    def is_downloaded(self) -> bool:
        return any(source.host for source in self.sources)

    @property
    def name(self) -> str:
        """Without the folders above it. A folder's slash keeps it from passing for a source."""
        path = Path(self.setting)
        return (
            path.name.removesuffix(self.ending) + self.ending if path.is_absolute() else f"{self}"
        )

    @property
    def title(self) -> str:
        """Its sources' titles; empty for the user's own text."""
        return " with ".join(source.title for source in self.sources)

    def described(self, descriptions: Mapping[str, str]) -> str:
        """For a report, with what the profile's `descriptions` say of it, or else its genre."""
        name = self.title or f"the {'table' if self.is_table else 'folder'} {self}"
        genres = " and ".join(dict.fromkeys(x.genre for x in self.sources if x.genre))
        description = descriptions.get(self.setting.removesuffix("/"), genres)
        return f"{description.rstrip('. ')} ({name})" if description else name
