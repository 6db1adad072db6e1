"""A worked example: do English and Spanish arrange the parts of the body alike?"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from replication.authoring import Paper, Part, Record, Run, Study

HERE = Path(__file__).parent


class Settings(Study):
    """The defaults are the paper's own set-up. A profile's [body] table changes them."""

    corpus: str = str(HERE / "text")
    model_written: bool = True
    words: str | None = str(HERE / "words")
    domain: str = "body"
    languages: tuple[str, ...] = ("en", "es")
    lines_per_word: int = 6
    encoder: str = "mbert"


class Rdms(Record):
    """Evidence holds labels and numbers, and never the text."""

    languages: list[str]
    concepts: list[str]
    distances: np.ndarray  # (language, concept, concept)

    def of(self, language: str) -> pd.DataFrame:
        square = self.distances[self.languages.index(language)]
        return pd.DataFrame(square, self.concepts, self.concepts)


def compute_rdms(run: Run[Settings]) -> Rdms:
    rdms = run.encoder(run.settings.encoder).vectors(run.mine()).rdms()
    concepts = sorted(set.intersection(*(set(rdm.index) for rdm in rdms.values())))
    distances = np.stack([rdm.loc[concepts, concepts] for rdm in rdms.values()])
    return Rdms(languages=list(rdms), concepts=concepts, distances=distances)


class BodyParts(Paper):
    name = "body"
    title = "Body Parts in Two Languages (an example, not a real paper)"
    summary = "The example asks how an encoder arranges eight words for parts of the body."
    settings = Settings
    claims = HERE / "claims.toml"
    rules = HERE / "test_claims.py"

    def parts(self) -> Sequence[Part]:
        return [Part("rdms", Rdms, compute_rdms)]


PAPER = BodyParts()
