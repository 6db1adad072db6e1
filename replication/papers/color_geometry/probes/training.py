"""Does the geometry take a trained network?"""

from replication.papers.color_geometry.probes.comparison import RivalComparison
from replication.papers.color_geometry.probes.readings import against
from replication.papers.color_geometry.probes.records import Rival
from replication.papers.color_geometry.probes.sample import MainSample, most_lines
from replication.papers.color_geometry.settings import GeometrySettings
from replication.stats.seeds import generator
from replication.suite.computing.run import Run
from replication.suite.judging.case import Case
from replication.suite.judging.finding import Finding
from replication.suite.paper import Input, Part


def _untrained(run: Run[GeometrySettings]) -> Rival:
    main, readers = run.shared(MainSample), {}
    for encoder in main.encoders:
        # A seed for each, or two encoders of one shape would get the same weights.
        seed = int(generator(run.seed, "untrained", encoder.name).integers(2**32))
        readers[encoder.name] = main.read(encoder.untrained(seed), main.first()[0])
    return against(run, readers, main.families)


def _reads(run: Run[GeometrySettings]) -> list[Input]:
    return [Input(lines=most_lines(run), note="with random weights")]


PART = Part("untrained", Rival, _untrained, _reads)


class Untrained(RivalComparison):
    def __init__(self, case: Case[GeometrySettings]) -> None:
        super().__init__(case.need(PART.name), "with random weights")


def side_checks(untrained: Untrained, finding: Finding) -> None:
    untrained.tell(finding, "With random weights, {} of the effect remains", "Untrained encoders")
    untrained.tell_more(finding, untrained.disjoint.lost())
    finding.notes.append("Each encoder has one draw of random weights; the interval is over lines.")
