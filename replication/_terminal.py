"""Writing to the terminal: results on standard output, and progress on standard error.

Progress is a bar on a terminal, and a line now and then in a log. A user's text is never taken for
markup, and a closed pipe or a full disk never ends a run.
"""

import os
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, TypeVar

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

Item = TypeVar("Item")
_WIDTH_IN_A_LOG = 150
_LOG_SECONDS = 20  # between two lines of progress


class SafeConsole(Console):
    """A closed pipe, as `head` leaves, silences the output and does not end the run."""

    def on_broken_pipe(self) -> None:
        self.quiet = True
        silence(self.file)


console = SafeConsole(stderr=True, markup=False, highlight=False, soft_wrap=True)


def silence(stream: IO[str]) -> None:
    """Python flushes its streams on exit, and would otherwise meet the same error again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def stdout() -> Console:
    """Markup is off, so that users' names stay text."""
    console = SafeConsole(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _WIDTH_IN_A_LOG
    return console


def plain(text: str) -> str:
    """Without the characters that repaint a screen, or turn the rest of a line around."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]", " ", text)


def no_formula(cell: str) -> str:
    """A spreadsheet takes text with these openings for a formula, but not after an apostrophe."""
    return f"'{cell}" if re.match(r"\s*[=+\-@]|[\t\r]", cell) else cell


def show_rows(console: Console, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for header in headers:
        table.add_column(Text(plain(header)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    console.print(table)
    console.print()


def say(message: str) -> None:
    """A line of progress or a warning, on standard error."""
    try:
        console.print(message, style="dim")
    except OSError:  # a log on a full disk, or a terminal that was closed, must not end the run
        silence(console.file)


@contextmanager
def bar(label: str, total: float) -> Iterator[Callable[[float], None]]:
    """Gives a function that takes how much of `total` is done."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    shown = console.is_terminal
    with Progress(
        *columns, TimeRemainingColumn(), console=console, transient=True, disable=not shown
    ) as progress:
        task = progress.add_task(label, total=total)
        logged = time.monotonic()

        def reach(done: float) -> None:
            nonlocal logged
            progress.update(task, completed=done)
            if not shown and time.monotonic() - logged > _LOG_SECONDS:
                logged = time.monotonic()
                left = progress.tasks[task].time_remaining or 0
                say(f"{label}: {done / max(total, 1):.0%}, about {left / 60:.1f} min left")

        yield reach


def track(items: Iterable[Item], label: str, total: int) -> Iterator[Item]:
    with bar(label, total) as reach:
        for done, item in enumerate(items, 1):
            yield item
            reach(done)
