"""From occurrence vectors to the geometry evidence: every RDM, and its resamples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.distance import pdist

from replication._compute import Array
from replication._compute.threads import thread_map
from replication._terminal.progress import track
from replication.geometry.grid import Grid
from replication.geometry.rdm import centroids, merging, rdm
from replication.papers.color_geometry.records import Geometry, View
from replication.papers.color_geometry.settings import GeometrySettings as Settings
from replication.stats.bootstrap import resample_counts, rescaled
from replication.stats.correlation import cross_pearson, cross_spearman, ranks
from replication.stats.seeds import generator

_FIFTHS, _FEWEST_IN_A_FIFTH = 5, 3
_SPLITS_PER_RESAMPLE = 4


@dataclass(frozen=True)
class Vocabulary:
    """One language's words, in the order of their vectors."""

    language: str
    lemmas: list[str]
    concept: Array
    lines: list[int]


# A cell's vectors and mean piece count for each word, given its vocabulary and encoder.
Occurrences = Callable[[Vocabulary, str], tuple[list[Array], Array]]


def geometry_evidence(
    vocabularies: Sequence[Vocabulary],
    families: dict[str, str],
    concepts: list[str],
    occurrences: Occurrences,
    settings: Settings,
    seed: int,
    headline_only: bool = False,
) -> Geometry:
    with_fifths = min(min(each.lines) for each in vocabularies) >= _FIFTHS * _FEWEST_IN_A_FIFTH

    def one(place: tuple[Vocabulary, str]) -> dict[str, Array]:
        cell = _Cell(place[0], *occurrences(*place), settings, seed)
        return (
            {"whole": cell.rdm(cell.resampled)} if headline_only else cell.everything(with_fifths)
        )

    places = [(vocabulary, encoder) for vocabulary in vocabularies for encoder in families]
    cells = list(track(thread_map(one, places), "RDMs and their resamples", len(places)))
    found = {key: np.stack([cell[key] for cell in cells], -2) for key in cells[0]}
    grid = Grid.of(len(vocabularies), list(families.values()))
    without = zip([f"without {name}" for name in concepts], found.get("without", ()), strict=False)
    fifths = [(f"in fifth {at}", rdms) for at, rdms in enumerate(found.get("fifths", ()), 1)]
    return Geometry(
        languages=[each.language for each in vocabularies],
        encoders=list(families),
        families=list(families.values()),
        concepts=concepts,
        lines=[each.lines for each in vocabularies],
        rdms=found["whole"][0],
        resampled_ranks=np.nan_to_num(2 * ranks(found["whole"][1:])).astype(np.uint16),
        without=[_view(grid, *each) for each in without],
        fifths=[_view(grid, *each) for each in fifths],
        halves=None if headline_only else across_halves(ranks(found["halves"]), settings.splits),
        controls=None if headline_only else found["controls"].swapaxes(0, 1),
    )


class LineWeights:
    """How often each line counts in each resample and in each half.

    Random draws depend on the word alone, so every encoder gets the same ones.
    """

    def __init__(
        self, words: Vocabulary, settings: Settings, seed: int, purpose: str = "resamples"
    ) -> None:
        self._words, self._splits, self._seed = words, settings.splits, seed
        self._counts = [
            np.vstack([np.ones(n), resample_counts(n, settings.resamples, self._rng(purpose, x))])
            for x, n in zip(words.lemmas, words.lines, strict=True)
        ]

    def whole(self) -> list[Array]:
        """For each word, the sample itself and then its resamples."""
        return list(map(rescaled, self._counts))

    def in_halves(self, rdms: Callable[[list[Array]], Array]) -> Array:
        """(half, draw, pair): the RDMs of the sample's splits, then of each resample's."""
        once = [np.ones((self._splits, n)) for n in self._words.lines]
        again = [counts[1:] for counts in self._counts]
        draws = [(once, "splits"), *((again, f"splits {k}") for k in range(_SPLITS_PER_RESAMPLE))]
        return np.concatenate([[rdms(side) for side in self._halves(*each)] for each in draws], 1)

    def _halves(self, counts: list[Array], purpose: str) -> list[list[Array]]:
        halves = [
            split_in_halves(each, self._rng(purpose, lemma))
            for lemma, each in zip(self._words.lemmas, counts, strict=True)
        ]
        return [[each[side] for each in halves] for side in (0, 1)]

    def _rng(self, purpose: str, lemma: str) -> np.random.Generator:
        return generator(self._seed, purpose, self._words.language, lemma)


