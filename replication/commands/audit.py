"""`replication audit`: the verdicts again, from a run's evidence alone."""

from pathlib import Path

from replication._terminal.console import show_rows, stdout
from replication.catalogue import Entry
from replication.commands.places import check_writable, new_run_folder, run_folder
from replication.errors import InputError
from replication.evidence.store import FOLDER, load, save
from replication.judging.plugin import VARIANTS
from replication.judging.results import exit_status
from replication.judging.session import judge
from replication.report import differences, terminal
from replication.report.folder import HTML, JSON, read_report, write_reports
from replication.report.schema import Report


def audit(name: str, out: str | None = None, strict: bool = False) -> int:
    folder = run_folder(name)
    evidence, seal = load(folder / FOLDER)
    stored = read_report(folder) if (folder / JSON).exists() else None
    if out is not None:
        check_writable(out)
    probed = any(map(evidence.was_sought, VARIANTS.values()))
    listed = differences.results_by_id(stored) if stored else {}

    def wanted(entry: Entry) -> bool:
        return not entry.probe or probed or entry.id in listed

    report = judge(lambda _: (evidence, seal), wanted)
    terminal.show(report, console := stdout())
    if out is not None:
        target = new_run_folder(out, "")
        save(evidence, target / FOLDER)
        write_reports(report, target)
        console.print(f"Report: {target / HTML}", soft_wrap=True)
    console.print(f"The evidence matches its hashes. Its seal: {seal}", soft_wrap=True)
    _compare(stored, report, folder / JSON)
    return exit_status(report, strict)


def _compare(stored: Report | None, report: Report, path: Path) -> None:
    console = stdout()
    if stored is None:
        console.print(f"There is no {JSON} to compare with.")
        return
    found = [*differences.verdicts(stored, report), *differences.effects(stored, report)]
    found += differences.inputs(stored, report)
    if stored.evidence != report.evidence:
        found.append(
            differences.Difference("the evidence's seal", stored.evidence, report.evidence)
        )
    if found:
        show_rows(console, ("What", "Stored", "From the evidence"), found)
        raise InputError(f"{path}: does not agree with its evidence. Trust the verdicts above.")
    console.print(f"The stored {JSON} agrees.")
    listed = differences.results_by_id(stored)
    if extra := [claim.id for claim in report.claims if claim.effects and claim.id not in listed]:
        console.print(f"It leaves out claims that its evidence can judge: {', '.join(extra)}.")
