"""The topology paper: do the loops in mBERT's attention differ by language?

claims.toml has its claims in words, test_claims.py their rules, and test_controls.py our control
conditions. published/ holds the paper's values, and study/ the code that the rules rest on.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from replication.claims.topology.study import TopologySettings
from replication.suite.paper import Paper, lazily


class AttentionLoops(Paper):
    name = "topology"
    title = "Language-Specific Loop Structure in mBERT Attention Graphs"
    authors = "Anna Brežģis, 2026"
    url = "https://github.com/brezgis/ph-project"
    summary = (
        "$encoder's attention links a sentence's tokens into a graph, which has connected "
        "clusters (components) and loops."
    )
    measure = "ABX accuracy: how often a sentence is nearer to its own language, at equal length"
    settings = TopologySettings
    rules = Path(__file__).parent
    claims = rules / "claims.toml"
    parts = lazily(f"{__name__}.study.pipeline:parts")
    check = lazily(f"{__name__}.study.pipeline:check")
    variants = lazily(f"{__name__}.study.pipeline:variants")
    exhibits = lazily(f"{__name__}.study.figures:exhibits")
    case = lazily(f"{__name__}.study.analysis:TopologyCase")
    figures = lazily(f"{__name__}.study.figures:figures")
    migrate = lazily(f"{__name__}.study:migrate")
    stored = lazily(f"{__name__}.study.records:stored")

    def departures(self, case: Any) -> list[str]:
        return [
            "Words are matched by listed forms in any letter case. The author compares lemmas "
            "exactly, which drops some lines; a variant imitates that.",
            "Distances are exact, from float32 attention; the author's are within 1%, from "
            "float16.",
        ]

    def published_applies(self, case: Any) -> bool:
        return bool(case.is_the_papers_study)

    def sample_sizes(self, case: Any, needs: Sequence[str]) -> dict[str, int]:
        names = ["blues"] if "blues" in needs else [x for x in needs if x in ("color", "adjective")]
        parts = map(case.need, names)
        return {
            x.lemma: int((own.word == at).sum()) for own in parts for at, x in enumerate(own.words)
        }


PAPER = AttentionLoops()
