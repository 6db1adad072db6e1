"""Lines and their vectors, turned into a grid of RDMs."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np
from threadpoolctl import threadpool_limits

from replication._compute import Array
from replication._compute.threads import thread_map
from replication._terminal.progress import track
from replication.corpus.kwic import Line
from replication.errors import UnavailableError
from replication.geometry.cells import Cells
from replication.geometry.halves import deal
from replication.geometry.records import Geometry, View
from replication.geometry.resampling import FEWEST_IN_A_FIFTH, FIFTHS, Cell, Weights, across_halves
from replication.geometry.settings import Method
from replication.geometry.signature import FEWEST_CONCEPTS, Halves
from replication.interface.labels import WordLabel, with_enough
from replication.interface.lines import Lines
from replication.interface.vectors import Vectors
from replication.stats.correlation import cross_pearson, ranks
from replication.stats.seeds import generator


class Sample:
    """The lines that every reader can read, of the concepts that every language has."""

    def __init__(
        self, lines: Lines, readers: Sequence[Vectors], method: Method, like: "Sample | None" = None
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

    def cells(self, language: str) -> Iterator[Cell]:
        """One for each reader."""
        words = self.words(language)
        concept = np.array([self.concepts.index(word.concept) for word in words])
        sizes = [len(self.rows[word]) for word in words]
        weights = Weights(language, [word.lemma for word in words], sizes, self.method)
        for reader in self.readers:
            yield Cell([reader.of(word)[0][self.rows[word]] for word in words], concept, weights)

    def each_cell(self, compute: Callable[[Cell, Vectors], dict[str, Array]]) -> dict[str, Array]:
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

    def halves(self, like: "Sample | None" = None) -> Halves:
        """With `like`, from as many lines of each word as that sample has: its own, if they are."""

        def compute(cell: Cell, _: Vectors) -> dict[str, Array]:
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
        return Halves(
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

        def compute(cell: Cell, reader: Vectors) -> dict[str, Array]:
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
            "halves": across_halves(found["halves"], self.method.splits),
            "controls": found["form"].swapaxes(0, 1),
            "sides": self.halves().rdms.reshape(2, *headline.rdms.shape),
        }
        return headline.model_copy(update=more)
