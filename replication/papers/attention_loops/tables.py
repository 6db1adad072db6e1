"""The topology study's distance matrices with their labels, for `load_run`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
from scipy.spatial.distance import squareform

from replication.papers.attention_loops.case import TopologyCase
from replication.papers.attention_loops.published import Measure
from replication.papers.attention_loops.records import Contexts


def labelled_distances(case: TopologyCase) -> dict[tuple[str, str, int], Callable[[], Any]]:
    parts = {  # an older run also has the matrices of some controls
        name: Contexts.model_validate(part)
        for name, part in case.evidence.parts.items()
        if isinstance(part, Contexts) or (isinstance(part, dict) and "matched" in part)
    }
    return {
        (name, *x): partial(_matrix, own, x) for name, own in parts.items() for x in own.measures
    }


def _matrix(contexts: Contexts, measure: Measure) -> pd.DataFrame:
    """Format 1 recorded no ids, so there a line has its row number in their place."""
    words = [contexts.words[at] for at in contexts.word]
    ids = range(len(words)) if contexts.ids is None else [f"{x:016x}" for x in contexts.ids]
    rows = zip(words, ids, contexts.counts[:, 0], strict=True)
    labels = [(w.language, w.concept, w.lemma, line, int(tokens)) for w, line, tokens in rows]
    index = pd.MultiIndex.from_tuples(labels, names=["language", "concept", "word", "id", "tokens"])
    return pd.DataFrame(squareform(contexts.condensed(measure), checks=False), index, index)
