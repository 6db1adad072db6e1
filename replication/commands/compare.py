"""`replication compare`: which verdicts and effects differ between two runs, and which inputs."""

from replication._terminal.console import plain, show_rows, stdout
from replication.commands.places import run_folder
from replication.report import differences
from replication.report.folder import read_report


def compare(first: str, second: str) -> None:
    a, b = (read_report(run_folder(name)) for name in (first, second))
    only_second = [
        differences.Difference(name, "absent", result.verdict)
        for name, result in differences.results_by_id(b).items()
        if name not in differences.results_by_id(a)
    ]
    sections = {
        "Verdicts": [*differences.verdicts(a, b), *only_second],
        "Effects": list(differences.effects(a, b)),
        "Inputs": list(differences.inputs(a, b)),
    }
    console = stdout()
    console.print(f"A: {plain(first)}\nB: {plain(second)}\n", soft_wrap=True)
    for title, rows in sections.items():
        if rows:
            show_rows(console, (f"{title} that differ", "A", "B"), rows)
        else:
            console.print(f"{title}: the same.")
