"""`replication compare`: what differs between two runs, or one table of many."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from tabulate import tabulate

from replication._terminal import no_formula, plain, say, show_rows, stdout
from replication.errors import InputError
from replication.report import CAPTIONS, latex, markdown, tables
from replication.report.tables import Table
from replication.suite import comparison, run_folder, wording
from replication.suite.comparison import Difference
from replication.suite.paper import catalogue
from replication.suite.schema import Report, Result

PAPER = "paper"  # in place of a run: the published values
_LETTERS = 36  # in a column of text


@dataclass(frozen=True)
class _Run:
    name: str
    path: Path  # its folder, or a report on its own
    report: Report

    def lost(self, other: "_Run") -> list[str]:
        """The other's results that this run was asked for, and lacks."""
        lacking = comparison.lacking(other.report, self.report)
        evidence = (self.path.parent if self.path.is_file() else self.path) / run_folder.FOLDER
        if not lacking or not evidence.is_dir():
            return []
        asked = run_folder.load(evidence)[0].asked
        return [name for name in lacking if name in asked]


def compare(names: list[str], form: str | None, strict: bool, verdicts: bool) -> int:
    """`strict` holds every run to the first one's effects, and `verdicts` only to its verdicts."""
    columns = [_open(name) for name in names]
    runs = [run for run in columns if run]
    if (strict or verdicts) and len(runs) < 2:
        option = "--strict" if strict else "--verdicts"
        raise InputError(f"{option} needs two runs to compare. Name another run's folder.")
    if len(runs) == len(columns) == 2 and form is None:
        _show_differences(*runs)
    else:
        stdout().out(_formatted(_table(columns), form), end="")
    faults = [f"{x.name}: {why}" for x in runs[1:] if verdicts for why in _changes(runs[0], x)]
    if differing := [run.name for run in runs[1:] if strict and _differ(runs[0], run)]:
        faults.append(f"Not the same as {runs[0].name}: {', '.join(differing)}.")
    for fault in faults:
        say(plain(fault))
        if form == "markdown":  # a job's summary is read without its log
            stdout().out(f"\n**{markdown.escape(fault)}**")
    return int(bool(faults))


def beside_recorded(report: Report, name: str, folder: Path) -> str:
    """Whether a run agrees with the recorded run of that name, and if not, which inputs differ."""
    theirs = run_folder.read_report(run_folder.recorded()[name])
    if not (shared := comparison.shared(theirs, report)):
        return f"This run has no result in common with the recorded run, {name}."
    changed = [f"{what} is {now}" for what, _, now in comparison.verdicts(theirs, report)]
    effects = len(comparison.effects(theirs, report))
    if not changed and not effects:
        return f"Agrees with the recorded run, {name}, in {wording.counted(len(shared), 'result')}."
    inputs = comparison.some_of([x.what for x in comparison.inputs(theirs, report)])
    which = f" ({comparison.some_of(changed)})" if changed else ""
    return (
        f"Differs from the recorded run in {wording.counted(len(changed), 'verdict')}{which} and "
        f"{wording.counted(effects, 'effect')}. Inputs that differ: {inputs or 'none'}. "
        f"See `replication compare {name} {folder}`."
    )


def show_results(a: Report, b: Report, names: tuple[str, str]) -> bool:
    """Whether a verdict or an effect differs. What only one has is a line, and no difference."""
    verdicts, effects = comparison.verdicts(a, b), comparison.effects(a, b)
    _section("Verdicts", verdicts, names)
    _section("Effects", effects, names)
    for name, own, other in zip(names, (a, b), (b, a), strict=True):
        if alone := comparison.only_in(own, other):
            stdout().print(plain(f"Only in {name}: {alone}."), soft_wrap=True)
    return bool(verdicts or effects)


def _open(name: str) -> _Run | None:
    """A run's folder or its report alone. None stands for the published values."""
    path = Path(name)
    if name == PAPER and not run_folder.holds_a_run(path):
        return None
    if name in run_folder.recorded() or not path.is_file():
        path = run_folder.run_folder(name)
    return _Run(name, path, run_folder.read_report(path))


def _differ(a: _Run, b: _Run) -> bool:
    both = a.report, b.report
    moved = [*comparison.verdicts(*both), *comparison.effects(*both)]
    return bool(moved or not comparison.shared(*both) or a.lost(b) or b.lost(a))


