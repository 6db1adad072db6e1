"""The report's tables with their cells in words, which every format then only has to lay out."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Self

from replication.report import CAPTIONS
from replication.report.plots import Plate
from replication.suite import wording
from replication.suite.schema import Measured, Report, Result, SharedCells, TextTable, VariantResult
from replication.suite.wording import NONE

FOLLOWS = "↳ "
MAIN = "main run"


class Link(str):
    """A cell that leads to the entry of a claim or a control, or to another part of the page."""

    target: str

    def __new__(cls, text: str, target: str) -> Self:
        link = super().__new__(cls, text)
        link.target = target
        return link


class Table(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    def filled(self) -> "Table":
        """Without the columns that no row fills."""
        columns = zip(self.headers, *self.rows, strict=True)
        kept = [column for column in columns if set(column[1:]) - {"", NONE}]
        headers, *rows = zip(*kept, strict=True) if kept else [()]
        return Table(headers, rows, self.note)


class Condition(NamedTuple):
    """A row of a table of controls."""

    label: Link
    chance: float
    value: Measured
    baseline: float | None
    loss: Measured | None  # the baseline minus the value, paired

    @property
    def percent(self) -> bool:
        """Whether it is an ABX accuracy."""
        return self.value.key.startswith("told-apart")


def stored(table: TextTable) -> Table:
    return Table([table.title, *table.columns], table.rows, table.note)


def card(claim: Result) -> Table | None:
    """A headline's table. A report from before 0.4.0 has only its summary values."""
    if claim.table:
        return stored(claim.table)
    rows = [row[:3] for row in compared(claim, "In all")]
    return Table(("", "Paper", "Ours"), rows) if claim.effects else None


def limits(claim: Result) -> list[str]:
    """What to know before quoting a verdict. Only a card has its limits chosen and shortened."""
    if claim.table and claim.shows:
        return claim.shows
    return [wording.why(claim)] * (claim.verdict != "PASS") + claim.caveats


def shared(claim: Result) -> SharedCells | None:
    """Both sides on the cells that run and paper share. Before 0.4.0, those were all the run's."""
    if claim.shared or not claim.recomputed:
        return claim.shared
    return SharedCells(label="the run's own cells", published=claim.recomputed, ours=claim.ours)


def compared(claim: Result, name: str) -> list[list[str]]:
    """A row of name, published value, ours and verdict, and below it the like-for-like pair."""
    rows = [[name, claim.published, claim.ours, wording.outcome(claim)]]
    if both := shared(claim):
        rows.append([f"on {both.label}", both.published, both.ours, ""])
    return rows


def grouped(results: Sequence[Result]) -> list[tuple[str, Result]]:
    """Each claim with its prefix. One that restates another's effect stands under that one."""
    first = {claim.id for claim in results if not claim.follows}
    groups = {claim.id: [("", claim)] for claim in results if claim.follows not in first}
    for claim in results:
        if claim.follows in first:
            groups[claim.follows].append((FOLLOWS, claim))
    return [each for group in groups.values() for each in group]


def claims(results: Sequence[Result]) -> Table:
    rows = []
    for prefix, claim in grouped(results):
        rows += compared(claim, Link(prefix + claim.statement, claim.id))
        rows[-1][1] += f" ({claim.size})" * bool(claim.size)
    return Table(("Claim", "Paper", "Ours [95%]", "Verdict"), rows)


def headlines(runs: Mapping[str, Report]) -> Table:
    """A row for each headline of the first run, and a column for each run, headed by its key."""

    def cell(claim: Result | None) -> str:
        if claim is None or not claim.effects:
            return claim.verdict if claim else NONE
        if both := shared(claim):
            return f"{claim.verdict}: {both.ours} (paper: {both.published}; {both.label})"
        return f"{claim.verdict}: {claim.ours}"

    rows = [
        [claim.statement, claim.published, *(cell(x.by_id.get(claim.id)) for x in runs.values())]
        for claim in next(iter(runs.values())).headlines
    ]
    return Table(["Claim", "Paper", *runs], rows)


def conditions(report: Report, study: str) -> dict[str, list[Condition]]:
    """A paper's control conditions, by their measure. The unchanged run's rows come first."""
    own = report.papers[study].measure if study in report.papers else ""
    found: dict[str, list[Condition]] = {}
    for result in report.headlines + report.probes:
        for row in result.rows if result.study == study else ():
            value, full, loss = (result.effect(x or "") for x in (row.value, row.full, row.loss))
            if value and not row.average:
                label, baseline = Link(row.label, result.id), full.estimate if full else None
                condition = Condition(label, row.chance, value, baseline, loss)
                found.setdefault(row.measure or own, []).append(condition)
    return found


def controls(conditions: Sequence[Condition]) -> Table:
    largest, rows = max(abs(x.value.estimate or 0) for x in conditions), []
    for x in conditions:
        unit, points = ("%", " points") if x.percent else ("", "")
        cells = [x.label, wording.alike(x.value, largest, unit), "", ""]
        if x.baseline is not None:
            cells[2] = wording.alike(Measured(name="", estimate=x.baseline), largest, unit)
        if x.loss and x.loss.estimate is not None:
            sign = "+" * (x.loss.estimate < 0)
            cells[3] = sign + wording.alike(x.loss, largest, points, negated=True)
        rows.append(cells)
    return Table(("Condition", "Value [95%]", "Baseline", "Change [95%]"), rows).filled()


