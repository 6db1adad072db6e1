"""The summary on the terminal. It is short, unless the reader asks for every result."""

from collections.abc import Iterator

from rich.console import Console
from rich.table import Table
from rich.text import Text

from replication._terminal.console import plain
from replication.suite import wording
from replication.suite.schema import Report, Result

_STYLES = {"PASS": "green", "FAIL": "bold red", "ERROR": "bold red", "INCONCLUSIVE": "yellow"}
_WIDTH = 120  # longer lines of prose are hard to read


def show(report: Report, console: Console, verbose: bool = False) -> None:
    for title, results in _sections(report, verbose).items():
        if results:
            console.print(title, style="bold")
            console.print(_list(results, verbose), width=min(console.width, _WIDTH))
            console.print()
    if verbose:
        _departures(report, console)
    for line, style in _closing(report, verbose):
        console.print(Text(plain(line), style), width=min(console.width, _WIDTH))


def _sections(report: Report, verbose: bool) -> dict[str, list[Result]]:
    """Without a headline claim, the reader chose the others by name, and so sees them all."""
    others = [claim for claim in report.claims if not claim.headline]
    if verbose or not report.headlines:
        rest = {
            "Other claims" if report.headlines else "Claims": others,
            "Our probes": report.probes,
        }
    else:
        rest = {
            "Other claims that did not pass": [x for x in others if x.verdict != "PASS"],
            "Probes that crashed": [probe for probe in report.probes if probe.verdict == "ERROR"],
        }
    return {"Headline claims": report.headlines} | rest


def _list(results: list[Result], verbose: bool) -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for at, result in enumerate(results):
        if at and (verbose or result.headline):
            grid.add_row()
        # The id is what `-k` and `explain` take, for a reader who wants to look into a result.
        named = verbose or not result.headline or result.verdict != "PASS"
        title = Text(plain(wording.statement(result)), "bold" if result.headline else "")
        grid.add_row(
            Text(wording.verdict(result.verdict), _STYLES.get(result.verdict, "")),
            title + Text(plain(f" ({result.id})") * named, "not bold dim"),
        )
        for line in _everything(result) if verbose else _gist(result):
            grid.add_row("", Text(plain(line)))
    return grid


def _gist(result: Result) -> Iterator[str]:
    if result.share:
        yield result.share
    elif result.verdict not in ("PASS", "YES"):
        yield wording.why(result)
    elif not result.shows:
        yield _values(result)
    if result.shows:
        yield f"What it shows: {' '.join(result.shows)}"
    else:
        yield from (f"Caveat: {caveat}" for caveat in result.caveats)


def _everything(result: Result) -> Iterator[str]:
    yield from filter(None, (result.share, _values(result)))
    yield f"Why: {wording.why(result)}"
    if result.shows:
        yield f"What it shows: {' '.join(result.shows)}"
    yield from (f"Caveat: {caveat}" for caveat in result.caveats)
    if result.robustness:
        yield f"Variants: {result.robustness.sentence}"


def _values(result: Result) -> str:
    ours = f"Ours: {result.ours}. " * (result.ours != wording.NONE)
    return (ours + f"Published: {result.published}." * bool(result.published)).strip()


def _departures(report: Report, console: Console) -> None:
    for study, departures in report.departures.items():
        if departures:
            console.print(Text(plain(f"Departures from the {study} paper"), "bold"))
            for departure in departures:
                console.print(Text(plain(f"- {departure}")), width=min(console.width, _WIDTH))
            console.print()


def _closing(report: Report, verbose: bool) -> Iterator[tuple[str, str]]:
    counts = {"claim": report.claims, "probe": report.probes}
    tallies = [
        f"{wording.counted(len(results), noun)}: {wording.tally(results)}."
        for noun, results in counts.items()
        if results
    ]
    if qualified := sum(bool(x.caveats) for x in report.claims if x.verdict == "PASS"):
        tallies.append(f"A caveat qualifies {qualified} of the claims that pass.")
    yield " ".join(tallies), "bold"
    if report.model_written:
        yield wording.MODEL_WRITTEN, "bold"
    if not verbose:
        count = report.departure_count
        departs = f"This run departs from the papers in {wording.counted(count, 'way')}. "
        yield f"{departs * bool(count)}The report and --verbose give every detail.", ""
