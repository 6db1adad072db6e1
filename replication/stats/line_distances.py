"""`LineDistances`: pairwise distances between lines, with the table that labels those lines.

The table's index holds the lines' row keys. Labels and a user's own square tables are aligned by
key, never by position, so the table may be sorted or cut.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial.distance import squareform

from replication._compute import Array
from replication.corpus.tables import aligned
from replication.errors import InputError, one_of
from replication.stats.abx import members
from replication.stats.halves import same_sentence

Labels = str | ArrayLike  # a column's name, a Series, or a label for each row

_MOST_LINES_IN_A_SQUARE = 20_000
# Of the largest distance: what rounding may leave between two mirror entries, or on the diagonal.
_ROUNDING = 1e-4


class LineDistances:
    """The distance between every two lines, or between those of each stratum only.

    `Diagrams.distances` makes them, and `told_apart` and `separation` test them.

    Attributes:
        table: The lines' labels and tokenization, with the index of `lines.table`. It may be
            sorted, cut or given new columns, but keeps its index.

    Examples:
        >>> import replication as rp
        >>> diagrams = rp.Encoder("mbert").diagrams(rp.mine("sample", ["en"], per_word=1))
        >>> diagrams.distances(heads=[(2, 7)])
        <55 distances between 11 lines>
    """

    def __init__(self, table: pd.DataFrame, condensed: Array, strata: Array | None = None) -> None:
        self.table, self._keys = table.copy(), row_keys(table)
        self.condensed = condensed  # in the order of scipy's pdist, one stratum after another
        self._strata = np.zeros(len(table), int) if strata is None else strata
        # The distance of lines i < j of one stratum is condensed[_start[i] + _rank[j]].
        self._start, self._rank = np.empty((2, len(table)), int)
        before = 0
        for rows in members(self._strata):
            self._rank[rows] = rank = np.arange(size := len(rows))
            self._start[rows] = before + rank * (2 * size - rank - 3) // 2 - 1
            before += size * (size - 1) // 2

    def places(self) -> Array:
        """Where the distances of each row of `table` are stored."""
        return look_up(self._keys, self.table)

    def among(self, places: Array) -> Array:
        """The distances of the lines stored at these rising places, in pdist order."""
        if len(set(self._strata[places])) > 1:
            raise InputError(
                "distances has only the pairs that share a value of its `within`, and this test "
                "needs others; give `diagrams.distances()` without `within`, or call `told_apart` "
                "with the same `within`."
            )
        starts, ranks = self._start[places], self._rank[places]
        rows = (self.condensed[start + ranks[at + 1 :]] for at, start in enumerate(starts))
        return np.concatenate([self.condensed[:0], *rows])

    @cached_property
    def matrix(self) -> pd.DataFrame:
        """The N × N DataFrame, by id and in the order of `table`. A pair not computed is NaN.

        Its `attrs["sentence"]` says which ids are of one sentence, which `told_apart` needs.

        Examples:
            >>> import replication as rp
            >>> diagrams = rp.Encoder("mbert").diagrams(rp.mine("sample", ["en"], per_word=1))
            >>> matrix = diagrams.distances(heads=[(2, 7)]).matrix
            >>> matrix.shape, matrix.index.name
            ((11, 11), 'id')
        """
        places, ids = self.places(), pd.Index(self.table["id"])
        if len(ids) > _MOST_LINES_IN_A_SQUARE:
            raise InputError(
                f"a matrix of {len(ids):,} lines is over the limit of {_MOST_LINES_IN_A_SQUARE:,}; "
                "give the distances themselves to `told_apart`."
            )
        square = np.full((len(ids), len(ids)), np.nan, self.condensed.dtype)
        for stratum in members(self._strata[places]):
            rows = stratum[np.argsort(places[stratum])]
            square[np.ix_(rows, rows)] = squareform(self.among(places[rows]), checks=False)
        matrix, order = pd.DataFrame(square, ids, ids, copy=False), np.argsort(places)
        sentence = same_sentence(self.table.iloc[order]).tolist()
        matrix.attrs["sentence"] = dict(zip(ids[order], sentence, strict=True))
        return matrix

    def __repr__(self) -> str:
        return f"<{len(self.condensed):,} distances between {len(self._strata):,} lines>"


def from_square(square: pd.DataFrame) -> LineDistances:
    """A user's own matrix, whose index levels become the table's columns.

    Its lines are stored in an order of their own, so that sorting it changes no draw. That of a
    `LineDistances.matrix` is the order that they had.
    """
    table, sentence = square.index.to_frame(), square.attrs.get("sentence", {})
    if sentence and "id" in table and "sentence" not in table:
        table["sentence"] = table["id"].map(sentence)
    known = {line: at for at, line in enumerate(sentence)}
    keys = [(known.get(line, 0), str(line)) for line in square.index]
    stored = table.iloc[sorted(range(len(keys)), key=keys.__getitem__)]
    condensed = squareform(square_of(square, "distances", stored.index), checks=False)
    distances = LineDistances(stored, condensed)
    distances.table = table
    return distances


def row_keys(table: pd.DataFrame) -> pd.DataFrame:
    """The table's index, with the ids that show whether a key still names the same line."""
    return table.filter(["id"]).copy()


