"""The user's own corpus: a folder of text files, or a table of exact lines.

Either way, all of it is accounted for: a file or a row is used, or is passed over with a reason.
"""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import cast

from replication._storage.files import sha256
from replication.corpus.kwic import Line, Recipe
from replication.corpus.lines import WordLabel, read_lines
from replication.corpus.reading import File, has_sentence_rows
from replication.corpus.sources import ARCHIVES, FileRead
from replication.corpus.tables import RowCounts
from replication.corpus.words import WordList
from replication.errors import InputError, UnavailableError

_PLAIN = re.compile(r".*\.txt(\.xz|\.gz|\.bz2)?")
_TAGGED = r"([a-z]{2,3}(?:-[a-z]{2}|-[a-z]{4}|-\d{3})?)\.txt(?:\.xz|\.gz|\.bz2)?"
_ARCHIVE_TABLE = re.compile(rf".*-({'|'.join(ARCHIVES['tables'])})\.(txt|sql)")
_NOTES = re.compile(r"(readme|licen[cs]e|copying)(\..*)?")
_PACKED = (".zst", ".zip", ".7z", ".rar", ".tar", ".tgz", ".lz4")
UNUSED_LANGUAGE = "in the unused language {!r}"
_OTHER_DOMAIN, _RELABELLED = "of another domain", "repeated under another label"
_SURPLUS, _USED = "beyond the number of lines a word", "used"
_FATES = [UNUSED_LANGUAGE, _OTHER_DOMAIN, _RELABELLED, _SURPLUS, _USED]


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

    def __init__(self, path: Path, words: str | None) -> None:
        """`words` is the folder of word lists in which a missing concept is looked up."""
        if not path.is_file():
            raise InputError(f"{path}: no such file. Name a table of lines, or a folder of text.")
        self._path, self._lines = path, read_lines(path, words=words, ordered=True)
        self.languages, self._sha256 = self._lines.languages, sha256(path)
        # How far each row has come with any study, as its place in `_FATES`.
        self._fates = {(word, x): 0 for word, own in self._lines.by_word.items() for x in own}

    def take(self, recipe: Recipe, domain: str) -> tuple[dict[str, list[Line]], list[FileRead]]:
        """The first lines of each word of a domain, by lemma, and the record of the file."""
        if not (rows := [row for row in self._fates if row[0].language == recipe.language]):
            raise UnavailableError(f"the table has no line in {recipe.language}")
        found: dict[str, dict[Line, None]] = {x.lemma: {} for x in recipe.words.words(domain)}
        for label, line in rows:
            if not (lemma := _lemma(self._path, recipe.words, domain, label, line)):
                fate = _OTHER_DOMAIN
            elif line in found[lemma]:
                fate = _RELABELLED
            elif len(found[lemma]) == recipe.lines_per_word:
                fate = _SURPLUS
            else:
                fate, found[lemma][line] = _USED, None
            self._fates[label, line] = max(self._fates[label, line], _FATES.index(fate))
        name, size = self._path.name, self._path.stat().st_size
        read = FileRead(name=name, bytes=size, sha256=self._sha256, stopped="end", lines=len(rows))
        return {lemma: list(own) for lemma, own in found.items()}, [read]

    @property
    def rows(self) -> RowCounts:
        """What has become of the rows, after every `take` so far."""
        counts = cast(RowCounts, self._lines.rows)
        fates = Counter(_FATES[at].format(word.language) for (word, _), at in self._fates.items())
        for reason, count in fates.items():
            counts = counts.without(reason, count * (reason != _USED))
        return counts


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
