"""What a profile can set. Every default is the papers' own, or our choice where they are silent."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from replication._storage.files import Strict
from replication.corpus.settings import Sources
from replication.encoders.settings import Device, EncoderSpec, Pooling
from replication.geometry.settings import Centring

MAX_GEOMETRY_LINES = 10_000
MAX_TOPOLOGY_LINES = 250
MAX_MATRIX_LINES = 9_000
MAX_PERMUTATIONS = 100_000
MAX_RESAMPLES = 10_000


def _distinct(names: tuple[str, ...]) -> tuple[str, ...]:
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"{repeated[0]!r} is listed twice. Remove one.")
    return names


Language = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][\w-]{1,15}$", to_lower=True)]
Languages = Annotated[tuple[Language, ...], Field(min_length=2), AfterValidator(_distinct)]
Permutations = Annotated[int, Field(ge=1, le=MAX_PERMUTATIONS)]
Resamples = Annotated[int, Field(ge=20, le=MAX_RESAMPLES)]
GeometryLines = Annotated[int, Field(ge=2, le=MAX_GEOMETRY_LINES)]


class Study(Strict):
    """What both studies set: where their lines come from and how they are cut."""

    corpus: str
    languages: Languages
    model_written: bool = False
    window: int = Field(10, ge=1, le=100)
    words_after: int = Field(0, ge=0, le=100)
    max_tokens: int = Field(ge=4, le=512)

    def recipe(self, language: str, words: Any, domains: Any, lines: int, seed: int) -> Any:
        from replication.corpus.miner import Recipe

        cut = {"window": self.window, "words_after": self.words_after}
        return Recipe(
            language=language, words=words, domains=domains, lines_per_word=lines, seed=seed, **cut
        )

    @model_validator(mode="after")
    def _window_holds_the_words_after(self) -> Self:
        if self.words_after > self.window:
            raise ValueError("words_after is larger than window. Lower it.")
        return self


class Geometry(Study):
    corpus: str = "cc100"
    languages: Languages = ("en", "ru", "es", "it", "el", "tr")
    max_tokens: int = Field(256, ge=4, le=512)
    encoders: Annotated[tuple[str, ...], Field(min_length=1), AfterValidator(_distinct)] = (
        "mbert",
        "xlmr-base",
        "xlmr-large",
        "mdeberta",
        "mmbert",
    )
    lines_per_word: GeometryLines = 1200
    depth: float | None = Field(None, ge=0, le=1)
    pooling: Pooling = "mean"
    punctuation: bool = False
    centring: Centring = "words"
    blue: Literal["both", "first", "second"] = "both"
    capitalised: bool = True
    by_family: bool = False
    resamples: Resamples = 500
    splits: int = Field(50, ge=1, le=1000)


class Topology(Study):
    corpus: str = "leipzig"
    languages: Languages = ("en", "es", "ru")
    words_after: int = Field(5, ge=0, le=100)
    max_tokens: int = Field(64, ge=4, le=512)
    lines_per_word: int = Field(20, ge=2, le=MAX_TOPOLOGY_LINES)
    mined_per_word: int = Field(200, ge=2, le=1000)
    special_tokens: bool = True
    cutoff: float = Field(0.001, ge=0, lt=1)
    float16_attention: bool = False
    wasserstein_order: Literal[1, 2] = 2
    regression_permutations: Permutations = 999
    resamples: Resamples = 1000
    second_corpus: str | None = None


class Robustness(Strict):
    """Lines a word for the extras that need new geometry vectors. Unset: as the main run."""

    layer_lines: GeometryLines | None = None
    sample_lines: GeometryLines | None = None
    control_lines: GeometryLines | None = None


class Profile(Strict):
    name: str = "custom"
    seed: int = Field(0, ge=0, lt=2**32)
    permutations: Permutations = 10_000
    device: Device = "auto"
    tf32: bool = False
    words: str | None = None
    encoders: dict[str, EncoderSpec] = {}
    sources: Sources = Sources()
    geometry: Geometry = Geometry()
    topology: Topology = Topology()
    robustness: Robustness = Robustness()

    @model_validator(mode="after")
    def _encoders_are_known(self) -> Self:
        if unknown := [name for name in self.geometry.encoders if name not in self.encoders]:
            raise ValueError(
                f"unknown encoder {unknown[0]!r}. Choose from {', '.join(self.encoders)}, "
                "or add it to a profile under [encoders]."
            )
        return self
