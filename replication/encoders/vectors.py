"""`Vectors`: a contextual embedding of each line's target word, from an encoder or from an array.

A word's centroid is the mean of its vectors, and a language's representational dissimilarity
matrix (RDM) holds the cosine distances between its concepts' centroids.
"""

from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from replication._compute import Array
from replication._terminal import say
from replication.corpus.lines import Lines, WordLabel, checked_lines
from replication.corpus.tables import aligned
from replication.errors import InputError, one_of
from replication.rsa import Centring
from replication.rsa.rdm import labelled, rdm

if TYPE_CHECKING:
    from replication.encoders.vector_cache import CachedVectors


class Vectors:
    """A vector for each line's target. An encoder's are computed or read when first used.

    `Encoder.vectors` and `Vectors.from_array` make them.

    Attributes:
        lines: The lines whose targets they embed.
        name: What results call their source, such as "mbert".

    Examples:
        >>> import replication as rp
        >>> rp.Encoder("mbert").vectors(rp.mine("sample", ["en"], per_word=2))
        <vectors of 22 lines from mbert>
    """

    def __init__(
        self, lines: Lines, name: str, tokenizer: str, stored: "CachedVectors | None" = None
    ) -> None:
        self.lines, self.name, self.tokenizer, self._stored = lines, name, tokenizer, stored
        self._array: Array | None = None  # once there is one, everything is computed from it
        self._rows = np.arange(len(lines))  # of the array, for each line in sampling order

    @classmethod
    def from_array(
        cls,
        lines: Lines,
        array: ArrayLike | pd.DataFrame,
        name: str = "own",
        *,
        tokenizer: str | None = None,
    ) -> Self:
        """Your own embeddings, which can stand wherever an encoder does in `grid`.

        Args:
            lines: The lines whose targets they embed.
            array: A row for each row of `lines.table`. A DataFrame, or a Series of arrays, is
                aligned by its index. A row that is all NaN or all 0 is an unread line, which is
                left out and counted.
            name: What results call them.
            tokenizer: An encoder's `tokenizer_id`, or a name that other arrays are given too. By
                default they count as having a tokenizer of their own.

        Returns:
            The vectors, as float32.

        Examples:
            >>> import numpy as np
            >>> import replication as rp
            >>> lines = rp.mine("sample", ["en"], per_word=2)
            >>> array = np.random.default_rng(0).normal(size=(len(lines), 300))
            >>> rp.Vectors.from_array(lines, array, "fasttext")
            <vectors of 22 lines from fasttext>
        """
        vectors = cls(checked_lines(lines), str(name), tokenizer or f"that of {name}")
        vectors.values = array
        return vectors

    @property
    def values(self) -> Array:
        """The (line, width) array, in the order of `lines.table`. An unread line is all NaN.

        It may be edited or assigned, and later results follow it.
        """
        order = self.lines.order()
        if self._array is None:
            self.compute()
            self._array = np.concatenate([self.of(word)[0] for word in self._words])
        if not np.array_equal(self._rows, order):  # the table has been sorted
            self._array, self._rows = self._array[self._rows[np.argsort(order)]], order
        return self._array

    @values.setter
    def values(self, given: ArrayLike | pd.DataFrame) -> None:
        order = self.lines.order()
        array = _floats(aligned("array", given, self.lines.table.index))
        if array.ndim != 2 or len(array) != len(order) or array.shape[1] < 2:
            rows = self.lines.rows
            raise InputError(
                f"array has the shape {array.shape}; give a row of two or more numbers for each of "
                f"the {len(order):,} rows of lines.table{f' ({rows})' if rows else ''}."
            )
        if (zero := ~array.any(1)).any():  # as spaCy gives for a word that it does not know
            say(f"{self.name}: {zero.sum():,} of {len(array):,} vectors are all 0, and so unread")
            array[zero] = np.nan
        _is_read(array, np.arange(len(array)))
        self._array, self._rows = array, order

    def centroids(self) -> pd.DataFrame:
        """Each word's mean vector, over the lines that were read.

        Returns:
            A row for each word, indexed by `language`, `concept` and `word`.

        Examples:
            >>> import replication as rp
            >>> vectors = rp.Encoder("mbert").vectors(rp.mine("sample", ["ru"], per_word=2))
            >>> [word for _, concept, word in vectors.centroids().index if concept == "blue"]
            ['синий', 'голубой']
        """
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
        """Each language's RDM: the cosine distances between its concepts.

        A concept is the mean of its words' centroids. One with no line is left out.

        Args:
            centring: Whose mean is subtracted first: that of the language's "words", that of its
                "concepts", or "none".

        Returns:
            By language, a square DataFrame with the concepts on both axes.

        Examples:
            >>> import replication as rp
            >>> vectors = rp.Encoder("mbert").vectors(rp.mine("sample", ["en"], per_word=2))
            >>> rdm = vectors.rdms()["en"]
            >>> rdm.shape, float(rdm.loc["red", "red"])
            ((11, 11), 0.0)
        """
        one_of("centring", centring, get_args(Centring))
        found, table = {}, self.lines.in_order()
        for language, words in self.centroids().groupby("language", sort=False):
            concept, names = pd.factorize(words.index.get_level_values("concept"))
            square = labelled(rdm(words.to_numpy(), concept, centring), list(names))
            # By these, `Grid.carried_by` knows an RDM that is made from the grid's own lines.
            square.attrs["lines"] = " ".join(table["id"][table["language"] == language])
            found[str(language)] = square
        return found

    # What follows is for the package's own use.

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
        array = np.concatenate(found)[np.argsort(lines.order())]
        return self.from_array(lines, array, self.name, tokenizer=self.tokenizer)

    def compute(self) -> None:
        """Fill the cache with one load of the model, and keep nothing in memory."""
        if self._stored and self._array is None:
            self._stored.prepare((word.language, x) for word, x in self.lines.by_word.items())

    def of(self, word: WordLabel) -> tuple[Array, Array]:
        """One word's vectors, and its number of pieces in each line: 0 if that cannot be read.

        An array holds no piece counts, so once there is one, every line that was read has 1.
        """
        if self._array is None:
            assert self._stored is not None
            return self._stored.of(word.language, self.lines.by_word[word])
        rows = self._rows[self._starts[word] :][: len(self.lines.by_word[word])]
        return (vectors := self._array[rows]), _is_read(vectors, rows).astype(int)

    @cached_property
    def _starts(self) -> dict[WordLabel, int]:
        sizes = [0, *map(len, self.lines.by_word.values())]
        return dict(zip(self.lines.by_word, np.cumsum(sizes), strict=False))

    @property
    def _words(self) -> list[WordLabel]:
        return [word for word, lines in self.lines.by_word.items() if lines]

    def __repr__(self) -> str:
        return f"<vectors of {len(self.lines):,} lines from {self.name}>"


