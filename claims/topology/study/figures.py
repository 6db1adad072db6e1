"""The topology paper's figures, with their captions."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import combinations, product
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from replication import plot
from replication._compute import Array
from replication.authoring import Panel, Plate
from replication.claims.topology.study import published
from replication.claims.topology.study.analysis import DOMAINS, TopologyCase
from replication.claims.topology.study.published import MEASURES, TEXT, TRIPLES
from replication.corpus.words import language_name
from replication.errors import CrashedError, UnavailableError
from replication.report.plots import rounded
from replication.stats.effect import ALPHA, finite
from replication.stats.groups import AbxCondition
from replication.stats.permutation import PermutationResult
from replication.suite.schema import Report
from replication.suite.wording import NONE, fitted, number, p_value, z_value

if TYPE_CHECKING:
    from matplotlib.figure import Figure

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
        AbxCondition.model_validate(x).lines[0]
        for x in (rows.get("h1.all", rows["h1"]), rows["h0.all"])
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


def _histogram(test: PermutationResult) -> Exhibit:
    counts, edges = np.histogram(test.null, _BINS if np.ptp(test.null) > 1e-12 else 1)
    return {"edges": edges.tolist(), "counts": counts.tolist(), "z": finite(test.z)}


_DOMAINS = {"color": "Words under study", "adjective": "Other adjectives"}
_SUBSETS = {"all": "all lines", "matched": "matched"}
_SHUFFLES = {"free": "Free shuffles, as in the paper", "within_length": "Within token count"}
_FEW_PAIRS = 6  # up to this many are all named


def barcode(data: Exhibit) -> list[Panel]:
    ours = np.array(data["bars"], float).reshape(-1, 3)
    alt = f"The tokens {' '.join(data['tokens'])} on a circle, joined by their attention weights."
    return [
        Panel("Ours: the attention graph", alt, partial(_graph, data)),
        _bars("Ours: the barcode", ours[np.isfinite(ours).all(axis=1)]),
        _bars("Published: the barcode", published.figure1_bars()),
    ]


def _graph(data: Exhibit, figure: Figure) -> None:
    axes = figure.subplots()
    axes.set(xlim=(-1.5, 1.5), ylim=(-1.25, 1.25), aspect="equal")
    axes.set_axis_off()
    angles = np.linspace(0, 2 * np.pi, len(data["tokens"]), endpoint=False)
    nodes = np.column_stack([np.sin(angles), np.cos(angles)])
    weights = np.nan_to_num(1 - np.array(data["graph"], float)).clip(0, 1)
    for i, j in combinations(range(len(nodes)), 2):
        axes.plot(*nodes[[i, j]].T, "C0", alpha=weights[i, j] ** 0.7, lw=0.4 + 3 * weights[i, j])
    axes.plot(*nodes.T, "ko", ms=5)
    for token, (x, y) in zip(data["tokens"], nodes, strict=True):
        side = "left" if x > 0.1 else "right" if x < -0.1 else "center"
        axes.text(1.1 * x, 1.13 * y, token, ha=side, va="center", size=9)


def _bars(title: str, bars: Array) -> Panel:
    h0, h1 = (bars[bars[:, 0] == dim, 1:] for dim in (0, 1))
    alt = f"{len(h0)} components (H0) and {len(h1)} loops (H1)."
    return Panel(
        title, alt, lambda x: plot.barcode(h0, h1, x.subplots()).set_xlabel("1 − attention")
    )


def language(effects: list[Exhibit], comparable: bool) -> list[Panel]:
    sides = {"ours": effects}
    if comparable:
        sides["published"] = published.table("topology-figure2").to_dict("records")  # type: ignore[assignment]
    return [_metric(metric, sides) for metric in published.METRICS]


def _metric(metric: str, sides: dict[str, list[Exhibit]]) -> Panel:
    rows = list(product(_DOMAINS, (0, 1), _SUBSETS))
    names = [f"{_DOMAINS[domain]}\nH{dim}, {_SUBSETS[subset]}" for domain, dim, subset in rows]
    zs = {}
    for whose, effects in sides.items():
        z = {(x["domain"], x["dim"], x["subset"]): x["z"] for x in effects if x["metric"] == metric}
        zs[whose] = [z.get(row) for row in rows]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for at, (whose, values) in enumerate(zs.items()):
            ys, lengths = np.arange(len(rows)) + 0.4 * at, [z or 0 for z in values]
            bars = axes.barh(ys, lengths, 0.34, label=whose, fill=not at, edgecolor=f"C{at}")
            axes.bar_label(bars, [*map(z_value, values)], padding=2, size=7)
        axes.set_yticks(np.arange(len(rows)) + 0.2 * (len(zs) - 1), names, size=7.5)
        axes.set(xmargin=0.15, xlabel="z against shuffled languages", ylim=(len(rows) - 0.2, -0.4))
        figure.legend(loc="outside upper right", ncols=2)

    told = (" and ".join(map(z_value, values)) for values in zip(*zs.values(), strict=True))
    each = "; ".join(f"{name}: {text}" for name, text in zip(names, told, strict=True))
    alt = " ".join(f"Bars of z, {' and '.join(zs)}. {each}.".split())
    return Panel(f"{metric.capitalize()} distance", alt, draw, (3.7, 3.5))


def heads(data: Exhibit, comparable: bool) -> list[Panel]:
    sides = {"Ours": (np.array(data["z"], float), np.array(data["significant"], bool))}
    if comparable:
        sides["Published"] = published.head_map(), published.head_map("significant").astype(bool)
    return [
        _heads(f"{whose}, H{dim}", z[dim], significant[dim])
        for dim in (0, 1)
        for whose, (z, significant) in sides.items()
    ]


def _heads(name: str, z: Array, significant: Array) -> Panel:
    def draw(figure: Figure) -> None:
        axes, reach = figure.subplots(), max(1, np.nan_to_num(abs(z)).max())
        image = axes.imshow(z, "RdBu_r", vmin=-reach, vmax=reach, interpolation="none")
        dots = np.nonzero(significant)[::-1]
        axes.plot(*dots, "ko", mec="white", mew=0.6, ms=min(5, 60 / max(z.shape)))
        axes.set(xlabel="head", ylabel="layer", facecolor="0.8")
        axes.locator_params(integer=True)
        figure.colorbar(image, aspect=35, label="z")

    title = f"{name}: {significant.sum()} of {z.size} heads significant"
    return Panel(title, f"Heat map of z by layer and head. {title}.", draw)


def nulls(data: Exhibit) -> Panel:
    """A row for each null, scaled to its own peak: one can be far narrower than the other."""
    told = {key: f"{name}: z = {z_value(data[key]['z'])}" for key, name in _SHUFFLES.items()}

    def draw(figure: Figure) -> None:
        for axes, (key, name) in zip(figure.subplots(2, sharex=True), told.items(), strict=True):
            axes.stairs(data[key]["counts"], data[key]["edges"], fill=True, ec="C0", lw=0.8)
            axes.axvline(data["observed"], color="k")
            axes.set(yticks=[], title=name)
            axes.locator_params("x", nbins=5)
        axes.set_xlabel("mean distance between languages − within")

    alt = f"Two histograms. Observed: {number(data['observed'])}. {'. '.join(told.values())}."
    return Panel(f"{data['metric'].capitalize()} H{data['dim']}", alt, draw, (3.7, 2.2))


def pairs(table: pd.DataFrame) -> list[Panel]:
    """On one scale, so that loops and components can be compared."""
    shares = table[["loops", "components"]].astype(float)
    limits = np.nanmin([0.5, *shares.min()]) - 0.04, np.nanmax([0.5, *shares.max()]) + 0.04
    return [_pairs(table, shares[name].dropna(), limits) for name in shares if shares[name].count()]


def _pairs(table: pd.DataFrame, shares: pd.Series[float], limits: tuple[float, float]) -> Panel:
    """Among many pairs, only the two extremes are named."""
    ranked, gaps = shares.sort_values(kind="stable"), table["gap"].astype(float)
    named = ranked if len(ranked) <= _FEW_PAIRS else ranked.iloc[[0, -1]]
    names = table["languages"].str.join("–")

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.axhline(0.5, color="k", lw=0.7, ls="--")
        axes.plot(gaps[shares.index], shares, "o", ms=4, alpha=0.8)
        for at in named.index:
            left = gaps[at] > gaps.max() / 2
            shift = -4 if left else 4, -10 if at == ranked.index[0] else 4
            place: Exhibit = {"xytext": shift, "ha": "right" if left else "left"}
            point = gaps[at], shares[at]
            axes.annotate(fitted(names[at], 30), point, textcoords="offset points", **place)
        axes.update_datalim([(0, 0.5)])
        axes.set(ylim=limits, xlabel="gap in pieces a word", ylabel="told apart")

    each = "; ".join(f"{names[at]} {number(named[at])}" for at in named.index)
    return Panel(f"Told apart by {shares.name}", f"{len(shares)} pairs, with {each}.", draw)


_TESTS = {
    "blues": "синий vs. голубой",
    "triples-siniy": "Triples with синий",
    "triples-goluboy": "Triples with голубой",
}


def figures(report: Report) -> list[Plate]:
    shown, settings = report.exhibits.get, report.provenance.settings.get("topology", {})
    # Whether the published values apply. An older report does not say, but its settings do.
    same = all(x.comparable for x in report.claims if x.study == "topology")
    same &= settings.get("domain", "color") == "color"
    every = [
        Plate(
            "barcode",
            "Topology, Figure 1: one attention head as a shape",
            f"Persistent homology of layer 2, head 7 (from 0) of {settings.get('encoder')}, on the "
            "paper's sentence. A heavier edge is more attention. Tokens are joined in order of "
            "1 − attention, and a bar is the life of a component or a loop. The published graph's "
            "weights are not known here, only its bars.",
            barcode(data) if (data := shown("barcode")) else [],
        ),
        Plate(
            "language",
            "Topology, Figure 2: the language effect",
            "On all lines, and on lines matched for length. z grows with the number of lines and "
            "is not comparable, so look at the pattern. A dash is a value that this run lacks.",
            language(data, same) if (data := shown("language_effects")) else [],
        ),
        Plate(
            "heads",
            "Topology, Figure 3: the language effect in each head",
            "Wasserstein distance, on lines matched for length. A dot marks a head that is "
            "significant after Benjamini–Hochberg. z grows with the number of lines, so each map "
            "has its own scale.",
            heads(data, same) if (data := shown("head_map")) else [],
        ),
        Plate(
            "table1",
            "Topology, Table 1: do the Russian blues separate?",
            "Russian has синий for dark blue and голубой for light blue. Each entry is a "
            "permutation p with its z; * marks p < .05, uncorrected. Their sizes are not "
            "comparable. The triples pool the translations of every word and differ only in which "
            "Russian blue is used. There, a negative z means closer than chance.",
            table=_table1_rows(pd.DataFrame(data), same) if (data := shown("table1")) else [],
        ),
        Plate(
            "nulls",
            "Topology, our figure: two ways to shuffle the length-matched test",
            "The paper shuffles language labels freely, although matching ties them to length. "
            "Shuffling within token count keeps that tie. The upright line is the observed value, "
            "and each histogram is scaled to its own peak. Both are from this run.",
            [nulls(each) for each in shown("nulls") or []],
        ),
        Plate(
            "pairs",
            "Topology, our figure: each pair of languages, on one translated text",
            "A dot is a pair of languages: how often its lines are told apart at equal token "
            "count, against the gap in how finely the tokenizer cuts their words. The dashed line "
            "is chance. Pairs that share a language are not independent.",
            pairs(pd.DataFrame(data)) if (data := shown("language_pairs")) else [],
        ),
    ]
    return [plate for plate in every if plate.panels or plate.table]


def _table1_rows(ours: pd.DataFrame, comparable: bool) -> list[list[str]]:
    """Each row of ours stands above the published one."""
    sides = {"ours": ours}
    if comparable:
        sides["published"] = published.table("topology-table1")
    found = [["Test", *map(str, published.MEASURES)]]
    for test, name in _TESTS.items():
        for whose, rows in sides.items():
            own = rows[rows["test"] == test].dropna(subset=["p", "z"]).to_dict("records")
            cells = {(x["metric"], x["dim"]): _cell(x["p"], x["z"]) for x in own}
            found.append([f"{name}, {whose}", *(cells.get(x, NONE) for x in published.MEASURES)])
    return found


def _cell(p: float, z: float) -> str:
    return f"{p_value(p)}{'*' * (p < ALPHA)} (z {z_value(z)})"
