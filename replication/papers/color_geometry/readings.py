"""Other ways to get an RDM for each language, which the controls set against the run's own."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
import regex

from replication._compute import Array
from replication.authoring import Input, Run
from replication.corpus.kwic import Line
from replication.errors import UnavailableError
from replication.geometry.rdm import rdm
from replication.geometry.signature import Carried, Halves
from replication.interface.lines import Lines
from replication.interface.sample import Sample
from replication.interface.vectors import Vectors
from replication.papers.color_geometry.settings import GeometrySettings
from replication.papers.color_geometry.study import GeometryStudy
from replication.stats.seeds import generator

if TYPE_CHECKING:
    from replication.interface.encoder import Encoder

FEWEST_OCCURRENCES = 5
_WORD = regex.compile(r"[\p{Alphabetic}\p{M}]+")


def size(run: Run[GeometrySettings]) -> int:
    most = run.settings.lines_per_word
    return min(run.profile.robustness.probe_lines or most, most)


def first_lines(run: Run[GeometrySettings]) -> list[Input]:
    return [Input(per_word=size(run))]


class Rereading:
    """The first of the run's lines, for the controls that need new vectors."""

    def __init__(self, run: Run[GeometrySettings]) -> None:
        self.run, self.study = run, run.shared(GeometryStudy)
        self.sample, self.encoders = self.study.sample, self.study.encoders
        self.lines = Lines({x: self.sample.used(x) for x in self.sample.rows}).first(size(run))

    def read(self, encoders: "Iterable[Encoder]", rewritten: Lines | None = None) -> Carried:
        """A `rewritten` line stands for the line in its place, and lies in that line's half."""
        vectors = [self.study.vectors(each, rewritten or self.lines) for each in encoders]
        own = [
            Vectors.from_array(self.lines, x.values, x.name, tokenizer=x.tokenizer) for x in vectors
        ]
        return self._against_the_run(self.lines, own)

    def read_text(self, corpus: str) -> Carried:
        """Another corpus, less the lines that the run's sample has too."""
        languages = [code for code in self.sample.languages if self.run.has_text(code, corpus)]
        if len(languages) < 2:
            raise UnavailableError("it needs two of the run's languages in the second corpus")
        lines = self.study.analysed(self.study.mine(languages, corpus).first(size(self.run)))
        ours = {line.text for line in self.study.lines}
        lines = lines.keeping([line.text not in ours for line in lines])
        if not len(lines):
            raise UnavailableError("the second corpus has no line that the first lacks")
        self.run.record(lines, corpus)
        return self._against_the_run(lines, [self.study.vectors(x, lines) for x in self.encoders])

    def in_shared_frames(self) -> Lines:
        """Within each half, a language's words all stand in the same lines, drawn at random."""
        found = {}
        for language in self.sample.languages:
            words, half = self.sample.words(language), self.sample.dealt(language)
            pool = [line for word in words for line in self.sample.used(word)]
            order = generator(self.run.seed, "frames", language).permutation(len(pool))
            frames = [[pool[at] for at in order if half[pool[at].text] == x] for x in (0, 1)]
            for word in words:
                unused = list(map(iter, frames))
                own = self.lines.by_word[word]
                found[word] = [_put(line.form, next(unused[half[line.text]])) for line in own]
        return Lines({word: found[word] for word in self.lines.by_word})

    def word_counts(self) -> Halves:
        """A word's vector is the root of the relative frequencies of the words around it."""
        sample, rdms = self.sample, []
        for words in map(sample.words, sample.languages):
            concept = np.array([sample.concepts.index(word.concept) for word in words])
            counts = neighbour_counts(
                [sample.used(x) for x in words], [sample.half[x] for x in words]
            )
            rdms.append(
                rdm(np.sqrt(counts / np.maximum(counts.sum(-1, keepdims=True), 1)), concept)
            )
        return self.study.grid.sides.with_rdms(np.stack(rdms, 1)[:, :, None], ["word counts"])

    def _against_the_run(self, lines: Lines, vectors: list[Vectors]) -> Carried:
        return self.study.grid.reading_of(Sample(lines, vectors, self.sample.method, self.sample))


def neighbour_counts(words: Sequence[Sequence[Line]], halves: Sequence[Array]) -> Array:
    """(half, target, word), for the words that the lines have often enough."""
    around = [[Counter[str]() for _ in words] for _ in (0, 1)]
    for at, (lines, own) in enumerate(zip(words, halves, strict=True)):
        for (text, start, end), half in zip(lines, own, strict=True):
            around[half][at].update(_WORD.findall(f"{text[:start]} {text[end:]}".lower()))
    seen = sum((each for half in around for each in half), Counter[str]())
    kept = sorted(word for word, count in seen.items() if count >= FEWEST_OCCURRENCES)
    return np.array([[[each[word] for word in kept] for each in half] for half in around], float)


def _put(form: str, frame: Line) -> Line:
    text, start, end = frame
    return Line(text[:start] + form + text[end:], start, start + len(form))
