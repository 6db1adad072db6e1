"""Does the geometry resemble the user's own model of it?"""

from pathlib import Path

from replication.errors import UnavailableError
from replication.geometry.rdm_file import read_rdm
from replication.papers.color_geometry.probes.likeness import Likeness
from replication.papers.color_geometry.probes.records import ModelRdm
from replication.papers.color_geometry.settings import GeometrySettings
from replication.papers.color_geometry.study import GeometryStudy
from replication.suite.computing.run import Run
from replication.suite.judging.case import Case
from replication.suite.judging.finding import Finding
from replication.suite.paper import Input, Part
from replication.suite.wording import p_value, span


def _model(run: Run[GeometrySettings]) -> ModelRdm:
    if run.settings.model_rdm is None:
        raise UnavailableError(
            "it needs a model RDM: set model_rdm, under [geometry] in the profile, to a CSV file"
        )
    path = Path(run.settings.model_rdm)
    concepts, distances = read_rdm(path, run.shared(GeometryStudy).concepts)
    return ModelRdm(name=path.name, concepts=concepts, distances=distances)


def _remaining(run: Run[GeometrySettings]) -> tuple[bool, str]:
    model = _model(run)
    return True, f"{len(model.concepts)} concepts in {model.name}; no encoder"


PART = Part("model", ModelRdm, _model, lambda _: [Input(None, encoders=())], _remaining)


class OwnModel(Likeness):
    def __init__(self, case: Case[GeometrySettings]) -> None:
        super().__init__(case.need("grid"), case.need(PART.name), case.seed, case.permutations)


def side_checks(own: OwnModel, finding: Finding) -> None:
    (rho,) = finding.parts
    own.tell(finding)
    finding.share = (
        f"The encoders' distances correlate with those of {own.model.name} at a mean ρ of "
        f"{span([rho])}, where 1 is the same order and 0 no likeness (p {p_value(rho.p)})."
    )
