"""The geometry paper's figures, and the tables that say where its effect lies.

`exhibits` takes the figures' numbers from the evidence, for `report.json`. `figures` draws from
those numbers alone, and leaves out a figure whose numbers an older report lacks. The titles,
captions and notes are in `figures.toml`.
"""

from __future__ import annotations

import math
import tomllib
from contextlib import suppress
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

import replication as rp
from replication.authoring import Panel, Plate
from replication.claims.geometry import PAPER
from replication.claims.geometry.study.analysis import GeometryCase, figure2
from replication.corpus.words import language_name
from replication.errors import CrashedError
from replication.report.plots import rounded
from replication.stats.correlation import pearson, ranks
from replication.stats.effect import finite
from replication.suite.schema import Report, TextTable
from replication.suite.wording import NONE, fitted, number, span

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Exhibit = dict[str, Any]

_WORDING = tomllib.loads((PAPER.rules / "figures.toml").read_text("utf-8"))
_RELIABLE = 0.5  # below this, an RDM holds more noise than pattern
_MOVED = {True: "farther", False: "nearer"}
_ABREAST = 5  # the most languages in one panel of RDMs
_MOST_ROW_LABELS = 30  # beyond this, only the languages are named


def exhibits(case: GeometryCase) -> Exhibit:
    """The numbers behind the figures. None stands for what the evidence does not allow."""
    found: Exhibit = {"rdms": None, "language_similarity": None}
    with suppress(rp.UnavailableError, CrashedError):
        grid = case.grid
        found["rdms"] = grid.data.model_dump(include={"languages", "encoders", "concepts"}) | {
            "rdms": rounded(grid.data.rdms),  # (cell, pair): by language, then encoder; as pdist
            "correlations": rounded(grid.rho[0]),
            "comparable": case.has_the_papers_concepts,
        }
        rho = grid.language_similarity
        found["language_similarity"] = {"languages": list(rho), "rho": rounded(rho.to_numpy())}
    return found


def tables(case: GeometryCase) -> dict[str, TextTable]:
    """The signature by language and by encoder, as far as the evidence allows."""
    found = {}
    for name, make in {"languages": _by_language, "encoders": _by_encoder}.items():
        with suppress(rp.UnavailableError, CrashedError):
            found[name] = make(case)
    return found


def _by_language(case: GeometryCase) -> TextTable:
    rows = []
    for code, row in case.grid.by_language.sort_values("signature", ascending=False).iterrows():
        shifts = case.grid.pairs(str(code))["shift"].dropna().head(3)
        pairs = [f"{a}–{b} {_MOVED[x > 0]}" for a, b, x in shifts.reset_index().to_numpy() if x]
        values = _number(row["own"]), _number(row["other"]), _signature(row)
        rows.append([language_name(str(code)), *values, "; ".join(pairs) or NONE])
    return TextTable(rows=rows, **_WORDING["tables"]["languages"])


def _by_encoder(case: GeometryCase) -> TextTable:
    grid, wording, rows = case.grid, _WORDING["tables"]["encoders"], []
    try:
        table = grid.encoder_table()
    except rp.UnavailableError as error:  # as when a fine-tuned model is run beside only its base
        rows = [[name, NONE, NONE, "not measured"] for name in grid.data.encoders]
        return TextTable(rows=rows, **wording | {"note": f"No signature is measured: {error}."})
    for name, row in table.iterrows():
        doubts = {"no clear signature": not row["low"] > 0}
        doubts["unreliable"] = row["reliability"] < _RELIABLE
        remark = "; ".join(words for words, applies in doubts.items() if applies) or NONE
        rows.append([str(name), _signature(row), _number(row["reliability"]), remark])
    note = f"{wording['note'].format(reliable=_RELIABLE)} {table.attrs['note']}".strip()
    return TextTable(rows=rows, **wording | {"note": note})


def _number(value: float) -> str:
    return number(finite(value))


def _signature(row: pd.Series[float]) -> str:
    estimate, low, high = map(finite, row[["signature", "low", "high"]])
    return span([rp.Effect(name="signature", estimate=estimate, low=low, high=high)])


def figures(report: Report) -> list[Plate]:
    """The paper's two figures, and ours of which languages are alike."""
    if not (data := report.exhibits.get("rdms")):
        return []
    count, similarity = len(data["languages"]), report.exhibits.get("language_similarity")
    groups = np.array_split(np.arange(count), math.ceil(count / _ABREAST))
    panels = {
        "languages": [_similarity(similarity)] if similarity and count > 1 else [],
        "rdms": [_first_rdm(data), *(_rdms(data, group.tolist()) for group in groups)],
        "correlations": [_heat_map(title, table) for title, table in _correlations(data)],
    }
    return [Plate(x, panels=own, **_WORDING["figures"][x]) for x, own in panels.items() if own]


