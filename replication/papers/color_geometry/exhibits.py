"""The geometry study's numbers for the report's figures."""

from typing import Any

from replication.papers.color_geometry.case import GeometryCase
from replication.report.exhibits import rounded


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
