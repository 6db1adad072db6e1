"""Draws a uniform, seeded sample of each word's distinct lines, in one pass and constant memory.

A compiled `Scanner` picks out the few rows that may hold a listed word, `kwic.Matcher` cuts their
lines, and a `Reservoir` for each word keeps the sample.
"""

import heapq
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cache, partial
from hashlib import blake2b

import numpy as np
import sentencex

from replication._compute import Array
from replication._compute.compiling import jit
from replication._terminal import bar
from replication.corpus.kwic import Line, Matcher, Recipe, author_drops
from replication.corpus.reading import File, FileScan, has_sentence_rows, without_row_number
from replication.corpus.sources import FileRead
from replication.corpus.user_files import check_spaces, has_listed_word
from replication.corpus.words import INVISIBLE, LETTERS, REWRITTEN, skeleton
from replication.errors import InputError

# Columns of the automaton that are not letters of a form, and its two special states.
_BOUNDARY, _MARK, _UNSURE, _OTHER_LETTER = 0, 1, 2, 3
_START, _DEAD = 0, 1
_PLANES = 0x20000  # characters beyond these planes are rare, and share the last entry


@cache
def _characters() -> tuple[Array, Array]:
    """Every character's default column, and the code point of its skeleton."""
    columns = np.full(_PLANES, _BOUNDARY, np.int32)
    skeletons = np.arange(_PLANES)
    for point in range(_PLANES):
        category = unicodedata.category(character := chr(point))
        if category[0] in "LM":
            columns[point] = _MARK if category[0] == "M" else _OTHER_LETTER
            if category in ("Lu", "Ll", "Lt") or not unicodedata.is_normalized("NFD", character):
                skeletons[point] = ord(skeleton(character) or character)
    invisible = [ord(c) for c in INVISIBLE.findall("".join(map(chr, range(_PLANES))))]
    columns[invisible] = _MARK
    # Only the matcher can tell what a line with one of these holds.
    unsure = [*map(ord, REWRITTEN), _PLANES - 1]
    columns[unsure], skeletons[unsure] = _UNSURE, 0
    return columns, skeletons


class Scanner:
    """A trie over the skeletons of the forms. It may pass a wrong line but misses no right one."""

    def __init__(self, forms: Iterable[str]) -> None:
        # Of a term, one word is enough. Capitals may have more letters, as ß becomes SS.
        words = {max(LETTERS.findall(INVISIBLE.sub("", form)), key=len) for form in forms}
        spellings = {
            skeleton(unicodedata.normalize(kind, spelling))
            for word in words
            for spelling in (word, word.upper())
            for kind in ("NFC", "NFD")
        }
        letters = {c: i for i, c in enumerate(sorted(set("".join(spellings))), _OTHER_LETTER + 1)}
        columns, skeletons = _characters()
        self._columns = columns.copy()
        for letter, column in letters.items():
            self._columns[skeletons == ord(letter)] = column
        prefixes = sorted({word[:n] for word in spellings for n in range(1, len(word) + 1)})
        states = {"": _START} | {prefix: i for i, prefix in enumerate(prefixes, _DEAD + 1)}
        moves = np.full((len(states) + 1, len(letters) + _OTHER_LETTER + 1), _DEAD, np.int32)
        moves[:, _BOUNDARY] = _START
        moves[:, _MARK] = np.arange(len(moves))
        for prefix in prefixes:
            moves[states[prefix[:-1]], letters[prefix[-1]]] = states[prefix]
        # A state is stored as its row's offset, and a finished form as -1.
        moves *= moves.shape[1]
        moves[[states[word] for word in spellings], _BOUNDARY] = -1
        moves[:, _UNSURE] = -1
        self._moves = moves.ravel()

    def candidates(self, block: str) -> Iterator[str]:
        """The lines of `block`, which ends in a newline, that may hold a form."""
        points = np.frombuffer(block.encode("utf-32-le"), np.uint32)
        for start, end in _scan(points, self._columns, self._moves):
            yield block[start:end]


@jit
def _scan(points: Array, columns: Array, moves: Array) -> list[tuple[int, int]]:
    lines = []
    state, end = 0, -1
    for at in range(len(points)):
        column = columns[min(points[at], np.uint32(_PLANES - 1))]
        state = moves[np.uint32(state + column)]
        if state < 0:
            state = 0
            if at > end:
                start = end = at
                while start > 0 and points[start - 1] != 10:
                    start -= 1
                while points[end] != 10:
                    end += 1
                lines.append((start, end))
    return lines


