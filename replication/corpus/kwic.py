"""Key-word-in-context (KWIC) lines: finds a word list's words in a sentence, with their context."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

import regex

from replication._storage import DATA
from replication._storage.files import Strict, read_toml
from replication.corpus.words import HYPHENS, JOINERS, LETTERS, Domain, Word, WordList, apostrophes

Compounds = Literal["none", "first"]
_Hit = tuple[Word, int, int]  # its span counts from the start of its first token

# A hyphen or an underscore between letters binds them into one run, which is not its parts.
# Anywhere else they are punctuation, as are dashes.
_LETTERS = rf"[\p{{Alphabetic}}\p{{M}}\p{{Nd}}{JOINERS}]+"
_HYPHEN = f"[{HYPHENS}]"
_RUN = regex.compile(rf"(?P<first>{_LETTERS})(?:(?P<joint>_*{_HYPHEN}_*|_+){_LETTERS})*")
_ELIDED = regex.compile(r"[^\W_]['\u2019]$")
_OPENING_HYPHEN = regex.compile(rf"\W*?{_HYPHEN}(?![\d-])")
_DANGLING_HYPHEN = regex.compile(rf"{_HYPHEN}(?<=\w.),?(?!\S)")
# A web or e-mail address, or an attribute in a tag. Nobody reads their letters as words.
_CODE = regex.compile(r"""(?:://|\bwww\.|\w=["']).*|[\w.+-]{1,64}@[\w-]+\.[\w.-]+""")
_NOTHING_BEFORE = regex.compile(r"(?<=^\W{0,9})")
_NEXT_IS_CAPITALISED = regex.compile(r" \p{Lu}")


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


class Recipe(Strict):
    """Everything besides the text that decides which lines are mined."""

    language: str
    words: WordList
    domains: tuple[Domain, ...]
    lines_per_word: int
    window: int
    words_after: int
    seed: int
    compounds: Compounds = "none"
    split_sentences: bool = True
    matcher: Literal["forms", "author"] = "forms"


class Matcher:
    """Finds a list's words in text, and cuts `window` words on either side of each."""

    def __init__(
        self, words: WordList, window: int, words_after: int, compounds: Compounds = "none"
    ) -> None:
        self._words, self._window, self._words_after = words, window, words_after
        self._first_parts = compounds == "first" and words.first_of_compound
        self._most_runs = max((len(LETTERS.findall(form)) for form, _ in words.forms()), default=1)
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
        sought = apostrophes(sentence).split() if "\u02bc" in sentence else tokens
        found = self._with_terms(sought) if self._most_runs > 1 else map(self._hits, sought)
        for at, hits in enumerate(found):
            if not hits:
                continue
            broken = _broken_words(sentence) if broken is None else broken
            first, texts = max(0, at - self._window), dict[int, str]()
            offset = sum(map(len, tokens[first:at])) + at - first
            for word, start, end in hits:
                last, end_in_last = at, end
                while end_in_last > len(tokens[last]):
                    last, end_in_last = last + 1, end_in_last - len(tokens[last]) - 1
                is_first_part = broken.get(last) == end_in_last and not self._first_parts
                is_last_part = start == 0 and at - 1 in broken and tokens[at - 1][-1] != ","
                if len(tokens) - last > self._words_after and not (is_first_part or is_last_part):
                    if last not in texts:
                        texts[last] = " ".join(tokens[first : last + self._window + 1])
                    yield word, Line(texts[last], offset + start, offset + end)

    def _with_terms(self, tokens: list[str]) -> Iterator[list[_Hit]]:
        """Each token's hits. Within a domain, the first and longest term hides what it overlaps."""
        taken: dict[str, tuple[int, int]] = {}
        offset = 0
        for at, token in enumerate(tokens):
            kept = []
            hits = [*self._terms(tokens[at : at + self._most_runs]), *self._hits(token)]
            for word, start, end in sorted(hits, key=lambda hit: (hit[1], -hit[2])):
                span, latest = (offset + start, offset + end), taken.get(word.domain, (0, 0))
                if span == latest or span[0] >= latest[1]:
                    taken[word.domain] = span
                    kept.append((word, start, end))
            yield kept
            offset += len(token) + 1

    def _terms(self, tokens: list[str]) -> tuple[_Hit, ...]:
        """The forms of several runs, such as "light blue", that start in the first token."""
        phrase = " ".join(tokens)
        runs = [run.span() for run in _RUN.finditer(phrase)]
        spans = (
            (start, end)
            for at, (start, _) in enumerate(runs)
            if start < len(tokens[0])
            for _, end in runs[at + 1 : at + self._most_runs]
        )
        return self._listed(phrase, spans, tokens[0])

    def _find(self, token: str) -> tuple[_Hit, ...]:
        return self._listed(
            token, [(0, len(token))] if token.isalpha() else self._spans(token), token
        )

    def _listed(self, text: str, spans: Iterable[tuple[int, int]], token: str) -> tuple[_Hit, ...]:
        """The spans of `text`, which starts with `token`, that hold a form."""
        hits = tuple(
            (word, start, end)
            for start, end in spans
            for word in self._words.find(text[start:end])
            if self._words.elisions or not _ELIDED.match(text, max(0, start - 2), start)
        )
        if hits and (code := _CODE.search(token)):
            return tuple(
                hit for hit in hits if not code.start() < min(hit[2], len(token)) <= code.end()
            )
        return hits

    def _spans(self, token: str) -> Iterator[tuple[int, int]]:
        """Where the token has a whole word, or a part of a compound that counts as one."""
        for run in _RUN.finditer(token):
            yield run.span()
            joints = run.captures("joint")
            if joints and self._first_parts and joints[0].strip("_"):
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


class _Misses(Strict):
    """What a language's lemmatiser does not turn into the listed lemma."""

    names: bool = False
    punctuated: bool = False
    forms: frozenset[str] = frozenset()

    def drops(self, line: Line) -> bool:
        return (
            line.form.lower() in self.forms
            or (self.names and _is_name(line))
            or (self.punctuated and _is_punctuated(line))
        )


def author_drops(language: str) -> Callable[[Line], bool]:
    """For `matcher = "author"`: whether an exact comparison of lemmas would miss a line."""
    return _Misses(**read_toml(DATA / "author-matcher.toml").get(language, {})).drops


def _is_name(line: Line) -> bool:
    """A capital that the start of the sentence does not explain, or one of two in a row."""
    opens = _NOTHING_BEFORE.match(line.text, line.start)
    return line.form[0].isupper() and bool(
        not opens or _NEXT_IS_CAPITALISED.match(line.text, line.end)
    )


def _is_punctuated(line: Line) -> bool:
    before, after = line.text[line.start - 1 : line.start], line.text[line.end : line.end + 1]
    return bool((before + after).strip())
