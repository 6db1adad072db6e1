"""From occurrence vectors to the geometry evidence: every RDM, and its resamples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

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
from replication.stats.correlation import cross_spearman, ranks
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
        halves=None
        if headline_only
        else _across_halves(found["splits"], found["resampled splits"]),
        controls=None if headline_only else found["controls"].swapaxes(0, 1),
    )


class _Cell:
    """Random draws depend on the word alone, so every encoder gets the same resample."""

    def __init__(
        self, words: Vocabulary, vectors: list[Array], pieces: Array, settings: Settings, seed: int
    ) -> None:
        self._words, self._pieces, self._settings, self._seed = words, pieces, settings, seed
        # What all words share would cost float32 its digits, and centring removes it anyway.
        shared = 0 if settings.centring == "none" else np.mean([v.mean(0) for v in vectors], 0)
        self._vectors = [each - shared for each in vectors]
        self._counts = self._resample(words.lines, "resamples")
        self.resampled = centroids(self._vectors, list(map(rescaled, self._counts)))

    def rdm(self, centres: Array, kept: Array | slice = slice(None)) -> Array:
        return rdm(centres[:, kept], self._words.concept[kept], self._settings.centring)

    def everything(self, with_fifths: bool) -> dict[str, Array]:
        concept = self._words.concept
        once = [np.ones((self._settings.splits, n)) for n in self._words.lines]
        again = [counts[1:] for counts in self._counts]
        found = {
            "whole": self.rdm(self.resampled),
            # Centred anew, or the dropped word would still shape the others.
            "without": np.stack(
                [self.rdm(self.resampled, concept != c) for c in np.unique(concept)]
            ),
            "splits": self._halves(once, "splits"),
            "resampled splits": np.stack(
                [self._halves(again, f"splits {k}") for k in range(_SPLITS_PER_RESAMPLE)]
            ),
            "controls": self._controls(),
        }
        if with_fifths:
            found["fifths"] = np.stack([self._fifth(k) for k in range(_FIFTHS)])
        return found

    def _rng(self, purpose: str, lemma: str) -> np.random.Generator:
        return generator(self._seed, purpose, self._words.language, lemma)

    def _resample(self, sizes: list[int], purpose: str) -> list[Array]:
        """For each word, the sample itself and then its resamples."""
        count = self._settings.resamples
        return [
            np.vstack([np.ones(n), resample_counts(n, count, self._rng(purpose, lemma))])
            for lemma, n in zip(self._words.lemmas, sizes, strict=True)
        ]

    def _fifth(self, k: int) -> Array:
        vectors = [each[k::_FIFTHS] for each in self._vectors]  # the lines are in random order
        counts = self._resample([len(each) for each in vectors], f"fifth {k}")
        return self.rdm(centroids(vectors, list(map(rescaled, counts))))

    def _halves(self, counts: list[Array], purpose: str) -> Array:
        halves = [
            split_in_halves(each, self._rng(purpose, lemma))
            for lemma, each in zip(self._words.lemmas, counts, strict=True)
        ]
        sides = [centroids(self._vectors, [each[side] for each in halves]) for side in (0, 1)]
        return np.stack([self.rdm(side) for side in sides])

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


def _across_halves(splits: Array, resampled: Array) -> Array:
    estimate = cross_spearman(*splits).mean(0, keepdims=True)
    rho = np.concatenate([estimate, np.mean([cross_spearman(*each) for each in resampled], 0)])
    symmetric: Array = ((rho + rho.swapaxes(1, 2)) / 2).astype(np.float32)
    return symmetric
