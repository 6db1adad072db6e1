"""Text that is held in memory: a user's own sentences, or a language's part of a source's file."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Generator, Iterable
from functools import cached_property
from pathlib import Path, PurePosixPath

from replication._storage.cache import digest
from replication.corpus.download import RemoteFile
from replication.corpus.reading import File
from replication.corpus.sources import Source
from replication.errors import InputError, UnavailableError

_CAPTIONS = "captions.jsonl"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, KeyError, TypeError)


class Rows(File):
    """Reads as a text file would that had these rows, each on a line."""

    def __init__(self, name: str, rows: Iterable[str] = ()) -> None:
        super().__init__(Path(name))
        self._given = rows

    def rows(self) -> Iterable[str]:
        return map(_one_line, self._given)

    @cached_property
    def _content(self) -> bytes:
        return "".join(f"{row}\n" for row in self.rows()).encode(errors="replace")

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
        try:
            return self._read(language)
        except _DAMAGE as error:
            fault = f"{self.file.path}: cut short, damaged or another file ({error})"
            if not isinstance(self.file, RemoteFile):
                raise InputError(f"{fault}. Get it again.") from error
            self.file.discard()
            raise UnavailableError(
                f"as downloaded, {fault}; the next run fetches it again"
            ) from error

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
        super().__init__(original.source.text_name(language))
        self.original, self._language = original, language

    @cached_property
    def identity(self) -> str:
        packed = hashlib.sha256(self.original.content).hexdigest()
        return digest(packed, self.name, self.original.source.model_dump())

    def rows(self) -> Iterable[str]:
        source = self.original.source
        first, last = source.left_out.get(self._language, source.left_out.get("*", (0, 0)))
        for number, row in enumerate(self.original.rows(self._language), 1):
            if not first <= number <= last:
                yield row
            elif source.parallel:  # an empty row keeps the others in line
                yield ""


def _one_line(text: str) -> str:
    return " ".join(str.split(text))
