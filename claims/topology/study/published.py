"""The topology paper's four measures, and its published values, read from `../published/`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import replication as rp
from replication.authoring import Value

DATA = Path(__file__).parents[1] / "published"
TEXT = tomllib.loads((DATA / "text.toml").read_text("utf-8"))
SHAPES = ("components (H0)", "loops (H1)")  # by homology dimension
SUBSETS = {"all": "all lines", "matched": "lines matched for length"}


class Measure(NamedTuple):
    """A distance between persistence diagrams, and their homology dimension."""

    metric: str
    dim: int

    def __str__(self) -> str:
        """As it stands in the keys of effects."""
        return f"{self.metric.capitalize()} H{self.dim}"

    @property
    def words(self) -> str:
        """As it stands in the names of effects."""
        metric = self.metric.replace("wasserstein", "Wasserstein")
        return f"{SHAPES[self.dim]}, {metric} distance"

    def named(self, effect: rp.Effect, what: str) -> rp.Effect:
        """The effect under a name that ends in this measure. Its key stays."""
        return effect.called(f"{what}: {self.words}")


METRICS = ("wasserstein", "bottleneck")
MEASURES = tuple(Measure(metric, dim) for metric in METRICS for dim in (0, 1))
H0, H1 = MEASURES[0::2], MEASURES[1::2]
TRIPLES = ("triples-siniy", "triples-goluboy")  # Table 1's rows for the first and second blue


@cache
def table(name: str) -> pd.DataFrame:
    return pd.read_csv(DATA / f"{name}.csv")


@cache
def _row(name: str, **keys: object) -> Any:
    rows = table(name)
    return rows.iloc[np.all([rows[x].to_numpy() == keys[x] for x in keys], 0).nonzero()[0][0]]


def separation(domain: str, measure: Measure, subset: str) -> Value:
    """S, from Figure 2."""
    row = _row("topology-figure2", domain=domain, subset=subset, **measure._asdict())
    value = None if pd.isna(row.separation) else row.separation
    return Value(value=value, n=row.n, z=row.z, p=row.p)


def beta(domain: str, measure: Measure, subset: str, model: str = "full") -> Value:
    """The standardised coefficient of language in the regression on distance matrices."""
    row = _row("topology-regression", domain=domain, subset=subset, **measure._asdict())
    lines = separation(domain, measure, subset).n
    return Value(value=row[f"beta_{model}"], p=row[f"p_{model}"], n=lines)


def table1(test: str, measure: Measure) -> Value:
    row = _row("topology-table1", test=test, **measure._asdict())
    return Value(z=row.z, p=row.p)


def head_map(column: str = "z") -> np.ndarray:
    """(dimension, layer, head)."""
    rows = table("topology-figure3").sort_values(["dim", "layer", "head"])
    return rows[column].to_numpy().reshape(2, rows["layer"].nunique(), -1)


def figure1_bars() -> np.ndarray:
    return table("topology-figure1").to_numpy()


def excess() -> Value:
    return Value(range=TEXT["excess"], n=_colour_lines())


def fertility(language: str) -> Value:
    low, high = TEXT["fertility"][language]
    return Value(range=(low, high), rounding=0.05)


def fertility_gap(language: str) -> Value:
    """Derived by us, not published: Russian less the middle of the range for `language`."""
    ranges = TEXT["fertility"]
    gap = float(np.mean(ranges["ru"]) - np.mean(ranges[language]))
    return Value(value=gap, n=_colour_lines())


def _colour_lines() -> int | None:
    return separation("color", MEASURES[0], "all").n
