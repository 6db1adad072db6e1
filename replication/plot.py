"""Pictures of the package's tables and results. The report draws with the same functions.

Each function draws on the matplotlib Axes that it is given, or on a new figure of a size that
suits the data, and returns the Axes. Labels are plain text, so `$x$` is not read as mathematics.
For a script that matplotlib's font lacks, name another in `matplotlib.rcParams["font.family"]`.
"""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from replication._compute import Array
from replication._terminal import plain
from replication.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from replication.rsa.analysis import Grid
    from replication.topology.attention import AttentionGraph

__all__ = ["attention", "barcode", "effects", "heads", "languages", "rdm"]

_ESTIMATES = ("estimate", "signature", "shift", "delta")  # what tables call their value column
_STRONG = 0.1  # the least attention weight that gets an arc
_ROUNDING = 1e-6  # a distance may lie this far below 0 and still be a distance
_MOST_INCHES = 24


def effects(table: pd.DataFrame, ax: Axes | None = None, *, chance: float = 0) -> Axes:
    """Draw a forest plot: a dot for each row's estimate, on a line for its interval.

    Args:
        table: From `rp.table`, or any DataFrame with the columns `estimate`, `low` and `high`.
            A grid's `by_language`, `by_encoder`, `by_layer` and `pairs` serve too: their estimate
            is `signature`, `delta` or `shift`. The index names the rows.
        ax: Where to draw. By default, on a new figure.
        chance: Where the upright line of no effect stands. Give 0.5 for ABX accuracies.

    Returns:
        The Axes, with the table's first row on top.

    Examples:
        >>> import pandas as pd
        >>> import replication as rp
        >>> columns = {"estimate": [0.3, 0.1], "low": [0.2, -0.1], "high": [0.4, 0.3]}
        >>> ax = rp.plot.effects(pd.DataFrame(columns, index=["colour", "kinship"]))
        >>> [label.get_text() for label in ax.get_yticklabels()]
        ['colour', 'kinship']
    """
    value = _column(table, *_ESTIMATES)
    columns = [value, _column(table, "low"), _column(table, "high")]
    estimate, low, high = _numbers("table", table[columns]).T
    if not isinstance(chance, Real):
        raise InputError(f"chance: is {chance!r}. Give a number.")
    names, rows = _texts(table.index), range(len(table))
    ax = _axes(ax, 4.5 + _inches(names), 1 + 0.25 * len(names))
    ax.axvline(chance, color="k", lw=0.7)
    ax.hlines(rows, low, high, "C0")
    ax.plot(estimate, rows, "o", color="C0", ms=4.5)
    ax.set_yticks(rows, names, **_fitting(ax.bbox.height, ax, len(names)))
    ax.set(ylim=(len(names) - 0.5, -0.5), xlabel=f"{value}, with its interval")
    return ax


def rdm(table: pd.DataFrame | ArrayLike, ax: Axes | None = None) -> Axes:
    """Draw a representational dissimilarity matrix (RDM), or a difference of two, as a heat map.

    Distances are shaded by rank, which is all that Spearman's ρ reads: dark is near and yellow is
    far. The colour bar gives the least, the median and the greatest. A table with a negative entry
    is a difference, and is shaded by value: blue below 0 and red above. The diagonal and undefined
    entries are grey.

    Args:
        table: A square table. A DataFrame's labels name the concepts.
        ax: Where to draw. By default, on a new figure that grows with the number of concepts.

    Returns:
        The Axes of the heat map.

    Examples:
        >>> import replication as rp
        >>> rdms = rp.load_run("open").rdms
        >>> ax = rp.plot.rdm(rdms["tr", "mbert"] - rdms["en", "mbert"])
        >>> ax.images[0].colorbar.ax.get_ylabel()
        'difference in distance'
    """
    values, names = _square("table", table)
    np.fill_diagonal(values, np.nan)
    side = 3 + 0.16 * len(names) + _inches(names)
    ax = _axes(ax, side + 1, side)
    if (values < -_ROUNDING).any():
        differences = pd.DataFrame(values, names, names)
        _heat_map(ax, differences, "difference in distance", **_around(0, values))
        return ax
    ranks = pd.Series(values.ravel()).rank().to_numpy().reshape(values.shape)
    known = values[~np.isnan(values)]
    ranked = pd.DataFrame(ranks, names, names)
    bar = _heat_map(ax, ranked, "distance, shaded by rank", cmap="viridis")
    marked = np.quantile(known, [0, 0.5, 1], method="nearest") if len(known) else known
    bar.set_ticks([ranks[values == x][0] for x in marked], labels=[f"{x:.3g}" for x in marked])
    return ax


