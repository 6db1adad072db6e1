"""Lines and their vectors, turned into a grid of RDMs."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np
from scipy.spatial.distance import pdist
from threadpoolctl import threadpool_limits

from replication._compute import Array
from replication._compute.threads import thread_map
from replication._terminal import track
from replication.corpus.kwic import Line
from replication.corpus.lines import Lines, WordLabel, with_enough
from replication.encoders.vectors import Vectors
from replication.errors import UnavailableError
from replication.rsa import Method
from replication.rsa.analysis import Geometry, View
from replication.rsa.cells import Cells
from replication.rsa.rdm import centroid_products, centroids, merging, rdm, rdm_of_products
from replication.rsa.signature import FEWEST_CONCEPTS, SplitHalfRdms
from replication.stats.bootstrap import resample_counts, rescaled
from replication.stats.correlation import cross_pearson, ranks
from replication.stats.halves import deal
from replication.stats.permutation import generator

FIFTHS, FEWEST_IN_A_FIFTH = 5, 3
_SPLITS_PER_RESAMPLE = 4


class Weights:
    """For each of one language's words, (draw, line) weights, which every encoder shares."""

    def __init__(self, language: str, lemmas: list[str], sizes: list[int], method: Method) -> None:
        self.language, self.lemmas, self.sizes, self.method = language, lemmas, sizes, method
        self._drawn: dict[str, list[Array]] = {}

    def resampled(self) -> list[Array]:
        """The sample's, then each resample's."""
        return self._once("whole", lambda: _resampled(self._counts("resamples", self.sizes)))

    def in_fifth(self, k: int) -> list[Array]:
        purpose, sizes = f"fifth {k}", [len(range(k, n, FIFTHS)) for n in self.sizes]
        return self._once(purpose, lambda: _resampled(self._counts(purpose, sizes)))

    def in_halves(self) -> list[Array]:
        """All the first halves, of the sample's splits and then the resamples', then the second."""
        return self._once(
            "halves",
            lambda: list(map(self._halves, self.lemmas, self._counts("resamples", self.sizes))),
        )

    def _halves(self, lemma: str, counts: Array) -> Array:
        draws = {"splits": np.ones((self.method.splits, counts.shape[1]), np.uint8)}
        draws |= {f"splits {k}": counts for k in range(_SPLITS_PER_RESAMPLE)}
        halves = [split_in_halves(x, self._generator(name, lemma)) for name, x in draws.items()]
        return np.concatenate([each[side] for side in (0, 1) for each in halves])

    def _counts(self, purpose: str, sizes: list[int]) -> list[Array]:
        return [
            resample_counts(n, self.method.resamples, self._generator(purpose, x)).astype(np.uint8)
            for x, n in zip(self.lemmas, sizes, strict=True)
        ]

    def _generator(self, purpose: str, lemma: str) -> np.random.Generator:
        return generator(self.method.seed, purpose, self.language, lemma)

    def _once(self, name: str, draw: Callable[[], list[Array]]) -> list[Array]:
        # Python 3.11's cached_property would make the languages' threads wait for each other.
        if name not in self._drawn:
            self._drawn[name] = draw()
        return self._drawn[name]


