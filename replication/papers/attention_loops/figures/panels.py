"""The panels of the topology paper's figures, from the exhibits of `report.json`."""

from __future__ import annotations

from functools import partial
from itertools import combinations, product
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from replication import plot
from replication._compute import Array
from replication.authoring import Panel
from replication.papers.attention_loops import published
from replication.suite.wording import fitted, number, z_value

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Exhibit = dict[str, Any]
_DOMAINS = {"color": "Words under study", "adjective": "Other adjectives"}
_SUBSETS = {"all": "all lines", "matched": "matched"}
_SHUFFLES = {"free": "Free shuffles, as in the paper", "within_length": "Within token count"}
_FEW_PAIRS = 6  # up to this many are all named


def barcode(data: Exhibit) -> list[Panel]:
    ours = np.array(data["bars"], float).reshape(-1, 3)
    alt = f"The tokens {' '.join(data['tokens'])} on a circle, joined by their attention weights."
    return [
        Panel("Ours: the attention graph", alt, partial(_graph, data)),
        _bars("Ours: the barcode", ours[np.isfinite(ours).all(axis=1)]),
        _bars("Published: the barcode", published.figure1_bars()),
    ]


def _graph(data: Exhibit, figure: Figure) -> None:
    axes = figure.subplots()
    axes.set(xlim=(-1.5, 1.5), ylim=(-1.25, 1.25), aspect="equal")
    axes.set_axis_off()
    angles = np.linspace(0, 2 * np.pi, len(data["tokens"]), endpoint=False)
    nodes = np.column_stack([np.sin(angles), np.cos(angles)])
    weights = np.nan_to_num(1 - np.array(data["graph"], float)).clip(0, 1)
    for i, j in combinations(range(len(nodes)), 2):
        axes.plot(*nodes[[i, j]].T, "C0", alpha=weights[i, j] ** 0.7, lw=0.4 + 3 * weights[i, j])
    axes.plot(*nodes.T, "ko", ms=5)
    for token, (x, y) in zip(data["tokens"], nodes, strict=True):
        side = "left" if x > 0.1 else "right" if x < -0.1 else "center"
        axes.text(1.1 * x, 1.13 * y, token, ha=side, va="center", size=9)


def _bars(title: str, bars: Array) -> Panel:
    h0, h1 = (bars[bars[:, 0] == dim, 1:] for dim in (0, 1))
    alt = f"{len(h0)} components (H0) and {len(h1)} loops (H1)."
    return Panel(
        title, alt, lambda x: plot.barcode(h0, h1, x.subplots()).set_xlabel("1 − attention")
    )


def language(effects: list[Exhibit], comparable: bool) -> list[Panel]:
    sides = {"ours": effects}
    if comparable:
        sides["published"] = published.table("topology-figure2").to_dict("records")  # type: ignore[assignment]
    return [_metric(metric, sides) for metric in published.METRICS]


def _metric(metric: str, sides: dict[str, list[Exhibit]]) -> Panel:
    rows = list(product(_DOMAINS, (0, 1), _SUBSETS))
    names = [f"{_DOMAINS[domain]}\nH{dim}, {_SUBSETS[subset]}" for domain, dim, subset in rows]
    zs = {}
    for whose, effects in sides.items():
        z = {(x["domain"], x["dim"], x["subset"]): x["z"] for x in effects if x["metric"] == metric}
        zs[whose] = [z.get(row) for row in rows]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for at, (whose, values) in enumerate(zs.items()):
            ys, lengths = np.arange(len(rows)) + 0.4 * at, [z or 0 for z in values]
            bars = axes.barh(ys, lengths, 0.34, label=whose, fill=not at, edgecolor=f"C{at}")
            axes.bar_label(bars, [*map(z_value, values)], padding=2, size=7)
        axes.set_yticks(np.arange(len(rows)) + 0.2 * (len(zs) - 1), names, size=7.5)
        axes.set(xmargin=0.15, xlabel="z against shuffled languages", ylim=(len(rows) - 0.2, -0.4))
        figure.legend(loc="outside upper right", ncols=2)

    told = (" and ".join(map(z_value, values)) for values in zip(*zs.values(), strict=True))
    each = "; ".join(f"{name}: {text}" for name, text in zip(names, told, strict=True))
    alt = " ".join(f"Bars of z, {' and '.join(zs)}. {each}.".split())
    return Panel(f"{metric.capitalize()} distance", alt, draw, (3.7, 3.5))


