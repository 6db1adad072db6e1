"""From vectors to the terms of Δ, for the probes that set the run's encoders against a rival."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from replication._compute import Array
from replication._compute.threads import thread_map
from replication.geometry.grid import Grid
from replication.papers.color_geometry.probes.records import Reading, Rival, Terms
from replication.papers.color_geometry.probes.sample import (
    CellVectors,
    MainSample,
    Reader,
    cell_vectors,
    readable,
)
from replication.papers.color_geometry.rdms import (
    LineWeights,
    Vocabulary,
    across_halves,
    weighted_rdms,
)
from replication.papers.color_geometry.settings import GeometrySettings
from replication.stats.correlation import cross_spearman, ranks
from replication.suite.computing.run import Run


@dataclass(frozen=True)
class Layout:
    """A grid of languages by encoders, and how its lines are resampled."""

    vocabularies: Sequence[Vocabulary]
    families: Mapping[str, str]  # for each encoder, what it counts as
    settings: GeometrySettings
    seed: int

    @property
    def grid(self) -> Grid:
        return Grid.of(len(self.vocabularies), list(self.families.values()))

    @property
    def sampled(self) -> dict[str, Any]:
        """The fields that every probe's record has."""
        languages = [each.language for each in self.vocabularies]
        return {"languages": languages, "lines": [each.lines for each in self.vocabularies]}

    def whole(self, vectors: CellVectors, purpose: str = "resamples") -> Array:
        """(1 + resample, cell, pair) RDMs."""
        return self._cells(vectors, purpose, lambda weights, rdms: rdms(weights.whole()))

    def halves(self, vectors: CellVectors) -> Array:
        """(half, draw, cell, pair) ranks."""
        return ranks(self._cells(vectors, "resamples", LineWeights.in_halves))

    def terms(self, rho: Array) -> Terms:
        return Terms.of(self.grid.same_language(rho), self.grid.same_encoder(rho))

    def disjoint(self, halves: Array) -> Terms:
        return self.terms(across_halves(halves, self.settings.splits))

    def reading(self, vectors: CellVectors) -> Reading:
        rdms = self.whole(vectors)
        rho = cross_spearman(rdms, rdms)
        return Reading(
            encoders=list(self.families),
            rdms=rdms[0].astype(np.float32),
            shared=self.terms(rho),
            disjoint=self.disjoint(self.halves(vectors)),
            language_hits=self.grid.language_hits(rho).astype(np.float32),
            encoder_hits=self.grid.encoder_hits(rho).astype(np.float32),
        )

    def _cells(self, vectors: CellVectors, purpose: str, draw: Callable[..., Array]) -> Array:
        def one(cell: tuple[Vocabulary, str]) -> Array:
            weights = LineWeights(cell[0], self.settings, self.seed, purpose)
            return draw(weights, weighted_rdms(cell[0], vectors(*cell), self.settings))

        cells = [(words, encoder) for words in self.vocabularies for encoder in self.families]
        return np.stack(list(thread_map(one, cells)), -2)


def against(
    run: Run[GeometrySettings],
    readers: Mapping[str, Reader],
    families: Mapping[str, str],
    left_out: Sequence[str] = (),
) -> Rival:
    """`readers` have read the main sample's first lines. Both sides use those that all can read."""
    main = run.shared(MainSample)
    rows = readable(main.first()[1], readers.values())
    vocabularies = main.vocabularies(rows)
    own, rival = (
        Layout(vocabularies, each, run.settings, run.seed) for each in (main.families, families)
    )
    return Rival(
        **own.sampled,
        left_out=list(left_out),
        own=own.reading(cell_vectors(main.readers, rows)),
        rival=rival.reading(cell_vectors(readers, rows)),
    )
