"""The geometry paper: does language, more than the encoder, organise colour words?

The methods import their code when they are called, so that listing the claims loads none of it.
"""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from replication._storage.paths import CLAIMS
from replication.papers.color_geometry.settings import GeometrySettings
from replication.papers.color_geometry.terms import CARDS, RIVAL_MEASURE, TERMS
from replication.suite.paper import Paper, Part

if TYPE_CHECKING:
    import pandas as pd

    from replication.suite.computing.run import Run
    from replication.suite.evidence.records import Variant
    from replication.suite.judging.case import Case
    from replication.suite.schema import Report, Result


class ColorGeometry(Paper):
    name = "geometry"
    title = "Language Organizes Color Geometry in Multilingual Encoders"
    authors = "Anna Brežģis, 2026"
    url = "https://openreview.net/forum?id=TRufFt1C7Z"
    summary = (
        "The geometry paper asks whether the distances between colour words in multilingual "
        "encoders depend more on the language or on the encoder."
    )
    settings = GeometrySettings
    claims = Path(__file__).parent / "claims.toml"
    rules = CLAIMS / "test_geometry.py"
    terms = TERMS
    cards = CARDS
    rival_measure = RIVAL_MEASURE

    def parts(self) -> Sequence[Part]:
        from replication.papers.color_geometry.parts import PARTS

        return PARTS

    def exhibits(self, case: "Case[GeometrySettings]") -> dict[str, Any]:
        from replication.papers.color_geometry.exhibits import exhibits

        return exhibits(case)

    def figures(self, report: "Report") -> Sequence[Any]:
        from replication.papers.color_geometry.figures.plates import plates

        return plates(report)

    def check(self, run: "Run[GeometrySettings]", parts: Collection[str]) -> None:
        from replication.papers.color_geometry.probes import model_rdm, other_encoders
        from replication.papers.color_geometry.study import GeometryStudy

        _ = run.shared(GeometryStudy).concepts
        other_encoders.check(run)
        if run.settings.model_rdm is not None:
            model_rdm.PART.make(run)

    def departures(self, case: "Case[GeometrySettings]") -> list[str]:
        return [
            "The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or "
            "intervals: those are ours. Words are matched by listed forms."
        ]

    def published_applies(self, case: "Case[GeometrySettings]") -> bool:
        from replication.papers.color_geometry.effects import has_the_papers_concepts

        return has_the_papers_concepts(case)

    def replay(self, variant: "Variant") -> object:
        from replication.papers.color_geometry.variants import RecordedGrid

        return RecordedGrid(variant)

    def shows(self, claim: str, results: "Mapping[str, Result]") -> list[str]:
        from replication.papers.color_geometry.shows import shows

        return shows(results[claim], results)

    def rdms(self, case: "Case[GeometrySettings]") -> "dict[tuple[str, str], pd.DataFrame]":
        from replication.papers.color_geometry.exhibits import labelled_rdms

        return labelled_rdms(case)


PAPER = ColorGeometry()
