"""The summary on the terminal: a row for each claim, on one screen. `--verbose` adds the prose."""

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
_NOT_PASSED = "= not passed: a deciding value and its rule (--verbose gives reasons and limits)"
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
            yield _results(study, claims, width)
        if controls and (verbose or not claims):
            yield _results(f"{study}: controls", controls, width)
    for paper in report.papers.values():
        if encoders := paper.tables.get("encoders"):
            headers = [f"= {encoders.title}", *encoders.columns]
            yield _table([headers, *encoders.rows], [width // len(headers) - _GAP] * len(headers))
            yield from [_wrapped(encoders.note, width)] * bool(encoders.note)
    if verbose:
        yield from ("= in detail", *(_wrapped(line, width) for line in _details(report)))
    elif reasons := list(_reasons(report, width)):
        yield from (_wrapped(_NOT_PASSED, width), *reasons)
    ran = sum(control.verdict not in wording.NO_VERDICT for control in report.probes)
    controls_ran = f" {ran} of {len(report.probes)} controls ran." * bool(report.probes)
    closing = [f"= {wording.totals(report)}{controls_ran}", *wording.notices(report)]
    yield from (_wrapped(line, width) for line in closing)


def _wrapped(text: str, width: int, lines: int | None = None) -> str:
    wrapper = textwrap.TextWrapper(width, "", "    ", max_lines=lines, break_on_hyphens=False)
    wrapper.placeholder = " …"
    return wrapper.fill(plain(text))


def _name(result: Result) -> str:
    """The end of its id, which `-k` and `explain` take."""
    return result.id.partition(".")[2] or result.id


def _results(title: str, results: Sequence[Result], width: int) -> str:
    """The two columns of values share the room that is left, so that the fewest cells wrap."""
    rows = [[f"= {title}", "", "paper" * any(x.published for x in results), "ours [95%]"]]
    for prefix, result in tables.grouped(results):
        own, *shared = tables.compared(result, prefix + _name(result))
        rows += [[result.verdict, *own[:3]], *(["", *row[:3]] for row in shared)]
    verdict, name = (max(len(row[at]) for row in rows) for at in (0, 1))
    name = min(name, _LONGEST_NAME)
    room = max(width - verdict - name - 3 * _GAP, 2 * _NARROWEST)
    theirs = min(
        range(_NARROWEST, room - _NARROWEST + 1),
        key=lambda at: sum(len(x[2]) > at or len(x[3]) > room - at for x in rows),
    )
    return _table(rows, [None, name, theirs, room - theirs])


def _table(rows: Sequence[Sequence[str]], widths: Sequence[int | None]) -> str:
    cells = [[*map(plain, row)] for row in rows]
    return tabulate(cells, tablefmt="plain", maxcolwidths=widths, disable_numparse=True)


def _reasons(report: Report, width: int) -> Iterator[str]:
    """A line for each. Why something could not run is given whole, and once, for its remedy."""
    stopped = ["ERROR"] if report.claims else wording.NO_VERDICT
    names: dict[str, list[str]] = {}
    for x in report.claims + [control for control in report.probes if control.verdict in stopped]:
        if x.verdict in wording.NO_VERDICT:
            names.setdefault(wording.why(x), []).append(x.id)
        elif x.verdict != "PASS":
            told = [f"{wording.judged(y)}; {y.rule}" for y in x.parts if y.verdict == x.verdict]
            yield _wrapped(f"{_name(x)}: {[*told, x.reason][0]}", width, lines=1)
    yield from (_wrapped(f"{', '.join(ids)}: {why}", width) for why, ids in names.items())


def _details(report: Report) -> Iterator[str]:
    for result in report.results:
        yield f"{result.verdict} {result.id}: {wording.statement(result)}"
        yield f"  {wording.why(result)}"
        yield from (f"  Limit: {caveat}" for caveat in result.caveats)
        if result.robustness:
            yield f"  Variants: {result.robustness.sentence}"
    for study, departures in report.departures.items():
        yield from (f"Departure from the {study} paper: {each}" for each in departures)
