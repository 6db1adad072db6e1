"""Corpus files as blocks of whole lines."""

import bz2
import codecs
import gzip
import io
import lzma
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from replication.errors import InputError

MAX_LINE_CHARACTERS = 1_000_000
LEIPZIG_MEMBER = "-sentences.txt"
_READ_BYTES = 2**18
_DAMAGE = (EOFError, lzma.LZMAError, gzip.BadGzipFile, zlib.error, tarfile.TarError)


def is_archive(name: str) -> bool:
    return name.lower().endswith(".tar.gz")


def is_leipzig(name: str) -> bool:
    return is_archive(name) or name.lower().endswith(LEIPZIG_MEMBER)


def without_row_number(row: str) -> str:
    """Leipzig numbers its rows."""
    number, tab, rest = row.partition("\t")
    return rest if tab and number.strip("\ufeff ").isdigit() else row


def blocks(raw: Any, name: str) -> Iterator[str]:
    """The text of the file `name`, whose bytes are `raw`. Every block ends in a newline."""
    try:
        match name.lower().split(".")[-2:]:
            case ["tar", "gz"]:
                yield from _archive_lines(gzip.GzipFile(fileobj=raw), name)
            case [_, "gz"]:
                yield from _whole_lines(gzip.GzipFile(fileobj=raw), name)
            case [_, "xz"]:
                with lzma.LZMAFile(raw) as unpacked:
                    yield from _whole_lines(unpacked, name)
            case [_, "bz2"]:
                yield from _bzip_lines(raw, name)
            case _:
                yield from _whole_lines(raw, name)
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: not UTF-8 text. Convert it to UTF-8.") from error
    except _DAMAGE as error:
        raise InputError(f"{name}: cut short or damaged ({error}). Get it again.") from error


def _bzip_lines(raw: Any, name: str) -> Iterator[str]:
    try:
        with bz2.BZ2File(raw) as unpacked:
            yield from _whole_lines(unpacked, name)
    except OSError as error:  # bz2 has no error class of its own
        raise EOFError(error) from error


def _archive_lines(unzipped: gzip.GzipFile, name: str) -> Iterator[str]:
    with tarfile.open(fileobj=unzipped, mode="r|") as archive:
        for member in archive:
            hidden = PurePosixPath(member.name).name.startswith(".")
            if member.isfile() and member.name.endswith(LEIPZIG_MEMBER) and not hidden:
                yield from _whole_lines(archive.extractfile(member), name)
                break
        else:
            raise InputError(f"{name}: holds no *{LEIPZIG_MEMBER}. Give a Leipzig archive.")
    while unzipped.read(_READ_BYTES):  # gzip checks its sum only at the very end
        pass


def _whole_lines(stream: Any, name: str) -> Iterator[str]:
    # Only CR and LF end a line: str.splitlines would also break at U+2028.
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")(), True)
    rest = ""
    while chunk := stream.read1(_READ_BYTES):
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
