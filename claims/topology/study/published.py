"""The topology paper's values."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from replication._compute import Array
from replication._storage import CLAIMS
from replication._storage.files import read_toml
from replication.authoring import Value

DATA = CLAIMS / "topology" / "published"
TEXT = read_toml(DATA / "text.toml")


class Measure(NamedTuple):
    """A metric and a homology dimension."""

    metric: str
    dim: int

    def __str__(self) -> str:
        return f"{self.metric.capitalize()} H{self.dim}"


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
    return rows[(rows[list(keys)] == pd.Series(keys)).all(axis=1)].iloc[0]


def separation(domain: str, measure: Measure, subset: str) -> Value:
    row = _row("topology-figure2", domain=domain, subset=subset, **measure._asdict())
    value = None if pd.isna(row.separation) else row.separation
    return Value(value=value, n=row.n, z=row.z, p=row.p)


def beta(domain: str, measure: Measure, subset: str, model: str = "full") -> Value:
    row = _row("topology-regression", domain=domain, subset=subset, **measure._asdict())
    lines = separation(domain, measure, subset).n
    return Value(value=row[f"beta_{model}"], p=row[f"p_{model}"], n=lines)


def table1(test: str, measure: Measure) -> Value:
    row = _row("topology-table1", test=test, **measure._asdict())
    return Value(z=row.z, p=row.p)


def head_map(column: str = "z") -> Array:
    """(dimension, layer, head)."""
    rows = table("topology-figure3").sort_values(["dim", "layer", "head"])
    return rows[column].to_numpy().reshape(2, rows["layer"].nunique(), -1)


def figure1_bars() -> Array:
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
