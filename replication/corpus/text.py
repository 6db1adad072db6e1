"""Corpus files as blocks of whole lines."""

import bz2
import codecs
import gzip
import io
import lzma
import tarfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from replication.errors import InputError

MAX_LINE_CHARACTERS = 1_000_000
_SENTENCES = "-sentences.txt"
_READ_BYTES = 2**18
_DAMAGE = (EOFError, lzma.LZMAError, gzip.BadGzipFile, zlib.error, tarfile.TarError)
_UNPACKERS: dict[str, Callable[[Any], Iterator[bytes]]] = {
    ".gz": lambda raw: _chunks(gzip.GzipFile(fileobj=raw)),
    ".xz": lambda raw: _streams(raw, lzma.LZMADecompressor),
    ".bz2": lambda raw: _streams(raw, bz2.BZ2Decompressor),
}


def is_archive(name: str) -> bool:
    return name.lower().endswith(".tar.gz")


def has_sentence_rows(name: str) -> bool:
    """Whether each row is one whole sentence, as in a Leipzig archive."""
    return is_archive(name) or name.lower().endswith(_SENTENCES)


def without_row_number(row: str) -> str:
    """A row may be `number<TAB>sentence`."""
    number, tab, rest = row.partition("\t")
    return rest if tab and number.strip("\ufeff ").isdigit() else row


def blocks(raw: Any, name: str) -> Iterator[str]:
    """The text of the file `name`, whose bytes are `raw`. Every block ends in a newline."""
    try:
        if is_archive(name):
            yield from _archive_lines(gzip.GzipFile(fileobj=raw), name)
        else:
            unpack = _UNPACKERS.get(PurePosixPath(name.lower()).suffix, _chunks)
            yield from _whole_lines(unpack(raw), name)
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: not UTF-8 text. Convert it to UTF-8.") from error
    except _DAMAGE as error:
        raise InputError(f"{name}: cut short or damaged ({error}). Get it again.") from error


def _chunks(stream: Any) -> Iterator[bytes]:
    return iter(partial(stream.read1, _READ_BYTES), b"")


def _streams(raw: Any, decompressor: Callable[[], Any]) -> Iterator[bytes]:
    """Every stream of a file, with or without zeros between them.

    LZMAFile and BZ2File stop in silence at whatever does not start a stream, padding included.
    """
    stream = decompressor()
    for packed in _chunks(raw):
        while packed := packed.lstrip(b"\0") if stream.eof else packed:
            stream = decompressor() if stream.eof else stream
            try:
                yield stream.decompress(packed, _READ_BYTES)
                while not (stream.eof or stream.needs_input):
                    yield stream.decompress(b"", _READ_BYTES)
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
