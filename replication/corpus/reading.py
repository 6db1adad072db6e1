"""Reads a text file, plain or compressed: whole, or as blocks of lines that it hashes."""

import bz2
import codecs
import gzip
import hashlib
import io
import lzma
import os
import tarfile
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import Any

from replication.corpus.sources import FileRead, Stop
from replication.errors import InputError

MAX_LINE_CHARACTERS = 1_000_000
MAX_LINES, MAX_CHARACTERS = 100_000, 20_000_000  # of a file that is held in memory whole
# Whether the words are filled is asked at whole multiples of this, so the sample does not depend
# on how the network or the decompressor happened to cut the stream.
STEP_BYTES = 2**20
CHUNK_BYTES = 2**18
_START_CHARACTERS = 2**18
_START_BYTES = 2**22  # an archive's sentences may lie a long way in
_SENTENCES = "-sentences.txt"
_DAMAGE = (EOFError, lzma.LZMAError, gzip.BadGzipFile, zlib.error, tarfile.TarError)
_UNPACKERS: dict[str, Callable[[Any], Iterator[bytes]]] = {
    ".gz": lambda raw: _chunks(gzip.GzipFile(fileobj=raw)),
    ".xz": lambda raw: _streams(raw, lzma.LZMADecompressor),
    ".bz2": lambda raw: _streams(raw, bz2.BZ2Decompressor),
}


class File:
    """A file of text on disk. Downloads and text in memory are read as if they were such files."""

    def __init__(self, path: Path, name: str | None = None, budget: int | None = None) -> None:
        """Messages give the `path`, and a run records the `name`.

        With a `budget`, mining stops at that many bytes, or sooner if every word is filled.
        """
        self.path, self.name, self.budget = path, name or path.name, budget

    @property
    def size(self) -> int | None:
        with self._reading():
            return self.path.stat().st_size

    @cached_property
    def identity(self) -> str:
        """Changes whenever the bytes within the budget do."""
        hasher = hashlib.sha256(self.name.encode())
        for count, chunk in enumerate(self.chunks()):
            hasher.update(chunk)
            if self.budget is not None and count * CHUNK_BYTES > self.budget:
                break
        return hasher.hexdigest()

    def chunks(self) -> Generator[bytes]:
        with self._reading(), self.path.open("rb") as file:
            yield from iter(lambda: file.read(CHUNK_BYTES), b"")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}. Name a readable file.") from error


class _EnoughError(Exception):
    """Stopping on purpose, which is not the stream's ending. The half line in hand is dropped."""


class FileScan:
    """One pass over a file. It hashes the bytes that it takes and, with a budget, stops early."""

    def __init__(
        self, file: File, budget: int | None = None, filled: Callable[[], bool] = lambda: False
    ) -> None:
        """Within a `budget` of bytes, it also stops once `filled()` says that no more is needed."""
        self._file, self._size, self._budget, self._filled = file, file.size, budget, filled
        self._chunks, self._held = file.chunks(), bytearray()
        self._hasher, self._lines, self.length = hashlib.sha256(), 0, 0
        self.stopped: Stop = "end"

    def blocks(self) -> Generator[str]:
        """The file's text. Every block ends in a newline."""
        with closing(self._chunks):
            try:
                for block in _decoded(self, str(self._file.path)):
                    self._lines += block.count("\n")
                    yield block
            except _EnoughError as enough:
                self.stopped = enough.args[0]

    def record(self, hits: int | None = None) -> FileRead:
        return FileRead(
            name=self._file.name,
            bytes=self.length,
            sha256=self._hasher.hexdigest(),
            stopped=self.stopped,
            lines=self._lines,
            hits=hits,
        )

    def read(self, count: int) -> bytes:
        """The file's bytes, as the decompressors ask for them."""
        if self._budget is not None and self.length != self._size:
            if self.length and self.length % STEP_BYTES == 0 and self._filled():
                raise _EnoughError("filled")
            if self.length == self._budget:
                raise _EnoughError("budget")
            count = min(count, self._budget - self.length, STEP_BYTES - self.length % STEP_BYTES)
        while len(self._held) < count and (chunk := next(self._chunks, b"")):
            self._held += chunk
        given = bytes(self._held[:count])
        del self._held[:count]
        self._hasher.update(given)
        self.length += len(given)
        return given

    read1 = read


def start_of(file: File, quick: bool = True) -> tuple[str, bool]:
    """The start of the file's text, and whether that is all of it. A `quick` look may find none."""
    text, scan = "", FileScan(file, _START_BYTES if quick else None)
    for block in scan.blocks():
        text += block
        if len(text) > _START_CHARACTERS:
            return text, False
    return text, scan.stopped == "end"


