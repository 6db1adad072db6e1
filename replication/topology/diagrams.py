"""Persistence diagrams of attention heads, and the distances between lines that they give."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from pandas.api.types import is_hashable

from replication._compute import Array
from replication._storage.cache import digest
from replication._terminal import say
from replication.errors import InputError, one_of, whole_number
from replication.stats.abx import members
from replication.stats.line_distances import Labels, LineDistances, Tabled, labels_of

if TYPE_CHECKING:
    from replication.encoders.diagram_cache import HeadDiagrams
    from replication.encoders.settings import CrossCheck

MAX_PAIRS = 40_495_500  # those of 9,000 lines
METRICS = ("wasserstein", "bottleneck", "wasserstein-1")


class Diagrams(Tabled):
    """Every head's diagrams for every line, computed or read from the cache when first used."""

    def __init__(
        self,
        table: pd.DataFrame,
        readable: Array,
        stored: "HeadDiagrams",
        crosschecks: "dict[str, CrossCheck]",
        order: "pd.Index[Any]",
    ) -> None:
        """`table` is in the order of `stored`, and is shown in `order`, that of `lines.table`."""
        super().__init__(table[readable])
        self.table = self.table.loc[order[order.isin(self.table.index)]]
        self.stored, self._crosschecks = stored, crosschecks
        self._checkpoint = stored.model.checkpoint
        if dropped := int((~readable).sum()):
            say(f"{dropped} line(s) cannot be read within max_tokens, and have no diagrams")

    def __getitem__(self, place: tuple[Hashable, int, int]) -> tuple[Array, Array]:
        """`diagrams[line, layer, head]` is (H0, H1), each as (birth, death) rows.

        The line is a label in the index of `lines.table`, or an id. Layers and heads count from 0.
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
        within: Labels | None = None,
    ) -> LineDistances:
        """The mean over all heads, or over the (layer, head) pairs in `heads`.

        `dim` is 0 for components and 1 for loops. The metrics are those of `distance_matrix`.
        With `within`, such as "tokens", only the pairs that agree in that column are computed.
        """
        rows = np.argsort(self.places())  # as stored, so that a sorted table finds the same cache
        condensed = self.condensed([(metric, dim)], rows, heads, within=within)[0]
        distances = LineDistances(self.table.iloc[rows], condensed, self._strata(within)[rows])
        distances.table = self.table.copy()
        return distances

    def condensed(
        self,
        measures: Sequence[tuple[str, int]],
        rows: Array | None = None,
        heads: Iterable[tuple[int, int]] | None = None,
        label: str = "all lines",
        within: Labels | None = None,
    ) -> Array:
        """(measure, pair) distances for several (metric, dim) at once, among `rows` of `table`.

        The pairs are in pdist order or, with `within`, in that of `stats.abx.equal_pairs`.
        """
        from replication.encoders.diagram_cache import head_average
        from replication.topology.distances import Metric

        for metric, dim in measures:
            one_of("metric", metric, METRICS)
            one_of("dim", dim, (0, 1))
        blocks = self._blocks(np.arange(len(self.table)) if rows is None else rows, within)
        chosen = [(Metric(metric), int(dim)) for metric, dim in measures]
        numbers = [] if heads is None else self._heads(heads)
        distances, check = head_average(self.stored, blocks, chosen, label, numbers)
        lines = [block.tolist() for block in blocks]
        self._crosschecks[digest(self.stored.identity, *lines, chosen, numbers)] = check
        return distances

    def remaining(self, measures: Sequence[tuple[str, int]]) -> tuple[int, int]:
        """How many lines, and how many heads, `condensed` would still have to compute."""
        from replication.encoders.diagram_cache import distances_entry
        from replication.topology.distances import Metric

        chosen = [(Metric(metric), dim) for metric, dim in measures]
        entry = distances_entry(self.stored, [self.places()], chosen)
        saved = self.stored.model.cache.get(entry) or {"done": 0}
        return self.stored.missing_lines(), self.stored.heads - saved["done"]

    def _strata(self, within: Labels | None) -> Array:
        if within is None:
            return np.zeros(len(self.table), int)
        return pd.factorize(labels_of(self.table, "within", within), sort=True)[0]

    def _blocks(self, rows: Array, within: Labels | None) -> list[Array]:
        """The stored lines of each stratum that has a pair."""
        places = self.places()[rows]
        blocks = [places[each] for each in members(self._strata(within)[rows]) if len(each) > 1]
        pairs = sum(len(block) * (len(block) - 1) // 2 for block in blocks)
        if not 1 <= pairs <= MAX_PAIRS:
            raise InputError(
                f"the {len(rows):,} lines make {pairs:,} pairs to compare, and there may be 1 to "
                f"{MAX_PAIRS:,}; give {'fewer' if pairs else 'more'} lines, or another `within`."
            )
        return blocks

    def _row(self, line: Hashable) -> int:
        for names in self.table.index, pd.Index(self.table["id"]):
            if is_hashable(line) and line in names:
                return int(np.ravel(self.places()[names.get_loc(line)])[0])
        raise InputError(f"line {line!r} has no diagrams; give one that `diagrams.table` has.")

    def _head(self, layer: object, head: object) -> int:
        layers, heads = self._checkpoint.layers, self._checkpoint.heads
        first = whole_number("layer", layer, 0, layers - 1) * heads
        return first + whole_number("head", head, 0, heads - 1)

    def _heads(self, heads: Iterable[tuple[int, int]]) -> list[int]:
        pairs = list(heads) if np.iterable(heads) else []
        if not pairs or any(np.shape(pair) != (2,) for pair in pairs):
            raise InputError(f"heads is {heads!r}; give (layer, head) pairs, such as [(2, 7)].")
        return sorted({self._head(*pair) for pair in pairs})
