"""The topology paper's figures and its Table 1, with three figures of our own.

`exhibits` takes their numbers from the evidence, for `report.json`. `figures` draws from those
numbers alone, and leaves out a figure whose numbers the report lacks. The titles and captions
are in `figures.toml`.
"""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

import replication as rp
from replication.authoring import Panel, Plate
from replication.claims.topology import PAPER
from replication.claims.topology.study import published
from replication.claims.topology.study.analysis import DOMAINS, TopologyCase
from replication.claims.topology.study.published import MEASURES, METRICS, SHAPES, SUBSETS, TEXT
from replication.corpus.words import language_name
from replication.errors import CrashedError
from replication.report.plots import rounded
from replication.stats.effect import ALPHA, finite
from replication.stats.groups import AbxCondition
from replication.stats.permutation import PermutationResult
from replication.suite.schema import Report
from replication.suite.wording import NONE, fitted, number, p_value, z_value
from replication.topology.attention import AttentionGraph

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Exhibit = dict[str, Any]

_WORDING = tomllib.loads((PAPER.rules / "figures.toml").read_text("utf-8"))
_BINS = 40
_ABOVE: Exhibit = {"loc": "lower right", "bbox_to_anchor": (1, 1), "ncols": 2}  # a legend's place
_MARKERS = "^vsDPX"  # of the pairs of languages that are named
_STATISTICS = {"z": ("z against shuffled languages", z_value), "beta": ("standardised β", number)}
_LABELS = _WORDING["labels"]
_REGRESSIONS = (1, "matched"), (1, "all"), (0, "all")  # the dimensions and lines that claims read


def exhibits(case: TopologyCase) -> Exhibit:
    """The numbers behind the figures. None stands for what the evidence does not allow."""
    found: Exhibit = {key: None for key, _, _ in _FIGURES.values()}
    for key, numbers, _ in _FIGURES.values():
        with suppress(rp.UnavailableError, CrashedError):
            found[key] = numbers(case) or None
    return found


def figures(report: Report) -> list[Plate]:
    """Each figure that the report has the numbers for."""
    comparable, found = all(x.comparable for x in report.claims if x.study == "topology"), []
    for name, (key, _, show) in _FIGURES.items():
        if (data := report.exhibits.get(key)) and (content := show(data, comparable)):
            words = _WORDING[name] | {"table" if name == "table1" else "panels": content}
            words["caption"] = words["caption"].format_map(TEXT["figure1"])
            found.append(Plate(name, **words))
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
    for domain, measure, subset in product(DOMAINS, MEASURES, SUBSETS):
        with suppress(rp.UnavailableError, CrashedError):
            s = case.separation(domain, measure, subset)
            place = {"domain": domain, **measure._asdict(), "subset": subset}
            found.append(place | {"separation": s.estimate, "z": s.z})
    return found


def _betas(case: TopologyCase) -> list[Exhibit]:
    found = []
    for domain, metric, (dim, subset) in product(DOMAINS, METRICS, _REGRESSIONS):
        with suppress(rp.UnavailableError, CrashedError):
            beta = case.beta(domain, published.Measure(metric, dim), subset)
            place = {"domain": domain, "metric": metric, "dim": dim, "subset": subset}
            found.append(place | {"beta": beta.estimate, "low": beta.low, "high": beta.high})
    return found


def _head_map(case: TopologyCase) -> Exhibit:
    """Both are (dimension, layer, head)."""
    heads = case.need("heads")
    return {"z": rounded(heads.z), "significant": heads.significant.tolist()}


def _table1(case: TopologyCase) -> list[Exhibit]:
    tests = [("blues", measure, case.blues.split(measure)) for measure in MEASURES]
    for (blue, name), measure in product(enumerate(published.TRIPLES), MEASURES):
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


def _figure1_panels(data: Exhibit) -> list[Panel]:
    head = AttentionGraph(data["tokens"], np.nan_to_num(np.array(data["graph"], float), nan=1))
    loops = "; ".join(", ".join(tokens) for tokens in head.loops["tokens"]) or "none"
    alt = f"Arcs between the tokens {' '.join(head.tokens)}. The tokens of each loop: {loops}."
    ours = np.array(data["bars"], float).reshape(-1, 3)
    return [
        Panel("Ours: the loops", alt, lambda x: rp.plot.attention(head, x.subplots()), (3.7, 3.7)),
        _barcode_panel("Ours: the barcode", ours[np.isfinite(ours).all(axis=1)]),
        _barcode_panel("Published: the barcode", published.figure1_bars()),
    ]