def read_rows(file: File) -> tuple[list[str], FileRead]:
    """Every row of a file of parallel text, and the record of the file."""
    rows: list[str] = []
    characters, scan = 0, FileScan(file)
    for block in scan.blocks():
        rows += block[:-1].split("\n")
        characters += len(block)
        if len(rows) > MAX_LINES or characters > MAX_CHARACTERS:
            raise InputError(
                f"{file.path}: parallel text may have {MAX_LINES:,} lines and "
                f"{MAX_CHARACTERS:,} characters. Keep the same first lines of each file."
            )
    return rows, scan.record()


def read_text(path: Path) -> str:
    """The whole of a file, which may be compressed, with its line ends as they are."""
    with _refusing_damage(path):
        return b"".join(_unpacked(FileScan(File(path)), path.name)).decode("utf-8-sig")


def path_argument(name: str, value: object, or_else: str = "") -> str:
    """The absolute path that a public function was given. `or_else` names what else it takes."""
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{name} is {value!r:.60}; give a path{or_else}.")
    return str(Path(value).expanduser().absolute())


def is_archive(name: str) -> bool:
    return name.lower().endswith(".tar.gz")


def has_sentence_rows(name: str) -> bool:
    """Whether each row is one whole sentence, as in a Leipzig archive."""
    return is_archive(name) or name.lower().endswith(_SENTENCES)


def without_row_number(row: str) -> str:
    """A row may be `number<TAB>sentence`."""
    number, tab, rest = row.partition("\t")
    return rest if tab and number.strip("\ufeff ").isdigit() else row


def _decoded(raw: Any, name: str) -> Iterator[str]:
    """The text of the file `name`, whose bytes are `raw`."""
    with _refusing_damage(name):
        if is_archive(name):
            yield from _archive_lines(gzip.GzipFile(fileobj=raw), name)
        else:
            yield from _whole_lines(_unpacked(raw, name), name)


def _unpacked(raw: Any, name: str) -> Iterator[bytes]:
    return _UNPACKERS.get(PurePosixPath(name.lower()).suffix, _chunks)(raw)


@contextmanager
def _refusing_damage(name: object) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: not UTF-8 text. Convert it to UTF-8.") from error
    except _DAMAGE as error:
        raise InputError(f"{name}: cut short or damaged ({error}). Get it again.") from error


def _chunks(stream: Any) -> Iterator[bytes]:
    return iter(partial(stream.read1, CHUNK_BYTES), b"")


def _streams(raw: Any, decompressor: Callable[[], Any]) -> Iterator[bytes]:
    """Every stream of a file, with or without zeros between them.

    LZMAFile and BZ2File stop in silence at whatever does not start a stream, padding included.
    """
    stream = decompressor()
    for packed in _chunks(raw):
        while packed := packed.lstrip(b"\0") if stream.eof else packed:
            stream = decompressor() if stream.eof else stream
            try:
                yield stream.decompress(packed, CHUNK_BYTES)
                while not (stream.eof or stream.needs_input):
                    yield stream.decompress(b"", CHUNK_BYTES)
            except OSError as error:  # bz2 has no error class of its own
                raise EOFError(error) from error
            packed = stream.unused_data
    if not stream.eof:
        raise EOFError("it ends inside a stream")


def _archive_lines(unzipped: gzip.GzipFile, name: str) -> Iterator[str]:
    found = False
    # Reading past the zeros that end an archive reaches one joined to it, and gzip's checksum.
    with tarfile.open(fileobj=unzipped, mode="r|", ignore_zeros=True) as archive:
        for member in archive:
            hidden = PurePosixPath(member.name).name.startswith(".")
            if member.isfile() and member.name.endswith(_SENTENCES) and not hidden:
                found = True
                yield from _whole_lines(_chunks(archive.extractfile(member)), name)
    if not found:
        raise InputError(f"{name}: holds no *{_SENTENCES}. Give a Leipzig archive.")


def _whole_lines(chunks: Iterable[bytes], name: str) -> Iterator[str]:
    # Only CR and LF end a line: str.splitlines would also break at U+2028.
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")(), True)
    rest = ""
    for chunk in chunks:
        text = rest + decoder.decode(chunk)
        if len(text) > MAX_LINE_CHARACTERS and not 0 <= text.find("\n") <= MAX_LINE_CHARACTERS:
            raise InputError(
                f"{name}: has a line of over {MAX_LINE_CHARACTERS:,} characters. "
                "Put each sentence or paragraph on its own line."
            )
        cut = text.rfind("\n") + 1
        rest = text[cut:]
        if cut:
            yield text[:cut]
    if last := rest + decoder.decode(b"", final=True):
        yield last + "\n"
