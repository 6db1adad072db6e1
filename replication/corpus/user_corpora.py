"""The user's own corpus: a folder of text files, or a table of exact lines.

Either way, all of it is accounted for: a file or a row is used, or is passed over with a reason.
"""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from replication._storage.files import sha256
from replication.corpus.kwic import Line, Recipe
from replication.corpus.lines import Lines, WordLabel
from replication.corpus.reading import File, has_sentence_rows
from replication.corpus.sources import ARCHIVES, FileRead
from replication.corpus.words import WordList
from replication.errors import InputError, UnavailableError

_PLAIN = re.compile(r".*\.txt(\.xz|\.gz|\.bz2)?")
_TAGGED = r"([a-z]{2,3}(?:-[a-z]{2}|-[a-z]{4}|-\d{3})?)\.txt(?:\.xz|\.gz|\.bz2)?"
_ARCHIVE_TABLE = re.compile(rf".*-({'|'.join(ARCHIVES['tables'])})\.(txt|sql)")
_NOTES = re.compile(r"(readme|licen[cs]e|copying)(\..*)?")
_PACKED = (".zst", ".zip", ".7z", ".rar", ".tar", ".tgz", ".lz4")


def language_of(name: str, codes: Mapping[str, str]) -> str | None:
    """By the longest code or name that `name` starts with, so that pt-br.txt is not for pt."""
    for prefix in sorted(codes, key=len, reverse=True):
        if re.match(rf"{re.escape(prefix)}(?![^\W\d_])", name.lower()):
            return codes[prefix]
    return None


def language_tags(folder: Path) -> list[str]:
    """The languages for which a folder has a file with a name such as fi.txt or sr-latn.txt."""
    names = (re.fullmatch(_TAGGED, entry.name.lower()) for entry in _entries(folder))
    return [ARCHIVES["codes"].get(name[1], name[1]) for name in names if name]


class Folder:
    """Every entry is either a language's file or passed over. Names are relative to the folder."""

    def __init__(self, path: Path, codes: Mapping[str, str]) -> None:
        """`codes` gives a language's code by each name that its files may start with."""
        self.path = path
        self.files: dict[str, dict[str, Path]] = {}  # by language, then by name
        self.passed_over: dict[str, str] = {}
        self._unreadable: dict[str, str] = {}  # a language's file in a format that is not read
        self._codes = codes
        for entry in _entries(path):
            self._sort(entry, language_of(entry.name, codes))

    def files_of(self, language: str) -> list[File]:
        if language not in self.files and (name := self._unreadable.get(language)):
            raise InputError(f"{self.path / name}: {self.passed_over[name]}.")
        return [File(path, name) for name, path in self.files.get(language, {}).items()]

    def _sort(self, path: Path, language: str | None) -> None:
        # A name is recorded as text, though the system may hold any bytes.
        name = os.fsencode(path.relative_to(self.path).as_posix()).decode(errors="backslashreplace")
        if reason := _not_text(path):
            self.passed_over[name] = reason
        elif language is None:
            self.passed_over[name] = (
                "its name does not start with a language that has a word list, as en.txt does"
            )
        elif path.is_dir():
            self._sort_folder(path, name, language)
        elif has_sentence_rows(name) or _PLAIN.fullmatch(name.lower()):
            self.files.setdefault(language, {})[name] = path
        else:
            self.passed_over[name] = f"this format is not read. {_remedy(path, language)}"
            self._unreadable.setdefault(language, name)

    def _sort_folder(self, path: Path, name: str, language: str) -> None:
        top = path.parent == self.path
        if not top and path.is_symlink():
            self.passed_over[name] = "a link to another folder"
        # A folder such as en_old may hold anything, unless it is an unpacked Leipzig archive.
        elif top and name.lower() not in self._codes and not any(_sentence_files(path)):
            self.passed_over[name] = f"only a folder named {language} is read for that language"
        else:
            for entry in _entries(path):
                self._sort(entry, language)


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError as error:
        raise InputError(
            f"{folder}: {error.strerror}. Name a folder of corpus files, or a .tsv table of lines."
        ) from error


def _sentence_files(folder: Path) -> Iterator[Path]:
    """Some unpackers put the archive's folder inside another."""
    entries = (*folder.glob("*"), *folder.glob("*/*"))
    return (path for path in entries if has_sentence_rows(path.name))


def _not_text(path: Path) -> str | None:
    name = path.name.lower()
    if name.startswith("."):
        return "hidden"
    if _NOTES.fullmatch(name):
        return "a note about the text"
    if _ARCHIVE_TABLE.fullmatch(name):
        return "one of Leipzig's tables, not its sentences"
    if path.exists() and not (path.is_file() or path.is_dir()):
        return "not a plain file"
    return None


def _remedy(path: Path, language: str) -> str:
    if any(suffix in _PACKED for suffix in map(str.lower, path.suffixes)):
        return f"Unpack it to {language}.txt"
    return f"Save the text alone as {language}.txt, a sentence or a paragraph a line"


class LineTable:
    """A table of exact lines in place of a corpus. Its rows are sorted by word, and not mined."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"{path}: no such file. Name a table of lines, or a folder of text.")
        self._path, self._lines = path, Lines.from_table(path, ordered=True)
        self.languages = self._lines.languages
        self._file = FileRead(
            name=path.name, bytes=path.stat().st_size, sha256=sha256(path), stopped="end"
        )

    def take(self, recipe: Recipe, domain: str) -> tuple[dict[str, list[Line]], list[FileRead]]:
        """The first lines of each word of a domain, by lemma, and the record of the file."""
        language, most = recipe.language, recipe.lines_per_word
        if language not in self.languages:
            raise UnavailableError(f"the table has no line in {language}")
        found: dict[str, list[Line]] = {word.lemma: [] for word in recipe.words.words(domain)}
        for label, own in self._lines.by_word.items():
            for line in own if label.language == language else ():
                if lemma := _lemma(self._path, recipe.words, domain, label, line):
                    found[lemma].append(line)
        return {lemma: own[:most] for lemma, own in found.items()}, [self._file]


def _lemma(table: Path, words: WordList, domain: str, label: WordLabel, line: Line) -> str | None:
    """The word list's word for a row. There is none if the row is of another domain."""
    concepts = {key.lower(): list(lemmas) for key, lemmas in words.domains[domain].items()}
    if not (lemmas := concepts.get(concept := label.concept.lower())):
        if any(concept == key.lower() for each in words.domains.values() for key in each):
            return None
        raise InputError(
            f"{table}: the {words.name} word list has no concept {label.concept!r}. "
            f"Give one of {', '.join(concepts)}, or remove those rows."
        )
    spelt = [word.lemma for each in (label.lemma, line.form) for word in words.find(each)]
    for lemma in (label.lemma, *spelt, *lemmas * (len(lemmas) == 1)):
        if lemma in lemmas:
            return lemma
    raise InputError(
        f"{table}: {line.form!r} may be {' or '.join(lemmas)}. Say which, in a column named word."
    )
