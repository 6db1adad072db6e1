"""Word vectors, and the centroids and RDMs that are made from them."""

from functools import cached_property
from typing import TYPE_CHECKING, get_args

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from replication._compute import Array
from replication.errors import InputError
from replication.geometry.rdm import rdm
from replication.geometry.settings import Centring
from replication.interface.arguments import one_of
from replication.interface.labels import WordLabel
from replication.interface.lines import Lines

if TYPE_CHECKING:
    from replication.encoders.vectors import Block
    from replication.encoders.vectors import Vectors as StoredVectors


class Vectors:
    """A vector for each line's target. They are computed or read when first used."""

    def __init__(self, lines: Lines, stored: "StoredVectors") -> None:
        self.lines, self._stored = lines, stored

    @cached_property
    def values(self) -> Array:
        """(line, width), in the order of `lines.table`. A line that cannot be read has NaN."""
        self.compute()
        return np.concatenate([self.of(word)[0] for word in self._words])

    def centroids(self) -> pd.DataFrame:
        """Each word's mean vector, indexed by language, concept and word."""
        self.compute()
        rows = {}
        for word in self._words:
            vectors, pieces = self.of(word)
            if pieces.any():
                rows[word.language, word.concept, word.lemma] = vectors[pieces > 0].mean(0)
        if not rows:
            raise InputError("the encoder can read none of the lines; raise max_tokens.")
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
            square = squareform(rdm(words.to_numpy(), concept, centring), checks=False)
            found[str(language)] = pd.DataFrame(square, pd.Index(names, name="concept"), names)
        return found

    def compute(self) -> None:
        """Fill the cache with one load of the model, and keep nothing in memory."""
        self._stored.prepare(self._in_languages)

    def of(self, word: WordLabel) -> tuple[Array, Array]:
        """One word's vectors, and its number of pieces in each line: 0 if that cannot be read."""
        return self._stored.of(word.language, self.lines.by_word[word])

    def lines_to_encode(self) -> int:
        return sum(len(lines) for _, lines in self._stored.missing(self._in_languages))

    @property
    def _in_languages(self) -> "list[Block]":
        return [(word.language, lines) for word, lines in self.lines.by_word.items()]

    @property
    def _words(self) -> list[WordLabel]:
        return [word for word, lines in self.lines.by_word.items() if lines]
