"""The summary on the terminal: a row for each claim, and more only if the reader asks."""

import textwrap
from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.text import Text
from tabulate import tabulate

from replication._terminal import plain
from replication.report import tables
from replication.suite import wording
from replication.suite.schema import Report, Result

WIDTH = 100
_STYLES = {
    r"(?m)^(PASS|YES)\b": "green",
    r"(?m)^(FAIL|ERROR)\b": "bold red",
    r"(?m)^(INCONCLUSIVE|UNCLEAR|NOT RUN)\b": "yellow",
    r"(?m)^=.*": "bold",
}
_GAP, _NARROWEST, _LONGEST_NAME = 2, 12, 30


def show(report: Report, console: Console, verbose: bool = False) -> None:
    text = Text("\n".join(_lines(report, min(console.width, WIDTH), verbose)))
    for pattern, style in _STYLES.items():
        text.highlight_regex(pattern, style)
    console.print(text, soft_wrap=True)


def _lines(report: Report, width: int, verbose: bool) -> Iterator[str]:
    for study in wording.studies(report):
        claims = [claim for claim in report.claims if claim.study == study]
        controls = [control for control in report.probes if control.study == study]
        if claims:
            yield _heading(study, width)
            yield _table(tables.grouped(claims), width)
        if controls and (verbose or not claims):
            yield _heading(f"{study}: our controls", width)
            yield _table([("", control) for control in controls], width)
    blocks = {
        "our controls": [] if verbose else _answers(report),
        "in detail" if verbose else "what did not pass": (_details if verbose else _why)(report),
        "in all": _closing(report, verbose),
    }
    wrapper = textwrap.TextWrapper(width, subsequent_indent="    ", break_on_hyphens=False)
    for title, block in blocks.items():
        if lines := [wrapper.fill(plain(line)) for line in block]:
            yield from (_heading(title, width), *lines)


def _heading(title: str, width: int) -> str:
    return f"= {plain(title)} ".ljust(width, "=")


def _name(result: Result) -> str:
    """The end of its id, which `-k` and `explain` take."""
    return result.id.partition(".")[2] or result.id


def _table(results: Sequence[tuple[str, Result]], width: int) -> str:
    """The two columns of values share what room the verdicts and the names leave."""
    rows = [["", "", "published" * any(x.published for _, x in results), "ours [95%]"]]
    for prefix, x in results:
        cells = x.verdict + "†" * bool(x.caveats), prefix + _name(x), x.published, x.ours
        rows.append([*map(plain, cells)])
    verdict, name, theirs, ours = (max(map(len, column)) for column in zip(*rows, strict=True))
    name = min(name, _LONGEST_NAME)
    room = max(width - verdict - name - 3 * _GAP, 2 * _NARROWEST)
    theirs = min(theirs, max(room - ours, room * 2 // 5))
    widths = [None, name, theirs or None, room - theirs]
    return tabulate(rows, tablefmt="plain", maxcolwidths=widths, disable_numparse=True)


def _answers(report: Report) -> Iterator[str]:
    """Of the controls that have no table of their own."""
    studies = {claim.study for claim in report.claims}
    for answer in wording.SYMBOLS:
        if own := [x for x in report.probes if x.verdict == answer and x.study in studies]:
            yield f"{answer}: {', '.join(map(_name, own))}"


def _why(report: Report) -> Iterator[str]:
    """A reason is given once, however many results share it."""
    stopped = ["ERROR"] if report.claims else wording.NO_VERDICT
    names: dict[tuple[str, str], list[str]] = {}
    for x in report.claims + [control for control in report.probes if control.verdict in stopped]:
        if x.verdict != "PASS":
            names.setdefault((x.verdict, wording.why(x)), []).append(x.id)
    for (verdict, why), ids in names.items():
        yield f"{verdict} {', '.join(ids)}: {why}"


def _details(report: Report) -> Iterator[str]:
    for result in report.results:
        yield f"{result.verdict} {result.id}: {wording.statement(result)}"
        named = [
            ("Why", wording.why(result)),
            ("Published", tables.published(result)),
            ("What it shows", " ".join(result.shows)),
            *(("Caveat", caveat) for caveat in result.caveats),
            ("Variants", result.robustness.sentence if result.robustness else ""),
        ]
        yield from (f"  {name}: {text}" for name, text in named if text)
    for study, departures in report.departures.items():
        yield from (f"Departure from the {study} paper: {each}" for each in departures)


def _closing(report: Report, verbose: bool) -> Iterator[str]:
    yield from wording.totals(report, "\n").splitlines()
    if report.model_written:
        yield wording.MODEL_WRITTEN
    told = ["† has a caveat."] * any(result.caveats for result in report.results)
    if count := report.departure_count:
        told.append(f"This run departs from the papers in {wording.counted(count, 'way')}.")
    if not verbose:
        yield " ".join([*told, "The report and --verbose say more."])
