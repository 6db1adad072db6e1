"""The topology study's figures, with their captions."""

from replication.papers.attention_loops.exhibits import Exhibits
from replication.papers.attention_loops.figures import barcode, heads, language, nulls, table1
from replication.report.figures.plate import Plate
from replication.suite.schema import Report


def plates(report: Report) -> list[Plate]:
    shown = Exhibits.model_validate(report.exhibits, extra="ignore")
    every = [
        Plate(
            "barcode",
            "Topology, Figure 1: one attention head as a shape",
            "Persistent homology of mBERT's layer 2, head 7 (from 0) on the paper's sentence. A "
            "heavier edge is more attention. Tokens are joined in order of 1 − attention, and a "
            "bar is the life of a component or a loop. The published graph's weights are not "
            "known here, only its bars.",
            barcode.panels(shown.barcode) if shown.barcode else [],
        ),
        Plate(
            "language",
            "Topology, Figure 2: the language effect",
            "Filled bars are ours and hollow ones are published, on all lines and on lines "
            "matched for length. z grows with the number of lines and is not an effect size, so "
            "compare the pattern. A dash is a value that this run lacks.",
            language.panels(shown.language_effects) if shown.language_effects else [],
        ),
        Plate(
            "heads",
            "Topology, Figure 3: the language effect in each head",
            "Wasserstein distance, colour terms, lines matched for length. A dot marks a head "
            "that is significant after Benjamini–Hochberg. z grows with the number of lines, so "
            "each map has its own scale.",
            heads.panels(shown.head_map) if shown.head_map else [],
        ),
        Plate(
            "table1",
            "Topology, Table 1: do the Russian blues separate?",
            "Russian has синий for dark blue and голубой for light blue. Each entry is a "
            "permutation p with its z; * marks p < .05, uncorrected. The triples pool the "
            "translations of every colour and differ only in which Russian blue is used. There, a "
            "negative z means closer than chance.",
            table=table1.table(shown.table1) if shown.table1 else [],
        ),
        Plate(
            "nulls",
            "Topology, our figure: two ways to shuffle the length-matched test",
            "The paper shuffles language labels freely, although matching ties them to length. "
            "Shuffling within token count keeps that tie. ▼ is the observed value on colour "
            "terms, and each histogram is scaled to its own peak. Both are from this run: the "
            "paper has no such figure.",
            nulls.panels(shown.nulls or []),
        ),
    ]
    return [plate for plate in every if plate.panels or plate.table]
