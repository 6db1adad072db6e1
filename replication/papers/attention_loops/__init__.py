"""The topology paper: do the loops in mBERT's attention differ by language?

The methods import their code when they are called, so that listing the claims loads none of it.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from replication._storage.paths import CLAIMS
from replication.errors import InputError
from replication.papers.attention_loops.settings import TopologySettings
from replication.papers.attention_loops.terms import CARDS, RIVAL_MEASURE, TERMS
from replication.suite.paper import Paper, Part

if TYPE_CHECKING:
    from replication.suite.computing.run import Run
    from replication.suite.evidence.records import Variant
    from replication.suite.judging.case import Case
    from replication.suite.schema import Report, Result


class AttentionLoops(Paper):
    name = "topology"
    title = "Language-Specific Loop Structure in mBERT Attention Graphs"
    authors = "Anna Brežģis, 2026"
    url = "https://github.com/brezgis/ph-project"
    summary = (
        "The topology paper reads mBERT's attention over a sentence as a graph, and asks whether "
        "its loops differ between languages, and between Russian's two words for blue."
    )
    settings = TopologySettings
    claims = Path(__file__).parent / "claims.toml"
    rules = CLAIMS / "test_topology.py"
    terms = TERMS
    cards = CARDS
    rival_measure = RIVAL_MEASURE

    def parts(self) -> Sequence[Part]:
        from replication.papers.attention_loops.parts import PARTS

        return PARTS

    def shows(self, claim: str, results: "Mapping[str, Result]") -> list[str]:
        from replication.papers.attention_loops import shows
        from replication.papers.attention_loops.variants import BLUES

        return (shows.blues if claim == BLUES else shows.loops)(results[claim], results)

    def exhibits(self, case: "Case[TopologySettings]") -> dict[str, Any]:
        from replication.papers.attention_loops.exhibits import exhibits

        return exhibits(case)

    def figures(self, report: "Report") -> Sequence[Any]:
        from replication.papers.attention_loops.figures.plates import plates

        return plates(report)

    def check(self, run: "Run[TopologySettings]", parts: Collection[str]) -> None:
        from replication.papers.attention_loops.study import TopologyStudy

        if set(parts) != {"figure1"}:
            run.shared(TopologyStudy).check_size()
        if "other_encoder" in parts and run.settings.other_encoder not in run.profile.encoders:
            raise InputError(
                f"topology.other_encoder: unknown encoder {run.settings.other_encoder!r}. Choose "
                f"from {', '.join(run.profile.encoders)}, or add it to a profile under [encoders]."
            )

    def departures(self, case: "Case[TopologySettings]") -> list[str]:
        return [
            "Words are matched by listed forms, not by a lemmatizer.",
            "Distances are exact, from float32 attention; the author's are within 1%, from "
            "float16.",
        ]

    def published_applies(self, case: "Case[TopologySettings]") -> bool:
        from replication.papers.attention_loops.effects import is_the_papers_study

        return is_the_papers_study(case)

    def replay(self, variant: "Variant") -> object:
        from replication.papers.attention_loops.variants import RecordedContexts

        return RecordedContexts(variant)

    def distances(
        self, case: "Case[TopologySettings]"
    ) -> "dict[tuple[str, str, int], Callable[[], Any]]":
        from replication.papers.attention_loops.tables import labelled_distances

        return labelled_distances(case)


PAPER = AttentionLoops()
