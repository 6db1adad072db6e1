"""Progress on standard error: a bar on a terminal, a line now and then in a log."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from replication._terminal.console import SafeConsole, silence

Item = TypeVar("Item")
console = SafeConsole(stderr=True, markup=False, highlight=False, soft_wrap=True)
_LOG_SECONDS = 20


def say(message: str) -> None:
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
