"""`replication audit`: the verdicts again from a run's evidence, set against all its reports."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from packaging.version import InvalidVersion, Version

from replication import __version__
from replication._terminal.console import plain, show_rows, stdout
from replication.cli.places import reserved, store_evidence
from replication.errors import InputError
from replication.report import terminal
from replication.report.folder import HTML, PAGES, first_altered_line, rendered, write_reports
from replication.suite.auditing import agreement
from replication.suite.auditing.differences import Difference, results_by_id
from replication.suite.evidence.records import Evidence
from replication.suite.evidence.store import FOLDER, copy, load
from replication.suite.judging.results import REPEAT, exit_status, report_of
from replication.suite.judging.session import judge
from replication.suite.paper import Entry
from replication.suite.registry import catalogue
from replication.suite.run_folder import JSON, read_report, run_folder
from replication.suite.schema import Report

_SHOWN = 20  # of the differences
_NEVER_CHECKED = (
    "that the evidence came from the stated text and models (compare the seal with one that you "
    "got another way)"
)


def audit(name: str, out: str | None = None, strict: bool = False, verbose: bool = False) -> int:
    folder = run_folder(name)
    evidence, seal = load(folder / FOLDER)
    stored = read_report(folder) if (folder / JSON).exists() else None
    with reserved(out) if out is not None else nullcontext():
        report = rejudged(evidence, seal, stored)
        outcome = _Outcome(folder, evidence, stored, report)  # before `out` can replace the files
        if out is not None:
            target, _ = store_evidence(partial(copy, folder / FOLDER), out)
            write_reports(report, target, evidence.repeat)
    if report.results:
        terminal.show(report, stdout(), verbose)
    if out is not None:
        stdout().print(f"Report: {target / HTML}", soft_wrap=True)
    outcome.show(seal)
    return exit_status(report, strict)


def rejudged(evidence: Evidence, seal: str, stored: Report | None = None) -> Report:
    wanted = _wanted(evidence, stored)
    if not any(map(wanted, catalogue().values())):
        return report_of({}, {}, evidence, seal)
    return judge(lambda _: (evidence, seal), wanted)


def _wanted(evidence: Evidence, stored: Report | None) -> Callable[[Entry], bool]:
    """What the run was asked for. Older evidence also gets the later probes that it can answer."""
    asked = {name for own in evidence.papers.values() for name in own.claims}
    older = evidence.provenance.version != __version__
    if not asked and stored:  # format 1 does not say
        asked = set(results_by_id(stored))
    probed = any(name.startswith("probe.") for name in asked)

    def wanted(entry: Entry) -> bool:
        if (own := evidence.papers.get(entry.study)) is None:
            return False
        if not asked:
            return all(map(own.was_sought, entry.needs))
        later = older and probed and entry.probe and own.parts.keys() >= set(entry.needs)
        return entry.id in asked or later

    return wanted


class _Outcome:
    """What was checked, what was not, and what is wrong."""

    def __init__(
        self, folder: Path, evidence: Evidence, stored: Report | None, fresh: Report
    ) -> None:
        self._folder, self._stored = folder, stored
        self._checked = ["every file of the evidence against its hash"]
        self._unchecked: list[str] = []
        self._found = agreement.Agreement()
        if fresh.unjudged:
            self._unchecked.append(f"{', '.join(fresh.unjudged)}, whose paper is not installed")
        self._repeat(evidence)
        self._later = stored.release if stored and _is_later(stored, evidence) else None
        if stored is None:
            self._unchecked.append(f"the reports, as there is no {JSON}")
        elif _is_ours(stored, evidence):
            self._take(agreement.whole(stored, fresh))
            self._checked.append(f"every field of {JSON} that this release knows")
            self._pages(stored, fresh)
        else:
            self._take(agreement.numbers(stored, fresh))
            self._checked.append(f"the claims' verdicts and the numbers in {JSON}")
            self._unchecked.append(
                f"the wording of {JSON}, and {', '.join(PAGES)}, because release {stored.release} "
                "wrote them (--out DIR writes pages that you can trust)"
            )

    def show(self, seal: str) -> None:
        console, wrong = stdout(), self._found.wrong
        lines = [f"The evidence matches its hashes. Its seal: {seal}", *self._found.changed]
        if wrong:
            rows = [[cell[:200] for cell in row] for row in wrong[:_SHOWN]]
            show_rows(console, ("What", "Stored", "From the evidence"), rows)
        elif self._stored and not self._later:
            lines.append(f"The stored {JSON} agrees.")
        lines.append(f"Checked: {'; '.join(self._checked)}.")
        lines.append(f"Not checked: {'; '.join([*self._unchecked, _NEVER_CHECKED])}.")
        console.print("\n".join(map(plain, lines)), soft_wrap=True)
        if wrong:
            raise InputError(
                f"{self._folder}: does not agree with its evidence in {len(wrong)} place(s), "
                f"first in {wrong[0].what}. Trust the verdicts above."
            )
        if self._later:
            raise InputError(
                f"{self._folder}: {JSON} says that release {self._later} wrote it, and this is "
                f"{__version__}. Trust the verdicts above, or upgrade to check the reports."
            )

    def _take(self, found: agreement.Agreement) -> None:
        self._found.wrong += found.wrong
        self._found.changed += found.changed

    def _repeat(self, evidence: Evidence) -> None:
        held = [name for name in evidence.repeat if (self._folder / REPEAT / name).exists()]
        for name in held:
            self._file(f"{REPEAT}/{name}", evidence.repeat[name].encode())
        self._checked += ["the stored profile and word lists"] * bool(held)

    def _pages(self, stored: Report, fresh: Report) -> None:
        """Each is a function of `report.json`, which has just been checked."""
        held = [name for name in PAGES if (self._folder / name).exists()]
        if self._found.wrong or fresh.unjudged:
            self._unchecked += [", ".join(held)] * bool(held)
            return
        figures = stored.drawn_with == fresh.drawn_with
        for name in held:
            self._file(name, rendered(stored, name), figures)
        self._checked += [f"every line of {', '.join(held)}"] * bool(held)
        if HTML in held and not figures:
            self._unchecked.append(f"the pictures, which matplotlib {stored.drawn_with} drew")

    def _file(self, name: str, expected: bytes, figures: bool = True) -> None:
        if line := first_altered_line(self._folder / name, expected, figures):
            self._found.wrong.append(Difference(f"{name}, line {line}", "altered", ""))


def _is_later(stored: Report, evidence: Evidence) -> bool:
    """Nothing sealed vouches for such a release, so an edit could claim it to escape the check."""
    try:
        known = Version(evidence.provenance.version), Version(__version__)
        return Version(stored.release) > max(known)
    except InvalidVersion:
        return False


def _is_ours(stored: Report, evidence: Evidence) -> bool:
    """A report cannot escape the whole check by claiming to be older than its sealed evidence."""
    try:
        release, made = Version(stored.release), Version(evidence.provenance.version)
    except InvalidVersion:
        return True
    return max(release, made) == Version(__version__)
