"""Key-word-in-context lines: finding a word in a sentence, and cutting its window."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from replication.corpus.words import Word, WordList

# Hyphens bind, so a compound is one run and equals no form; so is the "red-" of "red- and
# blue-eyed". A soft hyphen or a joiner sits inside a word. Dashes are punctuation.
_LETTERS = r"[\w\p{M}\u00ad]+"
_HYPHEN = r"[-\u2010\u2011]"
_RUN = regex.compile(rf"{_LETTERS}(?:{_HYPHEN}{_LETTERS})*(?:{_HYPHEN}(?=,?$))?")
_ELIDED = regex.compile(r"\w['\u2019]$")


class Line(NamedTuple):
    """A line of text, and the target's characters in it."""

    text: str
    start: int
    end: int

    @property
    def form(self) -> str:
        return self.text[self.start : self.end]

    def with_punctuation(self) -> "Line":
        """The same line, its target widened to the whitespace on either side."""
        end = self.text.find(" ", self.end)
        start = self.text.rfind(" ", 0, self.start) + 1
        return Line(self.text, start, len(self.text) if end < 0 else end)


class Matcher:
    def __init__(self, words: WordList, window: int, words_after: int) -> None:
        self._words, self._window, self._words_after = words, window, words_after
        self._hits = lru_cache(maxsize=2**15)(self._find)

    def lines(self, sentence: str) -> Iterator[tuple[Word, Line]]:
        # NFC, because mBERT reads a decomposed й as an unknown word.
        tokens = unicodedata.normalize("NFC", sentence).split()
        for at, hits in enumerate(map(self._hits, tokens)):
            if hits and len(tokens) - at > self._words_after:
                first = max(0, at - self._window)
                text = " ".join(tokens[first : at + self._window + 1])
                offset = sum(map(len, tokens[first:at])) + at - first
                for word, start, end in hits:
                    yield word, Line(text, offset + start, offset + end)

    def _find(self, token: str) -> tuple[tuple[Word, int, int], ...]:
        if token.isalpha():
            word = self._words.find(token)
            return ((word, 0, len(token)),) if word else ()
        return tuple(
            (word, *run.span())
            for run in _RUN.finditer(token)
            if (word := self._words.find(run[0]))
            and (self._words.elisions or not _ELIDED.search(token, 0, run.start()))
        )
