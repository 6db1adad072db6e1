"""A run as files to take away: CSV, LaTeX, PDF and SVG. Each is made only if it is asked for."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import partial
from pathlib import PurePosixPath

from replication._terminal import no_formula
from replication.errors import InputError
from replication.report import controls, figures, latex, tables, variants
from replication.report.plots import Panel, Plate
from replication.report.tables import Table
from replication.suite import wording
from replication.suite.schema import EFFECT_COLUMNS, Report

Makers = dict[str, Callable[[], dict[str, bytes]]]  # by path; a figure may give other paths
_PAIRS = ("bounds", "published_range")
_VARIANT = ["variant_group", "variant", "variant_key"]


def files(report: Report, only: Sequence[str] = (), svg: bool = False) -> dict[str, bytes]:
    """By their paths in the export's folder."""
    makers = _numbers(report)
    if not only or not set(only) <= _by_name(makers).keys():  # the papers are slow to import
        makers = _everything(report, svg)
    named = _by_name(makers)
    for name in only:
        if name not in named:
            close = get_close_matches(name, named, n=1, cutoff=0.4)
            remedy = f"Did you mean {close[0]!r}? " if close else ""
            raise InputError(f"--only {name}: this run has no such file. {remedy}See --list.")
    paths = [named[name] for name in only] or list(makers)
    paths += ["tables/preamble.tex"] * any(path.endswith(".tex") for path in paths)
    return {path: data for each in dict.fromkeys(paths) for path, data in makers[each]().items()}


def names(report: Report) -> list[str]:
    return list(_by_name(_everything(report, svg=False)))


def _by_name(makers: Makers) -> dict[str, str]:
    return {PurePosixPath(path).name: path for path in makers}


def _numbers(report: Report) -> Makers:
    """What needs no paper to be installed."""
    long = {"claims": [(tables.claims(report.claims), f"The claims. {wording.INTERVALS}")]}
    long |= {
        f"controls-{x.study}": [(x.table, wording.CONTROLS)] for x in controls.by_paper(report)
    }
    long["effects"] = [(tables.effects(x.effects), wording.statement(x)) for x in report.results]
    long["variants"] = [(variants.table(x), x.statement) for x in report.claims if x.robustness]
    found: Makers = {"effects.csv": lambda: {"effects.csv": effects_csv(report)}}
    found |= _text("tables/preamble.tex", latex.PREAMBLE)
    if report.headlines:
        found |= _text("tables/headlines.tex", latex.tabular(_compact(report)))
    for name, content in long.items():
        found |= _tables(report, name, content)
    return found


def _everything(report: Report, svg: bool) -> Makers:
    found, captions = _numbers(report), []
    for plate in figures.every(report):
        if plate.table:
            content = Table(plate.table[0], plate.table[1:], plate.caption)
            found |= _tables(report, f"figure-{plate.name}", [(content, f"{plate.title}.")])
        if plate.panels or plate.dots:
            path = f"figures/{_slug(plate.name)}"
            found[f"{path}.pdf"] = partial(_figure, path, plate, svg)
            captions.append(f"{path}\n{plate.title}\n{plate.caption}\n")
    inputs = [name for name in _by_name(found) if name.endswith(".tex") and name != "preamble.tex"]
    found |= _text("tables/all.tex", latex.document(inputs))
    return found | _text("figures/captions.txt", "\n".join(captions + figures.undrawn(report)))


def _compact(report: Report) -> Table:
    """The verdict shares the claim's cell, since a column of a paper has room for three."""
    rows = [
        (f"{x.statement} {wording.qualified(x)}", x.published, x.ours) for x in report.headlines
    ]
    return Table(("Claim and verdict", "Published", "Ours [95%]"), rows)


def _text(path: str, text: str) -> Makers:
    return {path: lambda: {path: text.encode()}} if text else {}


def _tables(report: Report, name: str, captioned: list[tuple[Table, str]]) -> Makers:
    note = f" {wording.MODEL_WRITTEN}" * report.model_written
    texts = [latex.table(content, caption + note) for content, caption in captioned if content.rows]
    return _text(f"tables/{_slug(name)}.tex", "\n".join(texts))


def _figure(path: str, plate: Plate, svg: bool) -> dict[str, bytes]:
    """One PDF with a page for each panel, or an SVG for each, whose text can be in any script."""
    from replication.report import canvas

    panels: list[Panel] = [*plate.panels, *(plot.panel for plot in plate.dots)]
    if not svg and (content := canvas.pdf(panels)):
        return {f"{path}.pdf": content}
    return {f"{path}-{at}.svg": canvas.svg(x, True).encode() for at, x in enumerate(panels, 1)}


def effects_csv(report: Report) -> bytes:
    """With a byte order mark, without which Excel garbles Greek and Cyrillic."""
    import pandas as pd  # slow to import, and no other file needs it

    rows = [{"claim": x.id, **effect.model_dump()} for x in report.results for effect in x.effects]
    for claim in report.claims:
        for each in variants.every(claim):
            which = dict(zip(_VARIANT, (each.group, each.label, each.key), strict=True))
            rows += [{"claim": claim.id, **which, **x.model_dump()} for x in each.effects]
    table = pd.DataFrame(rows, columns=EFFECT_COLUMNS + _VARIANT).astype({"n": "Int64"})
    for name in _PAIRS:
        pairs = table.pop(name)
        for at, end in enumerate(("low", "high")):
            table[f"{name}_{end}"] = [pair and pair[at] for pair in pairs]
    for column in table.select_dtypes(exclude="number"):
        table[column] = table[column].map(lambda x: no_formula(x) if isinstance(x, str) else x)
    return table.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")


def _slug(name: str) -> str:
    """Safe as a file's name on any system, and in LaTeX's \\input."""
    return "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:100].rstrip("-") or "unnamed"
