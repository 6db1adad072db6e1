"""The topology study: lines, then diagrams, then head-averaged distances."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from replication._compute import Array
from replication.authoring import Run
from replication.encoders.settings import GraphSettings
from replication.errors import InputError, UnavailableError
from replication.geometry.halves import sentences
from replication.interface.diagrams import Diagrams
from replication.interface.labels import unreadable_lines, with_enough
from replication.interface.lines import Lines
from replication.papers.attention_loops.blues import LANGUAGE, blues_among
from replication.papers.attention_loops.records import Contexts, Entropy
from replication.papers.attention_loops.sample import among, check_matched
from replication.papers.attention_loops.settings import TopologySettings
from replication.stats.design import numbered
from replication.stats.matching import matched
from replication.stats.seeds import generator
from replication.suite.settings import MAX_MATRIX_LINES

if TYPE_CHECKING:
    from replication.interface.encoder import Encoder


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
        return Contexts(
            words=list(self.lines.by_word),
            word=self.word[rows].astype(np.int16),
            counts=self.counts[rows],
            matched=self.matched[rows],
            distances=distances,
            ids=np.array([int(line.id, 16) for line in self.lines], np.uint64)[rows],
            sentence=sentences([line.text for line in self.lines])[rows],
        )


class TopologyStudy:
    def __init__(self, run: Run[TopologySettings]) -> None:
        self.run, self.settings = run, run.settings
        self._graph = run.settings.model_dump(include={*GraphSettings.model_fields})
        self._selections: dict[str, Selection] = {}

    @property
    def encoder(self) -> "Encoder":
        return self.run.encoder(self.settings.encoder)

    @cached_property
    def languages(self) -> list[str]:
        return self.run.languages_with_text()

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
        if not len(mined):
            raise UnavailableError("the corpus has no line with these words")
        counts = self.encoder.tokenization(mined, self.settings.max_tokens).to_numpy()
        sizes = [len(lines) for lines in mined.by_word.values()]
        readable = np.split(~np.isnan(counts[:, 0]), np.cumsum(sizes)[:-1])
        reached = np.concatenate([each.cumsum() - each < size for each in readable])
        if dropped := int((reached & ~np.concatenate(readable)).sum()):
            first, *_, last = (word.lemma for word in mined.by_word)
            self.run.depart(f"Among {first} to {last}, {unreadable_lines(dropped)}")
        words, left_out = with_enough(dict(zip(mined.by_word, map(sum, readable), strict=True)))
        for sentence in left_out:
            self.run.depart(sentence)
        if len(words) < 2:
            raise UnavailableError(" ".join(left_out[:3]).removesuffix("."))
        kept = reached & np.concatenate(readable)
        kept &= np.repeat([x in words for x in mined.by_word], sizes)
        lines = mined.keeping(kept).of_words(words.__contains__)
        return Selection(lines, counts[kept], self.run.seed)

    def diagrams(self, lines: Lines, encoder: "Encoder | None" = None) -> Diagrams:
        return (encoder or self.encoder).diagrams(lines, **self._graph)

    def measures(self, dims: Sequence[int] = (0, 1)) -> list[tuple[str, int]]:
        metrics = self.settings.wasserstein, "bottleneck"
        return [(metric, dim) for metric in metrics for dim in dims]

    def measured(self, selection: Selection, label: str) -> Contexts:
        distances = self.diagrams(selection.lines).condensed(self.measures(), label=label)
        return selection.contexts(np.arange(len(selection.word)), distances.reshape(2, 2, -1))

    def contexts(self, domain: str | None = None) -> Contexts:
        if self.run.main is None:
            return self.measured(self.selection(domain), domain or self.settings.domain)
        return self._for_a_variant(self.run.main.shared(TopologyStudy), domain)

    def _for_a_variant(self, main: "TopologyStudy", domain: str | None) -> Contexts:
        """Just what the headline claims read, and from the main run wherever that has it."""
        selection, usual = self.selection(domain), main.selection(domain)
        place = {line: at for at, line in enumerate(usual.lines)}
        known = self._graph == main._graph and all(line in place for line in selection.lines)
        blues = domain is None and "blues" in self.run.parts
        rows = selection.matched_rows()
        rows = np.union1d(rows, np.flatnonzero(selection.languages == LANGUAGE)) if blues else rows
        dims, label = (0, 1) if blues else (1,), domain or self.settings.domain
        if not known:
            lines = selection.lines.keeping(np.isin(range(len(selection.word)), rows))
            distances = self.diagrams(lines).condensed(self.measures(dims), label=label)
            return selection.contexts(rows, distances.reshape(2, len(dims), -1))
        at = np.array([place[line] for line in selection.lines])[rows]
        whole = main.contexts(domain).distances[:, list(dims)]
        distances = whole[..., among(np.arange(whole.shape[-1]), at)]
        if self.settings.wasserstein != main.settings.wasserstein:
            distances[0] = self.diagrams(usual.lines).condensed(
                self.measures(dims)[: len(dims)], at
            )
        return selection.contexts(rows, distances)

    def entropy(self) -> Entropy:
        selection = self.selection()
        by_head = self.diagrams(selection.lines).stored.entropy()
        return Entropy(by_head=by_head[selection.matched_rows()])

    def blues(self) -> Contexts:
        """All the mined lines of Russian's two words for blue."""
        if LANGUAGE not in self.languages:
            raise UnavailableError("it needs Russian lines, with two words for blue")
        mined = self.run.mine([LANGUAGE], record=False)
        lemmas = blues_among(list(mined.by_word))
        both = mined.of_words(lambda word: word.lemma in lemmas)
        return self.measured(self.select(both, self.settings.mined_per_word), "the two blues")

    def remaining(self, domain: str | None = None) -> tuple[bool, str]:
        lines = self.selection(domain).lines
        to_encode, heads = self.diagrams(lines).remaining(self.measures())
        return not heads, f"{to_encode:,} of {len(lines):,} lines to encode; {heads} heads to go"
