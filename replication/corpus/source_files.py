"""Finds a source's files among those that the user has (`--downloads`), or else on its host.

Some sources pack their text as JSON or in a zip. Each language's text is taken out of those, and
then reads as a plain file does.
"""

import filecmp
import hashlib
import io
import json
import os
import zipfile
import zlib
from collections.abc import Generator, Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from replication._storage.cache import digest
from replication._storage.files import validate
from replication.corpus.download import Host, RemoteFile
from replication.corpus.reading import File
from replication.corpus.sources import HOSTS, SOURCES, Source, Sources
from replication.errors import InputError, UnavailableError

_CAPTIONS = "captions.jsonl"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, KeyError, TypeError)
_UNKNOWN = "it is not, and does not hold, a source's file under its original name"


class Rows(File):
    """Reads as a text file would that had these rows, each on a line."""

    def __init__(self, name: str, rows: Iterable[str]) -> None:
        super().__init__(Path(name))
        self._rows = rows

    @cached_property
    def _content(self) -> bytes:
        return _as_file(map(_one_line, self._rows))

    @property
    def size(self) -> int:
        return len(self._content)

    def chunks(self) -> Generator[bytes]:
        yield self._content


class Original:
    """A source's file as its makers wrote it. It is unpacked once, for all its languages."""

    def __init__(self, file: File, source: Source) -> None:
        self.file, self.source = file, source
        self._failure: Exception | None = None  # so that the next language does not ask again

    @cached_property
    def content(self) -> bytes:
        if self._failure:
            raise self._failure
        try:
            return b"".join(self.file.chunks())
        except UnavailableError as error:
            self._failure = error
            raise

    def rows(self, language: str) -> list[str]:
        """The language's text, less the rows that the source's entry leaves out."""
        try:
            rows = self._read(language)
        except _DAMAGE as error:
            raise self._refusal(f"cut short, damaged or another file ({error})") from error
        source = self.source
        first, last = source.left_out.get(language, source.left_out.get("*", (1, 0)))
        # In parallel text, empty rows keep the others in line.
        rows[first - 1 : last] = [""] * len(rows[first - 1 : last]) * source.parallel
        checked = source.verified and isinstance(self.file, RemoteFile)
        if checked and hashlib.sha256(_as_file(rows)).hexdigest() != source.sha256[language]:
            raise self._refusal("not its makers' text, but perhaps a part or a sign-in page")
        return rows

    def _refusal(self, fault: str) -> Exception:
        """A bad download is deleted, since its host is never asked whether it has changed."""
        if not isinstance(self.file, RemoteFile):
            return InputError(f"{self.file.path}: {fault}. Get it again.")
        self.file.discard()
        return UnavailableError(
            f"as downloaded, {self.file.path} is {fault}; the next run fetches it again"
        )

    def _read(self, language: str) -> list[str]:
        if self.source.reader == "captions":
            if language not in self._captions:
                raise UnavailableError(f"{self.file.name} has no captions in {language}")
            return sorted(self._captions[language] - {""})
        rows = [row.decode("utf-8-sig") for row in self.content.splitlines()]
        if self.source.reader == "sentences":
            return [_one_line(" ".join(json.loads(row)["sentences"])) for row in rows if row]
        return rows

    @cached_property
    def _captions(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        with zipfile.ZipFile(io.BytesIO(self.content)) as archive:
            names = [x for x in archive.namelist() if PurePosixPath(x).name == _CAPTIONS]
            if not names:
                raise ValueError(f"it holds no {_CAPTIONS}")
            for row in filter(bytes.strip, archive.open(names[0])):
                for language, entry in dict(json.loads(row)).items():
                    if isinstance(entry, dict):
                        found.setdefault(language, set()).update(map(_one_line, entry["caption"]))
        return found


class Extract(Rows):
    """One language's text in a source. Its hash does not depend on how the file was packed."""

    def __init__(self, original: Original, language: str) -> None:
        super().__init__(original.source.text_name(language), ())
        self.original, self._language = original, language

    @cached_property
    def identity(self) -> str:
        packed = hashlib.sha256(self.original.content).hexdigest()
        return digest(packed, self.name, self.original.source.model_dump())

    @cached_property
    def _content(self) -> bytes:
        return _as_file(self.original.rows(self._language))


def _as_file(rows: Iterable[str]) -> bytes:
    return "".join(f"{row}\n" for row in rows).encode(errors="replace")


def _one_line(text: str) -> str:
    return " ".join(str.split(text))


class SourceFiles:
    """Takes each file of a source from the user's folders of downloads, or else from its host."""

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
            return RemoteFile(self._host(source.host), source, path, self._downloads, budget)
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
