"""Key-word-in-context lines: finding a word in a sentence, and cutting its window."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

import regex

from replication.corpus.words import Word, WordList

Compounds = Literal["none", "first"]

# A hyphen or an underscore between letters binds them into one run, which equals no form.
# Anywhere else they are punctuation, as are dashes.
_LETTERS = r"[\p{Alphabetic}\p{M}\p{Nd}]+"
_HYPHEN = r"[-\u2010\u2011]"
_RUN = regex.compile(rf"(?P<first>{_LETTERS})(?:(?P<joint>_*{_HYPHEN}_*|_+){_LETTERS})*")
_ELIDED = regex.compile(r"[^\W_]['\u2019]$")
_OPENING_HYPHEN = regex.compile(rf"\W*?{_HYPHEN}(?![\d-])")
_DANGLING_HYPHEN = regex.compile(rf"{_HYPHEN}(?<=\w.),?(?!\S)")
# A web or e-mail address, or an attribute in a tag. Nobody reads their letters as words.
_CODE = regex.compile(r"""(?:://|\bwww\.|\w=["']).*|[\w.+-]{1,64}@[\w-]+\.[\w.-]+""")


class Line(NamedTuple):
    """A line of text, and the target's characters in it."""

    text: str
    start: int
    end: int

    @property
    def form(self) -> str:
        return self.text[self.start : self.end]

    @property
    def id(self) -> str:
        """The first 16 hex digits of the SHA-256 of `start:end:text` in UTF-8."""
        return hashlib.sha256(f"{self.start}:{self.end}:{self.text}".encode()).hexdigest()[:16]

    def with_punctuation(self) -> "Line":
        """The same line, its target widened to the whitespace on either side."""
        end = self.text.find(" ", self.end)
        start = self.text.rfind(" ", 0, self.start) + 1
        return Line(self.text, start, len(self.text) if end < 0 else end)


class Matcher:
    def __init__(
        self, words: WordList, window: int, words_after: int, compounds: Compounds = "none"
    ) -> None:
        self._words, self._window, self._words_after = words, window, words_after
        self._first_parts = compounds == "first" and words.first_of_compound
        self._hits = lru_cache(maxsize=2**15)(self._find)

    def lines(
        self, text: str, split: Callable[[str], Iterable[str]] | None = None
    ) -> Iterator[tuple[Word, Line]]:
        """Each word in `text`, with its line. Without `split`, the text is one sentence."""
        text = self._words.clean(text)
        for sentence in split(text) if split else [text]:
            yield from self._windows(sentence)

    def _windows(self, sentence: str) -> Iterator[tuple[Word, Line]]:
        tokens, broken = sentence.split(), None
        for at, hits in enumerate(map(self._hits, tokens)):
            if hits and len(tokens) - at > self._words_after:
                broken = _broken_words(sentence) if broken is None else broken
                first = max(0, at - self._window)
                text = " ".join(tokens[first : at + self._window + 1])
                offset = sum(map(len, tokens[first:at])) + at - first
                for word, start, end in hits:
                    is_first_part = broken.get(at) == end
                    is_last_part = start == 0 and at - 1 in broken and tokens[at - 1][-1] != ","
                    if not is_last_part and (self._first_parts or not is_first_part):
                        yield word, Line(text, offset + start, offset + end)

    def _find(self, token: str) -> tuple[tuple[Word, int, int], ...]:
        spans = [(0, len(token))] if token.isalpha() else self._spans(token)
        hits = tuple(
            (word, start, end)
            for start, end in spans
            for word in self._words.find(token[start:end])
            if self._words.elisions or not _ELIDED.match(token, max(0, start - 2), start)
        )
        if hits and (code := _CODE.search(token)):
            return tuple(hit for hit in hits if not code.start() < hit[2] <= code.end())
        return hits

    def _spans(self, token: str) -> Iterator[tuple[int, int]]:
        """Where the token has a whole word, or a part of a compound that counts as one."""
        for run in _RUN.finditer(token):
            joints = run.captures("joint")
            if not joints or (self._first_parts and joints[0].strip("_")):
                yield run.span("first")


def _broken_words(sentence: str) -> dict[int, int]:
    """The tokens that break off at a hyphen, as in "red- and blue-eyed", and where they do.

    A hyphen that closes an earlier one is a dash, as in "-un sedán rojo- no", and one after a
    number marks an item of a list.
    """
    if not _DANGLING_HYPHEN.search(sentence):
        return {}
    broken, in_aside = {}, False
    for at, token in enumerate(sentence.split()):
        in_aside = in_aside or bool(_OPENING_HYPHEN.match(token))
        if hyphen := _DANGLING_HYPHEN.search(token):
            if not in_aside and not token[hyphen.start() - 1].isdigit():
                broken[at] = hyphen.start()
            in_aside = False
    return broken
