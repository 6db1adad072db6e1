"""Word vectors in, representational dissimilarity matrices (RDMs) and their agreement out."""

from typing import Literal, NamedTuple

Centring = Literal["words", "concepts", "none"]


class Method(NamedTuple):
    centring: Centring = "words"
    resamples: int = 500
    splits: int = 50  # of the lines into halves, for reliability
    seed: int = 0
