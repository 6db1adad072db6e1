"""The topology study's distance matrices with their labels, for `load_run`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
from scipy.spatial.distance import squareform

from replication.papers.attention_loops.published import Measure
from replication.papers.attention_loops.records import Contexts
from replication.papers.attention_loops.settings import TopologySettings
from replication.suite.judging.case import Case


def labelled_distances(
    case: Case[TopologySettings],
) -> dict[tuple[str, str, int], Callable[[], Any]]:
    return {
        (name, *measure): partial(_matrix, part, measure)
        for name, part in case.evidence.parts.items()
        if isinstance(part, Contexts)
        for measure in part.measures
    }


def _matrix(contexts: Contexts, measure: Measure) -> pd.DataFrame:
    """Format 1 recorded no ids, so there a line has its row number in their place."""
    words = [contexts.words[at] for at in contexts.word]
    ids = range(len(words)) if contexts.ids is None else [f"{x:016x}" for x in contexts.ids]
    rows = zip(words, ids, contexts.counts[:, 0], strict=True)
    labels = [(w.language, w.concept, w.lemma, line, int(tokens)) for w, line, tokens in rows]
    index = pd.MultiIndex.from_tuples(labels, names=["language", "concept", "word", "id", "tokens"])
    return pd.DataFrame(squareform(contexts.condensed(measure), checks=False), index, index)
