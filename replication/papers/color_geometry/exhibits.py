"""The geometry study's numbers for the report's figures."""

from typing import Any

from replication._storage.files import Strict
from replication.corpus.words import language_name
from replication.papers.color_geometry.case import GeometryCase
from replication.report.exhibits import Matrix, rounded


class Rdms(Strict):
    languages: list[str]
    encoders: list[str]
    concepts: list[str]
    rdms: Matrix  # (cell, pair): cells by language, then encoder; pairs in pdist order
    correlations: Matrix  # (cell, cell)
    names: list[str] = []  # of the languages; older reports have none
    comparable: bool = True  # with the published matrix


def exhibits(case: GeometryCase) -> dict[str, Any]:
    if "grid" not in case.evidence.parts:
        return {"rdms": None}
    data = case.grid.data
    found = Rdms(
        **data.model_dump(include={"languages", "encoders", "concepts"}),
        rdms=rounded(data.rdms),
        correlations=rounded(case.grid.rho[0]),
        names=list(map(language_name, data.languages)),
        comparable=case.has_the_papers_concepts,
    )
    return {"rdms": found}
