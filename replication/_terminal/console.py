"""Printing text that may be a user's or a stranger's."""

import os
import re
from collections.abc import Iterable, Sequence
from typing import IO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

_WIDTH_IN_A_LOG = 150


class SafeConsole(Console):
    """A reader that has gone, as `head` does, silences the output and does not end the run."""

    def on_broken_pipe(self) -> None:
        self.quiet = True
        silence(self.file)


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