def look_up(keys: pd.DataFrame, table: pd.DataFrame) -> Array:
    """The position among `keys` of each row of a table that may have been sorted or cut."""
    if table.index.is_unique and (found := keys.index.get_indexer(table.index)).min(initial=0) >= 0:
        ids = [name for name in keys if name in table]
        if np.array_equal(keys[ids].iloc[found], table[ids]):
            return found
    raise InputError(
        "table's index and ids no longer name its lines; sort it or drop rows if you like, "
        "but add no rows, and keep the index and the ids."
    )


def labels_of(table: pd.DataFrame, name: str, given: Labels) -> Array:
    """A label for each row of `table`. A Series is aligned by its index."""
    if isinstance(given, str):
        one_of(name, given, list(table.columns))
        given = table[given]
    given = aligned(name, given, table.index)
    values = np.asarray(given, dtype=object)  # or else a NaN among strings would become "nan"
    if values.shape != (len(table),):
        raise InputError(
            f"{name} has shape {values.shape}; name a column, or label each of {len(table)} lines."
        )
    if (missing := pd.isna(values)).any():
        raise InputError(
            f"{name} has no label for {_some(table.index[missing].tolist())}; "
            "label every line, or drop those rows."
        )
    return values


def square_of(table: pd.DataFrame, name: str, labels: "pd.Index[Any]") -> Array:
    """A table of distances as an array, with both axes in the order of `labels`. Gaps stay NaN."""
    for axis in table.index, table.columns:
        if odd := [*axis[axis.duplicated()], *set(axis) ^ set(labels)]:
            raise InputError(
                f"{name}: {_some(odd)} not once in every index and columns; give each row and its "
                "column a label of their own, and select those shared with .loc[shared, shared]."
            )
    try:
        values = table.to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} holds more than numbers ({error}); give distances.") from error
    square = values[np.ix_(table.index.get_indexer(labels), table.columns.get_indexer(labels))]
    if np.isinf(square).any():
        raise InputError(f"{name} has an infinite distance; give finite numbers.")
    np.fill_diagonal(square, np.nan_to_num(square.diagonal()))
    tolerance = _ROUNDING * np.nanmax(np.abs(square), initial=0)
    if not np.allclose(square, square.T, 0, tolerance, equal_nan=True):
        raise InputError(f"{name} has a gap or is not symmetric; give each pair's number twice.")
    if (np.abs(square.diagonal()) > tolerance).any():
        raise InputError(f"{name} is not 0 on its diagonal; give distances, not similarities.")
    return square


def _some(labels: Sequence[object]) -> str:
    named = sorted(map(repr, labels))
    return ", ".join(named[:10]) + (f" and {len(named) - 10:,} more" if named[10:] else "")
