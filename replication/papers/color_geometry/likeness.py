"""How far the run's RDMs resemble a model RDM: human colour space, or the user's own."""

from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator
from scipy.spatial.distance import pdist

from replication._compute import Array
from replication._storage.paths import CLAIMS
from replication._storage.records import expect, pairs_of
from replication.authoring import Finding, Input, Part, Record, Run
from replication.errors import UnavailableError
from replication.geometry.analysis import CORRELATION
from replication.geometry.rdm import pairs_among
from replication.geometry.rdm_file import read_rdm
from replication.geometry.signature import FEWEST_CONCEPTS
from replication.papers.color_geometry.case import GeometryCase
from replication.papers.color_geometry.settings import GeometrySettings
from replication.papers.color_geometry.study import GeometryStudy
from replication.stats.concepts import CONCEPT_RESAMPLES, spearman_over_concepts
from replication.stats.correlation import mantel, ranks, unit
from replication.stats.effect import Effect, resampled
from replication.stats.seeds import generator
from replication.suite.wording import listed, number, p_value, span


class ModelRdm(Record):
    name: str
    concepts: list[str] = Field(min_length=4, max_length=100)
    distances: np.ndarray  # in pdist order

    @model_validator(mode="after")
    def _shapes(self) -> Self:
        expect("distances", self.distances, "f", pairs_of(len(self.concepts)))
        return self


def human_rdm(speakers: str, concepts: list[str]) -> ModelRdm:
    """CIELAB distances, for the colours among `concepts`. Greek's two blues are averaged."""
    table = pd.read_csv(CLAIMS / "geometry" / "human-colours.csv", comment="#")
    places = table[table.language == speakers].groupby("concept")[["L", "a", "b"]].mean()
    if len(known := [name for name in concepts if name in places.index]) < FEWEST_CONCEPTS:
        raise UnavailableError(f"its data cover {len(known)} of this run's concepts")
    return ModelRdm(name="human colour space", concepts=known, distances=pdist(places.loc[known]))


def _own_rdm(run: Run[GeometrySettings]) -> ModelRdm:
    if run.settings.model_rdm is None:
        raise UnavailableError(
            "it needs a CSV file: set model_rdm, under [geometry] in the profile"
        )
    path = Path(run.settings.model_rdm)
    concepts, distances = read_rdm(path, run.shared(GeometryStudy).concepts)
    return ModelRdm(name=path.name, concepts=concepts, distances=distances)


PART = Part("model", ModelRdm, _own_rdm, lambda _: [Input(None, encoders=())])


def likeness(case: GeometryCase, model: ModelRdm, key: str, rdms: Array) -> tuple[Effect, Array]:
    """The RDMs' mean ρ with the model, with an interval over concepts; and each one's ρ."""
    rng, both = generator(case.seed, "model concepts"), np.vstack([model.distances, rdms])
    rho = spearman_over_concepts(both, CONCEPT_RESAMPLES, rng)[:, 0, 1:]
    # The mean of the correlations rises and falls with the correlation of the mean.
    pooled, rng = unit(ranks(rdms)).mean(0), generator(case.seed, "model test")
    test = mantel(pooled, ranks(model.distances), case.permutations, rng)
    return resampled(key, rho.mean(1), len(model.concepts), test, CORRELATION), rho[0]


def encoders_likeness(case: GeometryCase, model: ModelRdm, finding: Finding) -> Effect:
    data = case.grid.data
    shared = [name for name in model.concepts if name in data.concepts]
    cut = {"concepts": shared, "distances": model.distances[pairs_among(model.concepts, shared)]}
    key = "mean agreement of the encoders' RDMs with the model (ρ)"
    rdms = data.rdms[:, pairs_among(data.concepts, shared)]
    found, each = likeness(case, model.model_copy(update=cut), key, rdms)
    finding.ours = f"ρ {span([found])}, p {p_value(found.p)}"
    if np.isfinite(means := each.reshape(len(data.languages), -1).mean(1)).all():
        told = (f"{code} {number(x)}" for code, x in zip(data.languages, means, strict=True))
        finding.notes.append(f"By language, the mean ρ is: {', '.join(told)}.")
    if absent := [name for name in data.concepts if name not in shared]:
        finding.notes.append(f"Left out, as {model.name} lacks them: {listed(absent)}.")
    return found.called(key.replace("the model", model.name))
