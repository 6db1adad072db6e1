"""Does the geometry take context? Each line's target is read again, with nothing around it."""

from typing import TYPE_CHECKING

from replication.corpus.kwic import Line
from replication.interface.lines import Lines
from replication.papers.color_geometry.probes.comparison import RivalComparison
from replication.papers.color_geometry.probes.readings import against
from replication.papers.color_geometry.probes.records import Rival
from replication.papers.color_geometry.probes.sample import MainSample, Reader, most_lines
from replication.papers.color_geometry.settings import GeometrySettings
from replication.suite.computing.run import Run
from replication.suite.judging.case import Case
from replication.suite.judging.finding import Finding
from replication.suite.paper import Input, Part

if TYPE_CHECKING:
    from replication.interface.encoder import Encoder


def read_alone(main: MainSample, encoder: "Encoder", lines: Lines) -> Reader:
    """A form is encoded once, and counts once for each line that has it."""
    forms = {word: sorted({line.form for line in each}) for word, each in lines.by_word.items()}
    alone = Lines({word: [Line(x, 0, len(x)) for x in each] for word, each in forms.items()})
    reader = main.read(encoder, alone)
    return lambda word: reader(word)[[forms[word].index(x.form) for x in lines.by_word[word]]]


def _alone(run: Run[GeometrySettings]) -> Rival:
    main = run.shared(MainSample)
    readers = {x.name: read_alone(main, x, main.first()[0]) for x in main.encoders}
    return against(run, readers, main.families)


def _reads(run: Run[GeometrySettings]) -> list[Input]:
    return [Input(lines=most_lines(run), note="cut to one word, and each form only once")]


PART = Part("alone", Rival, _alone, _reads)


class Alone(RivalComparison):
    def __init__(self, case: Case[GeometrySettings]) -> None:
        super().__init__(case.need(PART.name), "with each word read alone")


def side_checks(alone: Alone, finding: Finding) -> None:
    alone.tell(finding, "With each word read alone, {} of the effect remains", "No context")
    alone.tell_more(finding, alone.disjoint.lost())