def languages(grid: Grid | pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw the similarity of languages as a heat map in clustered order, with its dendrogram.

    The clustering is by average linkage. The diagonal is each language's similarity to itself, on
    other sentences and in another encoder.

    Args:
        grid: A Grid, or a square DataFrame such as its `language_similarity`.
        ax: Where to draw. By default, on a new figure.

    Returns:
        The Axes, which holds both the heat map and the dendrogram.

    Examples:
        >>> import replication as rp
        >>> ax = rp.plot.languages(rp.load_run("reference").grid)
        >>> [label.get_text() for label in ax.get_yticklabels()]
        ['el', 'tr', 'ru', 'es', 'it', 'en']
    """
    from scipy.cluster import hierarchy  # slow to import, and an audit draws nothing

    rho, names = _square("grid", getattr(grid, "language_similarity", grid))
    known = np.nan_to_num(rho + rho.T, posinf=0, neginf=0)
    distances = (known.max() - known)[np.triu_indices(len(rho), 1)]
    merges = hierarchy.linkage(distances, "average", optimal_ordering=True)
    tree = hierarchy.dendrogram(merges, no_plot=True)
    order, count = tree["leaves"], len(names)
    side = 3 + 0.13 * count + _inches(names)
    ax = _axes(ax, side + 1, side + 1)
    ordered = pd.DataFrame(rho, names, names).iloc[order, order]
    _heat_map(ax, ordered, "similarity of RDMs (Spearman ρ)", "top", **_around(0, rho))
    heights = np.transpose(tree["dcoord"]) / (merges[:, 2].max() or 1)
    rows = (np.transpose(tree["icoord"]) - 5) / 10  # scipy puts the leaves at 5, 15, 25 and so on
    ax.plot(count - 0.5 + heights * count / 5, rows, color="0.2", lw=0.8)
    ax.set(xlim=(-0.5, 1.22 * count - 0.5), ylim=(count - 0.5, -0.5))
    return ax


def heads(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw a test of each attention head as a heat map of layers by heads.

    A dot marks a head that is significant after the Benjamini–Hochberg correction (q ≤ .05).

    Args:
        table: Indexed by `layer` and `head`. Either `Diagrams.by_head()`, whose `estimate` is an
            ABX accuracy and is shaded around chance (0.5), or one dimension of a stored run's
            `heads`, whose `z` is shaded around 0.
        ax: Where to draw. By default, on a new figure.

    Returns:
        The Axes of the heat map.

    Examples:
        >>> import pandas as pd
        >>> import replication as rp
        >>> index = pd.MultiIndex.from_product([[0, 1], [0, 1]], names=["layer", "head"])
        >>> columns = {"estimate": [0.5, 0.7, 0.52, 0.49], "q": [0.9, 0.01, 0.6, 0.9]}
        >>> rp.plot.heads(pd.DataFrame(columns, index)).images[0].colorbar.ax.get_ylabel()
        'ABX accuracy'
    """
    value, test = _column(table, "estimate", "z"), _column(table, "q", "significant")
    if not {"layer", "head"} <= set(table.index.names):
        raise InputError(f"table: has the index {table.index.names}. Index it by layer and head.")
    index = pd.MultiIndex.from_frame(table.index.to_frame()[["layer", "head"]])
    if not index.is_unique:
        raise InputError("table: has a head twice. Choose one dimension, as in `heads.loc[1]`.")
    both = pd.DataFrame(_numbers("table", table[[value, test]]), index, [value, test]).unstack()
    shades = pd.DataFrame(both[value])
    significant = both[test] <= 0.05 if test == "q" else both[test] == 1
    label, centre = ("z", 0.0) if value == "z" else ("ABX accuracy", 0.5)
    ax, values = _axes(ax, 5.5, 4.5), shades.to_numpy()
    _heat_map(ax, shades, label, **_around(centre, values))
    dots = np.nonzero(significant.to_numpy())[::-1]
    ax.plot(*dots, "ko", mec="white", mew=0.6, ms=min(5, 60 / max(values.shape)))
    ax.tick_params("x", rotation=0)
    ax.set(xlabel="head", ylabel="layer")
    return ax


def attention(head: AttentionGraph, ax: Axes | None = None) -> Axes:
    """Draw an attention graph over its tokens, with each loop in the colour of its bar.

    The tokens stand in reading order. A grey arc joins two with an attention weight of 0.1 or
    more, and is heavier for more. Above are the H1 bars, each with its loop's tokens. The cycle
    that is drawn for a bar is one of several that would serve.

    Args:
        head: From `Encoder.attention`.
        ax: Where to draw. By default, on a new figure that grows with the tokens and the loops.

    Returns:
        The Axes of the graph. The bars are in its inset, `ax.child_axes[0]`, if there are loops.

    Examples:
        >>> import replication as rp
        >>> head = rp.Encoder("mbert").attention("They are blue.", layer=2, head=7)
        >>> ax = rp.plot.attention(head)
        >>> [label.get_text() for label in ax.get_xticklabels()] == list(head.tokens)
        True
    """
    if not hasattr(head, "loops"):
        raise InputError(f"head: is a {type(head).__name__}. Give an `Encoder.attention` result.")
    tokens, loops, weights = _texts(head.tokens), head.loops, 1 - np.asarray(head.distances)
    count, bars = len(tokens), 0.3 * len(loops)  # the bars' height in inches, beside the graph's 2
    ax = _axes(ax, max(5, 0.25 * count), 2.8 + bars + _inches(tokens))
    for edge in np.argwhere(np.triu(weights >= _STRONG, 1)):
        ax.plot(*_arc(edge, count), color="0.82", lw=4 * weights[*edge])
    colours = _colours(len(loops))
    for at, edges in enumerate(loops["edges"]):
        lift = 1 + 0.4 * (at + 1) / len(loops)  # so that loops that share an edge all show
        for edge in edges:
            ax.plot(*_arc(edge, count, lift), color=colours[at], lw=1.4)
    ax.plot(range(count), np.zeros(count), "ko", ms=3, clip_on=False)
    ax.set_xticks(range(count), tokens, rotation=90, **_fitting(ax.bbox.width, ax, count))
    top = 1.05 * ax.dataLim.y1 or 1
    ax.set(xlim=(-0.5, count - 0.5), ylim=(0, top * (2 + bars) / 2), yticks=[])
    ax.spines[:].set_visible(False)
    if len(loops):
        _loop_bars(ax.inset_axes((0, 2 / (2 + bars), 1, bars / (2 + bars))), loops, colours)
    return ax


def barcode(h0: ArrayLike, h1: ArrayLike, ax: Axes | None = None) -> Axes:
    """Draw a persistence barcode: a bar from birth to death for each component and loop.

    A bar that never dies runs past all the others, and ends in an arrowhead marked ∞.

    Args:
        h0: The components' bars, a (birth, death) row for each.
        h1: The loops' bars, likewise.
        ax: Where to draw. By default, on a new figure.

    Returns:
        The Axes, with the components above the loops.

    Examples:
        >>> import replication as rp
        >>> ax = rp.plot.barcode([[0, 0.25], [0, float("inf")]], [[0.5, 0.75]])
        >>> [text.get_text().strip() for text in ax.texts]
        ['components (H0): 2', '∞', 'loops (H1): 1']
    """
    diagrams = {"components (H0)": _bars("h0", h0), "loops (H1)": _bars("h1", h1)}
    ends = np.concatenate([*diagrams.values(), [[0, 1]]])
    left, right = ends.min(), ends[np.isfinite(ends)].max()
    margin = 0.08 * (right - left) * np.isinf(ends).any()
    ax, row = _axes(ax, 6.4, 4.8), 0
    for name, bars in diagrams.items():
        births, deaths = bars[np.lexsort(bars.T[::-1])].T
        ax.text(left, row, f" {name}: {len(bars)}", va="center")
        rows = row + 1 + np.arange(len(bars))
        ax.barh(rows, np.minimum(deaths, right + margin) - births, 0.6, births, fc="C0")
        for endless in rows[np.isinf(deaths)]:
            ax.plot(right + margin, endless, ">", color="k", ms=9)
            ax.text(right + 1.6 * margin, endless, "∞", va="center")
        row += 1 + len(bars)
    ax.set(xlim=(left, right + 2.2 * margin), ylim=(row - 0.5, -1), yticks=[], xlabel="distance")
    return ax


def _heat_map(ax: Axes, table: pd.DataFrame, label: str, side: str = "right", **scale: Any) -> Any:
    """Draw a table with `imshow`'s `scale` of colours, and return the colour bar on its `side`."""
    from matplotlib import colormaps

    shades = colormaps[scale.pop("cmap")].with_extremes(bad="0.8")
    image = ax.imshow(table.to_numpy(), shades, interpolation="none", **scale)
    bar = ax.figure.colorbar(image, ax=ax, location=side, aspect=30, shrink=0.8, label=label)
    bar.ax.locator_params(nbins=5)
    text = _fitting(min(ax.bbox.size), ax, max(table.shape))
    ax.set_xticks(range(table.shape[1]), _texts(table.columns), rotation=90, **text)
    ax.set_yticks(range(len(table)), _texts(table.index), **text)
    ax.tick_params(left=False, bottom=False, pad=-1)
    ax.spines[:].set_visible(False)
    return bar


def _around(centre: float, values: Array) -> dict[str, Any]:
    """A colour scale that is white at `centre`, and reaches equally far on both sides."""
    reach = np.abs(values[np.isfinite(values)] - centre).max(initial=0) or 0.5
    return {"cmap": "RdBu_r", "vmin": centre - reach, "vmax": centre + reach}


def _arc(edge: Iterable[int], tokens: int, lift: float = 1) -> tuple[Array, Array]:
    """Half an ellipse. Its height grows slower than its width, which keeps short edges visible."""
    (a, b), angles = edge, np.linspace(0, np.pi, 31)
    height = lift * (abs(b - a) / tokens) ** 0.7
    return (a + b + (a - b) * np.cos(angles)) / 2, height * np.sin(angles)


def _colours(count: int) -> list[Any]:
    from matplotlib import colormaps

    few = [colormaps["tab10"](at) for at in range(10) if at != 7]  # grey is for the other edges
    return few[:count] if count <= len(few) else list(colormaps["turbo"](np.linspace(0, 1, count)))


def _loop_bars(ax: Axes, loops: pd.DataFrame, colours: list[Any]) -> None:
    rows, text = range(len(loops)), _fitting(ax.bbox.height, ax, 1.3 * len(loops))
    ax.barh(rows, loops["death"] - loops["birth"], 0.3, loops["birth"], color=colours, ec=colours)
    for row, tokens in enumerate(loops["tokens"]):
        ax.axhline(row, color=colours[row], lw=0.6)
        ax.text(0, row - 0.16, "  ".join(_texts(tokens)), va="bottom", clip_on=True, **text)
    ax.set(xlim=(0, max(1, *loops["death"])), ylim=(len(loops) - 0.5, -0.9), yticks=[])
    ax.set_xlabel("each loop's birth and death, in 1 − attention")
    ax.xaxis.set(ticks_position="top", label_position="top")
    ax.spines[:].set_visible(False)
    ax.spines["top"].set_visible(True)


def _axes(ax: Axes | None, width: float, height: float) -> Axes:
    """The given Axes, or that of a new figure of so many inches."""
    from matplotlib import axes, pyplot  # slow to import, and an audit draws nothing

    if ax is None:
        size = min(width, _MOST_INCHES), min(height, _MOST_INCHES)
        return pyplot.subplots(figsize=size, layout="compressed")[1]
    if not isinstance(ax, axes.Axes):
        raise InputError(f"ax: is a {type(ax).__name__}. Give one matplotlib Axes, or None.")
    return ax


def _fitting(pixels: float, ax: Axes, count: float) -> dict[str, Any]:
    """Settings for plain text that is small enough for `count` lines in so many pixels."""
    from matplotlib import rcParams

    room = 0.75 * pixels * 72 / ax.figure.dpi  # the layout will take the rest for the labels
    return {"size": min(rcParams["font.size"], room / count), "parse_math": False}


def _texts(labels: Iterable[Any]) -> list[str]:
    return [plain("–".join(map(str, x)) if isinstance(x, tuple) else str(x)) for x in labels]


def _inches(labels: list[str]) -> float:
    """About the length of the longest."""
    return 0.08 * max(map(len, labels))


def _column(table: pd.DataFrame, *names: str) -> str:
    """The first of `names` that the table has."""
    if not isinstance(table, pd.DataFrame) or table.empty:
        what = "empty" if isinstance(table, pd.DataFrame) else f"a {type(table).__name__}"
        raise InputError(f"table: is {what}. Give a pandas DataFrame with a row or more.")
    if not (found := [name for name in names if list(table).count(name) == 1]):
        raise InputError(f"table: has the columns {list(table)}. Give it one {' or '.join(names)}.")
    return found[0]


def _square(name: str, table: Any) -> tuple[Array, list[str]]:
    """A table's values, with its columns in the order of its rows, and their labels."""
    values = _numbers(name, table)
    if values.ndim != 2 or not 1 < len(values) == values.shape[1]:
        raise InputError(f"{name}: has shape {values.shape}. Give a square table, 2 × 2 or more.")
    labels = table.index if isinstance(table, pd.DataFrame) else pd.RangeIndex(len(values))
    if isinstance(table, pd.DataFrame) and not labels.equals(table.columns):
        if set(labels) != set(table.columns) or not labels.is_unique:
            raise InputError(f"{name}: its rows and columns differ in labels. Give them alike.")
        values = values[:, table.columns.get_indexer(labels)]
    return values, _texts(labels)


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
        if isinstance(given, pd.DataFrame):
            given = given.astype(float)  # nullable columns hold pd.NA
        values: Array = np.ma.array(given, dtype=float, copy=True).filled(np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: {error}. Give numbers.") from error
    return values
