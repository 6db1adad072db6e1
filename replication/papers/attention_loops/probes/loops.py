"""Do loops separate the languages better than simpler summaries of attention?"""

from functools import cached_property

from replication._compute import Array
from replication.papers.attention_loops.probes.rivals import Label, Probe, Rival, tell
from replication.papers.attention_loops.published import H1, Measure
from replication.papers.attention_loops.records import Entropy
from replication.papers.attention_loops.settings import TopologySettings
from replication.papers.attention_loops.study import TopologyStudy
from replication.stats.distances import Distances
from replication.stats.permutation import Permuted
from replication.suite.computing.run import Run
from replication.suite.judging.finding import Finding
from replication.suite.paper import Part


def _entropy(run: Run[TopologySettings]) -> Entropy:
    study = run.shared(TopologyStudy)
    selection = study.selection()
    by_head = study.diagrams(selection.lines).stored.entropy()
    return Entropy(by_head=by_head[selection.matched_rows()])


PART = Part("entropy", Entropy, _entropy)


class Summaries(Probe):
    def components(self, measure: Measure) -> Rival:
        label = Label("in H0", "by components (H0)", "Components, not loops")
        return self.rival(measure, label, self.main.within_length(Measure(measure.metric, 0)))

    def entropy(self, measure: Measure) -> Rival:
        label = Label("in attention entropy", "by attention entropy", "Entropy, not loops")
        return self.rival(measure, label, self._entropy)

    @cached_property
    def _entropy(self) -> tuple[Array, Permuted]:
        distances, by_length = Distances(self.topology.entropy), self.main.by_length
        return by_length.separation(distances), by_length.test(distances)


def describe(summaries: Summaries, finding: Finding) -> None:
    tell(
        finding,
        (
            "Components separate the languages {} as well as loops do",
            [summaries.components(x) for x in H1],
        ),
        ("Plain attention entropy separates them {} as well", [summaries.entropy(x) for x in H1]),
    )
