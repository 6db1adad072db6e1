"""Does the geometry hold for encoders that the paper did not use?"""

from replication.errors import InputError, UnavailableError
from replication.papers.color_geometry.probes.comparison import RivalComparison
from replication.papers.color_geometry.probes.readings import against
from replication.papers.color_geometry.probes.records import Rival
from replication.papers.color_geometry.probes.sample import MainSample, most_lines
from replication.papers.color_geometry.settings import GeometrySettings
from replication.suite.computing.run import Run
from replication.suite.judging.case import Case
from replication.suite.judging.finding import Finding
from replication.suite.paper import Input, Part
from replication.suite.wording import listed


def check(run: Run[GeometrySettings]) -> None:
    known = run.profile.encoders
    if unknown := [name for name in run.settings.other_encoders if name not in known]:
        raise InputError(
            f"geometry.other_encoders: unknown encoder {unknown[0]!r}. Choose from "
            f"{', '.join(known)}, or add it to a profile under [encoders]."
        )


def _others(run: Run[GeometrySettings]) -> Rival:
    main, readers, left_out = run.shared(MainSample), {}, []
    for name in run.settings.other_encoders:
        try:
            readers[name] = main.read(run.encoder(name), main.first()[0], depth=None)
        except UnavailableError as error:
            run.workspace.lose_encoder(name, str(error))
            left_out.append(f"{name} is left out: {error}")
    if len(readers) < 2:
        need = f"it needs two encoders in the setting other_encoders, and has {len(readers)}"
        raise UnavailableError("; ".join([need, *left_out]))
    return against(run, readers, {name: name for name in readers}, [f"{x}." for x in left_out])


def _reads(run: Run[GeometrySettings]) -> list[Input]:
    return [Input(encoders=run.settings.other_encoders, lines=most_lines(run))]


PART = Part("others", Rival, _others, _reads)
LABEL = "in the other encoders"


class OtherEncoders(RivalComparison):
    def __init__(self, case: Case[GeometrySettings]) -> None:
        super().__init__(case.need(PART.name), LABEL)


def side_checks(others: OtherEncoders, finding: Finding) -> None:
    own, theirs = others.data.own.encoders, others.data.rival.encoders
    sentence = "The other encoders give {} of the effect that this run's own give"
    others.tell(finding, sentence, "Other encoders")
    others.tell_more(finding, others.disjoint.other())
    finding.notes.append(f"The other encoders are {listed(theirs)}.")
    if twice := [name for name in theirs if name in own]:
        finding.caveats.append(f"Not all are new: the run's own encoders include {listed(twice)}.")