class CellVectors:
    def __init__(self, vectors: list[Array], concept: Array, weights: Weights) -> None:
        """For each word, its (line, width) vectors and its concept's number."""
        self.concept, self.weights, self.centring = concept, weights, weights.method.centring
        # What all words share would cost float32 its digits, and centring removes it anyway.
        shared = 0 if self.centring == "none" else np.mean([each.mean(0) for each in vectors], 0)
        self.vectors = [each - shared for each in vectors]

    def rdms(self, weights: list[Array]) -> Array:
        """(draw, pair), from each word's (draw, line) weights."""
        return rdm_of_products(
            centroid_products(self.vectors, weights), self.concept, self.centring
        )

    def whole(self) -> Array:
        """(1 + resample, pair)."""
        return self.rdms(self.weights.resampled())

    def without_each_concept(self) -> Array:
        words = centroid_products(self.vectors, self.weights.resampled())
        return np.stack([self._of(words, self.concept != x) for x in np.unique(self.concept)])

    def fifths(self, kept: Array) -> Array:
        """Of the words that are `kept`. Their lines are in random order."""
        words, found = np.flatnonzero(kept), []
        for k in range(FIFTHS):
            vectors, weights = [x[k::FIFTHS] for x in self.vectors], self.weights.in_fifth(k)
            found.append(centroid_products(*([x[at] for at in words] for x in (vectors, weights))))
        return rdm_of_products(np.stack(found), self.concept[kept], self.centring)

    def in_halves(self) -> Array:
        """(half, draw, pair): the RDMs of the sample's splits, then of each resample's."""
        return np.stack(np.split(self.rdms(self.weights.in_halves()), 2))

    def without_each_line(self, word: int) -> Array:
        """(line, pair): the RDM with each of one word's lines left out."""
        own, ones = self.vectors[word], [np.ones((1, len(each))) for each in self.vectors]
        centres = np.repeat(centroids(self.vectors, ones), len(own), 0)
        centres[:, word] += (own.mean(0) - own) / (len(own) - 1)
        return rdm(centres, self.concept, self.centring)

    def form(self, pieces: Array) -> Array:
        """(2, pair): RDMs of the words' spelling, and of their mean numbers of `pieces`."""
        merge = merging(self.concept)
        spelling = (merge @ spelling_distances(self.weights.lemmas) @ merge.T).round(6)
        counts = pdist((merge @ pieces)[:, None], "cityblock").round(6)
        return np.stack([spelling[np.triu_indices(len(merge), 1)], counts])

    def _of(self, words: Array, kept: Array) -> Array:
        """It is centred anew, or a dropped word would shape the others."""
        return rdm_of_products(words[:, kept][:, :, kept], self.concept[kept], self.centring)


def _resampled(counts: list[Array]) -> list[Array]:
    return [rescaled(np.vstack([np.ones(x.shape[1]), x])).astype(np.float32) for x in counts]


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


def across_halves(ranked: Array, splits: int) -> Array:
    """(1 + resample, cell, cell): ρ between disjoint halves, averaged over the splits.

    `ranked` is (half, draw, cell, pair), with the draws of `CellVectors.in_halves`.
    """
    first, resamples = ranked[:, :splits], np.split(ranked[:, splits:], _SPLITS_PER_RESAMPLE, 1)
    resampled = sum(cross_pearson(*each.astype(np.float64)) for each in resamples) / len(resamples)
    rho = np.concatenate([cross_pearson(*first.astype(np.float64)).mean(0)[None], resampled])
    symmetric: Array = ((rho + rho.swapaxes(1, 2)) / 2).astype(np.float32)
    return symmetric