def _changes(first: _Run, run: _Run) -> Iterator[str]:
    """Why a run does not uphold the first one's verdicts. Controls and variants have no say."""
    before = {claim.id: claim.verdict for claim in first.report.claims}
    for claim in run.report.claims:
        if claim.verdict in wording.NO_VERDICT:
            yield f"{claim.id} is {claim.verdict}. {wording.why(claim)}"
        elif claim.verdict != (was := before.get(claim.id, "absent")):
            yield f"{claim.id} is {claim.verdict}, and was {was} in {first.name}."
    yield from (f"{name} was asked for, and is lost." for name in run.lost(first) if name in before)
    for name in run.report.provenance.missing_encoders:
        yield f"the encoder {name} is missing."
    if not run.report.claims:
        yield "no claim was judged."


def _show_differences(a: _Run, b: _Run) -> None:
    console = stdout()
    console.print(f"A: {plain(a.name)}\nB: {plain(b.name)}\n", soft_wrap=True)
    show_results(a.report, b.report, ("A", "B"))
    for name, lost in (("A", a.lost(b)), ("B", b.lost(a))):
        if lost:
            console.print(plain(f"Asked of {name}, and lost: {', '.join(lost)}."), soft_wrap=True)
    _section("Inputs", list(comparison.inputs(a.report, b.report)), ("A", "B"))
    if not comparison.shared(a.report, b.report):
        console.print("The two have no result in common.")


def _section(title: str, rows: Sequence[Difference], names: tuple[str, str]) -> None:
    if rows:
        show_rows(stdout(), (f"{title} that differ", *names), rows)
    else:
        stdout().print(f"{title}: the same.")


def _table(columns: list[_Run | None]) -> Table:
    """Claims down the side, and runs across the top. A column of None is the papers'."""
    published = {x.id: x.published for x in catalogue().values() if not x.probe}
    cells = [{x.id: _cell(x) for x in run.report.claims} if run else published for run in columns]
    judged = [own for own in cells if own is not published] or cells
    rows = list(_domains(columns))
    for name in dict.fromkeys(name for own in judged for name in own):
        rows.append([name, *(own.get(name, wording.NONE) for own in cells)])
        rows += _like_for_like(name, columns) if None in columns else []
    headers = ["claim", *(run.name if run else PAPER for run in columns)]
    return Table(list(map(plain, headers)), [list(map(plain, row)) for row in rows])


def _domains(columns: list[_Run | None]) -> Iterator[list[str]]:
    """A row for each paper whose words differ between the runs."""
    settings = [run.report.provenance.settings if run else {} for run in columns]
    for study in dict.fromkeys(name for run in columns if run for name in run.report.papers):
        domains = [own.get(study, {}).get("domain", "") for own in settings]
        if len(set(domains) - {""}) > 1:
            yield [f"{study}: domain", *domains]


def _like_for_like(name: str, columns: list[_Run | None]) -> Iterator[list[str]]:
    """A row for each set of cells that a run shares with the paper, with both sides' values."""
    claims = [run.report.by_id.get(name) if run else None for run in columns]
    pairs = [tables.shared(claim) if claim else None for claim in claims]
    for label, theirs in dict.fromkeys((x.label, x.published) for x in pairs if x):
        ours = [x.ours if x and (x.label, x.published) == (label, theirs) else "" for x in pairs]
        cells = [x if run else theirs for x, run in zip(ours, columns, strict=True)]
        yield [f"{name} on {label}", *cells]


def _cell(claim: Result) -> str:
    limits = ["this sample only"] * claim.model_written
    limits += ["not comparable with the paper"] * (not claim.comparable)
    verdict = claim.verdict + f" ({', '.join(limits)})" * bool(limits)
    return f"{verdict}: {claim.ours}" if claim.effects else verdict


def _formatted(table: Table, form: str | None) -> str:
    if form == "markdown":
        return markdown.table(table) + "\n"
    if form == "latex":
        needs = "% Needs tables/preamble.tex, which `replication export` writes.\n"
        return needs + latex.table(table, CAPTIONS["intervals"])
    if form == "csv":  # with a byte order mark, as `export` writes
        frame = pd.DataFrame([table.headers, *table.rows]).map(no_formula)
        return "\ufeff" + frame.to_csv(header=False, index=False, lineterminator="\n")
    widths = [None] + [_LETTERS] * (len(table.headers) - 1)
    rows = table.rows or [[""] * len(widths)]
    return tabulate(rows, table.headers, disable_numparse=True, maxcolwidths=widths) + "\n"
