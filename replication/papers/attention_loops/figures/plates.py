"""The topology paper's figures, with their captions."""

import pandas as pd

from replication.authoring import Plate
from replication.papers.attention_loops import published
from replication.papers.attention_loops.figures import panels
from replication.stats.effect import ALPHA
from replication.suite.schema import Report
from replication.suite.wording import NONE, p_value, z_value

_TESTS = {
    "blues": "синий vs. голубой",
    "triples-siniy": "Triples with синий",
    "triples-goluboy": "Triples with голубой",
}


def plates(report: Report) -> list[Plate]:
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
            panels.barcode(data) if (data := shown("barcode")) else [],
        ),
        Plate(
            "language",
            "Topology, Figure 2: the language effect",
            "On all lines, and on lines matched for length. z grows with the number of lines and "
            "is not comparable, so look at the pattern. A dash is a value that this run lacks.",
            panels.language(data, same) if (data := shown("language_effects")) else [],
        ),
        Plate(
            "heads",
            "Topology, Figure 3: the language effect in each head",
            "Wasserstein distance, on lines matched for length. A dot marks a head that is "
            "significant after Benjamini–Hochberg. z grows with the number of lines, so each map "
            "has its own scale.",
            panels.heads(data, same) if (data := shown("head_map")) else [],
        ),
        Plate(
            "table1",
            "Topology, Table 1: do the Russian blues separate?",
            "Russian has синий for dark blue and голубой for light blue. Each entry is a "
            "permutation p with its z; * marks p < .05, uncorrected. Their sizes are not "
            "comparable. The triples pool the translations of every word and differ only in which "
            "Russian blue is used. There, a negative z means closer than chance.",
            table=_table1(pd.DataFrame(data), same) if (data := shown("table1")) else [],
        ),
        Plate(
            "nulls",
            "Topology, our figure: two ways to shuffle the length-matched test",
            "The paper shuffles language labels freely, although matching ties them to length. "
            "Shuffling within token count keeps that tie. The upright line is the observed value, "
            "and each histogram is scaled to its own peak. Both are from this run.",
            [panels.nulls(each) for each in shown("nulls") or []],
        ),
        Plate(
            "pairs",
            "Topology, our figure: each pair of languages, on one translated text",
            "A dot is a pair of languages: how often its lines are told apart at equal token "
            "count, against the gap in how finely the tokenizer cuts their words. The dashed line "
            "is chance. Pairs that share a language are not independent.",
            panels.pairs(pd.DataFrame(data)) if (data := shown("language_pairs")) else [],
        ),
    ]
    return [plate for plate in every if plate.panels or plate.table]


def _table1(ours: pd.DataFrame, comparable: bool) -> list[list[str]]:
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