def _barcode_panel(title: str, bars: np.ndarray) -> Panel:
    h0, h1 = (bars[bars[:, 0] == dim, 1:] for dim in (0, 1))
    alt = f"{len(h0)} components (H0) and {len(h1)} loops (H1)."
    axis = "1 − attention"
    return Panel(title, alt, lambda x: rp.plot.barcode(h0, h1, x.subplots()).set_xlabel(axis))


def _z_panels(effects: list[Exhibit], comparable: bool) -> list[Panel]:
    table = _rows(pd.DataFrame(effects), list(product(DOMAINS, METRICS, (0, 1), SUBSETS)))
    if comparable:
        table["published"] = _rows(published.table("topology-figure2"), table.index)["z"]
    table["label"] = [f"{_LABELS[x]}\nH{dim}, {subset}" for x, _, dim, subset in table.index]
    by_metric = table.groupby("metric", sort=False)
    return [_bar_panel(f"{x} distance".capitalize(), rows, "z") for x, rows in by_metric]


def _beta_panels(betas: list[Exhibit], comparable: bool) -> list[Panel]:
    """On one scale, so that a small β looks small."""
    ours, theirs, found = pd.DataFrame(betas), published.table("topology-regression"), []
    ends = pd.concat([ours["low"], ours["high"], theirs["beta_full"]]).astype(float)
    for dim, subset in dict.fromkeys((x["dim"], x["subset"]) for x in betas):
        table = _rows(ours, list(product(DOMAINS, METRICS, [dim], [subset])))
        if comparable:
            table["published"] = _rows(theirs, table.index)["beta_full"]
        table["label"] = [f"{_LABELS[x]}\n{metric.capitalize()}" for x, metric, *_ in table.index]
        title = f"β of {SHAPES[dim]}, on {SUBSETS[subset]}"
        found.append(_bar_panel(title, table, "beta", ends.min(), ends.max()))
    return found


def _rows(table: pd.DataFrame, places: Any) -> pd.DataFrame:
    """A row for each (domain, metric, dimension, subset), with NaN where the table has none."""
    return table.set_index(["domain", "metric", "dim", "subset"]).reindex(places).astype(float)


def _bar_panel(title: str, table: pd.DataFrame, ours: str, *in_view: float) -> Panel:
    """Bars of the column `ours`, with its interval and the published values if there are any."""
    values = table.set_index("label").rename(columns={ours: "ours"}).filter(["ours", "published"])
    axis, word = _STATISTICS[ours]
    texts, rows = values.map(lambda x: word(finite(x))), np.arange(len(table))
    spread = abs(table[["low", "high"]].T - table[ours]).fillna(0) if "low" in table else None

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for at, (whose, own) in enumerate(values.fillna(0).items()):
            style: Exhibit = {"fill": False} if at else {"xerr": spread, "fc": ("C0", 0.5)}
            bars = axes.barh(rows + 0.4 * at, own, 0.34, label=whose, ec=f"C{at}", **style)
            axes.bar_label(bars, texts[whose], padding=2, size=7)
        axes.axvline(0, color="k", lw=0.6)
        axes.update_datalim([(x, 0) for x in (0, *in_view)])
        axes.set_yticks(rows + 0.2 * ("published" in table), values.index, size=7.5)
        axes.set(xmargin=0.3, xlabel=axis, ylim=(len(rows) - 0.2, -0.4))
        axes.locator_params("x", nbins=4)
        axes.legend(**_ABOVE)

    each = "; ".join(f"{name}: {' and '.join(row)}" for name, row in texts.iterrows())
    alt = " ".join(f"Bars of {axis}, {' and '.join(texts.columns)}. {each}.".split())
    return Panel(title, alt, draw, (3.7, 0.8 + 0.34 * len(rows)))


def _head_panels(data: Exhibit, comparable: bool) -> list[Panel]:
    sides = {"Ours": (np.array(data["z"], float), np.array(data["significant"], bool))}
    if comparable:
        sides["Published"] = published.head_map(), published.head_map("significant").astype(bool)
    return [
        _head_panel(f"{whose}, H{dim}", z[dim], significant[dim])
        for dim in (0, 1)
        for whose, (z, significant) in sides.items()
    ]


def _head_panel(name: str, z: np.ndarray, significant: np.ndarray) -> Panel:
    index = pd.MultiIndex.from_product([*map(range, z.shape)], names=["layer", "head"])
    table = pd.DataFrame({"z": z.ravel(), "significant": significant.ravel()}, index)
    title = f"{name}: {significant.sum()} of {z.size} heads significant"
    alt = f"Heat map of z by layer and head. {title}."
    return Panel(title, alt, lambda x: rp.plot.heads(table, x.subplots()))


