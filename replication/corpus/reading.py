"""Mining a file, or as much of its start as is needed, and recording what was read."""

import hashlib
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path

from replication._terminal import bar
from replication.corpus.miner import Miner
from replication.corpus.sources import FileRead, Stop
from replication.corpus.text import blocks, has_sentence_rows
from replication.errors import InputError

# Whether the words are filled is asked at whole multiples of this, so the sample does not depend
# on how the network or the decompressor happened to cut the stream.
STEP_BYTES = 2**20
_CHUNK_BYTES = 2**18
_START_CHARACTERS = 2**18
_START_BYTES = 2**22  # an archive's sentences may lie a long way in


class File:
    """A file of text on disk. Downloads and text in memory are read as if they were such files."""

    def __init__(self, path: Path, name: str | None = None, budget: int | None = None) -> None:
        """Messages give the `path`, and a run records the `name`.

        With a `budget`, mining stops at that many bytes, or sooner if every word is filled.
        """
        self.path, self.name, self.budget = path, name or path.name, budget

    @property
    def size(self) -> int | None:
        return self.path.stat().st_size

    @cached_property
    def identity(self) -> str:
        """Changes whenever the bytes within the budget do."""
        hasher = hashlib.sha256(self.name.encode())
        for count, chunk in enumerate(self.chunks()):
            hasher.update(chunk)
            if self.budget is not None and count * _CHUNK_BYTES > self.budget:
                break
        return hasher.hexdigest()

    def chunks(self) -> Generator[bytes]:
        try:
            with self.path.open("rb") as file:
                yield from iter(lambda: file.read(_CHUNK_BYTES), b"")
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}. Make it readable.") from error


class _EnoughError(Exception):
    """Stopping on purpose, which is not the stream's ending. The half line in hand is dropped."""


class _Prefix:
    """A stream that hashes what it gives and, with a budget, stops early."""

    def __init__(
        self,
        chunks: Generator[bytes],
        size: int | None,
        budget: int | None,
        filled: Callable[[], bool],
    ) -> None:
        self._chunks, self._size, self._budget, self._filled = chunks, size, budget, filled
        self._held = memoryview(b"")
        self.hasher, self.length = hashlib.sha256(), 0

    def read(self, count: int) -> bytes:
        if self._budget is not None and self.length != self._size:
            if self.length and self.length % STEP_BYTES == 0 and self._filled():
                raise _EnoughError("filled")
            if self.length == self._budget:
                raise _EnoughError("budget")
            count = min(count, self._budget - self.length, STEP_BYTES - self.length % STEP_BYTES)
        given = bytearray()
        while len(given) < count:
            self._held = self._held or memoryview(next(self._chunks, b""))
            if not self._held:
                break
            taken = self._held[: count - len(given)]
            self._held = self._held[len(taken) :]
            given += taken
        self.hasher.update(given)
        self.length += len(given)
        return bytes(given)

    read1 = read


def text_of(file: File, budget: int | None = None) -> Iterator[str]:
    with closing(file.chunks()) as chunks:
        yield from blocks(_Prefix(chunks, None, budget, lambda: False), str(file.path))


def start_of(file: File, quick: bool = True) -> tuple[str, bool]:
    """The start of the file's text, and whether that is all of it. A `quick` look may find none."""
    text = ""
    with suppress(_EnoughError):
        for block in text_of(file, _START_BYTES if quick else None):
            text += block
            if len(text) > _START_CHARACTERS:
                return text, False
        return text, True
    return text, False


def mine_file(file: File, miner: Miner) -> FileRead:
    total = min(filter(None, (file.size, file.budget)), default=1)
    stopped: Stop = "end"
    lines, earlier_hits = 0, miner.hits
    with closing(file.chunks()) as chunks, bar(f"mining {file.name}", total) as reach:
        prefix = _Prefix(chunks, file.size, file.budget, miner.filled)
        try:
            for block in blocks(prefix, str(file.path)):
                miner.read(block, paragraphs=not has_sentence_rows(file.name))
                lines += block.count("\n")
                reach(prefix.length)
        except _EnoughError as enough:
            stopped = enough.args[0]
    return FileRead(
        name=file.name,
        bytes=prefix.length,
        sha256=prefix.hasher.hexdigest(),
        stopped=stopped,
        lines=lines,
        hits=miner.hits - earlier_hits,
    )


MAX_LINES = 100_000
MAX_CHARACTERS = 20_000_000


def read_rows(file: File) -> list[str]:
    rows: list[str] = []
    characters = 0
    for block in text_of(file):
        rows += block[:-1].split("\n")
        characters += len(block)
        if len(rows) > MAX_LINES or characters > MAX_CHARACTERS:
            raise InputError(
                f"{file.path}: parallel text may have {MAX_LINES:,} lines and "
                f"{MAX_CHARACTERS:,} characters. Keep the same first lines of each file."
            )
    return rows


def record(file: File, lines: int) -> FileRead:
    content = b"".join(file.chunks())
    sha256 = hashlib.sha256(content).hexdigest()
    return FileRead(name=file.name, bytes=len(content), sha256=sha256, stopped="end", lines=lines)


def align(rows: Mapping[str, list[str]], files: Mapping[str, File]) -> dict[str, list[str]]:
    """The rows that have text in every language. Empty lines at a file's end do not count."""
    shortest = min(rows, key=lambda language: len(rows[language]))
    count = len(rows[shortest])
    for language, own in rows.items():
        if any(own[count:]):
            raise InputError(
                f"{files[language].path} has {len(own):,} lines, but {files[shortest].name} has "
                f"{count:,}. Put each translation on the same line of its file."
            )
    kept = [at for at in range(count) if all(own[at] for own in rows.values())]
    if not kept:
        raise InputError(
            f"{files[shortest].path.parent}: no line has text in every language. "
            "Put each translation on the same line of its file."
        )
    return {language: [own[at] for at in kept] for language, own in rows.items()}
