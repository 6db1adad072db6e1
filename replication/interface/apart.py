"""Distances between lines, in the form that a control stores."""

import numpy as np
import pandas as pd

from replication.geometry.halves import sentences
from replication.interface.distances import Labels, LineDistances, labels_of
from replication.stats.abx import members
from replication.stats.apart import Apart, EqualPairs


def apart(
    distances: LineDistances,
    full: LineDistances | None = None,
    by: Labels = "language",
    full_by: Labels | None = None,
) -> Apart:
    """A control's reading: how often its groups are told apart, beside the same in `full`."""
    whole = full and equal_pairs(full, by if full_by is None else full_by)
    return Apart(lines=[equal_pairs(distances, by)], full=whole)


def equal_pairs(distances: LineDistances, by: Labels = "language") -> EqualPairs:
    """Lines of one `sentence`, by that column or else by their text, never share a triple."""
    order = np.argsort(places := distances.places())
    groups = labels_of(distances.table, "by", by)[order].astype(str)
    table = distances.table.iloc[order]
    tokens = table["tokens"].to_numpy()
    sentence = table["sentence"] if "sentence" in table else sentences([*table["text"]])
    pairs = np.concatenate([distances.among(places[order][rows]) for rows in members(tokens)])
    found = EqualPairs.of(groups, tokens, pairs, pd.factorize(sentence)[0])
    return found.model_copy(
        update={"pieces_a_word": table["fertility"].groupby(groups).mean().to_dict()}
    )
