"""The report's own drawings. Each takes a matplotlib Axes, or makes one, and returns it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from replication._compute import Array
from replication.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["barcode", "rdm"]


def rdm(table: pd.DataFrame | ArrayLike, ax: Axes | None = None) -> Axes:
    """A square table of distances, shaded by rank, which is all that Spearman ρ reads.

    Dark is near and yellow is far. The diagonal and undefined distances are left blank.
    """
    values = _numbers("table", table)
    if values.ndim != 2 or not 1 < len(values) == values.shape[1]:
        raise InputError(f"table: has shape {values.shape}. Give a square table of distances.")
    names = table.index if isinstance(table, pd.DataFrame) else pd.RangeIndex(len(values))
    if isinstance(table, pd.DataFrame) and not names.equals(table.columns):
        if set(names) != set(table.columns) or not names.is_unique:
            raise InputError("table: its rows and columns have different labels. Give them alike.")
        values = values[:, table.columns.get_indexer(names)]
    np.fill_diagonal(values, np.nan)
    ranks = pd.Series(values.ravel()).rank().to_numpy().reshape(values.shape)
    ax = _axes(ax)
    ax.imshow(ranks, "viridis", interpolation="none")
    labels = [str(name) for name in names]
    ax.set_xticks(range(len(names)), labels, rotation=90, parse_math=False)
    ax.set_yticks(range(len(names)), labels, parse_math=False)
    ax.tick_params(left=False, bottom=False, pad=-1)
    ax.spines[:].set_visible(False)
    return ax


def barcode(h0: ArrayLike, h1: ArrayLike, ax: Axes | None = None) -> Axes:
    """A bar from birth to death for each component (H0) and loop (H1), given as (n, 2) arrays.

    A bar that never dies runs to the right edge.
    """
    diagrams = {"components (H0)": _bars("h0", h0), "loops (H1)": _bars("h1", h1)}
    ends = np.concatenate([*diagrams.values(), [[0, 1]]])
    left, right = ends.min(), ends[np.isfinite(ends)].max()
    ax, row = _axes(ax), 0
    for name, bars in diagrams.items():
        births, deaths = bars[np.lexsort(bars.T[::-1])].T
        ax.text(left, row, f" {name}: {len(bars)}", va="center")
        rows = row + 1 + np.arange(len(bars))
        ax.barh(rows, np.minimum(deaths, right) - births, 0.6, births, fc="C0")
        row += 1 + len(bars)
    ax.set(xlim=(left, right), ylim=(row - 0.5, -1), yticks=[], xlabel="distance")
    return ax


def _bars(name: str, diagram: ArrayLike) -> Array:
    bars = _numbers(name, diagram)
    if not bars.size:
        return bars.reshape(0, 2)
    if bars.ndim != 2 or bars.shape[1] != 2:
        raise InputError(f"{name}: has shape {bars.shape}. Give a (birth, death) row for each bar.")
    if (wrong := ~(np.isfinite(bars[:, 0]) & (bars[:, 0] <= bars[:, 1]))).any():
        told = f"{name}: has the bar {bars[wrong][0].tolist()}"
        raise InputError(f"{told}. Give a finite birth, and then a death that is no earlier.")
    return bars


def _numbers(name: str, given: Any) -> Array:
    try:
        values: Array = np.ma.array(given, dtype=float, copy=True).filled(np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: {error}. Give a table of numbers.") from error
    return values


def _axes(ax: Axes | None) -> Axes:
    from matplotlib import axes, pyplot  # late, since an audit draws nothing

    if ax is None:
        return pyplot.subplots(layout="constrained")[1]
    if not isinstance(ax, axes.Axes):
        raise InputError(f"ax: is a {type(ax).__name__}. Give one matplotlib Axes, or None.")
    return ax
