"""The summary on the terminal: headline claims first, caveats by number."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from replication._terminal.console import plain
from replication.suite import wording
from replication.suite.schema import Report, Result

_STYLES = {"PASS": "green", "FAIL": "bold red", "ERROR": "bold red", "INCONCLUSIVE": "yellow"}


def show(report: Report, console: Console, verbose: bool = False) -> None:
    remarks: list[str] = []
    if report.claims:
        console.print(_table(report.claims, remarks, "Claim", "Published", "Verdict"))
    if report.probes:
        console.print(_table(report.probes, remarks, "Probe (ours)", "Question", "Answer"))
    _list(console, "", [(f"[{at}]", text) for at, text in enumerate(remarks, 1)])
    varied = [(x.id, x.robustness.sentence) for x in report.claims if x.robustness]
    _list(console, "Robustness", varied)
    departures = [(study, " ".join(each)) for study, each in report.departures.items()]
    _list(console, "Departures from the papers", departures)
    console.print()
    if report.model_written:
        console.print(wording.MODEL_WRITTEN, style="bold")
    if report.claims:
        console.print(wording.tally(report.claims), style="bold")


def _table(results: list[Result], remarks: list[str], *headers: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, 1, 0, 0))
    table.add_column(headers[0], no_wrap=True)
    table.add_column(headers[1])
    table.add_column("Ours [95%]")
    table.add_column(headers[2], no_wrap=True)
    table.add_column("Caveat", min_width=6)
    for result, following in zip(results, [*results[1:], None], strict=True):
        table.add_row(
            Text(f"{'★' if result.headline else ' '} {result.id}", "bold" * result.headline),
            Text(result.published or result.statement),
            Text(plain(result.ours)),
            Text(wording.verdict(result.verdict), _STYLES.get(result.verdict, "")),
            Text(_numbered(result, remarks)),
            end_section=result.headline and following is not None and not following.headline,
        )
    return table


def _numbered(result: Result, remarks: list[str]) -> str:
    """A remark that several results share is printed once."""
    texts = list(result.caveats)
    if result.verdict not in ("PASS", "YES"):
        texts.insert(0, f"{result.verdict}: {result.reason}.")
    remarks += [text for text in texts if text not in remarks]
    return "".join(f"[{remarks.index(text) + 1}]" for text in texts)


def _list(console: Console, title: str, rows: Sequence[tuple[str, str]]) -> None:
    if rows:
        console.print(f"\n{title}" if title else "", style="bold")
        grid = Table.grid(padding=(0, 1))
        grid.add_column(no_wrap=True)
        for label, text in rows:
            grid.add_row(Text(label), Text(plain(text)))
        console.print(grid)
