"""Decides which of a user's text files are read, which are passed over, and which are refused.

`Folder` sorts files into languages by their names. `check_start` refuses one whose start shows a
table, JSON, hard-wrapped or unsegmented text, or another language, since mining it would give
lines that look right and are not.
"""

import os
import re
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import regex

from replication.corpus.kwic import Matcher
from replication.corpus.reading import File, has_sentence_rows, without_row_number
from replication.corpus.sources import ARCHIVES
from replication.corpus.words import LETTERS, WordList, language_of
from replication.errors import InputError

_PLAIN = re.compile(r".*\.txt(\.xz|\.gz|\.bz2)?")
_TAGGED = r"([a-z]{2,3}(?:-[a-z]{2}|-[a-z]{4}|-\d{3})?)\.txt(?:\.xz|\.gz|\.bz2)?"
_ARCHIVE_TABLE = re.compile(rf".*-({'|'.join(ARCHIVES['tables'])})\.(txt|sql)")
_NOTES = re.compile(r"(readme|licen[cs]e|copying)(\..*)?")
_PACKED = (".zst", ".zip", ".7z", ".rar", ".tar", ".tgz", ".lz4")

# Joins each line to the next unless it ends a sentence, and mends words cut at a hyphen.
_UNWRAP = r"perl -i.bak -pe 's/^ +//; s/(?<=[^ -])-\s*$// or s/(?<=[^.!?\s])\s*$/ /'"
_FEWEST_WORDS = 200  # to tell a language by
_FEWEST_TELLING = 6  # of the common words that one list has and another lacks
_FEWEST_WRAPPED_LINES = 10
_WIDEST_WRAP = 200
_JSON_ROW = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
_TABLE_ROW = re.compile(r'\t|^"?\d+"?[,;|][^\d\s]')
# A letter of Chinese, Japanese, Thai or another script that puts no spaces between words.
_UNSPACED = regex.compile(r"[\p{L}&&[\p{lb=ID}\p{lb=CJ}\p{lb=SA}\p{Tibetan}]]", regex.V1)
_LONGEST_MEAN_WORD = 5  # in such letters
_SENTENCE_BREAK = re.compile(r"\w[.!?]\W? +\W?\w")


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
        elif top and name.lower() not in self._codes and not _holds_sentence_file(path):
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


def _holds_sentence_file(folder: Path) -> bool:
    """Some unpackers put the archive's folder inside another."""
    return any(has_sentence_rows(path.name) for path in (*folder.glob("*"), *folder.glob("*/*")))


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


def check_start(text: str, path: Path, language: str, lists: Mapping[str, WordList]) -> None:
    """Raise InputError, with the remedy, for `text` at the start of the file at `path`."""
    if "\0" in text[:100]:
        raise InputError(f"{path}: not UTF-8 text (UTF-16?). Convert it to UTF-8.")
    if (is_json := _JSON_ROW.match(text)) or _is_table(text):
        kind = "JSON" if is_json else "a table, as CoNLL-U, TSV or CSV do"
        remedy = "Save the text alone, a sentence or paragraph a line."
        raise InputError(f"{path}: holds {kind}. {remedy}")
    if language in lists:
        check_spaces(text, path, lists[language])
        _check_language(text, path, language, lists)
    if not has_sentence_rows(path.name) and (width := wrap_width(text)):
        unpack = "" if path.suffix.lower() == ".txt" else "Unpack it. "
        plain = path.with_suffix("") if unpack else path
        raise InputError(
            f"{path}: hard-wrapped at about {width} columns, which cuts sentences and words. "
            f"{unpack}Join its lines with: {_UNWRAP} {shlex.quote(str(plain))}"
        )


def check_spaces(text: str, origin: object, words: WordList) -> None:
    """Without spaces, only the few words that stand between punctuation would be found."""
    if not _UNSPACED.search("".join(form for form, _ in words.forms())):
        return
    lengths = [count for token in text.split() if (count := len(_UNSPACED.findall(token)))]
    if sum(lengths) > _LONGEST_MEAN_WORD * len(lengths):
        raise InputError(
            f"{origin}: has no spaces between its words. Put them in with a word segmenter, "
            "such as jieba for Chinese, MeCab for Japanese or PyThaiNLP for Thai."
        )


def has_listed_word(text: str, words: WordList) -> bool:
    """Whether a word of any domain occurs."""
    matcher = Matcher(words, window=0, words_after=0, compounds="first")
    return any(any(matcher.lines(row)) for row in text.split("\n"))


def no_listed_word(paths: Sequence[object], words: WordList, empty: bool = False) -> str:
    named = f"{paths[0]}" + (f" and {len(paths) - 1} more" if paths[1:] else "")
    if empty:
        return f"{named}: holds no text. Fill it or remove it."
    return (
        f"{named}: holds no word of the {words.name} word list. "
        f"Give plain {words.name} text that is not garbled or escaped."
    )


def wrap_width(text: str) -> int | None:
    """The width at which the lines were broken, if they were.

    Captions also stop without punctuation. In wrapped text, the lines that run on into the next
    have nearly the same length, and sentences end in the middle of them.
    """
    rows = [row.strip() for row in text.split("\n")]
    run_on = [
        row
        for row, following in pairwise(rows)
        if following[:1].islower() and (row[-1:].isalpha() or row.endswith((",", "-")))
    ]
    if len(run_on) < max(_FEWEST_WRAPPED_LINES, sum(map(bool, rows)) / 4):
        return None
    width = sorted(map(len, run_on))[len(run_on) * 9 // 10]
    full = sum(0.75 * width <= len(row) <= 1.1 * width for row in run_on)
    breaks = sum(bool(_SENTENCE_BREAK.search(row)) for row in run_on)
    wrapped = width <= _WIDEST_WRAP and full >= 0.8 * len(run_on) and breaks >= 0.05 * len(run_on)
    return width if wrapped else None


def _is_table(text: str) -> bool:
    rows = [without_row_number(row).strip() for row in text.split("\n")]
    rows = [row for row in rows if row and row[0] != "#"]
    return sum(bool(_TABLE_ROW.search(row)) for row in rows) > len(rows) / 2


def _check_language(text: str, path: Path, language: str, lists: Mapping[str, WordList]) -> None:
    own = lists[language]
    words = Counter(LETTERS.findall(own.clean(text).lower()))
    if not own.common or words.total() < _FEWEST_WORDS:
        return
    common = {code: {own.clean(x).lower() for x in each.common} for code, each in lists.items()}
    share = {code: sum(words[word] for word in common[code]) / words.total() for code in common}
    usual = {word for word, count in words.items() if count >= words.total() / 2000}
    rivals = [
        code
        for code in common
        if share[code] > max(share[language] / 2, 0.04)
        and (
            share[code] > 3 * share[language] or _fits_better(common[code], common[language], usual)
        )
    ]
    if rivals:
        likeliest = max(rivals, key=lambda code: len(common[code] & usual) / len(common[code]))
        raise InputError(
            f"{path}: reads as {lists[likeliest].name}, not {own.name}. Rename it or replace it."
        )
    if not share[language] and not has_listed_word(text, own):
        raise InputError(no_listed_word([path], own))


def _fits_better(rival: set[str], own: set[str], usual: set[str]) -> bool:
    """Close languages share their commonest words, so only the words of one list can tell."""
    theirs, ours = rival - own, own - rival
    if min(len(theirs & usual), len(ours)) < _FEWEST_TELLING:
        return False
    return len(theirs & usual) / len(theirs) > 2 * len(ours & usual) / len(ours)