def _null_panel(data: Exhibit) -> Panel:
    """A row for each null, scaled to its own peak: one can be far narrower than the other."""
    told = {x: f"{_LABELS[x]}: z = {z_value(data[x]['z'])}" for x in ("free", "within_length")}

    def draw(figure: Figure) -> None:
        for axes, (key, name) in zip(figure.subplots(2, sharex=True), told.items(), strict=True):
            axes.stairs(data[key]["counts"], data[key]["edges"], fill=True, ec="C0", lw=0.8)
            axes.axvline(data["observed"], color="k")
            axes.set(yticks=[], title=name)
            axes.locator_params("x", nbins=5)
        axes.set_xlabel("mean distance between languages − within")

    alt = f"Two histograms. Observed: {number(data['observed'])}. {'. '.join(told.values())}."
    return Panel(f"{data['metric'].capitalize()} H{data['dim']}", alt, draw, (3.7, 2.2))


def _pair_panels(table: pd.DataFrame) -> list[Panel]:
    """On one scale, so that loops and components can be compared."""
    shares = table[["loops", "components"]].astype(float)
    limits = np.nanmin([0.5, *shares.min()]) - 0.04, np.nanmax([0.5, *shares.max()]) + 0.04
    return [_pair_panel(table, x.dropna(), limits) for _, x in shares.items() if x.count()]


def _pair_panel(table: pd.DataFrame, shares: pd.Series[float], limits: tuple[Any, Any]) -> Panel:
    """Names are in a legend, where they cannot collide. Of many pairs, the extremes are named."""
    gaps, names = table["gap"].astype(float), table["languages"].str.join("–")
    ranked = shares.sort_values(ascending=False, kind="stable").index
    chosen = ranked if len(ranked) <= len(_MARKERS) else ranked[[0, -1]]
    named = {at: f"{fitted(names[at], 20, lines=2)} {number(shares[at])}" for at in chosen}

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.axhline(0.5, color="k", lw=0.7, ls="--")
        axes.plot(gaps[shares.index], shares, "o", ms=4, alpha=0.8)
        for at, marker in zip(named, _MARKERS, strict=False):
            axes.plot(gaps[at], shares[at], marker, color="k", ms=6, label=named[at])
        axes.update_datalim([(0, 0.5)])
        axes.set(ylim=limits, xlabel="gap in subword tokens a word", ylabel="ABX accuracy")
        axes.legend(**_ABOVE, fontsize=7, handletextpad=0, columnspacing=0.5)

    alt = f"{len(shares)} pairs, with {'; '.join(named.values())}."
    return Panel(f"ABX accuracy by {shares.name}", alt, draw)


def _table1_rows(ours: list[Exhibit], comparable: bool) -> list[list[str]]:
    """Each row of ours stands above the published one."""
    sides = {"ours": pd.DataFrame(ours)}
    if comparable:
        sides["published"] = published.table("topology-table1")
    found = [["Test", *map(str, MEASURES)]]
    for test in ("blues", *published.TRIPLES):
        for whose, rows in sides.items():
            own = rows[rows["test"] == test].dropna(subset=["p", "z"]).to_dict("records")
            cells = {(x["metric"], x["dim"]): _cell(x["p"], x["z"]) for x in own}
            found.append([f"{_LABELS[test]}, {whose}", *(cells.get(x, NONE) for x in MEASURES)])
    return found


def _cell(p: float, z: float) -> str:
    return f"{p_value(p)}{'*' * (p < ALPHA)} (z {z_value(z)})"


# By the figure's name: its key in `report.exhibits`, what gives those numbers, and what shows
# them. The last is also told whether the run is the paper's study, so that its values apply.
_FIGURES: dict[str, tuple[str, Callable[[TopologyCase], Any], Callable[[Any, bool], Any]]] = {
    "barcode": ("barcode", _barcode, lambda data, _: _figure1_panels(data)),
    "language": ("language_effects", _language_effects, _z_panels),
    "beta": ("betas", _betas, _beta_panels),
    "heads": ("head_map", _head_map, _head_panels),
    "table1": ("table1", _table1, _table1_rows),
    "nulls": ("nulls", _nulls, lambda data, _: [*map(_null_panel, data)]),
    "pairs": ("language_pairs", _language_pairs, lambda data, _: _pair_panels(pd.DataFrame(data))),
}
