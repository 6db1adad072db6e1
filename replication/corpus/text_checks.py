"""Refuses a file whose start shows that it is not plain text in the language that it is named for.

It may be a table, JSON, hard-wrapped, unsegmented or in another language. Mining it would give
lines that look right and are not.
"""

import re
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import regex

from replication.corpus.kwic import Matcher
from replication.corpus.reading import has_sentence_rows, without_row_number
from replication.corpus.words import LETTERS, WordList
from replication.errors import InputError

# Joins each line to the next unless it ends a sentence, and mends words cut at a hyphen.
UNWRAP = r"perl -i.bak -pe 's/^ +//; s/(?<=[^ -])-\s*$// or s/(?<=[^.!?\s])\s*$/ /'"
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


def check_start(text: str, path: Path, language: str, lists: Mapping[str, WordList]) -> None:
    """Raise InputError, with the remedy, for `text` at the start of the file at `path`."""
    if "\0" in text[:100]:
        raise InputError(f"{path}: not UTF-8 text (UTF-16?). Convert it to UTF-8.")
    if _JSON_ROW.match(text):
        raise InputError(
            f"{path}: holds JSON. Save the text alone, a sentence or paragraph a line."
        )
    if _is_table(text):
        raise InputError(
            f"{path}: holds a table, as CoNLL-U, TSV or CSV do. "
            "Save the text alone, a sentence or paragraph a line."
        )
    if language in lists:
        check_spaces(text, path, lists[language])
        _check_language(text, path, language, lists)
    if not has_sentence_rows(path.name) and (width := wrap_width(text)):
        unpack = "" if path.suffix.lower() == ".txt" else "Unpack it. "
        plain = path.with_suffix("") if unpack else path
        raise InputError(
            f"{path}: hard-wrapped at about {width} columns, which cuts sentences and words. "
            f"{unpack}Join its lines with: {UNWRAP} {shlex.quote(str(plain))}"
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
