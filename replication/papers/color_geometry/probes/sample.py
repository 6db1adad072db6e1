"""The main run's lines and vectors, as the probes take them."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from replication._compute import Array
from replication.corpus.kwic import Line
from replication.interface.labels import WordLabel
from replication.interface.lines import Lines
from replication.interface.vectors import Vectors
from replication.papers.color_geometry.effects import GridAnalysis
from replication.papers.color_geometry.rdms import Vocabulary
from replication.papers.color_geometry.settings import GeometrySettings
from replication.papers.color_geometry.study import GeometryStudy
from replication.suite.computing.run import Run
from replication.suite.computing.shortfalls import require_lines

if TYPE_CHECKING:
    from replication.interface.encoder import Encoder

# One encoder's (line, width) vectors of a word. A line that it cannot read has NaN.
Reader = Callable[[WordLabel], Array]
# For each word, the numbers of the lines that are used.
Rows = Mapping[WordLabel, Array]
# The vectors of each of a language's words, in the encoder of that name.
CellVectors = Callable[[Vocabulary, str], list[Array]]


def probe_lines(run: Run[GeometrySettings]) -> int:
    most = run.settings.lines_per_word
    return min(run.profile.robustness.probe_lines or most, most)


def most_lines(run: Run[GeometrySettings]) -> int:
    """For the dry run. They are the first of the run's own lines, so nothing is mined for them."""
    lists = map(run.corpora.words, run.settings.languages)
    return probe_lines(run) * sum(len(each.words(run.settings.domain)) for each in lists)


class MainSample:
    """Its vectors are cached in whole blocks, so a probe picks rows from them and encodes none."""

    def __init__(self, run: Run[GeometrySettings]) -> None:
        self._run, self._study = run, run.shared(GeometryStudy)
        whole = self._study.evidence()
        _ = GridAnalysis(whole, run.seed, run.profile.permutations).grid  # or there is no Δ
        self.families = dict(zip(whole.encoders, whole.families, strict=True))
        self.encoders = [run.encoder(name) for name in whole.encoders]
        vectors = {x.name: self._study.vectors(x, self._study.lines) for x in self.encoders}
        self.readers = {name: _reader(each) for name, each in vectors.items()}
        masks, _ = self._study.usable(list(vectors.values()))
        self.rows = {
            word: np.flatnonzero(mask)
            for language in whole.languages
            for word, mask in masks[language].items()
        }
        self.lines = Lines({word: self._study.lines.by_word[word] for word in self.rows})

    def first(self) -> tuple[Lines, Rows]:
        """The lines for a probe that needs new vectors, and those of them that the run uses."""
        size = probe_lines(self._run)
        return self.lines.first(size), {w: rows[rows < size] for w, rows in self.rows.items()}

    def read(self, encoder: "Encoder", lines: Lines, **settings: object) -> Reader:
        """New vectors, by the run's own settings unless `settings` change them."""
        vectors = GeometryStudy(self._run.varied(None, **settings)).vectors(encoder, lines)
        vectors.compute()
        return _reader(vectors)

    def texts(self, rows: Rows, language: str) -> list[list[Line]]:
        own = _of_language(rows, language)
        return [[self.lines.by_word[word][at] for at in own[word]] for word in own]

    def vocabularies(self, rows: Rows) -> list[Vocabulary]:
        require_lines({word: len(each) for word, each in rows.items()})
        used = {word: np.ones(len(each), bool) for word, each in rows.items()}
        languages = dict.fromkeys(word.language for word in rows)
        return [self._study.vocabulary(code, _of_language(used, code)) for code in languages]


def readable(rows: Rows, readers: Iterable[Reader]) -> Rows:
    """Those of the rows that every reader can read."""
    for reader in readers:
        rows = {w: at[np.isfinite(reader(w)[at, 0])] if len(at) else at for w, at in rows.items()}
    return rows


def cell_vectors(readers: Mapping[str, Reader], rows: Rows) -> CellVectors:
    return lambda words, encoder: [
        readers[encoder](word)[at] for word, at in _of_language(rows, words.language).items()
    ]


def _reader(vectors: Vectors) -> Reader:
    return lambda word: vectors.of(word)[0]


def _of_language(rows: Rows, language: str) -> dict[WordLabel, Array]:
    return {word: each for word, each in rows.items() if word.language == language}
