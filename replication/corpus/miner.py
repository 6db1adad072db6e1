"""A uniform, seeded sample of each word's distinct lines, in one pass and constant memory."""

import heapq
from functools import partial
from hashlib import blake2b
from typing import Literal

import sentencex

from replication._storage.files import Strict
from replication.corpus.author import author_drops
from replication.corpus.checks import check_spaces, has_listed_word
from replication.corpus.kwic import Compounds, Line, Matcher
from replication.corpus.scanner import Scanner
from replication.corpus.text import without_row_number
from replication.corpus.words import Domain, WordList
from replication.errors import InputError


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
    def __init__(self, recipe: Recipe) -> None:
        _refuse_namesakes(recipe)
        self.hits = 0  # occurrences that gave a line, before sampling and with repeats
        self.saw_listed_word = False  # of any domain, mined or not
        self._words = recipe.words
        self._split = partial(sentencex.segment, recipe.language)
        self._splits = recipe.split_sentences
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

    def read(self, block: str, paragraphs: bool) -> None:
        """Mine a block of whole lines. With `paragraphs`, a line may hold several sentences."""
        if not self._checked:
            check_spaces(block, f"the {self._words.name} text", self._words)
            self._checked = True
        split = self._split if paragraphs and self._splits else None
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
