"""Our values for the papers' figures, taken from the analyses."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np

from replication._storage.files import Strict
from replication.corpus.words import language_name
from replication.errors import CrashedError, UnavailableError
from replication.papers.attention_loops.case import DOMAINS, TopologyCase
from replication.papers.attention_loops.published import MEASURES, TEXT, TRIPLES
from replication.report.exhibits import Matrix, rounded
from replication.stats.apart import Apart
from replication.stats.effect import finite
from replication.stats.permutation import Permuted

_BINS = 40


class Barcode(Strict):
    tokens: list[str]
    graph: Matrix  # (token, token) distances
    bars: Matrix  # (bar, 3): dimension, birth, death


class LanguageEffect(Strict):
    domain: str  # "color" or "adjective"
    metric: str
    dim: int
    subset: str  # "all" or "matched"
    separation: float | None
    z: float | None


class HeadMap(Strict):
    z: list[Matrix]  # (dimension, layer, head)
    significant: list[list[list[bool]]]


class BluesTest(Strict):
    test: str  # "blues", "triples-siniy" or "triples-goluboy"
    metric: str
    dim: int
    p: float | None
    z: float | None


class Histogram(Strict):
    edges: list[float]
    counts: list[int]
    z: float | None  # of the observed value against this null


class Nulls(Strict):
    """The length-matched colour test: mean distance between languages less that within."""

    metric: str
    dim: int
    observed: float
    free: Histogram  # the paper's shuffles
    within_length: Histogram  # shuffles within token count


class Exhibits(Strict):
    barcode: Barcode | None = None
    language_effects: list[LanguageEffect] | None = None
    head_map: HeadMap | None = None
    table1: list[BluesTest] | None = None
    nulls: list[Nulls] | None = None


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


def _barcode(case: TopologyCase) -> Barcode:
    figure = case.need("figure1")
    tokens = ["[CLS]", *re.findall(r"\w+|\.", TEXT["figure1"]["text"]), "[SEP]"]
    if len(tokens) != len(figure.graph):  # another tokenizer than mBERT's
        tokens = [str(at) for at in range(len(figure.graph))]
    return Barcode(tokens=tokens, graph=rounded(figure.graph), bars=rounded(figure.bars))


def _language_effects(case: TopologyCase) -> list[LanguageEffect]:
    found = []
    for domain, measure, subset in product(DOMAINS, MEASURES, ("all", "matched")):
        with suppress(UnavailableError, CrashedError):
            s = case.separation(domain, measure, subset)
            place = {"domain": domain, "subset": subset, **measure._asdict()}
            found.append(LanguageEffect(**place, separation=s.estimate, z=s.z))
    return found


def _head_map(case: TopologyCase) -> HeadMap:
    significant = case.significant_heads().tolist()
    return HeadMap(z=rounded(case.need("heads").z), significant=significant)


def _table1(case: TopologyCase) -> list[BluesTest]:
    tests = [("blues", measure, case.blues.split(measure)) for measure in MEASURES]
    for (blue, name), measure in product(enumerate(TRIPLES), MEASURES):
        tests.append((name, measure, case.blues.triples(blue, measure)))
    return [BluesTest(test=name, **measure._asdict(), p=x.p, z=x.z) for name, measure, x in tests]


def _nulls(case: TopologyCase) -> list[Nulls]:
    sample = case.sample("color", "matched")
    return [
        Nulls(
            **measure._asdict(),
            observed=sample.test(measure).observed,
            free=_histogram(sample.test(measure)),
            within_length=_histogram(sample.test_by_length(measure)),
        )
        for measure in MEASURES
        if np.isfinite(sample.test(measure).observed)
    ]


def _language_pairs(case: TopologyCase) -> list[dict[str, Any]]:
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


def _histogram(test: Permuted) -> Histogram:
    counts, edges = np.histogram(test.null, _BINS if np.ptp(test.null) > 1e-12 else 1)
    return Histogram(edges=edges.tolist(), counts=counts.tolist(), z=finite(test.z))
