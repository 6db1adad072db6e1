"""Computes a representational dissimilarity matrix (RDM) for each language and encoder (a cell).

A draw, such as a bootstrap resample or a half of the lines, is a set of weights on each word's
lines, and is the same for every encoder. `CellVectors` turns draws into one encoder's RDMs of one
language, and `GridSample` does so for every cell.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist
from threadpoolctl import threadpool_limits

from replication._compute import Array
from replication._compute.threads import thread_map
from replication._storage.records import pairs_of
from replication._terminal import say, track
from replication.corpus.kwic import Line
from replication.corpus.lines import Lines, WordLabel, with_enough
from replication.encoders.vectors import Vectors
from replication.errors import InputError, UnavailableError, whole_number
from replication.rsa import Centring, Method, rdm
from replication.rsa.cells import Cells, Geometry, View, doubled_ranks
from replication.rsa.signature import SplitHalfRdms
from replication.stats import batched, batches
from replication.stats.bootstrap import resample_counts, rescaled
from replication.stats.correlation import cross_pearson, ranks
from replication.stats.halves import deal
from replication.stats.permutation import generator

if TYPE_CHECKING:
    from replication.encoders.encoder import Encoder

    Source = Encoder | Vectors
    Encoders = str | os.PathLike[str] | Source | Iterable[str | os.PathLike[str] | Source]

FIFTHS, FEWEST_IN_A_FIFTH = 5, 3
_SPLITS_PER_RESAMPLE = 4
_MOST_ENCODERS = 100
_DISTANCES_AT_ONCE = 2**24  # 128 MB. With a dozen concepts, that is all the draws in one batch.
_Draw = Callable[[WordLabel, int, Method], Array]  # the weights of a word with so many lines
_Compute = Callable[["CellVectors", list[Array]], Array]  # a cell's RDMs, from each word's weights


def bootstrap_weights(
    word: WordLabel, lines: int, method: Method, purpose: str = "resamples"
) -> Array:
    """(draw, line): the sample's, then each resample's."""
    counts = resample_counts(lines, method.resamples, _generator(word, method, purpose))
    return rescaled(np.vstack([np.ones(lines), counts])).astype(np.float32)


def _weights_in_fifths(word: WordLabel, lines: int, method: Method) -> Array:
    """The same, with each fifth resampled alone. Fifth k is every fifth line, from line k on."""
    weights = np.empty((1 + method.resamples, lines), np.float32)
    for k in range(FIFTHS):
        size = len(range(k, lines, FIFTHS))
        weights[:, k::FIFTHS] = bootstrap_weights(word, size, method, f"fifth {k}")
    return weights


def _weights_in_halves(word: WordLabel, lines: int, method: Method) -> Array:
    """(draw, half, line): random splits of the sample, and then a few of each resample."""
    counts = resample_counts(lines, method.resamples, _generator(word, method, "resamples"))
    draws = {"splits": np.ones((method.splits, lines), np.uint8)}
    draws |= {f"splits {k}": counts.astype(np.uint8) for k in range(_SPLITS_PER_RESAMPLE)}
    halves = [split_in_halves(x, _generator(word, method, name)) for name, x in draws.items()]
    return np.concatenate([np.stack(each, 1) for each in halves])


def _generator(word: WordLabel, method: Method, purpose: str) -> np.random.Generator:
    return generator(method.seed, purpose, word.language, word.lemma)


class CellVectors:
    """One encoder's vectors of one language. `weights` holds an array of draws for each word."""

    def __init__(self, vectors: list[Array], concept: Array, centring: Centring) -> None:
        """For each word, its (line, width) vectors and its concept's number."""
        self.concept, self.centring = concept, centring
        # What all words share would cost float32 its digits, and centring removes it anyway.
        shared = 0 if centring == "none" else np.mean([each.mean(0) for each in vectors], 0)
        self.vectors = [each - shared for each in vectors]

    def rdms(self, weights: list[Array]) -> Array:
        """(draw, pair). It is NaN where a draw lacks a word."""
        with np.errstate(invalid="ignore"):
            words = rdm.centroid_products(self.vectors, weights)
        return rdm.rdm_of_products(words, self.concept, self.centring)

    def without_each_concept(self, weights: list[Array]) -> Array:
        """(draw, concept, pair)."""
        words = rdm.centroid_products(self.vectors, weights)
        return np.stack([self._of(words, self.concept != x) for x in np.unique(self.concept)], 1)

    def fifths(self, weights: list[Array], concepts: list[int]) -> Array:
        """(draw, fifth, pair), of these concepts. A word's lines are in random order."""
        words, found = np.flatnonzero(np.isin(self.concept, concepts)), []
        for k in range(FIFTHS):
            vectors = [self.vectors[at][k::FIFTHS] for at in words]
            own = [weights[at][:, k::FIFTHS] for at in words]
            found.append(rdm.centroid_products(vectors, own))
        return rdm.rdm_of_products(np.stack(found, 1), self.concept[words], self.centring)

    def ranks_in_halves(self, weights: list[Array]) -> Array:
        """(draw, half, pair)."""
        rdms = self.rdms([x.reshape(-1, x.shape[-1]) for x in weights])
        return ranks(rdms).reshape(-1, 2, rdms.shape[-1])

    def without_each_line(self, word: int) -> Array:
        """(line, pair): the RDM with each of one word's lines left out."""
        own, ones = self.vectors[word], [np.ones((1, len(each))) for each in self.vectors]
        centres = np.repeat(rdm.centroids(self.vectors, ones), len(own), 0)
        centres[:, word] += (own.mean(0) - own) / (len(own) - 1)
        return rdm.rdm(centres, self.concept, self.centring)

    def _of(self, words: Array, kept: Array) -> Array:
        """It is centred anew, or a dropped word would shape the others."""
        return rdm.rdm_of_products(words[:, kept][:, :, kept], self.concept[kept], self.centring)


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


