"""Corpus files as blocks of whole lines."""

import codecs
import gzip
import io
import lzma
import tarfile
import zlib
from collections.abc import Iterator
from typing import IO, Any, cast

from replication.errors import InputError

MAX_LINE_CHARACTERS = 1_000_000
LEIPZIG_MEMBER = "-sentences.txt"
_READ_BYTES = 2**18
_DAMAGE = (EOFError, lzma.LZMAError, gzip.BadGzipFile, zlib.error, tarfile.TarError)


class DamagedFileError(InputError):
    """A compressed file is cut short or corrupt."""


def is_leipzig(name: str) -> bool:
    return name.lower().endswith((".tar.gz", LEIPZIG_MEMBER))


def blocks(raw: IO[bytes], name: str) -> Iterator[str]:
    """The text of the file `name`, whose bytes are `raw`. Every block ends in a newline."""
    try:
        yield from _whole_lines(_unpack(raw, name), name)
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: not UTF-8 text. Convert it to UTF-8.") from error
    except _DAMAGE as error:
        raise DamagedFileError(f"{name}: cut short or damaged ({error}). Get it again.") from error


def _unpack(raw: IO[bytes], name: str) -> Any:
    match name.lower().split(".")[-2:]:
        case ["tar", "gz"]:
            return _sentences_member(raw, name)
        case [_, "gz"]:
            return gzip.open(raw)
        case [_, "xz"]:
            return lzma.open(raw)
    return raw


def _sentences_member(raw: IO[bytes], name: str) -> IO[bytes]:
    archive = tarfile.open(fileobj=raw, mode="r:gz")  # noqa: SIM115 - it closes with `raw`
    for member in archive:
        if member.isfile() and member.name.endswith(LEIPZIG_MEMBER) and "/._" not in member.name:
            return cast(IO[bytes], archive.extractfile(member))
    raise InputError(f"{name}: holds no *{LEIPZIG_MEMBER}. Give a Leipzig archive.")


def _whole_lines(stream: io.BufferedIOBase, name: str) -> Iterator[str]:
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
