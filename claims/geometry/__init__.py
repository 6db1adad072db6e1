"""The geometry paper: does language, more than the encoder, organise colour words?

claims.toml has its claims in words, test_claims.py their rules, and test_controls.py our control
conditions. published/ holds the paper's values, and study/ the code that the rules rest on.
"""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from replication.claims.geometry.study import GeometrySettings
from replication.suite.paper import Paper, Part, lazily


class ColorGeometry(Paper):
    name = "geometry"
    title = "Language Organizes Color Geometry in Multilingual Encoders"
    authors = "Anna Brežģis, 2026"
    url = "https://openreview.net/forum?id=TRufFt1C7Z"
    summary = (
        "Each language, read by each multilingual encoder, gives one table of the distances "
        "between its $domain words' vectors: its geometry, or RDM."
    )
    measure = "Signature: ρ with the same language, minus ρ with the others"
    settings = GeometrySettings
    rules = Path(__file__).parent
    claims = rules / "claims.toml"
    variants = lazily(f"{__name__}.study.pipeline:variants")
    exhibits = lazily(f"{__name__}.study.figures:exhibits")
    case = lazily(f"{__name__}.study.analysis:GeometryCase")
    figures = lazily(f"{__name__}.study.figures:figures")
    tables = lazily(f"{__name__}.study.figures:tables")
    migrate = lazily(f"{__name__}.study.stored:migrate")
    stored = lazily(f"{__name__}.study.stored:stored")

    def parts(self) -> Sequence[Part]:
        from replication.claims.geometry.study import conditions, pipeline

        return [pipeline.PART, conditions.PART]

    def check(self, run: Any, parts: Collection[str]) -> None:
        from replication.claims.geometry.study import conditions, pipeline

        run.shared(pipeline.GeometryStudy).check()
        if run.settings.model_rdm is not None:
            conditions.PART.make(run)

    def departures(self, case: Any) -> list[str]:
        return [
            "The paper gives no word lists but for English, Russian and Spanish, and no window, "
            "tests or intervals: those are ours. Words are matched by listed forms."
        ]

    def published_applies(self, case: Any) -> bool:
        return bool(case.has_the_papers_concepts)


PAPER = ColorGeometry()
