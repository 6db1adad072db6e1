"""A uniform, seeded sample of each word's distinct lines, in one pass and constant memory."""

import heapq
import unicodedata
from hashlib import blake2b

import sentencex

from replication._storage.files import Strict
from replication.corpus.kwic import Line, Matcher
from replication.corpus.scanner import Scanner
from replication.corpus.words import Domain, WordList


class Recipe(Strict):
    """Everything besides the text that decides which lines are mined."""

    language: str
    words: WordList
    domains: tuple[Domain, ...]
    lines_per_word: int
    window: int
    words_after: int
    seed: int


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

    @property
    def full(self) -> bool:
        return len(self._heap) == self._size

    def offer(self, line: Line) -> None:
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
        self._language = recipe.language
        self._matcher = Matcher(recipe.words, recipe.window, recipe.words_after)
        self._reservoirs = {
            word: Reservoir(recipe.lines_per_word, f"{recipe.seed}/{recipe.language}/{word.lemma}")
            for domain in recipe.domains
            for word in recipe.words.words(domain)
        }
        forms = [form for form, word in recipe.words.forms() if word in self._reservoirs]
        self._scanner = Scanner(forms)

    def filled(self) -> bool:
        return all(reservoir.full for reservoir in self._reservoirs.values())

    def read(self, block: str, paragraphs: bool) -> None:
        """Mine a block of whole lines. With `paragraphs`, a line may hold several sentences."""
        for row in self._scanner.candidates(block):
            for sentence in self._sentences(row, paragraphs):
                for word, line in self._matcher.lines(sentence):
                    if word in self._reservoirs:
                        self._reservoirs[word].offer(line)

    def lines(self) -> dict[str, list[Line]]:
        return {word.lemma: reservoir.sample() for word, reservoir in self._reservoirs.items()}

    def _sentences(self, row: str, paragraphs: bool) -> list[str]:
        number, tab, rest = row.partition("\t")
        text = rest if tab and number.isdigit() else row  # Leipzig numbers its rows
        if not paragraphs:
            return [text]
        # The splitter must see one spelling of the text, however its spaces and accents were saved.
        plain = " ".join(unicodedata.normalize("NFC", text).split())
        return list(sentencex.segment(self._language, plain))
