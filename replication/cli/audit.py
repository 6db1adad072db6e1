"""`replication audit`: judge a run again from its evidence, and check its reports against that."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from packaging.version import Version

from replication import __version__
from replication._terminal import plain, show_rows, stdout
from replication.cli.output_folder import reserved, store_evidence
from replication.errors import InputError
from replication.report import folder as reports
from replication.report import terminal
from replication.report.folder import HTML, JUNIT
from replication.suite.comparison import Agreement, Difference, agreement, release_of
from replication.suite.evidence import Evidence
from replication.suite.judging.plugin import judge
from replication.suite.judging.results import REPEAT, exit_status, report_of
from replication.suite.paper import Entry, catalogue, papers
from replication.suite.run_folder import FOLDER, JSON, copy, load, read_report, run_folder
from replication.suite.schema import Report

_SHOWN, _LETTERS = 3, 200  # of the differences, unless all are asked for, and of each cell
_MORE = " --verbose names the controls and effects that changed since."
_NEVER_CHECKED = "which text and models gave the evidence"


def audit(
    name: str, out: str | None, intact: bool, strict: bool = False, verbose: bool = False
) -> int:
    if intact and strict:
        raise InputError("--intact ignores the verdicts, and --strict judges by them. Give one.")
    folder = run_folder(name)
    evidence, seal = load(folder / FOLDER)
    stored = read_report(folder) if (folder / JSON).exists() else None
    with reserved(out) if out is not None else nullcontext():
        report = rejudged(evidence, seal, stored).model_copy(update={"strict": strict})
        # Before `out` can replace the files.
        outcome = _Outcome(folder, evidence, stored, report, pictures=out is not None)
        if out is not None:
            target, _ = store_evidence(partial(copy, folder / FOLDER), out)
            reports.write_reports(report, target, evidence.repeat)
    if report.results:
        terminal.show(report, stdout(), verbose)
    if out is not None:
        stdout().print(f"Report: {target / HTML}", soft_wrap=True)
    outcome.show(seal, verbose)
    return 0 if intact else exit_status(report, strict)


def rejudged(evidence: Evidence, seal: str, stored: Report | None = None) -> Report:
    wanted = _wanted(evidence, stored)
    if not any(map(wanted, catalogue().values())):
        return report_of({}, {}, evidence, seal)
    return judge(lambda _: (evidence, seal), wanted)


def _wanted(evidence: Evidence, stored: Report | None) -> Callable[[Entry], bool]:
    """What the run was asked for. Older evidence also gets later controls that it can answer."""
    asked, reported = evidence.asked, stored.by_id if stored else {}
    older = evidence.provenance.version != __version__
    controlled = any(name.startswith("probe.") for name in asked or reported)

    def wanted(entry: Entry) -> bool:
        if (own := evidence.papers.get(entry.study)) is None:
            return False
        if entry.id in (asked or reported):
            return True
        if entry.probe and stored:
            return older and controlled and own.parts.keys() >= set(entry.needs)
        # Format 1 does not say what was asked for, and its report may have been cut down.
        return not asked and all(map(own.was_sought, entry.needs))

    return wanted


class _Outcome:
    """What was checked, what was not, and what is wrong."""

    def __init__(
        self, folder: Path, evidence: Evidence, stored: Report | None, fresh: Report, pictures: bool
    ) -> None:
        self._folder, self._stored = folder, stored
        self._checked: list[str] = []
        self._unchecked: list[str] = []
        self._found = Agreement()
        self._later = False
        for name in sorted(evidence.papers.keys() - papers().keys()):
            claims = ", ".join(evidence.papers[name].claims)
            self._unchecked.append(f"{claims}, whose paper is not installed")
        if stored is None:
            self._without_report(fresh)
        else:
            self._reports(evidence, stored, fresh, pictures)
        self._repeat(evidence.repeat)

    def show(self, seal: str, verbose: bool) -> None:
        console, found = stdout(), self._found
        if found.wrong:
            rows = found.wrong if verbose else found.wrong[:_SHOWN]
            cut = [[cell[:_LETTERS] for cell in row] for row in rows]
            show_rows(console, ("What", "Stored", "From the evidence"), cut)
        lines = [f"The evidence matches its seal, {seal}"]
        for heading, names in [*found.changed.items(), *(found.details.items() if verbose else ())]:
            lines.append(f"{heading}: {', '.join(names)}.")
        if self._stored and not (found.wrong or self._later):
            lines.append(f"The stored {JSON} agrees." + _MORE * bool(found.details and not verbose))
        lines += [f"Checked: {'; '.join(self._checked)}."] * bool(self._checked)
        lines.append(f"Not checked: {'; '.join([*self._unchecked, _NEVER_CHECKED])}.")
        console.print("\n".join(map(plain, lines)), soft_wrap=True)
        if found.wrong:
            raise InputError(
                f"{self._folder}: does not agree with its evidence in {len(found.wrong)} place(s), "
                f"first in {found.wrong[0].what}. Trust the verdicts above."
            )
        if self._stored and self._later:
            raise InputError(
                f"{self._folder}: {JSON} says that release {self._stored.release} wrote it, and "
                f"this is {__version__}. Trust the verdicts above, or upgrade to check the reports."
            )

    def _reports(self, evidence: Evidence, stored: Report, fresh: Report, pictures: bool) -> None:
        made, revised = evidence.provenance.version, _revised(stored, evidence)
        release = release_of(stored, made)
        # Nothing sealed vouches for a later release, so an edit could claim one to escape.
        self._later = release > Version(__version__) and release > Version(made)
        self._found = agreement(stored, fresh, revised)
        ours = release == Version(__version__)
        if ours and not revised:
            self._checked.append(f"every field of {JSON}")
            self._pages(stored, pictures and stored.drawn_with == fresh.drawn_with)
            return
        cause = f"another version of {', '.join(revised)}" if ours else f"release {stored.release}"
        self._checked += [f"the verdicts and the numbers in {JSON}"] * bool(fresh.results)
        self._unchecked.append(f"the wording and pages of {cause}")

    def _without_report(self, fresh: Report) -> None:
        """Deleting it must not hide an edit, so the pages are held to the evidence itself."""
        self._unchecked.append(f"the report's fields, as there is no {JSON}")
        strict = (self._folder / JUNIT).exists() and not reports.first_altered_line(
            self._folder / JUNIT, reports.rendered(fresh.model_copy(update={"strict": True}), JUNIT)
        )
        fault = f"altered, or written by another release, and there is no {JSON}"
        self._pages(fresh.model_copy(update={"strict": strict}), False, fault)

    def _repeat(self, sealed: dict[str, str]) -> None:
        """A file that was added or removed changes a rerun as much as one that was edited."""
        folder = self._folder / REPEAT
        if not folder.exists():
            self._unchecked += [f"{REPEAT}/, which is absent"] * bool(sealed)
            return
        files = [x for x in folder.rglob("[!.]*") if x.is_symlink() or not x.is_dir()]
        held = {path.relative_to(folder).as_posix() for path in files}
        for name in sorted(held ^ sealed.keys()):
            fault = "added" if name in held else "missing"
            self._found.wrong.append(Difference(f"{REPEAT}/{name}", fault, ""))
        for name in sorted(held & sealed.keys()):
            self._file(f"{REPEAT}/{name}", sealed[name].encode())
        self._checked.append("the profile and word lists")

    def _pages(self, report: Report, pictures: bool, fault: str = "altered") -> None:
        """Each is a function of the report, which must be right first."""
        held = [name for name in reports.PAGES if (self._folder / name).exists()]
        if self._found.wrong:
            self._unchecked += [", ".join(held)] * bool(held)
            return
        for name in held:
            self._file(name, reports.rendered(report, name, pictures), pictures, fault)
        self._checked += [f"every line of {', '.join(held)}"] * bool(held)
        if HTML in held and not pictures:
            needs = f"--out DIR and matplotlib {report.drawn_with}" if self._stored else JSON
            self._unchecked.append(f"the pictures in {HTML} (that needs {needs})")

    def _file(
        self, name: str, expected: bytes, pictures: bool = True, fault: str = "altered"
    ) -> None:
        if line := reports.first_altered_line(self._folder / name, expected, pictures):
            self._found.wrong.append(Difference(f"{name}, line {line}", fault, ""))


def _revised(stored: Report, evidence: Evidence) -> list[str]:
    """The papers that are not installed as they were. The report alone cannot make one so."""

    def same(name: str) -> bool:
        version, sealed = papers()[name].version, evidence.papers[name].version
        if evidence.provenance.version == __version__ and sealed in (version, ""):
            return True
        return name in stored.papers and stored.papers[name].version == version

    return [name for name in evidence.papers if name not in papers() or not same(name)]
