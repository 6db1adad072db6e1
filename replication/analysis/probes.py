"""Effects for the questions that the papers leave open.

Every S here is on length-matched lines and centred on shuffles within token count, so that
length cannot stand in for what is being asked about.
"""

from functools import cached_property

import numpy as np
from scipy.spatial.distance import pdist

from replication._compute import Array
from replication.analysis.geometry import GeometryAnalysis
from replication.analysis.sample import Languages
from replication.analysis.topology import TopologyAnalysis
from replication.evidence.parts import Control
from replication.published import Cell
from replication.stats.distances import Distances
from replication.stats.effect import Effect
from replication.stats.permutation import Permuted


class ProbeAnalysis:
    def __init__(self, topology: TopologyAnalysis) -> None:
        self._topology, self._evidence = topology, topology.evidence

    def domains(self) -> tuple[Effect, Effect, Effect]:
        """Δ for colour less Δ for the adjectives, then each."""
        control: Control = self._evidence.need("geometry_control")
        both = [
            GeometryAnalysis(x, self._topology.settings) for x in (control.color, control.adjective)
        ]
        color, adjective = (each.grid.advantage(each.rho) for each in both)
        languages = ", ".join(control.color.languages)
        return (
            both[0].effect("Δ(colour) − Δ(adjectives)", color - adjective),
            both[0].effect(f"Δ for colour in {languages}", color),
            both[1].effect(f"Δ for adjectives in {languages}", adjective),
        )

    def shuffled(self, cell: Cell) -> tuple[Effect, Effect]:
        """What shuffling the words takes from S, and what it leaves."""
        left, test = self._topology.sample("shuffled", "matched").within_length(cell)
        return self._against(cell, "with the words shuffled", left, test)

    def components(self, cell: Cell) -> tuple[Effect, Effect]:
        return self._against(cell, "in H0", *self._color.within_length(Cell(cell.metric, 0)))

    def entropy(self, cell: Cell) -> tuple[Effect, Effect]:
        return self._against(cell, "in attention entropy", *self._entropy)

    def genre(self, cell: Cell) -> list[tuple[Effect, Effect]]:
        effects = []
        for contexts in self._evidence.need("genre"):
            language = contexts.words[0].language
            sample = Languages(f"genre {language}", contexts, True, self._topology.settings)
            where = f"between two corpora of {language}"
            effects.append(self._against(cell, where, *sample.within_length(cell), sample))
        return effects

    @property
    def _color(self) -> Languages:
        return self._topology.sample("color", "matched")

    @cached_property
    def _entropy(self) -> tuple[Array, Permuted]:
        """Like the topological distances, a mean over heads of a distance within each."""
        by_head = self._evidence.need("entropy").by_head.astype(np.float64)
        if len(by_head) != len(self._color.language):
            raise ValueError("the entropies are not those of the matched colour lines")
        return self._color.against_length(Distances(pdist(by_head, "cityblock") / by_head.shape[1]))

    def _against(
        self, cell: Cell, other: str, s: Array, test: Permuted, sample: Languages | None = None
    ) -> tuple[Effect, Effect]:
        lead = self._color.within_length(cell)[0] - s
        return (
            self._color.design.effect(f"S({cell}) − S {other}", lead),
            (sample or self._color).design.effect(f"S {other}, beside {cell}", s, test),
        )
