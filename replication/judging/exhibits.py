"""Our values for the papers' figures, taken from the analyses."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np

from replication._compute import Array
from replication.analysis.topology import DOMAINS
from replication.errors import UnavailableError
from replication.evidence.parts import CrashedError
from replication.judging.case import Case
from replication.published import CELLS, TEXT, TRIPLES
from replication.report import exhibits as shown
from replication.stats.effect import finite
from replication.stats.permutation import Permuted

_BINS = 40


def exhibits(case: Case) -> shown.Exhibits:
    makers: dict[str, Callable[[Case], Any]] = {
        "rdms": _rdms,
        "barcode": _barcode,
        "language_effects": _language_effects,
        "head_map": _head_map,
        "table1": _table1,
        "nulls": _nulls,
    }
    found = {}
    for name, make in makers.items():
        with suppress(UnavailableError, CrashedError):
            found[name] = make(case) or None
    return shown.Exhibits(**found)


def _rounded(array: Array) -> Any:
    values = array.astype(float).round(4).astype(object)
    values[~np.isfinite(array)] = None
    return values.tolist()


def _rdms(case: Case) -> shown.Rdms:
    data = case.geometry.data
    return shown.Rdms(
        languages=data.languages,
        encoders=data.encoders,
        concepts=data.concepts,
        rdms=_rounded(data.rdms),
        correlations=_rounded(case.geometry.rho[0]),
    )


def _barcode(case: Case) -> shown.Barcode:
    figure = case.evidence.need("figure1")
    tokens = ["[CLS]", *re.findall(r"\w+|\.", TEXT["topology"]["figure1"]["text"]), "[SEP]"]
    if len(tokens) != len(figure.graph):  # another tokenizer than mBERT's
        tokens = [str(at) for at in range(len(figure.graph))]
    return shown.Barcode(tokens=tokens, graph=_rounded(figure.graph), bars=_rounded(figure.bars))


def _language_effects(case: Case) -> list[shown.LanguageEffect]:
    found = []
    for domain, cell, subset in product(DOMAINS, CELLS, ("all", "matched")):
        with suppress(UnavailableError, CrashedError):
            s = case.topology.separation(domain, cell, subset)
            place = {"domain": domain, "subset": subset, **cell._asdict()}
            found.append(shown.LanguageEffect(**place, separation=s.estimate, z=s.z))
    return found


def _head_map(case: Case) -> shown.HeadMap:
    significant = case.topology.significant_heads().tolist()
    return shown.HeadMap(z=_rounded(case.evidence.need("heads").z), significant=significant)


def _table1(case: Case) -> list[shown.BluesTest]:
    tests = [("blues", cell, case.blues.split(cell)) for cell in CELLS]
    for (blue, name), cell in product(enumerate(TRIPLES), CELLS):
        tests.append((name, cell, case.blues.triples(blue, cell)))
    return [shown.BluesTest(test=name, **cell._asdict(), p=x.p, z=x.z) for name, cell, x in tests]


def _nulls(case: Case) -> list[shown.Nulls]:
    sample = case.topology.sample("color", "matched")
    return [
        shown.Nulls(
            **cell._asdict(),
            observed=sample.test(cell).observed,
            free=_histogram(sample.test(cell)),
            within_length=_histogram(sample.within_length(cell)[1]),
        )
        for cell in CELLS
        if np.isfinite(sample.test(cell).observed)
    ]


def _histogram(test: Permuted) -> shown.Histogram:
    counts, edges = np.histogram(test.null, _BINS if np.ptp(test.null) > 1e-12 else 1)
    return shown.Histogram(edges=edges.tolist(), counts=counts.tolist(), z=finite(test.z))
