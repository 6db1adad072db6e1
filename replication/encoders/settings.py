"""The settings of encoders and of attention graphs, and the record of a cross-check.

Profiles and stored runs hold these, so this module imports neither numpy nor torch.
"""

from typing import TYPE_CHECKING, Literal

from pydantic import Field

from replication._storage import DATA
from replication._storage.files import Strict, read_toml

if TYPE_CHECKING:
    from replication._compute import Array

Pooling = Literal["mean", "first"]
Readout = tuple[int, Pooling]  # a layer, and how a word's pieces become one vector
Device = Literal["auto", "cpu", "cuda"]
Precision = Literal["float32", "bfloat16"]


class EncoderSpec(Strict):
    """Where an encoder's weights are. Its default `layer` lies at two thirds of its depth."""

    source: str
    layer: int | None = Field(None, ge=0)
    revision: str | None = None
    family: str | None = None


def bundled_encoders() -> dict[str, EncoderSpec]:
    return {name: EncoderSpec(**each) for name, each in read_toml(DATA / "encoders.toml").items()}


class GraphSettings(Strict):
    """How a head's attention over a line becomes a graph."""

    max_tokens: int = Field(64, ge=4, le=512)
    special_tokens: bool = True
    cutoff: float = Field(0.001, ge=0, lt=1)
    float16_attention: bool = False

    def weights(self, attention: "Array", written: list[int]) -> "Array":
        """(head, node, node) from (head, token, token). `written` are the text's own positions."""
        if self.float16_attention:
            attention = attention.astype("float16").astype("float32")
        return attention if self.special_tokens else attention.take(written, 1).take(written, 2)


class CrossCheck(Strict):
    """The largest disagreement of our kernels with the reference libraries, on a random sample."""

    diagrams: int = 0
    diagram_error: float = 0
    distances: int = 0
    distance_error: float = 0

    def __add__(self, other: "CrossCheck") -> "CrossCheck":
        return CrossCheck(
            diagrams=self.diagrams + other.diagrams,
            diagram_error=max(self.diagram_error, other.diagram_error),
            distances=self.distances + other.distances,
            distance_error=max(self.distance_error, other.distance_error),
        )
