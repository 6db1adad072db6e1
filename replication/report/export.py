"""A run as files to take away: CSV, LaTeX, SVG and PDF. Each is a function of `report.json`."""

import re
from collections.abc import Iterator

from matplotlib.figure import Figure

from replication.report import latex, tables
from replication.report.figures import canvas, dots
from replication.report.figures.plate import Plate
from replication.report.plates import Plates
from replication.report.tables import Table
from replication.suite import wording
from replication.suite.schema import Report
from replication.suite.stored_run import effects_table

_PAIRS = ("bounds", "published_range")
_VERDICT_SYMBOL = re.compile(
    "|".join(f"{re.escape(symbol)} (?={name})" for name, symbol in wording.SYMBOLS.items())
)


def files(report: Report) -> dict[str, bytes]:
    """By their paths in the export's folder."""
    plates = Plates(report).every
    found = {"effects.csv": effects_csv(report)}
    found |= {f"tables/{name}": text.encode() for name, text in _latex(report, plates).items()}
    return found | {f"figures/{name}": data for name, data in _figures(plates).items()}


def effects_csv(report: Report) -> bytes:
    """With a byte order mark, without which Excel garbles Greek and Cyrillic."""
    table = effects_table(report).astype({"n": "Int64"})
    for name in _PAIRS:
        pairs = table.pop(name)
        for at, end in enumerate(("low", "high")):
            table[f"{name}_{end}"] = [pair and pair[at] for pair in pairs]
    for column in table.select_dtypes(exclude="number"):
        table[column] = table[column].map(_no_formula)
    return table.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")


def _no_formula(cell: object) -> object:
    """A spreadsheet takes text with these openings for a formula, but not after an apostrophe."""
    risky = isinstance(cell, str) and re.match(r"\s*[=+\-@]|[\t\r]", cell)
    return f"'{cell}" if risky else cell


def _latex(report: Report, plates: list[Plate]) -> dict[str, str]:
    found: dict[str, str] = {}
    note = f" {wording.MODEL_WRITTEN}" * report.model_written
    for name, caption, (headers, rows) in _tables(report, plates):
        if rows:
            words = [[_VERDICT_SYMBOL.sub("", cell) for cell in row] for row in rows]
            found[f"{_slug(name)}.tex"] = latex.table(Table(headers, words), caption + note)
    return found | {"preamble.tex": latex.PREAMBLE, "all.tex": latex.document(found)}


def _tables(report: Report, plates: list[Plate]) -> Iterator[tuple[str, str, Table]]:
    yield "claims", f"The published claims. {wording.INTERVALS}", tables.claims(report.claims)
    yield "probes", wording.PROBES, tables.probes(report.probes)
    for result in report.results:
        told = f"{wording.statement(result)} {result.verdict}."
        yield f"effects-{result.id}", told, tables.effects(result.effects)
        if result.robustness:
            told = f"Variants of: {wording.statement(result)} {tables.part_names(result)}"
            yield f"variants-{result.id}", told, tables.variants(result)
    for plate in plates:
        if plate.table:
            content = Table(plate.table[0], plate.table[1:])
            yield f"figure-{plate.name}", f"{plate.title} {plate.caption}", content


@canvas.styled()
def _figures(plates: list[Plate]) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    captions = []
    for plate in plates:
        drawn = [(panel.title, panel.figure) for panel in plate.panels]
        drawn += [(plot.title, dots.figure(plot)) for plot in plate.dots]
        names = _names(plate, [title for title, _ in drawn])
        for name, (title, figure) in zip(names, drawn, strict=True):
            _entitle(figure, title)
            found |= {f"{name}.{kind}": canvas.saved(figure, kind) for kind in ("svg", "pdf")}
        captions += ["\n".join([plate.title, plate.caption, *names, ""])] * bool(names)
    return found | {"captions.txt": "\n".join(captions).encode()}


def _names(plate: Plate, titles: list[str]) -> list[str]:
    """A figure of several panels has a file for each, numbered so that no two share a name."""
    if len(titles) == 1:
        return [_slug(plate.name)]
    titles = titles[: len(plate.panels)] + [plot.link or plot.title for plot in plate.dots]
    return [_slug(f"{plate.name}-{at}-{title}") for at, title in enumerate(titles, 1)]


def _entitle(figure: Figure, title: str) -> None:
    """The page prints a panel's title above it, so a file needs room for it."""
    width, height = figure.get_size_inches()
    lines = canvas.wrapped(title, int(width * 13))
    taller = height + 0.17 * len(lines) + 0.08
    figure.set_size_inches(width, taller)
    for axes in figure.axes:
        left, bottom, across, up = axes.get_position().bounds
        axes.set_position((left, bottom * height / taller, across, up * height / taller))
    figure.text(0.01, 1 - 0.05 / taller, "\n".join(lines), va="top", size=9)


def _slug(name: str) -> str:
    """Safe as a file's name on any system, and in LaTeX's \\input."""
    return "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:100].rstrip("-") or "unnamed"
