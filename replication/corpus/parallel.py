"""Parallel text: a file for each language, whose lines are translations of each other."""

import hashlib
from collections.abc import Mapping

from replication.corpus.reading import File, text_of
from replication.corpus.records import FileRead
from replication.errors import InputError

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
