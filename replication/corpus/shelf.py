"""The sources' files: those that the user has already, or else downloads."""

import filecmp
import os
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path

from replication._storage.files import validate
from replication.corpus.download import RemoteFile
from replication.corpus.hosts import Host
from replication.corpus.reading import File
from replication.corpus.rows import Extract, Original
from replication.corpus.settings import HOSTS, Sources
from replication.corpus.sources import SOURCES, Source
from replication.errors import InputError

_UNKNOWN = "it is not, and does not hold, a source's file under its original name"


class Shelf:
    def __init__(self, downloads: Path, settings: Sources) -> None:
        mirrors = {key: url for key in HOSTS if (url := os.getenv(f"REPLICATION_{key.upper()}"))}
        settings = validate(Sources, settings.model_dump() | mirrors, "the environment")
        held = settings.folder or []
        self._downloads, self._settings = downloads, settings
        self._folders = [Path(each) for each in ([held] if isinstance(held, str) else held)]
        self._host = cache(lambda key: Host(key, settings))
        self._originals: dict[tuple[str, str], Original] = {}

    def files(self, source: Source, language: str) -> list[File]:
        """Nothing is fetched until they are read."""
        if not source.reader:
            return [self._file(source, path) for path in source.paths(language)]
        places = [(source.title, path) for path in source.paths(language)]
        for place in set(places) - self._originals.keys():
            self._originals[place] = Original(self._file(source, place[1]), source)
        return [Extract(self._originals[place], language) for place in places]

    def passed_over(self, languages: Iterable[str]) -> dict[str, str]:
        """The entries of the user's folders in which no source has a file."""
        wanted = {x for code in languages for each in SOURCES.values() for x in each.paths(code)}
        used = {x for path in wanted for file in self._named(path) for x in (file, *file.parents)}
        return {
            os.fsencode(entry.name).decode(errors="backslashreplace"): _UNKNOWN
            for folder in self._folders
            for entry in sorted(folder.iterdir())
            if entry not in used
        }

    def _file(self, source: Source, path: str) -> File:
        budget = getattr(self._settings, source.budget) if source.budget else None
        if not (held := self._named(path)):
            host, address = self._host(source.host), f"{source.folder}/{path}".lstrip("/")
            return RemoteFile(host, address, self._downloads, budget, pinned=bool(source.reader))
        depth = min(self._held[file] for file in held)
        nearest = [file for file in held if self._held[file] == depth]
        if other := next((x for x in nearest[1:] if not filecmp.cmp(x, nearest[0], False)), None):
            raise InputError(
                f"{nearest[0]} and {other} could both be {source.title}'s {path}. "
                "Give --downloads a folder that has only one of them."
            )
        return File(nearest[0], path, budget)

    def _named(self, path: str) -> list[Path]:
        return [file for file in self._held if file.as_posix().lower().endswith(f"/{path.lower()}")]

    @cached_property
    def _held(self) -> dict[Path, int]:
        """Every file in the user's folders, with how deep it lies."""
        if missing := [folder for folder in self._folders if not folder.is_dir()]:
            raise InputError(f"{missing[0]}: no such folder. Name one that holds downloaded files.")
        return {x: len(x.relative_to(top).parts) for top in self._folders for x in _walk(top)}


def _walk(top: Path) -> Iterator[Path]:
    """Links are followed, since large files are often kept on another disk."""
    seen = set()
    for folder, inner, names in os.walk(top, followlinks=True):
        seen.add(Path(folder).resolve())
        inner[:] = sorted(x for x in inner if x[0] != "." and Path(folder, x).resolve() not in seen)
        yield from filter(Path.is_file, (Path(folder, name) for name in sorted(names)))
