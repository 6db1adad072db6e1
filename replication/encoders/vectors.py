"""Word vectors, and the centroids and RDMs that are made from them."""

from functools import cached_property
from typing import TYPE_CHECKING, Self, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from replication._compute import Array
from replication.corpus.kwic import Line
from replication.corpus.lines import Lines, WordLabel, checked_lines
from replication.errors import InputError, one_of
from replication.rsa import Centring
from replication.rsa.rdm import labelled, rdm

if TYPE_CHECKING:
    from replication.encoders.vector_cache import CachedVectors


class Vectors:
    """A vector for each line's target. An encoder's are computed or read when first used."""

    def __init__(
        self, lines: Lines, name: str, tokenizer: str, stored: "CachedVectors | None" = None
    ) -> None:
        self.lines, self.name, self.tokenizer, self._stored = lines, name, tokenizer, stored
        self._array: Array | None = None  # once there is one, everything is computed from it
        self._rows = np.arange(len(lines))  # of the array, for each line of `lines.by_word`

    @classmethod
    def from_array(
        cls,
        lines: Lines,
        array: ArrayLike | pd.DataFrame,
        name: str = "own",
        *,
        tokenizer: str | None = None,
    ) -> Self:
        """A row for each row of `lines.table`. A row that is all NaN is an unread line.

        They count as having a tokenizer of their own, unless `tokenizer` is an encoder's
        `tokenizer_id`, or a name that other arrays are given too.
        """
        vectors = cls(checked_lines(lines), str(name), tokenizer or f"that of {name}")
        vectors.values = array
        return vectors

    @property
    def values(self) -> Array:
        """(line, width), in the order of `lines.table`. A line that cannot be read has NaN."""
        places = self.lines.places()
        if self._array is None:
            self.compute()
            self._array = np.concatenate([self.of(word)[0] for word in self._words])
        if (self._rows[places] != np.arange(len(places))).any():
            self._array, self._rows = self._array[self._rows[places]], np.argsort(places)
        return self._array

    @values.setter
    def values(self, given: ArrayLike | pd.DataFrame) -> None:
        rows = np.argsort(self.lines.places())
        try:
            if np.ma.isMaskedArray(given):
                given = np.ma.asarray(given, float).filled(np.nan)
            array = self.lines.by_row("array", given).astype(np.float32, casting="same_kind")
        except InputError:
            raise
        except (TypeError, ValueError, RuntimeError) as error:
            raise InputError(f"array: {error}; give a dense array of real numbers.") from error
        if array.ndim != 2 or len(array) != len(rows) or array.shape[1] < 2:
            raise InputError(
                f"array has the shape {array.shape}; give a row of two or more numbers for each of "
                f"the {len(rows):,} rows of lines.table."
            )
        _read(array, np.arange(len(array)))
        self._array, self._rows = array, rows

    def centroids(self) -> pd.DataFrame:
        """Each word's mean vector, indexed by language, concept and word."""
        self.compute()
        rows = {}
        for word in self._words:
            vectors, pieces = self.of(word)
            if pieces.any():
                rows[word.language, word.concept, word.lemma] = vectors[pieces > 0].mean(0)
        if not rows:
            raise InputError(f"{self.name} can read none of the lines; raise max_tokens.")
        index = pd.MultiIndex.from_tuples(list(rows), names=["language", "concept", "word"])
        return pd.DataFrame(np.stack(list(rows.values())), index)

    def rdms(self, centring: Centring = "words") -> dict[str, pd.DataFrame]:
        """For each language, the cosine distances between its concepts.

        A concept is the mean of its words' centroids. `centring` first takes away the mean of the
        language's "words", or of its "concepts", or "none". A concept with no line is left out.
        """
        one_of("centring", centring, get_args(Centring))
        found = {}
        for language, words in self.centroids().groupby("language", sort=False):
            concept, names = pd.factorize(words.index.get_level_values("concept"))
            found[str(language)] = labelled(rdm(words.to_numpy(), concept, centring), list(names))
        return found

    def on(self, lines: Lines) -> "Vectors":
        """The vectors of these lines, which must be among its own, in whatever order."""
        if all(x == self.lines.by_word.get(word) for word, x in lines.by_word.items()):
            return self
        self.compute()
        found = []
        for word, wanted in lines.by_word.items():
            row = {line: at for at, line in enumerate(self.lines.by_word.get(word, ()))}
            if lacking := [line for line in wanted if line not in row]:
                raise InputError(
                    f"{self.name} has no vector of {word.lemma} in {lacking[0].text!r:.60}; "
                    "give vectors of the same lines."
                )
            found += [self.of(word)[0][[row[line] for line in wanted]]] if wanted else []
        array = np.concatenate(found)[lines.places()]
        return self.from_array(lines, array, self.name, tokenizer=self.tokenizer)

    def compute(self) -> None:
        """Fill the cache with one load of the model, and keep nothing in memory."""
        self.lines.places()
        if self._stored and self._array is None:
            self._stored.prepare(self._in_languages)

    def of(self, word: WordLabel) -> tuple[Array, Array]:
        """One word's vectors, and its number of pieces in each line: 0 if that cannot be read."""
        if self._array is None:
            assert self._stored is not None
            return self._stored.of(word.language, self.lines.by_word[word])
        rows = self._rows[self._starts[word] :][: len(self.lines.by_word[word])]
        return (vectors := self._array[rows]), _read(vectors, rows).astype(int)

    def lines_to_encode(self) -> int:
        assert self._stored is not None
        return sum(len(lines) for _, lines in self._stored.missing(self._in_languages))

    @property
    def _in_languages(self) -> list[tuple[str, list[Line]]]:
        return [(word.language, lines) for word, lines in self.lines.by_word.items()]

    @cached_property
    def _starts(self) -> dict[WordLabel, int]:
        sizes = [0, *map(len, self.lines.by_word.values())]
        return dict(zip(self.lines.by_word, np.cumsum(sizes), strict=False))

    @property
    def _words(self) -> list[WordLabel]:
        return [word for word, lines in self.lines.by_word.items() if lines]

    def __repr__(self) -> str:
        return f"<vectors of {len(self.lines):,} lines from {self.name}>"


def _read(vectors: Array, rows: Array) -> Array:
    read = np.asarray(np.isfinite(vectors).all(1))
    if (broken := ~np.isnan(vectors[~read]).all(1)).any():
        raise InputError(
            f"array, row {rows[~read][broken][0]}, is partly NaN or infinite; mend it, or make it "
            "all NaN to leave its line out."
        )
    return read