def heads(data: Exhibit, comparable: bool) -> list[Panel]:
    sides = {"Ours": (np.array(data["z"], float), np.array(data["significant"], bool))}
    if comparable:
        sides["Published"] = published.head_map(), published.head_map("significant").astype(bool)
    return [
        _heads(f"{whose}, H{dim}", z[dim], significant[dim])
        for dim in (0, 1)
        for whose, (z, significant) in sides.items()
    ]


def _heads(name: str, z: Array, significant: Array) -> Panel:
    def draw(figure: Figure) -> None:
        axes, reach = figure.subplots(), max(1, np.nan_to_num(abs(z)).max())
        image = axes.imshow(z, "RdBu_r", vmin=-reach, vmax=reach, interpolation="none")
        dots = np.nonzero(significant)[::-1]
        axes.plot(*dots, "ko", mec="white", mew=0.6, ms=min(5, 60 / max(z.shape)))
        axes.set(xlabel="head", ylabel="layer", facecolor="0.8")
        axes.locator_params(integer=True)
        figure.colorbar(image, aspect=35, label="z")

    title = f"{name}: {significant.sum()} of {z.size} heads significant"
    return Panel(title, f"Heat map of z by layer and head. {title}.", draw)


def nulls(data: Exhibit) -> Panel:
    """A row for each null, scaled to its own peak: one can be far narrower than the other."""
    told = {key: f"{name}: z = {z_value(data[key]['z'])}" for key, name in _SHUFFLES.items()}

    def draw(figure: Figure) -> None:
        for axes, (key, name) in zip(figure.subplots(2, sharex=True), told.items(), strict=True):
            axes.stairs(data[key]["counts"], data[key]["edges"], fill=True, ec="C0", lw=0.8)
            axes.axvline(data["observed"], color="k")
            axes.set(yticks=[], title=name)
            axes.locator_params("x", nbins=5)
        axes.set_xlabel("mean distance between languages − within")

    alt = f"Two histograms. Observed: {number(data['observed'])}. {'. '.join(told.values())}."
    return Panel(f"{data['metric'].capitalize()} H{data['dim']}", alt, draw, (3.7, 2.2))


def pairs(table: pd.DataFrame) -> list[Panel]:
    """On one scale, so that loops and components can be compared."""
    shares = table[["loops", "components"]].astype(float)
    limits = np.nanmin([0.5, *shares.min()]) - 0.04, np.nanmax([0.5, *shares.max()]) + 0.04
    return [_pairs(table, shares[name].dropna(), limits) for name in shares if shares[name].count()]


def _pairs(table: pd.DataFrame, shares: pd.Series[float], limits: tuple[float, float]) -> Panel:
    """Among many pairs, only the two extremes are named."""
    ranked, gaps = shares.sort_values(kind="stable"), table["gap"].astype(float)
    named = ranked if len(ranked) <= _FEW_PAIRS else ranked.iloc[[0, -1]]
    names = table["languages"].str.join("–")

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.axhline(0.5, color="k", lw=0.7, ls="--")
        axes.plot(gaps[shares.index], shares, "o", ms=4, alpha=0.8)
        for at in named.index:
            left = gaps[at] > gaps.max() / 2
            shift = -4 if left else 4, -10 if at == ranked.index[0] else 4
            place: Exhibit = {"xytext": shift, "ha": "right" if left else "left"}
            point = gaps[at], shares[at]
            axes.annotate(fitted(names[at], 30), point, textcoords="offset points", **place)
        axes.update_datalim([(0, 0.5)])
        axes.set(ylim=limits, xlabel="gap in pieces a word", ylabel="told apart")

    each = "; ".join(f"{names[at]} {number(named[at])}" for at in named.index)
    return Panel(f"Told apart by {shares.name}", f"{len(shares)} pairs, with {each}.", draw)
