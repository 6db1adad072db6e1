"""Do the loops differ between languages in another encoder too?"""

from replication.errors import UnavailableError
from replication.papers.attention_loops.probes.rivals import Label, Probe, Rival, tell
from replication.papers.attention_loops.published import H1, Measure
from replication.papers.attention_loops.records import Contexts, Loops
from replication.papers.attention_loops.settings import TopologySettings
from replication.papers.attention_loops.study import TopologyStudy
from replication.suite.computing.run import Run
from replication.suite.judging.finding import Finding
from replication.suite.paper import Input, Part


def _other_encoder(run: Run[TopologySettings]) -> Contexts:
    """The lines are matched afresh, on that encoder's own token counts."""
    name = run.settings.other_encoder
    if name == run.settings.encoder:
        raise UnavailableError(f"it needs an encoder other than {name}: set topology.other_encoder")
    study = TopologyStudy(run.varied(encoder=name))
    return study.loops(study.selection(), name)


PART = Part(
    "other_encoder",
    Loops,
    _other_encoder,
    lambda run: [Input(encoders=[run.settings.other_encoder])],
)


class OtherEncoder(Probe):
    def loops(self, measure: Measure) -> Rival:
        name, sample = (
            self.case.settings.other_encoder,
            self.topology.sample("other_encoder", "matched"),
        )
        label = Label("in the other encoder", f"in {name}", f"Another encoder, {name}")
        return self.rival(measure, label, sample.within_length(measure), len(sample.language))


def describe(other: OtherEncoder, finding: Finding) -> None:
    settings = other.case.settings
    sentence = (
        f"In {settings.other_encoder}, the difference in loops is {{}} of that in "
        f"{settings.encoder}"
    )
    tell(finding, (sentence, [other.loops(measure) for measure in H1]))
