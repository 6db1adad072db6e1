"""How far RDMs resemble a model RDM, such as the distances in human colour space."""

import numpy as np
from scipy.spatial.distance import squareform

from replication._compute import Array
from replication.papers.color_geometry.effects import CONCEPT_RESAMPLES
from replication.papers.color_geometry.probes.records import ModelRdm
from replication.papers.color_geometry.records import Geometry
from replication.stats.concepts import spearman_over_concepts
from replication.stats.correlation import mantel, ranks, unit
from replication.stats.effect import Effect
from replication.stats.seeds import generator
from replication.stats.shares import resampled
from replication.suite.judging.finding import Finding
from replication.suite.wording import listed, number, p_value, span

FLOOR = 0.2


class Likeness:
    """Over the model's concepts, all of which the run must have."""

    def __init__(self, data: Geometry, model: ModelRdm, seed: int, permutations: int) -> None:
        self.data, self.model, self._seed, self._permutations = data, model, seed, permutations
        at = [data.concepts.index(name) for name in model.concepts]
        pair = squareform(np.arange(data.rdms.shape[1]))
        self._rdms = data.rdms[:, squareform(pair[np.ix_(at, at)])]
        self.rho = self.correlations(self._rdms)

    def correlations(self, rdms: Array) -> Array:
        """(1 + resample, RDM): each one's ρ with the model. The resamples are always the same."""
        rng, both = generator(self._seed, "model concepts"), np.vstack([self.model.distances, rdms])
        return spearman_over_concepts(both, CONCEPT_RESAMPLES, rng)[:, 0, 1:]

    def agreement(self) -> Effect:
        name = "mean agreement of the encoders' RDMs with the model (ρ)"
        found = self.tested(name, self._rdms, self.rho)
        return found.called(name.replace("the model", self.model.name))

    def tested(self, name: str, rdms: Array, rho: Array) -> Effect:
        # The mean of the correlations rises and falls with the correlation of the mean.
        pooled, rng = unit(ranks(rdms)).mean(0), generator(self._seed, "model test")
        test = mantel(pooled, ranks(self.model.distances), self._permutations, rng)
        return resampled(name, rho.mean(1), len(self.model.concepts), test, (-1, 1))

    def tell(self, finding: Finding) -> None:
        (rho,) = finding.parts
        finding.ours = f"mean ρ {span([rho])}, p {p_value(rho.p)}"
        finding.notes.append(
            f"The interval is over the {rho.n} concepts, not over lines. p tests for any likeness "
            f"at all, while the answer asks for a ρ above {number(FLOOR)}."
        )
        by_language = self.rho[0].reshape(len(self.data.languages), -1).mean(1)
        if np.isfinite(by_language).all():
            each = [
                f"{x} {number(r)}" for x, r in zip(self.data.languages, by_language, strict=True)
            ]
            finding.notes.append(f"By language, the mean ρ is: {', '.join(each)}.")
        if absent := [name for name in self.data.concepts if name not in self.model.concepts]:
            finding.notes.append(f"Left out, as {self.model.name} lacks them: {listed(absent)}.")