def _similarity(data: Exhibit) -> Panel:
    names = [fitted(language_name(code), 14) for code in data["languages"]]
    rho = pd.DataFrame(data["rho"], names, names, float)
    alt = f"Heat map and dendrogram of the similarity of {', '.join(names)}."
    size = 3.7, 3.8
    return Panel("In clustered order", alt, lambda x: rp.plot.languages(rho, x.subplots()), size)


def _first_rdm(data: Exhibit) -> Panel:
    concepts = [fitted(concept.lower(), 14) for concept in data["concepts"]]
    distances = np.array(data["rdms"][0], float)
    rdm = pd.DataFrame(squareform(distances, checks=False), concepts, concepts)
    title = f"{language_name(data['languages'][0])} in {data['encoders'][0]}, enlarged"
    alt = f"Heat map of the distances between {', '.join(concepts)}."
    return Panel(title, alt, lambda x: rp.plot.rdm(rdm, x.subplots()))


def _rdms(data: Exhibit, languages: list[int]) -> Panel:
    """Some languages' RDMs as one image, which is drawn far sooner than an Axes for each."""
    names, encoders = [language_name(data["languages"][at]) for at in languages], data["encoders"]

    def draw(figure: Figure) -> None:
        rdms = np.array(data["rdms"], float).reshape(len(data["languages"]), len(encoders), -1)
        rows = ranks(rdms[languages]).swapaxes(0, 1)
        image = np.block([[np.pad(squareform(x, checks=False), 1) for x in row] for row in rows])
        axes, extent = figure.subplots(), (-0.5, len(names) - 0.5, len(encoders) - 0.5, -0.5)
        axes.imshow(np.ma.masked_equal(image, 0), "viridis", interpolation="none", extent=extent)
        axes.set_xticks(range(len(names)), [fitted(x, 10) for x in names])
        axes.set_yticks(range(len(encoders)), [fitted(x, 11, lines=2) for x in encoders])
        axes.tick_params(length=0, labelsize=6.5, labeltop=True, labelbottom=False)
        axes.spines[:].set_visible(False)

    alt = f"Heat maps of the RDMs of {', '.join(names)} in {', '.join(encoders)}."
    height = 0.25 + len(encoders) * min(0.9, 3 / len(names))
    return Panel(", ".join(names), alt, draw, (3.7, height))


def _correlations(data: Exhibit) -> list[tuple[str, pd.DataFrame]]:
    """Titled correlations: ours and the paper's on the shared RDMs, and then all of ours."""
    cells = pd.MultiIndex.from_tuples(list(product(data["languages"], data["encoders"])))
    ours = pd.DataFrame(data["correlations"], cells, cells, float)
    whole = [(f"Ours: all {len(cells)} RDMs", ours)]
    shared = [cell for cell in cells if "/".join(cell) in figure2().index]
    if not data.get("comparable") or len(shared) < 3:  # two RDMs give one entry, and so no r
        return whole
    same, names = ours.loc[shared, shared], ["/".join(cell) for cell in shared]
    theirs = pd.DataFrame(figure2().loc[names, names].to_numpy(), same.index, same.index)
    r = pearson(*(squareform(x.to_numpy(), checks=False) for x in (same, theirs)))
    return [
        (f"Ours: the {len(shared)} shared RDMs", same),
        (f"Published: the same {len(shared)} (r with ours: {_number(float(r))})", theirs),
        *whole * (len(shared) < len(cells)),
    ]


def _heat_map(title: str, table: pd.DataFrame) -> Panel:
    """Correlations between RDMs, in a block for each language."""
    blocks = pd.Series(range(len(table))).groupby(table.index.get_level_values(0), sort=False)

    def draw(figure: Figure) -> None:
        axes = figure.subplots(subplot_kw={"facecolor": "0.8"})
        rho = table.mask(np.eye(len(table), dtype=bool))
        image = axes.imshow(rho, "RdBu_r", vmin=-1, vmax=1, interpolation="none")
        labels = [fitted(language_name(x), 12) for x in blocks.mean().index]
        axes.set_xticks(blocks.mean(), labels, rotation=90)
        if len(table) <= _MOST_ROW_LABELS:
            rows = [fitted(f"{language_name(x)}, {encoder}", 24) for x, encoder in table.index]
            axes.set_yticks(range(len(table)), rows)
        else:
            axes.set_yticks(blocks.mean(), labels)
        axes.tick_params(length=0, labelsize=min(7, 160 / len(axes.get_yticks())))
        for start in blocks.min().iloc[1:]:
            axes.axhline(start - 0.5, color="white", lw=0.8)
            axes.axvline(start - 0.5, color="white", lw=0.8)
        figure.colorbar(image, location="bottom", aspect=35, ticks=[-1, 0, 1], label="Spearman ρ")

    alt = f"{title}. Heat map of the correlations between RDMs, grouped by language."
    return Panel(title, alt, draw, (3.7, 3.7))
