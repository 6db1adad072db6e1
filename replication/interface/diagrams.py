"""Persistence diagrams of attention heads, and the distances between lines that they give."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from replication._compute import Array
from replication._storage.cache import digest
from replication._terminal.progress import say
from replication.errors import InputError
from replication.interface.arguments import one_of, whole_number

if TYPE_CHECKING:
    from replication.encoders.diagrams import HeadDiagrams
    from replication.encoders.records import CrossCheck

MAX_MATRIX_LINES = 9_000
METRICS = ("wasserstein", "bottleneck", "wasserstein-1")


@dataclass(frozen=True, eq=False, repr=False)
class LineDistances:
    """The distance between every two lines."""

    table: pd.DataFrame  # a row for each line: its labels, and how it is tokenized
    condensed: Array  # in the order of scipy's pdist

    @cached_property
    def matrix(self) -> pd.DataFrame:
        """N × N, labelled by the lines' ids."""
        ids = pd.Index(self.table["id"])
        return pd.DataFrame(squareform(self.condensed, checks=False), ids, ids)

    def __repr__(self) -> str:
        return f"<distances between {len(self.table):,} lines>"


class Diagrams:
    """Every head's diagrams for every line, computed or read from the cache when first used."""

    def __init__(
        self,
        table: pd.DataFrame,
        readable: Array,
        stored: "HeadDiagrams",
        crosschecks: "dict[str, CrossCheck]",
    ) -> None:
        self.table = table[readable]  # it keeps the row numbers of `lines.table`
        self.stored, self._crosschecks, self._lines = stored, crosschecks, len(table)
        self._checkpoint = stored.model.checkpoint
        if dropped := int((~readable).sum()):
            say(f"{dropped} line(s) cannot be read within max_tokens, and have no diagrams")

    def __getitem__(self, place: tuple[int | str, int, int]) -> tuple[Array, Array]:
        """`diagrams[line, layer, head]` is (H0, H1), each as (birth, death) rows.

        The line is a row number of `lines.table` or an id. Layers and heads count from 0.
        """
        if not isinstance(place, tuple) or len(place) != 3:
            raise InputError(f"the index is {place!r}; give diagrams[line, layer, head].")
        rows, head = np.array([self._row(place[0])]), self._head(*place[1:])
        h0, h1 = (self.stored.of(head, dim, rows)[0].astype(np.float64) for dim in (0, 1))
        return h0[np.lexsort(h0.T[::-1])], h1[np.lexsort(h1.T[::-1])]

    def distances(
        self,
        metric: str = "wasserstein",
        dim: int = 1,
        heads: Iterable[tuple[int, int]] | None = None,
    ) -> LineDistances:
        """The mean over all heads, or over the (layer, head) pairs in `heads`.

        `dim` is 0 for components and 1 for loops. The metrics are those of `distance_matrix`.
        """
        return LineDistances(self.table, self.condensed([(metric, dim)], heads=heads)[0])

    def condensed(
        self,
        measures: Sequence[tuple[str, int]],
        rows: Array | None = None,
        heads: Iterable[tuple[int, int]] | None = None,
        label: str = "all lines",
    ) -> Array:
        """(measure, pair) distances for several (metric, dim) at once, among `rows` of `table`."""
        from replication.encoders.head_distances import head_average
        from replication.topology.distances import Metric

        for metric, dim in measures:
            one_of("metric", metric, METRICS)
            one_of("dim", dim, (0, 1))
        rows = np.arange(len(self.table)) if rows is None else rows
        if not 2 <= len(rows) <= MAX_MATRIX_LINES:
            raise InputError(f"there are {len(rows):,} lines; give 2 to {MAX_MATRIX_LINES:,}.")
        chosen = [(Metric(metric), int(dim)) for metric, dim in measures]
        numbers = [] if heads is None else self._heads(heads)
        distances, check = head_average(self.stored, rows, chosen, label, numbers)
        self._crosschecks[digest(self.stored.identity, rows.tolist(), chosen, numbers)] = check
        return distances

    def remaining(self, measures: Sequence[tuple[str, int]]) -> tuple[int, int]:
        """How many lines, and how many heads, `condensed` would still have to compute."""
        from replication.encoders.head_distances import distances_entry
        from replication.topology.distances import Metric

        chosen = [(Metric(metric), dim) for metric, dim in measures]
        entry = distances_entry(self.stored, np.arange(len(self.table)), chosen)
        saved = self.stored.model.cache.get(entry) or {"done": 0}
        return self.stored.missing_lines(), self.stored.heads - saved["done"]

    def _row(self, line: int | str) -> int:
        if isinstance(line, str):
            found = np.flatnonzero(self.table["id"] == line)
        else:
            number = whole_number("line", line, 0, self._lines - 1)
            found = np.flatnonzero(self.table.index == number)
        if not len(found):
            raise InputError(f"line {line!r} has no diagrams; give one that `diagrams.table` has.")
        return int(found[0])

    def _head(self, layer: object, head: object) -> int:
        layers, heads = self._checkpoint.layers, self._checkpoint.heads
        first = whole_number("layer", layer, 0, layers - 1) * heads
        return first + whole_number("head", head, 0, heads - 1)

    def _heads(self, heads: Iterable[tuple[int, int]]) -> list[int]:
        pairs = list(heads) if np.iterable(heads) else []
        if not pairs or any(np.shape(pair) != (2,) for pair in pairs):
            raise InputError(f"heads is {heads!r}; give (layer, head) pairs, such as [(2, 7)].")
        return sorted({self._head(*pair) for pair in pairs})
