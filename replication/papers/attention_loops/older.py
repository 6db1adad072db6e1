"""The controls' readings from older runs, which stored whole matrices under other names."""

from typing import Any

import numpy as np

from replication._storage.files import validate
from replication._storage.records import Record
from replication.papers.attention_loops.published import H1
from replication.papers.attention_loops.records import Contexts
from replication.stats.abx import of_equal_pairs
from replication.stats.apart import Apart, EqualPairs

PARTS = {
    "probe.word-order": "shuffled",
    "probe.loops-need-training": "untrained",
    "probe.loops-other-encoder": "other_encoder",
    "probe.language-not-genre": "genre",
    "probe.same-content": "translations",
}


class _Translations(Record):
    languages: list[str]
    tokens: np.ndarray  # (language, sentence)
    distances: np.ndarray  # (metric, pair)


def readings(part: Any, main: Contexts) -> dict[str, Apart]:
    """Those controls read only the lines matched for length, so the full value does too."""
    lines = [_pairs(each) for each in (part if isinstance(part, list) else [part])]
    return {"h1": Apart(lines=lines, full=main.pairs(H1[0]).only(main.matched))}


def _pairs(part: dict[str, Any]) -> EqualPairs:
    if "offered" not in part:
        return validate(Contexts, part, "the evidence", stored=True).pairs(H1[0])
    found = validate(_Translations, part, "the evidence", stored=True)
    tokens, (languages, sentences) = found.tokens.ravel(), found.tokens.shape
    distances = of_equal_pairs(found.distances[0], tokens)
    sentence = np.tile(range(sentences), languages)
    return EqualPairs.of(np.repeat(found.languages, sentences), tokens, distances, sentence)
