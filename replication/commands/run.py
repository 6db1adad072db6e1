"""`replication run`: gather what the selected claims need, judge them, and keep everything."""

from pathlib import Path

from replication._terminal.console import show_rows, stdout
from replication.catalogue import Entry
from replication.commands.options import Options
from replication.commands.places import check_writable, new_run_folder, point_latest_at
from replication.evidence.parts import Evidence, PartName
from replication.evidence.store import FOLDER, save
from replication.judging.plugin import VARIANTS
from replication.judging.results import exit_status
from replication.judging.session import judge, select
from replication.profiles import load_profile
from replication.report import terminal
from replication.report.folder import HTML, write_reports
from replication.report.schema import Report
from replication.studies.gather import Gathering
from replication.studies.plan import plan


class Run:
    def __init__(self, options: Options) -> None:
        self.options = options
        self._profile = load_profile(options.profile, options.overrides())
        self._folder: Path

    def gathering(self, entries: list[Entry]) -> Gathering:
        needs: set[PartName] = {part for entry in entries for part in entry.needs}
        if self.options.robustness:
            needs |= {VARIANTS[entry.study] for entry in entries if entry.headline}
        return Gathering(self._profile, needs)

    def evidence(self, entries: list[Entry]) -> tuple[Evidence, str]:
        gathering = self.gathering(entries)
        gathering.check()
        check_writable(self.options.out)
        evidence = gathering.evidence(self.options.command())
        self._folder = new_run_folder(self.options.out, self._profile.name)
        return evidence, save(evidence, self._folder / FOLDER)

    def finish(self, report: Report) -> int:
        terminal.show(report, console := stdout())
        write_reports(report, self._folder)
        if self.options.out is None:
            point_latest_at(self._folder)
        console.print(f"Report: {self._folder / HTML}", soft_wrap=True)
        return exit_status(report, self.options.strict)


def run(options: Options) -> int:
    started = Run(options)
    return started.finish(judge(started.evidence, options.wants, options.keywords))


def dry_run(options: Options) -> int:
    entries = select(options.wants, options.keywords)
    gathering = Run(options).gathering(entries)
    gathering.check()
    show_rows(console := stdout(), ("What", "State", "Detail"), plan(gathering))
    console.print(f"{len(entries)} to judge. Nothing was downloaded or computed.")
    return 0