class GridSample:
    """The lines that every reader can read, of the concepts that every language has."""

    def __init__(
        self,
        lines: Lines,
        readers: Sequence[Vectors],
        method: Method,
        like: "GridSample | None" = None,
    ) -> None:
        """A sentence that the sample `like` has too lies in the same half as there."""
        self.lines, self.method, self._like = lines, method, like
        self.readers = [each.on(lines) for each in readers]
        for each in self.readers:
            each.compute()
        read = {
            word: np.flatnonzero(np.all([x.of(word)[1] for x in self.readers], 0) if own else [])
            for word, own in lines.by_word.items()
        }
        self.unread = len(lines) - sum(map(len, read.values()))
        words, self.left_out = with_enough({word: len(rows) for word, rows in read.items()})
        self.rows = {word: read[word] for word in words}
        self.languages = list(dict.fromkeys(word.language for word in words))
        self.concepts = list(dict.fromkeys(word.concept for word in words))
        if len(self.concepts) < FEWEST_CONCEPTS:
            need = f"it needs {FEWEST_CONCEPTS} concepts, and has {len(self.concepts)}."
            raise UnavailableError(" ".join([need, *self.left_out[:5]]).removesuffix("."))

    def words(self, language: str) -> list[WordLabel]:
        return [word for word in self.rows if word.language == language]

    def used(self, word: WordLabel) -> list[Line]:
        return [self.lines.by_word[word][at] for at in self.rows[word]]

    def cells(self, language: str) -> Iterator[CellVectors]:
        """One for each reader."""
        words = self.words(language)
        concept = np.array([self.concepts.index(word.concept) for word in words])
        sizes = [len(self.rows[word]) for word in words]
        weights = Weights(language, [word.lemma for word in words], sizes, self.method)
        for reader in self.readers:
            yield CellVectors(
                [reader.of(word)[0][self.rows[word]] for word in words], concept, weights
            )

    def each_cell(
        self, compute: Callable[[CellVectors, Vectors], dict[str, Array]]
    ) -> dict[str, Array]:
        """What `compute` gives for each cell, with the cells on the last axis but one."""
        with threadpool_limits(1):  # the languages have the cores
            rows = thread_map(
                lambda x: [*map(compute, self.cells(x), self.readers)], self.languages
            )
            rows = track(rows, "RDMs and their resamples", len(self.languages))
            cells = [cell for row in rows for cell in row]
        return {key: np.stack([cell.pop(key) for cell in cells], -2) for key in list(cells[0])}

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
        """With `like`, from as many lines of each word as that sample has: its own, if they are."""

        def compute(cell: CellVectors, _: Vectors) -> dict[str, Array]:
            with np.errstate(invalid="ignore"):  # a half without a word has no RDM
                return {
                    "rdms": cell.rdms([weights[word] for word in self.words(cell.weights.language)])
                }

        weights = {word: np.stack([half == 0, half == 1]) for word, half in self.half.items()}
        if like is not None:
            for word in weights.keys() & like.rows.keys():
                theirs = set(like.used(word))
                order = np.argsort([line not in theirs for line in self.used(word)], kind="stable")
                weights[word][:, order[len(like.rows[word]) :]] = False
        rdms = self.each_cell(compute)["rdms"].astype(np.float32)
        return SplitHalfRdms(
            languages=self.languages,
            concepts=self.concepts,
            readers=[each.name for each in self.readers],
            tokenizers=[each.tokenizer for each in self.readers],
            rdms=rdms.reshape(2, len(self.languages), len(self.readers), -1),
        )

    def headline(self, families: Sequence[str] = ()) -> Geometry:
        """The RDMs and their resamples. Readers of one of the `families` count as one."""
        whole = self.each_cell(lambda cell, _: {"whole": cell.whole()})["whole"]
        names, asked = [x.name for x in self.readers], (x.concept for x in self.lines.by_word)
        return Geometry(
            languages=self.languages,
            encoders=names,
            families=list(families or names),
            tokenizers=[each.tokenizer for each in self.readers],
            concepts=self.concepts,
            left_out=[name for name in dict.fromkeys(asked) if name not in self.concepts],
            lines=[[len(self.rows[word]) for word in self.words(x)] for x in self.languages],
            rdms=whole[0],
            resampled_ranks=np.nan_to_num(2 * ranks(whole[1:])).astype(np.uint16),
        )

    def completed(self, headline: Geometry) -> Geometry:
        """With the RDMs of each concept left out, of five samples, of halves, and of word forms."""
        counts = {word: len(rows) for word, rows in self.rows.items()}
        short = {word.concept for word, n in counts.items() if n < FIFTHS * FEWEST_IN_A_FIFTH}
        kept = [at for at, name in enumerate(self.concepts) if name not in short]

        def compute(cell: CellVectors, reader: Vectors) -> dict[str, Array]:
            words = self.words(cell.weights.language)
            pieces = [reader.of(x)[1][self.rows[x]].mean() for x in words]
            found = {"without": cell.without_each_concept(), "form": cell.form(np.array(pieces))}
            if len(kept) >= max(FEWEST_CONCEPTS, len(short) + 1):
                found["fifths"] = cell.fifths(np.isin(cell.concept, kept))
            return found | {"halves": ranks(cell.in_halves()).astype(np.float32)}

        def view(name: str, rdms: Array, lines: int) -> View:
            with np.errstate(invalid="ignore"):  # a grid of one row or column has no Δ
                ranked = ranks(rdms[1:])
                advantage = cells.advantage(cross_pearson(ranked, ranked))
            return View(name=name, rdms=rdms[0], resampled_advantage=advantage, lines=lines)

        found, cells = self.each_cell(compute), Cells.of(len(self.languages), headline.families)
        fifth = sum(n for word, n in counts.items() if word.concept not in short) // FIFTHS
        without = zip(self.concepts, found["without"], strict=True)
        more = {
            "without": [view(f"without {x}", rdms, sum(counts.values())) for x, rdms in without],
            "fifths": [
                view(f"in fifth {k}", x, fifth) for k, x in enumerate(found.get("fifths", ()), 1)
            ],
            "not_in_fifths": [name for name in self.concepts if name in short],
            "split_half_correlations": across_halves(found["halves"], self.method.splits),
            "baseline_rdms": found["form"].swapaxes(0, 1),
            "split_half_rdms": self.split_half_rdms().rdms.reshape(2, *headline.rdms.shape),
        }
        return headline.model_copy(update=more)
