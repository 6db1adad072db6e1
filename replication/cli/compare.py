"""`replication compare`: which verdicts and effects differ between two runs, and which inputs."""

from collections.abc import Sequence
from pathlib import Path

from replication._terminal.console import plain, show_rows, stdout
from replication.suite.auditing import differences
from replication.suite.run_folder import read_report, run_folder
from replication.suite.schema import Report


def compare(first: str, second: str, strict: bool = False) -> int:
    a, b = (read_report(Path(x) if Path(x).is_file() else run_folder(x)) for x in (first, second))
    console = stdout()
    console.print(f"A: {plain(first)}\nB: {plain(second)}\n", soft_wrap=True)
    differ = show_results(a, b, ("A", "B"))
    _section("Inputs", list(differences.inputs(a, b)), ("A", "B"))
    if nothing := not differences.shared(a, b):
        console.print("The two have no result in common.")
    return int(strict and (differ or nothing))


def show_results(a: Report, b: Report, names: tuple[str, str]) -> bool:
    """Whether a verdict or an effect differs. What only one has is a line, and no difference."""
    verdicts, effects = list(differences.verdicts(a, b)), list(differences.effects(a, b))
    _section("Verdicts", verdicts, names)
    _section("Effects", effects, names)
    for name, own, other in zip(names, (a, b), (b, a), strict=True):
        if alone := differences.only_in(own, other):
            stdout().print(plain(f"Only in {name}: {alone}."), soft_wrap=True)
    return bool(verdicts or effects)


def _section(title: str, rows: Sequence[differences.Difference], names: tuple[str, str]) -> None:
    if rows:
        show_rows(stdout(), (f"{title} that differ", *names), rows)
    else:
        stdout().print(f"{title}: the same.")
