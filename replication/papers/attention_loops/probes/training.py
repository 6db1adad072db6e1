"""Does the difference in loops take a trained network?"""

from replication.papers.attention_loops.blues import LANGUAGE, BluesAnalysis
from replication.papers.attention_loops.probes.rivals import Label, Probe, Rival, tell
from replication.papers.attention_loops.published import H1, Measure
from replication.papers.attention_loops.records import Contexts, Loops
from replication.papers.attention_loops.settings import TopologySettings
from replication.papers.attention_loops.study import TopologyStudy
from replication.papers.attention_loops.variants import BLUES, blues_effects
from replication.suite.computing.run import Run
from replication.suite.computing.variants import recorded
from replication.suite.evidence.records import PaperEvidence, Variant
from replication.suite.judging.case import Case
from replication.suite.judging.finding import Finding
from replication.suite.paper import Input, Part

_RANDOM = "with random weights"


def _random_network(run: Run[TopologySettings]) -> TopologyStudy:
    return TopologyStudy(run, run.shared(TopologyStudy).encoder.untrained(run.seed))


def _untrained(run: Run[TopologySettings]) -> Contexts:
    """The tokenizer is the trained encoder's, so the matched lines are the same."""
    return run.shared(_random_network).loops(run.shared(TopologyStudy).selection(), "untrained")


def _untrained_blues(run: Run[TopologySettings]) -> Variant:
    """As for a variant, only the effects are kept: the matrices would be too large."""
    study = run.shared(_random_network)
    evidence = PaperEvidence(parts={"blues": study.blues(), "color": study.russian()})
    effects = blues_effects(BluesAnalysis(Case(run.paper, evidence, run.profile)))
    return Variant(
        group="probe",
        label="the weights are random",
        claims=[BLUES],
        effects=recorded(run, evidence.model_dump(), effects),
    )


def _blues_read(run: Run[TopologySettings]) -> list[Input]:
    russian = [code for code in run.settings.languages if code == LANGUAGE]
    blues = Input(languages=russian, lines=2 * run.settings.mined_per_word, note=_RANDOM)
    return [Input(languages=russian, note=_RANDOM), blues]


PARTS = [
    Part("untrained", Loops, _untrained, lambda _: [Input(note=_RANDOM)]),
    Part("untrained_blues", Variant, _untrained_blues, _blues_read),
]


class Training(Probe):
    def untrained(self, measure: Measure) -> Rival:
        label = Label("with random weights", "with random weights", "Untrained network")
        return self.rival(
            measure, label, self.topology.sample("untrained", "matched").within_length(measure)
        )


def describe(training: Training, finding: Finding) -> None:
    sentence = "With random weights, {} of the difference in loops remains"
    tell(finding, (sentence, [training.untrained(measure) for measure in H1]))