def weighted_rdms(
    words: Vocabulary, vectors: list[Array], settings: Settings
) -> Callable[[list[Array]], Array]:
    """From each word's (draw, line) weights to the (draw, pair) RDMs of these vectors."""
    centred = _without_shared(vectors, settings)
    return lambda weights: rdm(centroids(centred, weights), words.concept, settings.centring)


def _without_shared(vectors: list[Array], settings: Settings) -> list[Array]:
    """What all words share would cost float32 its digits, and centring removes it anyway."""
    shared = 0 if settings.centring == "none" else np.mean([v.mean(0) for v in vectors], 0)
    return [each - shared for each in vectors]


class _Cell:
    def __init__(
        self, words: Vocabulary, vectors: list[Array], pieces: Array, settings: Settings, seed: int
    ) -> None:
        self._words, self._pieces, self._settings, self._seed = words, pieces, settings, seed
        self._vectors = _without_shared(vectors, settings)
        self._weights = LineWeights(words, settings, seed)
        self.resampled = centroids(self._vectors, self._weights.whole())

    def rdm(self, centres: Array, kept: Array | slice = slice(None)) -> Array:
        return rdm(centres[:, kept], self._words.concept[kept], self._settings.centring)

    def everything(self, with_fifths: bool) -> dict[str, Array]:
        concept = self._words.concept
        found = {
            "whole": self.rdm(self.resampled),
            # Centred anew, or the dropped word would still shape the others.
            "without": np.stack(
                [self.rdm(self.resampled, concept != c) for c in np.unique(concept)]
            ),
            "halves": self._weights.in_halves(lambda x: self.rdm(centroids(self._vectors, x))),
            "controls": self._controls(),
        }
        if with_fifths:
            found["fifths"] = np.stack([self._fifth(k) for k in range(_FIFTHS)])
        return found

    def _fifth(self, k: int) -> Array:
        vectors = [each[k::_FIFTHS] for each in self._vectors]  # the lines are in random order
        words = replace(self._words, lines=[len(each) for each in vectors])
        weights = LineWeights(words, self._settings, self._seed, f"fifth {k}")
        return self.rdm(centroids(vectors, weights.whole()))

    def _controls(self) -> Array:
        merge = merging(self._words.concept)
        spelling = (merge @ spelling_distances(self._words.lemmas) @ merge.T).round(6)
        pieces = pdist((merge @ self._pieces)[:, None], "cityblock").round(6)
        return np.stack([spelling[np.triu_indices(len(merge), 1)], pieces])


def split_in_halves(counts: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Deal each row's drawn lines into two random halves. A line's copies stay together."""
    order = np.argsort(np.where(counts > 0, rng.random(counts.shape), np.inf), axis=1)
    second = np.empty(counts.shape, bool)
    np.put_along_axis(second, order, np.arange(counts.shape[1]) % 2 == 1, axis=1)
    alone = (counts > 0).sum(1, keepdims=True) == 1  # then it has to serve both halves
    return counts * ~second, counts * (second | alone)


def spelling_distances(lemmas: list[str]) -> Array:
    """Jaccard distance between the words' sets of letters and letter pairs."""
    grams = [{*word, *map(str.__add__, word, word[1:])} for word in map(str.lower, lemmas)]
    return np.array([[1 - len(a & b) / len(a | b) for b in grams] for a in grams])


def _view(grid: Grid, name: str, rdms: Array) -> View:
    with np.errstate(invalid="ignore"):  # a grid of one row or column has no Δ
        advantage = grid.advantage(cross_spearman(rdms[1:], rdms[1:]))
    return View(name=name, rdms=rdms[0], resampled_advantage=advantage)


def across_halves(ranked: Array, splits: int) -> Array:
    """(1 + resample, cell, cell): ρ between disjoint halves, averaged over the splits.

    `ranked` is (half, draw, cell, pair), with the draws of `LineWeights.in_halves`.
    """
    each = cross_pearson(*ranked)
    resampled = each[splits:].reshape(_SPLITS_PER_RESAMPLE, -1, *each.shape[1:]).mean(0)
    rho = np.concatenate([each[:splits].mean(0, keepdims=True), resampled])
    symmetric: Array = ((rho + rho.swapaxes(1, 2)) / 2).astype(np.float32)
    return symmetric
