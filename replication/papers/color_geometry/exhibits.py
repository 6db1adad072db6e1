"""The geometry study's numbers for the report's figures, and its RDMs with their labels."""

from typing import Any

import pandas as pd
from scipy.spatial.distance import squareform

from replication._storage.files import Strict
from replication.papers.color_geometry.effects import GeometryAnalysis
from replication.papers.color_geometry.settings import GeometrySettings
from replication.report.exhibits import Matrix, rounded
from replication.suite.judging.case import Case


class Rdms(Strict):
    languages: list[str]
    encoders: list[str]
    concepts: list[str]
    rdms: Matrix  # (cell, pair): cells by language, then encoder; pairs in pdist order
    correlations: Matrix  # (cell, cell)


def exhibits(case: Case[GeometrySettings]) -> dict[str, Any]:
    if "grid" not in case.evidence.parts:
        return {"rdms": None}
    analysis = case.shared(GeometryAnalysis)
    data = analysis.data
    labels = data.model_dump(include={"languages", "encoders", "concepts"})
    return {"rdms": Rdms(**labels, rdms=rounded(data.rdms), correlations=rounded(analysis.rho[0]))}


def labelled_rdms(case: Case[GeometrySettings]) -> dict[tuple[str, str], pd.DataFrame]:
    if (data := case.evidence.parts.get("grid")) is None:
        return {}
    concepts = pd.Index(data.concepts, name="concept")
    return {
        cell: pd.DataFrame(squareform(rdm, checks=False), concepts, data.concepts)
        for cell, rdm in zip(data.cells, data.rdms, strict=True)
    }