class Reservoir:
    """The `size` lines with the highest keyed hashes.

    A good hash orders distinct lines at random, so this is a uniform sample of them. Duplicates
    share a hash, the order of the text does not matter, and a smaller sample is the start of a
    larger one.
    """

    def __init__(self, size: int, key: str) -> None:
        self._size = size
        self._key = blake2b(key.encode() + b"\0", digest_size=16)
        self._heap: list[bytes] = []
        self._lines: dict[bytes, Line] = {}
        self._latest: Line | None = None

    @property
    def full(self) -> bool:
        return len(self._heap) == self._size

    def offer(self, line: Line) -> None:
        # A long run without spaces may hold its word many times. Its text is hashed only once.
        if self._latest and line.text is self._latest.text and line > self._latest:
            return
        self._latest = line
        hasher = self._key.copy()
        hasher.update(line.text.encode())
        rank = hasher.digest()
        if rank in self._lines:
            self._lines[rank] = min(line, self._lines[rank])
        elif not self.full:
            heapq.heappush(self._heap, rank)
            self._lines[rank] = line
        elif rank > self._heap[0]:
            del self._lines[heapq.heapreplace(self._heap, rank)]
            self._lines[rank] = line

    def sample(self) -> list[Line]:
        return [self._lines[rank] for rank in sorted(self._lines, reverse=True)]


class Miner:
    """Keeps a sample of each word's lines in the text that it is given, file after file."""

    def __init__(self, recipe: Recipe) -> None:
        _refuse_namesakes(recipe)
        self.hits = 0  # occurrences that gave a line, before sampling and with repeats
        self.saw_listed_word = False  # of any domain, mined or not
        self._words = recipe.words
        self._split = (
            partial(sentencex.segment, recipe.language) if recipe.split_sentences else None
        )
        self._drops = author_drops(recipe.language) if recipe.matcher == "author" else None
        self._checked = False
        mined = recipe.words.only(recipe.domains)
        self._matcher = Matcher(mined, recipe.window, recipe.words_after, recipe.compounds)
        self._scanner = Scanner(form for form, _ in mined.forms())
        # A word that serves two concepts is mined once.
        by_lemma = {word.lemma: word for domain in recipe.domains for word in mined.words(domain)}
        self._reservoirs = {
            word: Reservoir(recipe.lines_per_word, f"{recipe.seed}/{recipe.language}/{lemma}")
            for lemma, word in by_lemma.items()
        }

    def filled(self) -> bool:
        return all(reservoir.full for reservoir in self._reservoirs.values())

    def read_file(self, file: File) -> FileRead:
        """Mine the file or, if it has a budget, as much of its start as is needed."""
        scan, earlier_hits = FileScan(file, file.budget, self.filled), self.hits
        total = min(filter(None, (file.size, file.budget)), default=1)
        with closing(scan.blocks()) as blocks, bar(f"mining {file.name}", total) as reach:
            for block in blocks:
                self.read(block, paragraphs=not has_sentence_rows(file.name))
                reach(scan.length)
        return scan.record(self.hits - earlier_hits)

    def read(self, block: str, paragraphs: bool) -> None:
        """Mine a block of whole lines. With `paragraphs`, a line may hold several sentences."""
        if not self._checked:
            check_spaces(block, f"the {self._words.name} text", self._words)
            self._checked = True
        split = self._split if paragraphs else None
        for row in self._scanner.candidates(block):
            for word, line in self._matcher.lines(without_row_number(row), split):
                if word in self._reservoirs and not (self._drops and self._drops(line)):
                    self.hits += 1
                    self._reservoirs[word].offer(line)
        if not self.saw_listed_word:
            self.saw_listed_word = self.hits > 0 or has_listed_word(block, self._words)

    def lines(self) -> dict[str, list[Line]]:
        return {word.lemma: reservoir.sample() for word, reservoir in self._reservoirs.items()}


def _refuse_namesakes(recipe: Recipe) -> None:
    """Lines are kept by word, so two domains that share a word must agree on its forms."""
    forms: dict[str, set[str]] = {}
    for domain in recipe.domains:
        for word in recipe.words.words(domain):
            own = set(recipe.words.domains[domain][word.concept][word.lemma])
            if forms.setdefault(word.lemma, own) != own:
                raise InputError(
                    f"the {recipe.words.name} word list gives {word.lemma!r} other forms under "
                    f"{domain!r} than under another domain. List the same forms, or rename one."
                )
