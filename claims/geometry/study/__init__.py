"""The geometry study's settings. Each default is the paper's, or our choice where it is silent."""

from typing import Literal

from pydantic import Field

from replication.encoders.settings import Pooling
from replication.rsa import Centring
from replication.suite.settings import Encoders, Languages, LinesPerWord, Resamples, Study


class GeometrySettings(Study):
    files = ("model_rdm",)
    for_controls = ("other_encoders", "model_rdm")

    corpus: str = "cc100"
    languages: Languages = ("en", "ru", "es", "it", "el", "tr")
    domain: str = "color"
    encoders: Encoders = ("mbert", "xlmr-base", "xlmr-large", "mdeberta", "mmbert")
    lines_per_word: LinesPerWord = 1200
    depth: float | None = Field(None, ge=0, le=1)
    pooling: Pooling = "mean"
    punctuation: bool = False
    centring: Centring = "words"
    blue: Literal["both", "first", "second"] = "both"
    capitalised: bool = True
    by_family: bool = False
    resamples: Resamples = 500
    splits: int = Field(50, ge=1, le=1000)
    other_encoders: Encoders = ("distilmbert", "labse", "minilm")
    model_rdm: str | None = None  # a CSV file of distances between the concepts
