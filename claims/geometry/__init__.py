"""The geometry paper: does language, more than the encoder, organise colour words?

claims.toml has its claims in words, test_claims.py their rules, and test_controls.py our control
conditions. published/ holds the paper's values, and study/ the code that the rules rest on.
"""

from pathlib import Path
from typing import Any

from replication.claims.geometry.study import GeometrySettings
from replication.suite.paper import Paper, lazily


class ColorGeometry(Paper):
    name = "geometry"
    title = "Language Organizes Color Geometry in Multilingual Encoders"
    authors = "Anna Brežģis, 2026"
    url = "https://openreview.net/forum?id=TRufFt1C7Z"
    summary = (
        "Each language, read by each multilingual encoder, gives one table of the distances "
        "between its $domain words' vectors: its geometry, or representational dissimilarity "
        "matrix (RDM)."
    )
    measure = "Signature: ρ with the same language, minus ρ with the others"
    settings = GeometrySettings
    rules = Path(__file__).parent
    claims = rules / "claims.toml"
    parts = lazily(f"{__name__}.study.conditions:parts")
    check = lazily(f"{__name__}.study.conditions:check")
    variants = lazily(f"{__name__}.study.pipeline:variants")
    exhibits = lazily(f"{__name__}.study.figures:exhibits")
    case = lazily(f"{__name__}.study.analysis:GeometryCase")
    figures = lazily(f"{__name__}.study.figures:figures")
    tables = lazily(f"{__name__}.study.figures:tables")
    migrate = lazily(f"{__name__}.study.stored:migrate")
    stored = lazily(f"{__name__}.study.stored:stored")

    def departures(self, case: Any) -> list[str]:
        return [
            "The paper gives no word lists but for English, Russian and Spanish, and no window, "
            "tests or intervals: those are ours. Words are matched by listed forms."
        ]

    def published_applies(self, case: Any) -> bool:
        return bool(case.has_the_papers_concepts)


PAPER = ColorGeometry()
