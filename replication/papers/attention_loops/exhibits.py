"""Our values for the papers' figures, taken from the analyses."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np

from replication.corpus.words import language_name
from replication.errors import CrashedError, UnavailableError
from replication.papers.attention_loops.case import DOMAINS, TopologyCase
from replication.papers.attention_loops.published import MEASURES, TEXT, TRIPLES
from replication.report.exhibits import rounded
from replication.stats.apart import Apart
from replication.stats.effect import finite
from replication.stats.permutation import Permuted

_BINS = 40
Exhibit = dict[str, Any]


def exhibits(case: TopologyCase) -> dict[str, Any]:
    makers: dict[str, Callable[[TopologyCase], Any]] = {
        "barcode": _barcode,
        "language_effects": _language_effects,
        "head_map": _head_map,
        "table1": _table1,
        "nulls": _nulls,
        "language_pairs": _language_pairs,
    }
    found: dict[str, Any] = dict.fromkeys(makers)
    for name, make in makers.items():
        with suppress(UnavailableError, CrashedError):
            found[name] = make(case) or None
    return found


def _barcode(case: TopologyCase) -> Exhibit:
    """The graph holds distances between tokens. A bar is a dimension, a birth and a death."""
    figure = case.need("figure1")
    tokens = ["[CLS]", *re.findall(r"\w+|\.", TEXT["figure1"]["text"]), "[SEP]"]
    if len(tokens) != len(figure.graph):  # another tokenizer than mBERT's
        tokens = [str(at) for at in range(len(figure.graph))]
    return {"tokens": tokens, "graph": rounded(figure.graph), "bars": rounded(figure.bars)}


def _language_effects(case: TopologyCase) -> list[Exhibit]:
    found = []
    for domain, measure, subset in product(DOMAINS, MEASURES, ("all", "matched")):
        with suppress(UnavailableError, CrashedError):
            s = case.separation(domain, measure, subset)
            place = {"domain": domain, **measure._asdict(), "subset": subset}
            found.append(place | {"separation": s.estimate, "z": s.z})
    return found


def _head_map(case: TopologyCase) -> Exhibit:
    """Both are (dimension, layer, head)."""
    return {"z": rounded(case.need("heads").z), "significant": case.significant_heads().tolist()}


def _table1(case: TopologyCase) -> list[Exhibit]:
    tests = [("blues", measure, case.blues.split(measure)) for measure in MEASURES]
    for (blue, name), measure in product(enumerate(TRIPLES), MEASURES):
        tests.append((name, measure, case.blues.triples(blue, measure)))
    return [{"test": name, **at._asdict(), "p": x.p, "z": x.z} for name, at, x in tests]


def _nulls(case: TopologyCase) -> list[Exhibit]:
    """The length-matched test, under the paper's free shuffles and those within token count."""
    sample = case.sample("color", "matched")
    return [
        {
            **measure._asdict(),
            "observed": sample.test(measure).observed,
            "free": _histogram(sample.test(measure)),
            "within_length": _histogram(sample.test_by_length(measure)),
        }
        for measure in MEASURES
        if np.isfinite(sample.test(measure).observed)
    ]


def _language_pairs(case: TopologyCase) -> list[Exhibit]:
    """Each pair of languages on the translated text, with its gap in pieces a word."""
    rows = case.need("probe.same-content")
    if "h0.all" not in rows:
        return []
    loops, components = (
        Apart.model_validate(x).lines[0] for x in (rows.get("h1.all", rows["h1"]), rows["h0.all"])
    )
    pieces, h1, h0 = components.pieces_a_word, loops.tally(), components.tally()
    return [
        {
            "languages": [language_name(a), language_name(b)],
            "gap": round(abs(pieces[a] - pieces[b]), 4),
            "loops": round(h1.only(pairs=[(a, b)]).value, 4),
            "components": round(h0.only(pairs=[(a, b)]).value, 4),
        }
        for a, b in h1.pairs
    ]


def _histogram(test: Permuted) -> Exhibit:
    counts, edges = np.histogram(test.null, _BINS if np.ptp(test.null) > 1e-12 else 1)
    return {"edges": edges.tolist(), "counts": counts.tolist(), "z": finite(test.z)}
