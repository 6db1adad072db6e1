"""The topology paper's Figure 2: the language effect by domain, metric and control."""

from itertools import product

from replication.papers.attention_loops import published
from replication.papers.attention_loops.exhibits import LanguageEffect
from replication.report.figures import canvas
from replication.suite import wording

_DOMAINS = {"color": "Colour terms", "adjective": "Other adjectives"}
_SUBSETS = {"all": "all lines", "matched": "matched"}


@canvas.styled()
def panels(effects: list[LanguageEffect]) -> list[canvas.Panel]:
    return [_metric(metric, effects) for metric in published.METRICS]


def _metric(metric: str, effects: list[LanguageEffect]) -> canvas.Panel:
    ours = {(x.domain, x.dim, x.subset): x.z for x in effects if x.metric == metric}
    bars = list(product((0, 1), _SUBSETS))
    figure, axes = canvas.rows(
        len(_DOMAINS) * (len(bars) + 1), 0.31, 1.0, "z against shuffled languages"
    )
    every = [0, *(x.z or 0 for x in effects), *published.table("topology-figure2")["z"]]
    _, high = axes.set_xlim(min(every), 1.14 * max(every))
    told = []
    for block, (domain, heading) in enumerate(_DOMAINS.items()):
        first = block * (len(bars) + 1)
        axes.text(0, first + 0.1, heading, weight="bold", va="center")
        for row, (dim, subset) in enumerate(bars, first + 1):
            z = ours.get((domain, dim, subset))
            theirs = published.separation(domain, published.Measure(metric, dim), subset).z
            name = f"H{dim}, {_SUBSETS[subset]}"
            canvas.row_label(axes, row, name, size=8)
            axes.barh(row - 0.2, z or 0, 0.36, color=canvas.OURS)
            axes.barh(row + 0.2, theirs or 0, 0.32, fill=False, edgecolor=canvas.PUBLISHED)
            for at, value in ((row - 0.2, z), (row + 0.2, theirs)):
                end, text = max(value or 0, 0) + 0.015 * high, wording.z_value(value)
                axes.text(end, at, text, va="center_baseline", size=canvas.SMALL)
            told.append(f"{heading}, {name}: {wording.z_value(z)} and {wording.z_value(theirs)}")
    alt = f"Bars of z, ours and published. {'; '.join(told)}."
    return canvas.panel(figure, f"{metric.capitalize()} distance", alt)
