"""The geometry paper's values."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import pandas as pd

from replication._compute import Array
from replication._storage.files import read_toml
from replication._storage.paths import CLAIMS
from replication.authoring import Value
from replication.geometry.cells import Cells

DATA = CLAIMS / "geometry" / "published"
TEXT = read_toml(DATA / "text.toml")


@cache
def figure2() -> pd.DataFrame:
    """The correlations between its 30 RDMs, labelled such as "en/mbert"."""
    return pd.read_csv(DATA / "geometry-figure2.csv").set_index("cell")


class PublishedGeometry:
    """The geometry paper's values for the cells of a run, where it has them all."""

    def __init__(
        self, cells: Sequence[tuple[str, str]], families: Sequence[str], words: int
    ) -> None:
        self.matrix = figure2()
        names = [f"{language}/{encoder}" for language, encoder in cells]
        self.shared = [name for name in names if name in self.matrix.index]
        encoders = list(dict.fromkeys(name.split("/")[1] for name in self.matrix.index))
        self._whole = Cells.of(len(self.matrix) // len(encoders), encoders), self.matrix.to_numpy()
        self.has_all_cells = self.shared == names
        self._same = self._whole
        if self.has_all_cells:
            self._same = Cells.of(len(names) // len(families), families), self.rho(names)
        self.cells = len(self._same[1])
        self._lines = words * TEXT["lines_per_word"]

    def rho(self, names: list[str]) -> Array:
        return self.matrix.loc[names, names].to_numpy()

    def of(self, statistic: Callable[[Cells, Array], Array]) -> Value:
        same, whole = float(statistic(*self._same)), float(statistic(*self._whole))
        differs = self.cells != len(self.matrix)
        return Value(value=same, n=self._lines, whole_grid=whole if differs else None)

    def english_pair(self) -> Value:
        lines = len(TEXT["concepts"]) * TEXT["lines_per_word"]
        return Value(value=self.rho(["en/mbert", "en/xlmr-base"])[0, 1], n=lines)

    def mmbert_lead(self) -> Value:
        own = self.has_all_cells and any(name.endswith("/mmbert") for name in self.shared)
        names = self.shared if own else list(self.matrix.index)
        grid, rho = self._same if own else self._whole
        lead = grid.lead_over(rho, np.array([name.endswith("/mmbert") for name in names]))
        return Value(value=float(lead), n=self._lines)
