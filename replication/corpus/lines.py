"""Lines of text, each with one target word."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from replication._compute import Array
from replication._storage.files import Strict
from replication.corpus.kwic import Line
from replication.corpus.sources import FileRead
from replication.corpus.tables import COLUMNS, checked_table
from replication.corpus.words import language_name
from replication.errors import InputError, whole_number

FEWEST_LINES = 2  # of a word: one for each half


class WordLabel(Strict):
    language: str
    concept: str
    lemma: str


def with_enough(
    counts: Mapping[WordLabel, int], fewest: int = FEWEST_LINES
) -> tuple[list[WordLabel], list[str]]:
    """The words to analyse, given their numbers of lines, and a sentence on each that is left out.

    A concept that one language lacks is left out in all. But a language that lacks half of the
    concepts goes itself, rather than take them from the others.
    """
    has: dict[str, set[str]] = {word.language: set() for word in counts}
    for word in (word for word, count in counts.items() if count >= fewest):
        has[word.language].add(word.concept)
    most = max(map(len, has.values()), default=0)
    kept = [language for language, own in has.items() if 2 * len(own) > most]
    lack = f"fewer than {fewest} usable lines"
    gone = [language_name(language) for language in has if language not in kept]
    told = [f"The language {name} is left out: most concepts have {lack}." for name in gone]
    words = [word for word in counts if word.language in kept]
    for concept in dict.fromkeys(word.concept for word in words):
        if short := [language_name(x) for x in kept if concept not in has[x]]:
            told.append(f"“{concept}” is left out everywhere: it has {lack} in {', '.join(short)}.")
            words = [word for word in words if word.concept != concept]
    told += [f"The word {x.lemma} is left out: it has {lack}." for x in words if counts[x] < fewest]
    return [word for word in words if counts[word] >= fewest], told


def unreadable_lines(count: int) -> str:
    return (
        f"{count} line(s) dropped: the target lies past the token limit or is unknown to the "
        "tokenizer, or the text spells a special token."
    )


MAX_LINES_PER_WORD = 10_000


class Lines:
    """Results are computed from `by_word`, so the order of `table` never changes one."""

    def __init__(
        self,
        by_word: Mapping[WordLabel, Sequence[Line]],
        files: Mapping[str, list[FileRead]] | None = None,
    ) -> None:
        self.by_word = {word: list(lines) for word, lines in by_word.items()}  # in random order
        self.files = dict(files or {})  # for each language, what was read

    @classmethod
    def from_table(
        cls, table: pd.DataFrame | str | os.PathLike[str], *, ordered: bool = False
    ) -> Self:
        """Exactly these lines, from a DataFrame or a CSV or TSV file. Its rows keep their order.

        It needs `text`, `start`, `end`, `language` and `concept`. `word` tells a concept's words
        apart, and other columns are kept. `first` and the resamples take a word's lines in the
        order of their ids, which is as good as random, or with `ordered` in that of the table.
        """
        checked, by_word = checked_table(table), defaultdict(list)
        rows = checked if ordered else checked.sort_values(["language", "concept", "word", "id"])
        for language, concept, word, *line in _keys(rows):
            by_word[language, concept, word].append(Line(*line))
        lines = cls(
            {WordLabel(language=a, concept=b, lemma=c): x for (a, b, c), x in by_word.items()}
        )
        lines.table = checked
        return lines

    @classmethod
    def joined(cls, parts: Iterable["Lines"]) -> "Lines":
        joined = cls({})
        for part in parts:
            joined.by_word |= part.by_word
            joined.files |= part.files
        return joined

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each line. `text[start:end]` is the target as it is written."""
        rows = [(line.id, *key) for line, key in zip(self, self._keys(), strict=True)]
        return pd.DataFrame(rows, columns=COLUMNS)

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(word.language for word in self.by_word))

    def places(self) -> Array:
        """For each row of `table` as it is now, its place among the lines of `by_word`."""
        if "table" not in vars(self):
            return np.arange(len(self))
        free = defaultdict(list)
        for at, key in enumerate(self._keys()):
            free[key].append(at)
        whole = set(COLUMNS) <= set(self.table)
        found = [free[key].pop(0) for key in _keys(self.table) if free[key]] if whole else []
        if not len(found) == len(self.table) == len(self):
            raise InputError(
                "lines.table has lost or changed some of its lines. It may be sorted or given new "
                "columns; for other lines, use lines.where(mask) or Lines.from_table(table)."
            )
        return np.array(found, int)

    def first(self, per_word: int) -> "Lines":
        """A smaller random sample: the same as mining with this `per_word`."""
        size = whole_number("per_word", per_word, 1, MAX_LINES_PER_WORD)
        return self.keeping([at < size for x in self.by_word.values() for at in range(len(x))])

    def where(self, mask: ArrayLike) -> "Lines":
        """The lines whose row of `table` is true in `mask`. A Series is aligned by its index."""
        places, chosen = self.places(), self.by_row("mask", mask)
        if chosen.dtype != bool or chosen.shape != (len(self),):
            raise InputError(
                f"mask is {chosen.dtype} of shape {chosen.shape}; give True or False for each of "
                f'the {len(self)} lines, such as lines.table.language == "en".'
            )
        return self.keeping(chosen[np.argsort(places)])

    def keeping(self, mask: ArrayLike) -> "Lines":
        """As `where`, for a mask in the order of `by_word`."""
        keep = iter(chosen := np.asarray(mask, bool))
        kept = {word: [x for x in lines if next(keep)] for word, lines in self.by_word.items()}
        lines = Lines(kept, self.files)
        if "table" in vars(self):
            # Any other index than 0, 1, … must stay, or a Series would align with other lines.
            numbered = self.table.index.equals(pd.RangeIndex(len(self)))
            table = self.table[chosen[self.places()]]
            lines.table = table.reset_index(drop=True) if numbered else table.copy()
        return lines

    def of_words(self, wanted: Callable[[WordLabel], bool]) -> "Lines":
        return Lines({word: x for word, x in self.by_word.items() if wanted(word)}, self.files)

    def rewritten(self, change: Callable[[Line], Line]) -> "Lines":
        return Lines({word: [*map(change, x)] for word, x in self.by_word.items()}, self.files)

    def by_row(self, name: str, values: ArrayLike | pd.DataFrame) -> Array:
        """In the order of `table`: by the index if the values have one, and else as they are."""
        if not isinstance(values, pd.Series | pd.DataFrame):
            return np.asarray(values)
        rows = self.table.index
        if values.index.equals(rows):
            if isinstance(values, pd.Series):  # its cells may be whole vectors
                return np.stack(values.tolist())
            return values.to_numpy()
        if values.index.has_duplicates or set(values.index) != set(rows):
            raise InputError(
                f"{name} has {len(values):,} rows whose index is not that of the {len(rows):,} of "
                "lines.table; make it from lines.table, or give an array in that table's order."
            )
        return self.by_row(name, values.loc[rows])

    def _keys(self) -> list[tuple[object, ...]]:
        words = self.by_word.items()
        return [(w.language, w.concept, w.lemma, *line) for w, lines in words for line in lines]

    def __iter__(self) -> Iterator[Line]:
        return (line for lines in self.by_word.values() for line in lines)

    def __len__(self) -> int:
        return sum(map(len, self.by_word.values()))

    def __repr__(self) -> str:
        return f"<{len(self):,} lines of {len(self.by_word)} words in {', '.join(self.languages)}>"


def _keys(table: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    return zip(*(table[name].tolist() for name in COLUMNS[1:]), strict=True)


def checked_lines(lines: object) -> Lines:
    if not isinstance(lines, Lines):
        raise InputError(
            f"lines is a {type(lines).__name__}; give what `mine` or `Lines.from_table` gives."
        )
    if not len(lines.places()):
        raise InputError("lines is empty; give at least one line.")
    return lines
