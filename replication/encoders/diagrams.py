"""`Diagrams`: each attention head's persistence diagrams for some lines, labelled by line.

The distance between two lines is that between their diagrams, averaged over heads. `by_head`
tests each head on its own.
"""

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from pandas.api.types import is_hashable

from replication._compute import Array
from replication.errors import InputError, one_of, whole_number
from replication.stats.abx import members
from replication.stats.effect import table as effect_table
from replication.stats.groups import NAME, abx_effects, checked_draws
from replication.stats.line_distances import Labels, LineDistances, labels_of, look_up, row_keys
from replication.stats.permutation import benjamini_hochberg
from replication.topology.distances import METRICS

if TYPE_CHECKING:
    from replication.encoders.diagram_cache import HeadDiagrams

MAX_PAIRS = 40_495_500  # those of 9,000 lines


class Diagrams:
    """Every head's diagrams for every line, computed or read from the cache when first used.

    `Encoder.diagrams` makes them.

    Attributes:
        table: The rows of `lines.table` that could be read, with their tokenization. It may be
            sorted, cut or given new columns, but keeps its index.

    Examples:
        >>> import replication as rp
        >>> diagrams = rp.Encoder("mbert").diagrams(rp.mine("sample", ["en"], per_word=1))
        >>> len(diagrams.table), "tokens" in diagrams.table
        (11, True)
    """

    def __init__(self, table: pd.DataFrame, order: Array, stored: "HeadDiagrams") -> None:
        # `order` gives the position in `table` of each stored line.
        self.table, self.stored, self._keys = table.copy(), stored, row_keys(table.iloc[order])

    def __getitem__(self, place: tuple[Hashable, int, int]) -> tuple[Array, Array]:
        """One head's persistence diagrams for one line: `diagrams[line, layer, head]`.

        Args:
            place: The line, as a label in the index of `lines.table` or as an id; the layer; and
                the head. Layers and heads count from 0. A label is not a position: after
                `Lines.where`, the first line is `diagrams.table.index[0]`.

        Returns:
            H0 (components) and H1 (loops), each as sorted (birth, death) rows.

        Examples:
            >>> import replication as rp
            >>> diagrams = rp.Encoder("mbert").diagrams(rp.mine("sample", ["en"], per_word=1))
            >>> line = diagrams.table.index[0]
            >>> h0, h1 = diagrams[line, 2, 7]
            >>> bool(len(h0) == diagrams.table.tokens[line] - 1)  # all but one join another
            True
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
        """Wasserstein or bottleneck distances between the lines' diagrams, averaged over heads.

        Args:
            metric: "wasserstein" (of order 2), "wasserstein-1" or "bottleneck".
            dim: The homology dimension: 0 for components, and 1 for loops.
            heads: The (layer, head) pairs to average over. By default, all.
            within: A column such as "tokens", or a label for each line. Only the pairs of lines
                that agree in it are computed.

        Returns:
            The distances, with a copy of `table`.

        Examples:
            >>> import replication as rp
            >>> diagrams = rp.Encoder("mbert").diagrams(rp.mine("sample", ["en"], per_word=1))
            >>> diagrams.distances("bottleneck", heads=[(2, 7)]).matrix.shape
            (11, 11)
        """
        # In stored order, so that a sorted table finds the same entry in the cache.
        rows = np.argsort(look_up(self._keys, self.table))
        condensed = self.condensed([(metric, dim)], rows, heads, within=within)[0]
        distances = LineDistances(self.table.iloc[rows], condensed, self._strata(within)[rows])
        distances.table = self.table.copy()
        return distances

    def by_head(
        self,
        by: Labels = "language",
        dim: int = 1,
        *,
        metric: str = "wasserstein",
        within: Labels | None = "tokens",
        permutations: int = 10_000,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Each head's ABX accuracy at equal length: which heads tell the groups apart.

        A row is what `told_apart` gives on that head's own distances, and chance is .5.

        Args:
            by: The groups: a column of `table`, a Series with its index, or a label for each line.
            dim: The homology dimension: 0 for components, and 1 for loops.
            metric: The distance between diagrams, as in `distances`.
            within: What is held fixed, given like `by`. By default it is the length in tokens.
            permutations: How often to shuffle the groups. A head that alone differs can reach
                q ≤ .05 only with 20 shuffles for each of the encoder's heads.
            seed: Fixes the shuffles, which all heads share.

        Returns:
            A row for each (layer, head), counted from 0. `estimate` is the accuracy. `low` and
            `high` are its 95% interval, which needs five lengths and is NaN otherwise. `p` is
            one-sided, and `q` is p adjusted over all heads by Benjamini and Hochberg's method.
            Where nothing differs, up to a tenth of the intervals lie wholly below .5.

        Examples:
            >>> import replication as rp
            >>> diagrams = rp.Encoder("mbert").diagrams(rp.mine("sample", ["en", "es"], per_word=3))
            >>> heads = diagrams.by_head(by="language", dim=1, permutations=99)
            >>> len(heads), list(heads.index.names), list(heads)
            (144, ['layer', 'head'], ['estimate', 'low', 'high', 'p', 'q'])
        """
        measure, order = _measure(metric, dim), np.argsort(look_up(self._keys, self.table))

        def each_head(strata: list[Array]) -> Iterable[Array]:
            return self.stored.each_head(self._paired(strata), measure)

        draws = checked_draws(seed, permutations)
        effects = abx_effects(self.table, order, each_head, by, within, NAME, draws)
        found = effect_table(dict(zip(np.ndindex(self.stored.shape), effects, strict=True)))
        found = found[["estimate", "low", "high", "p"]].rename_axis(["layer", "head"])
        return found.assign(q=benjamini_hochberg(found["p"].to_numpy()))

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
        chosen = [_measure(*each) for each in measures]
        rows = np.arange(len(self.table)) if rows is None else rows
        strata = self._paired([rows[each] for each in members(self._strata(within)[rows])])
        numbers = [] if heads is None else self._heads(heads)
        return self.stored.head_average(strata, chosen, label, numbers)

    def _strata(self, within: Labels | None) -> Array:
        if within is None:
            return np.zeros(len(self.table), int)
        return pd.factorize(labels_of(self.table, "within", within), sort=True)[0]

    def _paired(self, strata: list[Array]) -> list[Array]:
        """From each stratum's rows of `table`, the stored lines of those that have a pair."""
        places, lines = look_up(self._keys, self.table), sum(map(len, strata))
        paired = [places[rows] for rows in strata if len(rows) > 1]
        pairs = sum(len(each) * (len(each) - 1) // 2 for each in paired)
        if not 1 <= pairs <= MAX_PAIRS:
            raise InputError(
                f"the {lines:,} lines make {pairs:,} pairs to compare, and there may be 1 to "
                f"{MAX_PAIRS:,}; give {'fewer' if pairs else 'more'} lines, or another `within`."
            )
        return paired

    def _row(self, line: Hashable) -> int:
        for names in self.table.index, pd.Index(self.table["id"]):
            if is_hashable(line) and line in names:
                return int(np.ravel(look_up(self._keys, self.table)[names.get_loc(line)])[0])
        raise InputError(
            f"line {line!r} has no diagrams; give an id or an index label of `diagrams.table`, "
            "such as `diagrams.table.index[0]` for the first. Lines keep their labels when others "
            "are dropped, as by `where`."
        )

    def _head(self, layer: object, head: object) -> int:
        layers, heads = self.stored.shape
        first = whole_number("layer", layer, 0, layers - 1) * heads
        return first + whole_number("head", head, 0, heads - 1)

    def _heads(self, heads: Iterable[tuple[int, int]]) -> list[int]:
        pairs = list(heads) if np.iterable(heads) else []
        if not pairs or any(np.shape(pair) != (2,) for pair in pairs):
            raise InputError(f"heads is {heads!r}; give (layer, head) pairs, such as [(2, 7)].")
        return sorted({self._head(*pair) for pair in pairs})


def _measure(metric: str, dim: int) -> tuple[str, int]:
    one_of("metric", metric, METRICS)
    one_of("dim", dim, (0, 1))
    return metric, int(dim)
