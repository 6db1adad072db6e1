"""Language Organizes Color Geometry in Multilingual Encoders (Brežģis, 2026)."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

from replication._storage import CLAIMS
from replication.claims.geometry.study import GeometrySettings
from replication.suite.paper import Paper, Part, lazily

if TYPE_CHECKING:
    import pandas as pd

    from replication.authoring import Run
    from replication.claims.geometry.study.analysis import GeometryCase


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
    rules = CLAIMS / "geometry"
    claims = rules / "claims.toml"
    variants = lazily(f"{__name__}.study.pipeline:variants")
    exhibits = lazily(f"{__name__}.study.figures:exhibits")
    figures = lazily(f"{__name__}.study.figures:figures")

    def parts(self) -> Sequence[Part]:
        from replication.claims.geometry.study import conditions, pipeline

        return [pipeline.PART, conditions.PART]

    def case(self) -> "type[GeometryCase]":
        from replication.claims.geometry.study.analysis import GeometryCase

        return GeometryCase

    def check(self, run: "Run[GeometrySettings]", parts: Collection[str]) -> None:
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

    def rdms(self, case: Any) -> "dict[tuple[str, str], pd.DataFrame]":
        return dict(case.grid.rdms) if "grid" in case.evidence.parts else {}


PAPER = ColorGeometry()