def effects(measured: Sequence[Measured]) -> Table:
    columns: dict[str, Callable[[Measured], str]] = {
        "Measure": lambda x: x.name,
        "Ours [95%]": lambda x: wording.span([x]),
        "z": lambda x: wording.z_value(x.z),
        "p": wording.tested,
        "N": lambda x: NONE if x.n is None else f"{x.n:,}",
        "Paper": wording.published,
        "Recomputed": wording.recomputed,
        "Ours is": wording.size,
        "Rule": lambda x: x.rule or NONE,
        "Outcome": lambda x: wording.verdict(x.verdict),
    }
    return Table([*columns], [[cell(x) for cell in columns.values()] for x in measured]).filled()


def facts(result: Result, report: Report, plates: Sequence[Plate]) -> dict[str, Sequence[str]]:
    """How it was judged, in words, and links to what goes with it."""
    departures = result.departures
    if departures and departures == report.departures.get(result.study):
        departures = [Link(f"Those of the {result.study} study", "departures")]
    named: dict[str, Sequence[str]] = {
        "Source": [result.source],
        "Rule": [result.rule],
        "Our choices": [result.our_choices],
        "Method": [result.method],
        "Text": [wording.MODEL_WRITTEN] * result.model_written,
        "Intervals": [CAPTIONS["interval_and_p"]] * any(map(wording.disagree, result.effects)),
        "Notes": result.notes,
        "Departures": departures,
        "Restates": [Link(x.id, x.id) for x in report.claims if x.id == result.follows],
        "Controls": [Link(x.id, x.id) for x in report.probes if result.id in x.bears_on],
        "Bears on": [Link(x.id, x.id) for x in report.claims if x.id in result.bears_on],
        "Figures": [Link(x.title, f"figure-{x.name}") for x in plates if x.name in result.figures],
    }
    return {name: texts for name, texts in named.items() if any(texts)}


def varied(claim: Result) -> list[VariantResult]:
    return claim.robustness.variants if claim.robustness else []


def counterpart(variant: VariantResult, part: Measured) -> Measured | None:
    """The variant's value for one part of the main run's rule."""
    return next((x for x in variant.effects if part.key == x.key or part.name == x.name), None)


def variants(claim: Result) -> Table:
    rows = [[MAIN, wording.verdict(claim.verdict), *map(wording.judged, claim.parts)]]
    for variant in varied(claim):
        parts = [wording.judged(counterpart(variant, part)) for part in claim.parts]
        rows.append([variant.label, wording.verdict(variant.verdict), *parts])
    names = {f"Part {at}": part.name for at, part in enumerate(claim.parts, 1)}
    note = " ".join(f"{number}: {name}." for number, name in names.items())
    return Table(["When", "Verdict", *names], rows, note)


def setup(report: Report) -> Table:
    """What a reader needs in order to tell this run from another."""
    made = report.provenance
    commit = f", commit {made.commit}" if made.commit else ""
    rows = [
        ("Made", made.created),
        ("Command", " ".join(made.command)),
        ("Code", f"{made.version}, source hash {made.code[:12]}{commit}"),
        ("Profile", f"{made.settings.get('name')}, seed {made.seed}"),
        ("Device", made.device_name or f"{made.device}, {made.threads} threads"),
        ("Packages", ", ".join(f"{name} {x}" for name, x in made.packages.items())),
    ]
    rows += [(k, f"{x.source} at {x.revision}, layer {x.layer}") for k, x in made.models.items()]
    rows += [("Rows", told) for told in made.rows.values()]
    return Table(("What", "Value"), rows)


def provenance(report: Report) -> Table:
    """The set-up, and then the seal, the timings and every file that was read."""
    made, check = report.provenance, report.provenance.crosscheck
    rows = [*setup(report).rows, ("Seal", f"{report.evidence} (SHA-256 of the manifest)")]
    if check.diagrams:
        diagrams = f"{check.diagrams} diagrams are within {check.diagram_error:.1e} of ripser's"
        distances = f"{check.distances} distances within {check.distance_error:.1e}"
        rows.append(("Cross-check", f"{diagrams}; {distances} of persim's and scipy's"))
    rows.append(("Seconds", ", ".join(f"{stage} {x:g}" for stage, x in made.seconds.items())))
    for corpus in made.corpora:
        files = "; ".join(
            f"{file.name}, {file.bytes:,} bytes (stopped: {file.stopped}), SHA-256 {file.sha256}"
            for file in corpus.files
        )
        lines = ", ".join(f"{word} {count}" for word, count in corpus.lines.items())
        rows.append((f"{corpus.study}, {corpus.language}", f"{files}. Lines: {lines}"))
    for name, reasons in made.passed_over.items():
        unread = "; ".join(f"{file} ({reason})" for file, reason in reasons.items())
        rows += [(f"Not read in {name}", unread)] * bool(reasons)
    return Table(("What", "Value"), rows)
