"""The topology study: lines, then diagrams, then head-averaged distances."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from replication._compute import Array
from replication.encoders.settings import GraphSettings
from replication.errors import InputError, UnavailableError
from replication.interface.diagrams import Diagrams
from replication.interface.lines import Lines
from replication.papers.attention_loops.blues import LANGUAGE, blues_among
from replication.papers.attention_loops.records import Contexts, Loops
from replication.papers.attention_loops.sample import check_matched
from replication.papers.attention_loops.settings import TopologySettings
from replication.stats.design import numbered
from replication.stats.matching import matched
from replication.stats.seeds import generator
from replication.suite.computing.run import Run
from replication.suite.computing.shortfalls import require_lines, unreadable_lines
from replication.suite.settings import MAX_MATRIX_LINES

if TYPE_CHECKING:
    from replication.interface.encoder import Encoder


def line_ids(lines: Lines) -> Array:
    return np.array([int(line.id, 16) for line in lines], np.uint64)


class Selection:
    """The lines to be analysed, how they are tokenized, and which are matched for length."""

    def __init__(self, lines: Lines, counts: Array, seed: int) -> None:
        self.lines, self.counts = lines, counts
        sizes = [len(each) for each in lines.by_word.values()]
        self.word = np.repeat(np.arange(len(sizes)), sizes)
        self.languages = np.array([word.language for word in lines.by_word])[self.word]
        self.matched = matched(numbered(self.languages), counts[:, 0], generator(seed, "matching"))

    def matched_rows(self) -> Array:
        check_matched(self.languages, self.matched)
        return np.flatnonzero(self.matched)

    def contexts(self, rows: Array, distances: Array) -> Contexts:
        """The record of the lines in `rows`, given the distances between them."""
        return (Contexts if distances.shape[1] == 2 else Loops)(
            words=list(self.lines.by_word),
            word=self.word[rows].astype(np.int16),
            counts=self.counts[rows],
            matched=self.matched[rows],
            distances=distances,
            ids=line_ids(self.lines)[rows],
        )


class TopologyStudy:
    def __init__(self, run: Run[TopologySettings], encoder: "Encoder | None" = None) -> None:
        """`encoder` stands in for the one that the settings name."""
        self.run, self.settings, self._encoder = run, run.settings, encoder
        self._selections: dict[str, Selection] = {}

    @property
    def encoder(self) -> "Encoder":
        return self._encoder or self.run.encoder(self.settings.encoder)

    @cached_property
    def languages(self) -> list[str]:
        """Those that the corpus has text in."""
        found = [code for code in self.settings.languages if self.run.has_text(code)]
        for code in self.settings.languages:
            if code not in found:
                name = self.run.corpora.words(code).name
                self.run.depart(f"{name} is left out: the corpus has no file for {code}.")
        if not found:
            raise UnavailableError("the corpus has no file for these languages")
        return found

    def check_size(self) -> None:
        settings, words = self.settings, self.run.corpora.words
        most = max(
            sum(len(words(code).words(domain)) for code in settings.languages)
            for domain in settings.mined_domains
        )
        if most * settings.lines_per_word > MAX_MATRIX_LINES:
            raise InputError(
                f"topology.lines_per_word = {settings.lines_per_word} for {most} words is past the "
                f"limit of {MAX_MATRIX_LINES:,} lines in a matrix. Use {MAX_MATRIX_LINES // most}."
            )

    def selection(self, domain: str | None = None) -> Selection:
        """Of the main domain, unless another is named."""
        domain = domain or self.settings.domain
        if domain not in self._selections:
            mined = self.run.mine(self.languages, domain, record=False)
            self._selections[domain] = self.select(mined)
            self.run.record(self._selections[domain].lines)
        return self._selections[domain]

    def select(self, mined: Lines, size: int = 0) -> Selection:
        """The first `size` readable lines of each word."""
        size = size or self.settings.lines_per_word
        require_lines({word: len(lines) for word, lines in mined.by_word.items()})
        counts = self.encoder.tokenization(mined, self.settings.max_tokens).to_numpy()
        sizes = [len(lines) for lines in mined.by_word.values()]
        readable = np.split(~np.isnan(counts[:, 0]), np.cumsum(sizes)[:-1])
        reached = np.concatenate([each.cumsum() - each < size for each in readable])
        kept = reached & np.concatenate(readable)
        lines = mined.where(kept)
        require_lines({word: len(each) for word, each in lines.by_word.items()})
        if dropped := int(reached.sum() - kept.sum()):
            first, *_, last = (word.lemma for word in lines.by_word)
            self.run.depart(f"Among {first} to {last}, {unreadable_lines(dropped)}")
        return Selection(lines, counts[kept], self.run.seed)

    def diagrams(self, lines: Lines) -> Diagrams:
        graph = self.settings.model_dump(include={*GraphSettings.model_fields})
        return self.encoder.diagrams(lines, **graph)

    def measures(self, dims: Sequence[int] = (0, 1)) -> list[tuple[str, int]]:
        metrics = self.settings.wasserstein, "bottleneck"
        return [(metric, dim) for metric in metrics for dim in dims]

    def distances(
        self, lines: Lines, label: str, rows: Array | None = None, dims: Sequence[int] = (0, 1)
    ) -> Array:
        """(metric, dimension, pair), among `rows` of the lines or all of them."""
        diagrams = self.diagrams(lines)
        if len(diagrams.table) < len(lines):
            raise UnavailableError("the tokenizer cannot read one of the lines")
        return diagrams.condensed(self.measures(dims), rows, label=label).reshape(2, len(dims), -1)

    def measured(self, selection: Selection, label: str, rows: Array | None = None) -> Contexts:
        rows = np.arange(len(selection.word)) if rows is None else rows
        return selection.contexts(rows, self.distances(selection.lines, label, rows))

    def loops(self, selection: Selection, label: str, cached: Array | bool = False) -> Contexts:
        """The H1 distances of the matched lines. No other line is encoded.

        The cache holds a word's lines together, so those that `cached` marks are asked for whole.
        """
        rows, read = selection.matched_rows(), selection.matched | cached
        among_read = np.flatnonzero(selection.matched[read])
        distances = self.distances(selection.lines.where(read), label, among_read, dims=[1])
        return selection.contexts(rows, distances)

    def contexts(self, domain: str | None = None) -> Contexts:
        return self.measured(self.selection(domain), domain or self.settings.domain)

    def headline_contexts(self, domain: str | None = None) -> Contexts:
        """Just the lines that the two headline claims read."""
        selection = self.selection(domain)
        russian = (selection.languages == LANGUAGE) & (domain is None)
        rows = np.union1d(selection.matched_rows(), np.flatnonzero(russian))
        return self.measured(selection, domain or self.settings.domain, rows)

    def russian(self) -> Contexts:
        """The Russian lines of the main sample, without encoding any other."""
        lines = Lines(
            {w: x for w, x in self.selection().lines.by_word.items() if w.language == LANGUAGE}
        )
        return self.measured(self.select(lines), "Russian")

    def blues(self) -> Contexts:
        """All the mined lines of Russian's two words for blue."""
        if LANGUAGE not in self.languages:
            raise UnavailableError("it needs Russian lines, with two words for blue")
        mined = self.run.mine([LANGUAGE], record=False)
        lemmas = blues_among(list(mined.by_word))
        both = Lines({word: x for word, x in mined.by_word.items() if word.lemma in lemmas})
        return self.measured(self.select(both, self.settings.mined_per_word), "the two blues")

    def remaining(self, domain: str | None = None) -> tuple[bool, str]:
        lines = self.selection(domain).lines
        to_encode, heads = self.diagrams(lines).remaining(self.measures())
        return not heads, f"{to_encode:,} of {len(lines):,} lines to encode; {heads} heads to go"
