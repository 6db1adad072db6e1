"""`replication export`: a run as files for a paper or a review, in CSV, LaTeX, PDF and SVG."""

import os
import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import cache, partial
from pathlib import Path, PurePosixPath

from replication._storage.files import write_atomically
from replication._terminal import no_formula, plain, stdout
from replication.errors import InputError, is_disk_full
from replication.report import CAPTIONS, figures, latex, tables
from replication.report.plots import Plate
from replication.report.tables import Table
from replication.suite import wording
from replication.suite.run_folder import read_report, run_folder
from replication.suite.schema import EFFECT_COLUMNS, Report

Files = dict[str, bytes]  # by their paths in the export's folder
Makers = dict[str, Callable[[], Files]]  # each runs only if its file is asked for, and may add more
_PREAMBLE = "tables/preamble.tex"
_PAIRS = ("bounds", "published_range")
_VARIANT = ["variant_group", "variant", "variant_key"]
_MOST_PANELS = 4  # of a figure in the appendix


def export(name: str, out: str | None, only: list[str], svg: bool, listing: bool) -> None:
    report = read_report(run_folder(name))
    if listing:
        told = list(_by_name(_everything(report, svg)))
    elif out is None:
        raise InputError("--out: is missing. Name a folder to write to, or ask for --list.")
    else:
        made = _files(report, only, svg)
        try:
            _save({Path(out, path): content for path, content in made.items()})
        except OSError as error:
            if is_disk_full(error):
                raise
            raise InputError(f"{out}: {error.strerror}. Name a writable folder as --out.") from None
        told = [f"Wrote {wording.counted(len(made), 'file')} in {out}."]
        if not svg and (instead := wording.listed([x for x in made if x.endswith(".svg")])):
            told.append(f"The PDF font lacks a character, so these are SVG: {instead}.")
    told += [] if only else figures.undrawn(report)
    stdout().print("\n".join(map(plain, told)), soft_wrap=True)


def _save(wanted: dict[Path, bytes]) -> None:
    """Nothing is written unless every file is new, or already holds just what it should."""
    held = [path for path in wanted if os.path.lexists(path)]
    if theirs := [x for x in held if not (x.is_file() and x.read_bytes() == wanted[x])]:
        more = f", and so would {len(theirs) - 1} more" * (len(theirs) > 1)
        raise InputError(f"{theirs[0]}: would be replaced{more}. Name another --out.")
    for folder in {path.parent for path in wanted}:
        folder.mkdir(parents=True, exist_ok=True)
    for path in wanted.keys() - held:
        write_atomically(path, wanted[path])


def _files(report: Report, only: Sequence[str], svg: bool) -> Files:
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
    paths += [_PREAMBLE] * any(path.startswith("tables/") for path in paths)
    return {path: data for each in dict.fromkeys(paths) for path, data in makers[each]().items()}


def _by_name(makers: Makers) -> dict[str, str]:
    return {PurePosixPath(path).name: path for path in makers}


def _numbers(report: Report) -> Makers:
    """What needs no paper to be installed."""
    caption = f"{CAPTIONS['intervals']} {CAPTIONS['claims']}"
    long = {"claims": [(tables.claims(report.claims), caption)]}
    for study in wording.studies(report):
        long[f"controls-{study}"] = [
            (tables.controls(rows), f"{CAPTIONS['controls']} {measure}")
            for measure, rows in tables.conditions(report, study).items()
        ]
    where = [x for paper in report.papers.values() for x in paper.tables.values()]
    long["where"] = [(tables.stored(each), "Where the effects lie.") for each in where]
    long["effects"] = [(tables.effects(x.effects), wording.statement(x)) for x in report.results]
    long["variants"] = [(tables.variants(x), x.statement) for x in report.claims if x.robustness]
    found: Makers = {"effects.csv": lambda: {"effects.csv": effects_csv(report)}}
    found |= _text(_PREAMBLE, latex.document("preamble.tex"))
    if report.headlines:
        found |= _text("tables/headlines.tex", latex.tabular(_compact(report)))
    for name, content in long.items():
        found |= _tables(report, name, content)
    return found


def _everything(report: Report, svg: bool) -> Makers:
    found, captions, main = _numbers(report), [], {}
    for plate in figures.every(report):
        if plate.table:
            content = Table(plate.table[0], plate.table[1:], plate.caption)
            found |= _tables(report, f"figure-{plate.name}", [(content, f"{plate.title}.")])
        if plate.panels:
            path = f"figures/{_slug(plate.name)}"
            found[f"{path}.pdf"] = cache(partial(_figure, path, plate, svg))
            captions.append(f"{path}\n{plate.title}\n{plate.caption}\n")
            named = any(plate.name in claim.figures for claim in report.headlines)
            if (named or plate.where) and len(plate.panels) <= _MOST_PANELS:
                main[f"{path}.pdf"] = plate
    inputs = [name for name in _by_name(found) if name.endswith(".tex") and name != "preamble.tex"]
    found |= _text("tables/all.tex", latex.document("all.tex", names=inputs))
    found["appendix.tex"] = partial(_appendix, report, main, found)
    return found | _text("figures/captions.txt", "\n".join(captions + figures.undrawn(report)))


def _appendix(report: Report, main: dict[str, Plate], makers: Makers) -> Files:
    """With its figures. LaTeX takes no SVG, so it only names a figure that has no PDF."""
    drawn = {path: content for each in main for path, content in makers[each]().items()}
    text = latex.document("appendix.tex", report=report, plates=main, drawn=drawn)
    return drawn | {"appendix.tex": text.encode()}


def _compact(report: Report) -> Table:
    """The verdict shares the claim's cell, since a column of a paper has room for three."""
    named = [(x, f"{x.statement} {wording.outcome(x)}") for x in report.headlines]
    rows = [row[:3] for claim, name in named for row in tables.compared(claim, name)]
    return Table(("Claim and verdict", "Paper", "Ours [95%]"), rows)


def _text(path: str, text: str) -> Makers:
    return {path: lambda: {path: text.encode()}} if text else {}


def _tables(report: Report, name: str, captioned: list[tuple[Table, str]]) -> Makers:
    note = " ".join(wording.notices(report))
    texts = [latex.table(table, f"{caption} {note}") for table, caption in captioned if table.rows]
    return _text(f"tables/{_slug(name)}.tex", "\n".join(texts))


def _figure(path: str, plate: Plate, svg: bool) -> Files:
    """One PDF with a page for each panel, or an SVG for each, whose text can be in any script."""
    from replication.report import canvas  # matplotlib is slow to import

    if not svg and (content := canvas.pdf(plate.panels)):
        return {f"{path}.pdf": content}
    svgs = [canvas.svg(panel, titled=True).encode() for panel in plate.panels]
    return {f"{path}-{at}.svg": content for at, content in enumerate(svgs, 1)}


def effects_csv(report: Report) -> bytes:
    """With a byte order mark, without which Excel garbles Greek and Cyrillic."""
    import pandas as pd  # slow to import, and no other file needs it

    rows = [{"claim": x.id, **effect.model_dump()} for x in report.results for effect in x.effects]
    for claim in report.claims:
        for each in tables.varied(claim):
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