def _floats(given: Any) -> Array:
    """A float32 copy. Masked and missing values, and a Series' missing arrays, become NaN."""
    try:
        if np.ma.isMaskedArray(given):
            given = np.ma.asarray(given, float).filled(np.nan)
        array = np.asarray(given)
        if array.dtype == object and array.ndim == 1:  # each cell is a vector
            there = ~pd.isna(array)
            cells = np.stack(array[there].tolist())
            array = np.full((len(there), *cells.shape[1:]), np.nan, np.float32)
            array[there] = cells
        elif array.dtype == object and array.ndim == 2:  # nullable or Arrow columns
            array = np.where(pd.isna(array), np.nan, array).astype(float)
        return array.astype(np.float32, casting="same_kind")
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"array: {error}; give a dense array of real numbers.") from error


def _is_read(vectors: Array, rows: Array) -> Array:
    """False for a vector that is all NaN or all 0. `rows` are their numbers, for the message."""
    finite = np.isfinite(vectors).all(1)
    if (broken := ~np.isnan(vectors[~finite]).all(1)).any():
        raise InputError(
            f"array, row {rows[~finite][broken][0]}, is partly NaN or infinite; mend it, or make "
            "it all NaN to leave its line out."
        )
    return np.asarray(finite & vectors.any(1))
