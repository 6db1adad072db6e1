"""Lines of text, each with one target word."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from replication._storage.cache import Cache
from replication._terminal.progress import say
from replication.corpus.kwic import Line
from replication.corpus.records import FileRead
from replication.corpus.settings import Sources
from replication.errors import InputError, UnavailableError
from replication.interface.arguments import one_of, whole_number
from replication.interface.labels import WordLabel

MAX_LINES_PER_WORD = 10_000
_COLUMNS = ["id", "language", "concept", "word", "text", "start", "end"]


class Lines:
    """Lines of text, each with one target word. A word's lines are together, in random order."""

    def __init__(
        self,
        by_word: Mapping[WordLabel, Sequence[Line]],
        files: Mapping[str, list[FileRead]] | None = None,
    ) -> None:
        self.by_word = {word: list(lines) for word, lines in by_word.items()}
        self.files = dict(files or {})  # for each language, what was read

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
        rows = [
            (line.id, word.language, word.concept, word.lemma, *line)
            for word, lines in self.by_word.items()
            for line in lines
        ]
        return pd.DataFrame(rows, columns=_COLUMNS)

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(word.language for word in self.by_word))

    def first(self, per_word: int) -> "Lines":
        """A smaller random sample: the same as mining with this `per_word`."""
        size = whole_number("per_word", per_word, 1, MAX_LINES_PER_WORD)
        return Lines({word: lines[:size] for word, lines in self.by_word.items()}, self.files)

    def where(self, mask: ArrayLike) -> "Lines":
        """The lines whose row of `table` is true in `mask`."""
        chosen = np.asarray(mask)
        if chosen.dtype != bool or chosen.shape != (len(self),):
            raise InputError(
                f"mask is {chosen.dtype} of shape {chosen.shape}; give True or False for each of "
                f'the {len(self)} lines, such as lines.table.language == "en".'
            )
        keep = iter(chosen)
        kept = {word: [x for x in lines if next(keep)] for word, lines in self.by_word.items()}
        return Lines(kept, self.files)

    def __iter__(self) -> Iterator[Line]:
        return (line for lines in self.by_word.values() for line in lines)

    def __len__(self) -> int:
        return sum(map(len, self.by_word.values()))

    def __repr__(self) -> str:
        return f"<{len(self):,} lines of {len(self.by_word)} words in {', '.join(self.languages)}>"
