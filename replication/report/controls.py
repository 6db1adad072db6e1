"""A paper's controls as one table, and as one plot with a row for each of the table's."""

from collections.abc import Iterator

from replication.report.plots import Dot, Dots
from replication.report.tables import Link, Table, anchor, value
from replication.suite import wording
from replication.suite.schema import Report, Result, Row

CAPTION = (
    "A dot is the value, with its 95% interval. The upright line is chance, and the grey band runs "
    "from there to the full value: what would be found if nothing were lost."
)
_HEADERS = "Our question", "Answer", "Measured on", "Value [95%]", "In full", "The effect is"
_THERE = {"YES": "there", "NO": "too small to matter", "UNCLEAR": "not clearly there"}
_WEAKER = {"YES": "weaker", "NO": "mostly or wholly kept", "UNCLEAR": "perhaps weaker"}


class Controls:
    """The yardsticks come first. A control's first row decides, and the rest stand beside it."""

    def __init__(self, report: Report, study: str) -> None:
        own = [control for control in report.probes if control.study == study]
        self.study, self.not_run = study, [x for x in own if x.verdict == "NOT RUN"]
        ran = [control for control in own if control.verdict != "NOT RUN"]
        yardsticks = [x for x in report.headlines if x.study == study and x.rows]
        lines = [line for result in yardsticks + ran for line in _lines(result)]
        measure = report.papers[study].measure if study in report.papers else ""
        self.table = Table(_HEADERS, [cells for cells, _ in lines], measure).filled()
        self.plot = Dots(measure, [dot for _, dot in lines])

    @property
    def drawn(self) -> list[Dot]:
        return [dot for dot in self.plot.rows if dot.effect]


def by_paper(report: Report) -> list[Controls]:
    every = [Controls(report, study) for study in wording.studies(report)]
    return [each for each in every if each.table.rows or each.not_run]


def _lines(result: Result) -> Iterator[tuple[list[str], Dot]]:
    asked: list[str] = [Link(wording.statement(result), result.id), wording.qualified(result)]
    if result.headline:
        asked = ["Yardsticks", ""]
    if not result.rows:
        yield [*asked, "", value(result), "", ""], Dot("", None)
    for row in result.rows:
        ours, full = result.effect(row.value), result.effect(row.full or "")
        numbers = [Link(wording.span([x]), anchor(result, x)) if x else "" for x in (ours, full)]
        dot = Dot(row.label, ours, origin=row.chance, full=full.estimate if full else None)
        yield [*asked, row.label, *numbers, _found(row)], dot
        asked = ["", ""]


def _found(row: Row) -> str:
    if row.weaker == row.there == "YES":
        return "weaker, but still there"
    return _THERE[row.there] + (f"; {_WEAKER[row.weaker]}" if row.weaker else "")
