"""The geometry paper's figures: every RDM, and the correlations between them."""

from __future__ import annotations

import math
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from replication import plot
from replication._compute import Array
from replication.authoring import Panel, Plate
from replication.claims.geometry.study import analysis
from replication.claims.geometry.study.analysis import GeometryCase
from replication.corpus.words import language_name
from replication.report.plots import rounded
from replication.suite.schema import Report
from replication.suite.wording import fitted

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def exhibits(case: GeometryCase) -> dict[str, Any]:
    if "grid" not in case.evidence.parts:
        return {"rdms": None}
    data = case.grid.data
    found = data.model_dump(include={"languages", "encoders", "concepts"}) | {
        "rdms": rounded(data.rdms),  # (cell, pair): by language, then encoder; in pdist order
        "correlations": rounded(case.grid.rho[0]),
        "comparable": case.has_the_papers_concepts,
    }
    return {"rdms": found}


_COLUMNS = 2
_MOST_ROW_LABELS = 20  # beyond this, only the languages are named


def figures(report: Report) -> list[Plate]:
    if not (data := report.exhibits.get("rdms")):
        return []
    languages = data["languages"]
    rdms = np.array(data["rdms"], float).reshape(len(languages), len(data["encoders"]), -1)
    # An older report does not say whether its words were the paper's, but its settings do.
    domain = report.provenance.settings.get("geometry", {}).get("domain", "color")
    found = matrices(data, data.get("comparable", domain == "color"))
    return [
        Plate(
            "rdms",
            "Geometry, Figure 1: the distances between words",
            "Each square is an RDM: the cosine distances between the words of one language in one "
            "encoder. Shade shows rank within the square, which is what ρ compares: dark is near, "
            "and yellow is far. These are ours: the paper gives no values.",
            [
                _language(data, language_name(x), own)
                for x, own in zip(languages, rdms, strict=True)
            ],
        ),
        Plate(
            "correlations",
            "Geometry, Figure 2: how alike those tables of distances are",
            "Each row and column is the RDM of one language in one encoder. They are grouped by "
            "language, so agreement within a language shows as red blocks on the diagonal. Grey "
            "marks the diagonal itself, or an undefined value.",
            [_correlations(title, table) for title, table in found.items()],
        ),
    ]


def matrices(data: dict[str, Any], comparable: bool) -> dict[str, pd.DataFrame]:
    """Ours, the paper's for the same cells if it has them all, and the paper's."""
    cells = pd.MultiIndex.from_tuples(list(product(data["languages"], data["encoders"])))
    found = {f"Ours, {len(cells)} RDMs": pd.DataFrame(data["correlations"], cells, cells, float)}
    if comparable:
        whole = analysis.figure2()
        theirs = whole.index.str.split("/", expand=True)
        whole = pd.DataFrame(whole.to_numpy(), theirs, theirs)
        if not cells.equals(theirs) and cells.isin(theirs).all():
            same = whole.reindex(index=cells, columns=cells)
            found["Published, for our languages and encoders"] = same
        found[f"Published, all {len(whole)} RDMs"] = whole
    return found


def _language(data: dict[str, Any], name: str, rdms: Array) -> Panel:
    rows = math.ceil(len(rdms) / _COLUMNS)
    concepts = [fitted(concept.lower(), 14) for concept in data["concepts"]]

    def draw(figure: Figure) -> None:
        for at, (encoder, rdm) in enumerate(zip(data["encoders"], rdms, strict=True)):
            axes = figure.add_subplot(rows, _COLUMNS, at + 1)
            plot.rdm(pd.DataFrame(squareform(rdm, checks=False), concepts, concepts), axes)
            axes.set_title(fitted(encoder, 20, lines=2), pad=3)
            axes.tick_params(labelsize=min(7.5, 95 / len(concepts)))
            if at % _COLUMNS:
                axes.set_yticks([])
            if at + _COLUMNS < len(rdms):
                axes.set_xticks([])

    alt = f"Heat maps of the RDMs of {name} in {', '.join(data['encoders'])}."
    return Panel(name, alt, draw, (3.7, 0.55 + 1.7 * rows))


def _correlations(title: str, table: pd.DataFrame) -> Panel:
    languages = table.index.get_level_values(0)
    blocks = pd.Series(range(len(table))).groupby(languages, sort=False)

    def draw(figure: Figure) -> None:
        axes = figure.subplots(subplot_kw={"facecolor": "0.8"})
        rho = table.mask(np.eye(len(table), dtype=bool))
        image = axes.imshow(rho, "RdBu_r", vmin=-1, vmax=1, interpolation="none")
        labels = [fitted(language_name(x), 12) for x in blocks.mean().index]
        axes.set_xticks(blocks.mean(), labels, rotation=90)
        axes.set_yticks(blocks.mean(), labels)
        if len(table) <= _MOST_ROW_LABELS:
            axes.set_yticks(range(len(table)), [fitted(" ".join(x), 18) for x in table.index])
        axes.tick_params(left=False, bottom=False, pad=-1, labelsize=7)
        for start in blocks.min().iloc[1:]:
            axes.axhline(start - 0.5, color="white", lw=0.8)
            axes.axvline(start - 0.5, color="white", lw=0.8)
        figure.colorbar(image, location="bottom", aspect=35, label="Spearman ρ between RDMs")

    alt = f"{title}: heat map of the correlations between RDMs, grouped by language."
    return Panel(title, alt, draw, (3.7, 3.9))
