"""The papers' values."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from replication._compute import Array
from replication._storage.files import Strict, read_toml
from replication._storage.paths import DATA
from replication.geometry.grid import Grid

TEXT = read_toml(DATA / "published" / "text.toml")
FERTILITY_SLACK = 0.1


class Cell(NamedTuple):
    """A metric and a homology dimension."""

    metric: str
    dim: int

    def __str__(self) -> str:
        return f"{self.metric.capitalize()} H{self.dim}"


METRICS = ("wasserstein", "bottleneck")
CELLS = tuple(Cell(metric, dim) for metric in METRICS for dim in (0, 1))
H0, H1 = CELLS[0::2], CELLS[1::2]
TRIPLES = ("triples-siniy", "triples-goluboy")  # Table 1's rows for the first and second blue


class Value(Strict):
    value: float | None = None
    range: tuple[float, float] | None = None
    n: int | None = None  # lines behind it
    z: float | None = None
    p: float | None = None
    whole_grid: float | None = None  # the paper's own figure, when `value` is for fewer cells


@cache
def table(name: str) -> pd.DataFrame:
    return pd.read_csv(DATA / "published" / f"{name}.csv")


def _row(name: str, **keys: object) -> Any:
    rows = table(name)
    return rows[(rows[list(keys)] == pd.Series(keys)).all(axis=1)].iloc[0]


class PublishedGeometry:
    """The geometry paper's values for the cells of a run, where it has them all."""

    def __init__(
        self, cells: Sequence[tuple[str, str]], families: Sequence[str], words: int
    ) -> None:
        self.matrix = table("geometry-figure2").set_index("cell")
        names = [f"{language}/{encoder}" for language, encoder in cells]
        self.shared = [name for name in names if name in self.matrix.index]
        encoders = list(dict.fromkeys(name.split("/")[1] for name in self.matrix.index))
        self._whole = Grid.of(len(self.matrix) // len(encoders), encoders), self.matrix.to_numpy()
        self.has_all_cells = self.shared == names
        self._same = self._whole
        if self.has_all_cells:
            self._same = Grid.of(len(names) // len(families), families), self.rho(names)
        self.cells = len(self._same[1])
        self._lines = words * TEXT["geometry"]["lines_per_word"]

    def rho(self, names: list[str]) -> Array:
        return self.matrix.loc[names, names].to_numpy()

    def of(self, statistic: Callable[[Grid, Array], Array]) -> Value:
        same, whole = float(statistic(*self._same)), float(statistic(*self._whole))
        differs = self.cells != len(self.matrix)
        return Value(value=same, n=self._lines, whole_grid=whole if differs else None)

    def english_pair(self) -> Value:
        return Value(value=self.rho(["en/mbert", "en/xlmr-base"])[0, 1], n=self._lines)

    def mmbert_lead(self) -> Value:
        own = self.has_all_cells and any(name.endswith("/mmbert") for name in self.shared)
        names = self.shared if own else list(self.matrix.index)
        grid, rho = self._same if own else self._whole
        lead = grid.lead_over(rho, np.array([name.endswith("/mmbert") for name in names]))
        return Value(value=float(lead), n=self._lines)


def separation(domain: str, cell: Cell, subset: str) -> Value:
    row = _row("topology-figure2", domain=domain, subset=subset, **cell._asdict())
    value = None if pd.isna(row.separation) else row.separation
    return Value(value=value, n=row.n, z=row.z, p=row.p)


def beta(domain: str, cell: Cell, subset: str, model: str = "full") -> Value:
    row = _row("topology-regression", domain=domain, subset=subset, **cell._asdict())
    lines = separation(domain, cell, subset).n
    return Value(value=row[f"beta_{model}"], p=row[f"p_{model}"], n=lines)


def table1(test: str, cell: Cell) -> Value:
    row = _row("topology-table1", test=test, **cell._asdict())
    return Value(z=row.z, p=row.p)


def head_map(column: str = "z") -> Array:
    """(dimension, layer, head)."""
    rows = table("topology-figure3").sort_values(["dim", "layer", "head"])
    return rows[column].to_numpy().reshape(2, rows["layer"].nunique(), -1)


def figure1_bars() -> Array:
    return table("topology-figure1").to_numpy()


def excess() -> Value:
    return Value(range=TEXT["topology"]["excess"], n=_colour_lines())


def fertility(language: str) -> Value:
    low, high = TEXT["topology"]["fertility"][language]
    return Value(range=(low - FERTILITY_SLACK, high + FERTILITY_SLACK))


def fertility_gap(language: str) -> Value:
    """Russian less the middle of the range given for `language`."""
    ranges = TEXT["topology"]["fertility"]
    gap = float(np.mean(ranges["ru"]) - np.mean(ranges[language]))
    return Value(value=gap, n=_colour_lines())


def _colour_lines() -> int | None:
    return separation("color", CELLS[0], "all").n
