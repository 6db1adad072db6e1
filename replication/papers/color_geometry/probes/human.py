"""Does the geometry resemble human colour space?"""

import pandas as pd
from scipy.spatial.distance import pdist

from replication.errors import UnavailableError
from replication.geometry.rdm_file import FEWEST_CONCEPTS
from replication.papers.color_geometry.phrases import percent, percent_interval
from replication.papers.color_geometry.probes.likeness import FLOOR, Likeness
from replication.papers.color_geometry.probes.records import ModelRdm
from replication.papers.color_geometry.published import DATA
from replication.papers.color_geometry.settings import GeometrySettings
from replication.stats.shares import share
from replication.suite.judging import rules
from replication.suite.judging.case import Case
from replication.suite.judging.finding import Finding
from replication.suite.wording import number, span

BRITISH, GREEK = "en-GB", "el"
CREDIT = (
    "The human data are by Mylonas, Ahmed, Sinkeviciute and Koliousis, Colour in Translation "
    "(2026), doi 10.17605/OSF.IO/3BQMP, CC BY 4.0. We converted their centroids to CIELAB."
)


def human_rdm(speakers: str, concepts: list[str]) -> ModelRdm:
    """CIELAB distances, for the colours among `concepts`. Greek's two blues are averaged."""
    table = pd.read_csv(DATA / "human-colours.csv", comment="#")
    places = table[table.language == speakers].groupby("concept")[["L", "a", "b"]].mean()
    known = [name for name in concepts if name in places.index]
    if len(known) < FEWEST_CONCEPTS:
        raise UnavailableError(
            f"it needs {FEWEST_CONCEPTS} of the basic colours among the concepts, "
            f"and this run has {len(known)}"
        )
    return ModelRdm(name="human colour space", concepts=known, distances=pdist(places.loc[known]))


class HumanColour(Likeness):
    def __init__(self, case: Case[GeometrySettings]) -> None:
        data = case.need("grid")
        super().__init__(data, human_rdm(BRITISH, data.concepts), case.seed, case.permutations)


def side_checks(people: HumanColour, finding: Finding) -> None:
    """Greek speakers are the positive control: the test must find that their colours match."""
    (rho,) = finding.parts
    greek = human_rdm(GREEK, people.model.concepts).distances[None]
    theirs = people.correlations(greek)
    control = finding.show(people.tested("Greek speakers' agreement with it (ρ)", greek, theirs))
    name = "the encoders' agreement as a share of Greek speakers'"
    part = finding.show(share(name, people.rho.mean(1), theirs[:, 0], rho.n))
    people.tell(finding)
    finding.share = (
        f"The encoders' distances match British speakers' colour space at ρ {span([rho])}"
    )
    if part.estimate is not None:
        finding.share += (
            f", which is {percent(part.estimate)}{percent_interval(part)} of the "
            f"{number(control.estimate)} that Greek speakers reach"
        )
    finding.share += "."
    if rules.against_floor(control, FLOOR) != "PASS":
        finding.caveats.append(
            f"The positive control fails: Greek speakers reach {span([control])}."
        )
    finding.notes.append(CREDIT)