class GridSample:
    """The lines that every encoder can read, of the concepts that every language has.

    Args:
        lines: The lines to choose from.
        encoders: Each encoder, or its vectors of those lines.
        method: The centring, and how to resample.
        like: Another sample. A sentence that both have lies in the same half as there.
    """

    def __init__(
        self,
        lines: Lines,
        encoders: "Sequence[Source]",
        method: Method,
        like: "GridSample | None" = None,
    ) -> None:
        self.lines, self.method, self._like, self._encoders = lines, method, like, encoders
        self.vectors = [_vectors(each, lines).on(lines) for each in encoders]
        for each in self.vectors:
            each.compute()
        read = {
            word: np.flatnonzero(np.all([x.of(word)[1] for x in self.vectors], 0) if own else [])
            for word, own in lines.by_word.items()
        }
        self.unread = len(lines) - sum(map(len, read.values()))
        words, self.left_out = with_enough({word: len(rows) for word, rows in read.items()})
        self.rows = {word: read[word] for word in words}
        self.languages = list(dict.fromkeys(word.language for word in words))
        self.concepts = list(dict.fromkeys(word.concept for word in words))
        self._cell_count = len(self.languages) * len(self.vectors)
        if len(self.concepts) < rdm.FEWEST_CONCEPTS:
            need = f"it needs {rdm.FEWEST_CONCEPTS} concepts, and has {len(self.concepts)}."
            raise UnavailableError(" ".join([need, *self.left_out[:5]]).removesuffix("."))

    def words(self, language: str) -> list[WordLabel]:
        return [word for word in self.rows if word.language == language]

    def used(self, word: WordLabel) -> list[Line]:
        return [self.lines.by_word[word][at] for at in self.rows[word]]

    @cached_property
    def half(self) -> dict[WordLabel, Array]:
        """For each of a word's `rows`, the half of the sentences that it lies in."""
        found: dict[WordLabel, Array] = {}
        for language in self.languages:
            words, settled = self.words(language), self._like.dealt(language) if self._like else {}
            rng = generator(self.method.seed, "signature halves", language)
            halves = deal([[line.text for line in self.used(x)] for x in words], rng, settled)
            found.update(zip(words, halves, strict=True))
        return found

    def dealt(self, language: str) -> dict[str, int]:
        """The half of each of its texts."""
        lines = (zip(self.used(x), self.half[x], strict=True) for x in self.words(language))
        return {line.text: int(half) for own in lines for line, half in own}

    def split_half_rdms(self, like: "GridSample | None" = None) -> SplitHalfRdms:
        """The RDMs of each half of the sentences.

        With `like`, each word is cut to as many lines as it has in that sample. The lines that the
        two samples share are kept first.
        """
        weights = {word: np.stack([half == 0, half == 1]) for word, half in self.half.items()}
        if like is not None:
            for word in weights.keys() & like.rows.keys():
                theirs = set(like.used(word))
                order = np.argsort([line not in theirs for line in self.used(word)], kind="stable")
                weights[word][:, order[len(like.rows[word]) :]] = False
        rdms = self._each_cell(weights.__getitem__, CellVectors.rdms).astype(np.float32)
        return SplitHalfRdms(
            languages=self.languages,
            concepts=self.concepts,
            readers=[each.name for each in self.vectors],
            tokenizers=[each.tokenizer for each in self.vectors],
            rdms=rdms.reshape(2, len(self.languages), len(self.vectors), -1),
        )

    def headline(self, families: Sequence[str] = ()) -> Geometry:
        """The RDMs and their resamples. Encoders of one of the `families` count as one."""
        rdms, resampled = self._resampled(bootstrap_weights, CellVectors.rdms, doubled_ranks)
        names, asked = [x.name for x in self.vectors], (x.concept for x in self.lines.by_word)
        return Geometry(
            languages=self.languages,
            encoders=names,
            families=list(families or names),
            tokenizers=[each.tokenizer for each in self.vectors],
            concepts=self.concepts,
            left_out=[name for name in dict.fromkeys(asked) if name not in self.concepts],
            lines=[[len(self.rows[word]) for word in self.words(x)] for x in self.languages],
            rdms=rdms,
            resampled_ranks=resampled[1:],
        )

    def completed(self, headline: Geometry) -> Geometry:
        """`headline`, with everything else that a run stores."""
        cells = Cells.of(len(self.languages), headline.families)
        more = {
            "without": self.without(cells),
            "fifths": self.fifths(cells),
            "not_in_fifths": self._not_in_fifths,
            "split_half_correlations": self.split_half_correlations(),
            "baseline_rdms": np.concatenate([*map(self._baseline_rdms, self.languages)]),
            "split_half_rdms": self.split_half_rdms().rdms.reshape(2, *headline.rdms.shape),
        }
        return headline.model_copy(update=more)

    def without(self, cells: Cells) -> list[View]:
        """The grid with each concept left out in turn."""
        names, lines = [f"without {x}" for x in self.concepts], sum(map(len, self.rows.values()))
        return self._views(names, bootstrap_weights, CellVectors.without_each_concept, cells, lines)

    def fifths(self, cells: Cells) -> list[View]:
        """The grid in five disjoint samples, or nothing if most concepts have too few lines."""
        short, names = self._not_in_fifths, [f"in fifth {k + 1}" for k in range(FIFTHS)]
        kept = [at for at, name in enumerate(self.concepts) if name not in short]
        if len(kept) < max(rdm.FEWEST_CONCEPTS, len(short) + 1):
            return []
        lines = sum(len(rows) for word, rows in self.rows.items() if word.concept not in short)
        compute = partial(CellVectors.fifths, concepts=kept)
        return self._views(names, _weights_in_fifths, compute, cells, lines // FIFTHS)

    def split_half_correlations(self) -> Array:
        """(1 + resample, cell, cell): ρ between disjoint halves, averaged over random splits."""
        resamples = np.tile(1 + np.arange(self.method.resamples), _SPLITS_PER_RESAMPLE)
        split_of = np.append(np.zeros(self.method.splits, int), resamples)
        sums = np.zeros((1 + self.method.resamples, self._cell_count, self._cell_count))
        halves = self._in_batches(_weights_in_halves, CellVectors.ranks_in_halves, len(split_of), 2)
        for at, (first, second) in zip(split_of, chain.from_iterable(halves), strict=True):
            sums[at] += cross_pearson(first, second)
        rho: Array = (sums + sums.swapaxes(1, 2)) / (2 * np.bincount(split_of)[:, None, None])
        return rho.astype(np.float32)

    def influence(self, cells: Cells, ranked: Array) -> pd.DataFrame:
        """`lines.table`, with Δ minus Δ without each line. `ranked` is the grid's (cell, pair)."""
        found = {word: np.full(len(own), np.nan) for word, own in self.lines.by_word.items()}
        for number, language in enumerate(self.languages):
            own = list(self._cells(language))
            for at, word in enumerate(self.words(language)):
                changed = np.repeat(ranked[None], len(self.rows[word]), 0)
                rdms = np.stack([cell.without_each_line(at) for cell in own], 1)
                changed[:, cells.language == number] = ranks(rdms)
                found[word][self.rows[word]] = _delta(cells, ranked) - _delta(cells, changed)
        values = np.concatenate(list(found.values()))[np.argsort(self.lines.order())]
        return self.lines.table.assign(influence=values)

    def at_each_layer(self) -> "Iterator[tuple[int, GridSample]]":
        """Each layer of the deepest encoder, with the others at the same relative depth."""
        depth = max((x.layers for x in self._encoders if not isinstance(x, Vectors)), default=0)
        if not depth:
            raise InputError("the grid has only Vectors, which have no layers; give it an encoder.")
        for layer in reversed(range(depth + 1)):  # the deepest pass stores all the others
            vectors = [_at_depth(each, self.lines, layer / depth) for each in self._encoders]
            yield layer, GridSample(self.lines, vectors, self.method)

    def encoded_by(self, encoders: "Encoders") -> "GridSample":
        """A control condition's sample: these words, as other encoders or Vectors have them."""
        vectors = [_vectors(each, self.lines) for each in checked_encoders("reading", encoders)]
        lines = vectors[0].lines.of_words(
            lambda word: word.language in self.languages and word.concept in self.concepts
        )
        return checked_sample(lines, vectors, self.method, self)

    @property
    def _not_in_fifths(self) -> list[str]:
        short = {x.concept for x, own in self.rows.items() if len(own) < FIFTHS * FEWEST_IN_A_FIFTH}
        return [name for name in self.concepts if name in short]

    def _concept_numbers(self, words: list[WordLabel]) -> Array:
        return np.array([self.concepts.index(word.concept) for word in words])

    def _cells(self, language: str) -> Iterator[CellVectors]:
        """One for each encoder."""
        words = self.words(language)
        for each in self.vectors:
            vectors = [each.of(word)[0][self.rows[word]] for word in words]
            yield CellVectors(vectors, self._concept_numbers(words), self.method.centring)

    def _each_cell(self, weights_of: Callable[[WordLabel], Array], compute: _Compute) -> Array:
        """What `compute` gives for each cell, with the cells on the last axis but one."""

        def row(language: str) -> list[Array]:
            weights = [weights_of(word) for word in self.words(language)]
            return [compute(cell, weights) for cell in self._cells(language)]

        with threadpool_limits(1):  # the languages have the cores
            rows = thread_map(row, self.languages)
            rows = track(rows, "RDMs and their resamples", len(self.languages))
            return np.stack([*chain.from_iterable(rows)], -2)

    def _in_batches(self, draw: _Draw, compute: _Compute, draws: int, rdms: int) -> Iterator[Array]:
        """(draw, ..., cell, pair) arrays, where a draw is so many `rdms` in each cell."""
        size = rdms * self._cell_count * pairs_of(len(self.concepts))
        for batch in batches(draws, size, _DISTANCES_AT_ONCE):
            yield self._each_cell(lambda x: draw(x, len(self.rows[x]), self.method)[batch], compute)  # noqa: B023

    def _resampled(
        self, draw: _Draw, compute: _Compute, summarise: Callable[[Array], Array], rdms: int = 1
    ) -> tuple[Array, Array]:
        """The sample's RDMs; and a summary of each (cell, pair) grid of it and of its resamples."""
        summaries: list[Array] = []
        for batch in self._in_batches(draw, compute, 1 + self.method.resamples, rdms):
            if not summaries:
                sample = batch[0].copy()
            summaries.append(batched(summarise, batch.reshape(-1, *batch.shape[-2:])))
        return sample, np.concatenate(summaries)

    def _views(
        self, names: list[str], draw: _Draw, compute: _Compute, cells: Cells, lines: int
    ) -> list[View]:
        """One for each of the grids that `compute` makes of a draw."""
        count = len(names)
        with np.errstate(invalid="ignore"):  # a grid of one row or column has no Δ
            rdms, deltas = self._resampled(draw, compute, lambda x: _delta(cells, ranks(x)), count)
        each = zip(names, rdms, deltas.reshape(-1, count)[1:].T.copy(), strict=True)
        return [View(name=name, rdms=x, resampled_advantage=y, lines=lines) for name, x, y in each]

    def _baseline_rdms(self, language: str) -> Array:
        """(encoder, 2, pair): RDMs of the words' spelling, and of their mean numbers of pieces."""
        words = self.words(language)
        merge = rdm.merging(self._concept_numbers(words))
        square = merge @ spelling_distances([word.lemma for word in words]) @ merge.T
        spelling = square[np.triu_indices(len(merge), 1)]
        pieces = [[x.of(word)[1][self.rows[word]].mean() for word in words] for x in self.vectors]
        rdms = [[spelling, pdist((merge @ each)[:, None], "cityblock")] for each in pieces]
        return np.array(rdms).round(6)


def checked_sample(
    lines: Lines, encoders: "Sequence[Source]", method: Method, like: GridSample | None = None
) -> GridSample:
    """The sample of a user's own lines. What it leaves out is said on stderr."""
    try:
        sample = GridSample(lines, encoders, method, like)
    except UnavailableError as error:
        raise InputError(f"lines: {error}. Give more lines.") from error
    if sample.unread:
        say(f"{sample.unread:,} unread line(s) dropped")
    for reason in sample.left_out:
        say(reason)
    return sample


def checked_encoders(name: str, given: Any, fewest: int = 1) -> "list[Source]":
    """The argument `name`: one or several names, Encoders or Vectors, with no name twice."""
    several = np.iterable(given) and not isinstance(given, str | pd.DataFrame)
    every = list(given) if several else [given]
    found = [each if isinstance(each, Vectors) else _encoder(name, each) for each in every]
    whole_number(f"the number of {name}", len(found), fewest, _MOST_ENCODERS)
    names = [each.name for each in found]
    if twice := [each for each in names if names.count(each) > 1]:
        raise InputError(f"{name} has {twice[0]!r} twice; set the `name` of one to another.")
    return found


def _encoder(name: str, given: object) -> "Encoder":
    from replication.encoders.encoder import Encoder  # arrays need no model library

    if not isinstance(given, Encoder | str | os.PathLike):
        raise InputError(
            f"{name} holds a {type(given).__name__}; give names, Encoders, or arrays through "
            "Vectors.from_array."
        )
    return given if isinstance(given, Encoder) else Encoder(given)


def _vectors(source: "Source", lines: Lines) -> Vectors:
    return source if isinstance(source, Vectors) else source.vectors(lines)


def _at_depth(source: "Source", lines: Lines, depth: float) -> Vectors:
    if isinstance(source, Vectors):
        return source
    layer = int(depth * source.layers + 0.5)
    return source.vectors(lines, layer, also=[(below, "mean") for below in range(layer)])


def _delta(cells: Cells, ranked: Array) -> Array:
    return cells.advantage(cross_pearson(ranked, ranked))
