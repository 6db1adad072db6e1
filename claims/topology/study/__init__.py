"""The topology study's settings, and how those of an older run are read.

Each default is the paper's, or our choice where the paper is silent.
"""

from typing import Any, Literal

from pydantic import Field

from replication.suite.settings import Languages, Permutations, Resamples, Study

ADJECTIVES = "adjective"  # the domain that the main one is set against
_FORMER_CONTROLS = {  # a part's name before 0.3.0, and the control that it serves
    "shuffled": "probe.word-order",
    "untrained": "probe.loops-need-training",
    "other_encoder": "probe.loops-other-encoder",
    "genre": "probe.language-not-genre",
    "translations": "probe.same-content",
}


class TopologySettings(Study):
    for_controls = ("other_encoder", "parallel_sentences")

    corpus: str = "leipzig"
    languages: Languages = ("en", "es", "ru")
    domain: str = "color"
    encoder: str = "mbert"
    words_after: int = Field(5, ge=0, le=100)
    compounds: Literal["none", "first"] = "first"
    max_tokens: int = Field(64, ge=4, le=512)
    lines_per_word: int = Field(20, ge=2, le=250)
    mined_per_word: int = Field(200, ge=2, le=1000)
    special_tokens: bool = True
    cutoff: float = Field(0.001, ge=0, lt=1)
    float16_attention: bool = False
    wasserstein_order: Literal[1, 2] = 2
    regression_permutations: Permutations = 999
    resamples: Resamples = 1000
    other_encoder: str = "xlmr-base"
    parallel_sentences: int = Field(100, ge=10, le=1000)  # lines a language, at most

    @property
    def mined_domains(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.domain, ADJECTIVES)))

    @property
    def mined_lines(self) -> int:
        return max(self.mined_per_word, self.lines_per_word)

    @property
    def wasserstein(self) -> str:
        return "wasserstein" if self.wasserstein_order == 2 else "wasserstein-1"


def migrate(parts: dict[str, Any], settings: dict[str, Any]) -> None:
    """Release 0.1.0 matched no compounds, and runs before 0.3.0 kept controls as whole matrices."""
    settings.setdefault("compounds", "none")
    if former := parts.keys() & _FORMER_CONTROLS.keys() if "color" in parts else ():
        from replication.claims.topology.study.records import as_conditions

        parts |= {_FORMER_CONTROLS[x]: as_conditions(parts[x], parts["color"]) for x in former}
