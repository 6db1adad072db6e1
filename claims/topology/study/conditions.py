"""What the topology paper's controls compare the run with.

A control condition takes other lines (shuffled, translated, of another genre) or another network.
It gives the distances between lines of equal length, from which ABX accuracy is computed. Its
baseline is the ABX accuracy of the run's own lines and encoder.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

import replication as rp
from replication.claims.topology import PAPER
from replication.claims.topology.study.pipeline import TopologyRun, TopologyStudy
from replication.corpus.kwic import Line
from replication.corpus.lines import WordLabel
from replication.stats.groups import AbxCondition, EqualLengthPairs, equal_pairs
from replication.stats.halves import sentences
from replication.stats.line_distances import LineDistances
from replication.stats.permutation import generator

PARALLEL, SECOND = "parallel_corpus", "second_corpus"
# What a difference that is not one of language looks like, in the parallel corpus.
REFERENCE_PAIRS = {"translators": ("es", "es-mx"), "scripts": ("sr-cyrl", "sr-latn")}
LINES_A_LENGTH = int(PAPER.bounds["lines_a_length"])  # of each translation


class ControlConditions:
    """The conditions that need new diagrams."""

    def __init__(self, run: TopologyRun) -> None:
        self.run, self.study = run, run.shared(TopologyStudy)
        self.lines = self.study.selection().lines

    @cached_property
    def baseline(self) -> EqualLengthPairs:
        return self.pairs(self.lines)

    def with_baseline(self, *groups: EqualLengthPairs) -> AbxCondition:
        """A condition's distances, with those of the run's own lines as their baseline."""
        return AbxCondition(lines=list(groups), full=self.baseline)

    def pairs(self, lines: rp.Lines, dim: int = 1) -> EqualLengthPairs:
        """The distances between lines of equal length, grouped by language."""
        return equal_pairs(self._distances(lines, None, dim))

    def _distances(self, lines: rp.Lines, encoder: "rp.Encoder | None", dim: int) -> LineDistances:
        if len(lines):
            diagrams = self.study.diagrams(lines, encoder)
            if diagrams.table["tokens"].duplicated().any():
                return diagrams.distances(self.run.settings.wasserstein, dim, within="tokens")
        raise rp.UnavailableError("its groups have too few lines of equal length")

    def with_changed(self, lines: rp.Lines, encoder: "rp.Encoder | None" = None) -> AbxCondition:
        """Other lines or another encoder, at the lengths where two languages have two lines."""
        counts = (encoder or self.study.encoder).tokenization(lines, self.run.settings.max_tokens)
        sizes = pd.crosstab(counts["tokens"], lines.table["language"])
        shared = sizes.index[(sizes >= 2).sum(axis=1) >= 2]
        distances = self._distances(lines.where(counts["tokens"].isin(shared)), encoder, 1)
        return self.with_baseline(equal_pairs(distances))

    def shuffled(self) -> rp.Lines:
        """The run's lines, each with its words in random order."""
        rng = generator(self.run.seed, "word order")
        lines = self.lines.rewritten(
            lambda x: Line(" ".join(rng.permutation(x.text.split())), 0, 0)
        )
        lines.table["sentence"] = sentences([line.text for line in self.lines])
        return lines

    def genres(self, language: str) -> EqualLengthPairs:
        """The two corpora take the place of two languages, on the words that both have."""
        ours = {line.text for line in self.run.mine([language], record=False)}
        second = self.run.mine([language], corpus=SECOND, record=False)
        second = second.keeping([line.text not in ours for line in second])
        second = second.of_words(self.lines.by_word.__contains__)
        second = second.first(self.run.settings.lines_per_word)
        if not len(second):
            raise rp.UnavailableError("the second corpus has no line that the first lacks")
        self.run.record(second, SECOND)
        first = self.lines.of_words(lambda word: bool(second.by_word.get(word)))
        others = {word.model_copy(update={"concept": ""}): x for word, x in second.by_word.items()}
        distances = self._distances(rp.Lines({**first.by_word, **others}), None, 1)
        corpus = np.where(distances.table["concept"] == "", f"{language} (second corpus)", language)
        return equal_pairs(distances, corpus)

    def translated(self, languages: Sequence[str]) -> rp.Lines:
        """A few lines of each language at each of the token counts that the run has most of."""
        run, settings, found = self.run, self.run.settings, []
        sizes = pd.crosstab(self.baseline.tokens, self.baseline.group)
        sizes = sizes.drop(settings.max_tokens, errors="ignore")
        order = np.lexsort([-sizes.sum(axis=1), -sizes.min(axis=1)])
        lengths = sizes.index[order][: settings.parallel_sentences // LINES_A_LENGTH]
        rows, files = run.corpora.parallel(run.corpus(PARALLEL), languages)
        for code, texts in rows.items():
            no_word = WordLabel(language=code, concept="", lemma="")
            lines = rp.Lines({no_word: [Line(x, 0, 0) for x in texts]})
            lines.table["sentence"] = range(len(texts))
            tokens = self.study.encoder.tokenization(lines, settings.max_tokens)["tokens"]
            rng = generator(run.seed, "translations", code)
            tokens = tokens[~lines.table["text"].duplicated()].sample(frac=1, random_state=rng)
            chosen = tokens[tokens.isin(lengths)].groupby(tokens).head(LINES_A_LENGTH).index
            found.append(lines.where(lines.table.index.isin(chosen)))
            run.record_files(code, files[code], {"sentences": len(chosen)}, PARALLEL)
        if not len(lines := rp.Lines.joined(found)):
            raise rp.UnavailableError("no line of the parallel corpus is as long as the run's")
        return lines


def translations(run: TopologyRun) -> dict[str, list[str]]:
    """For each row of the control's table, the parallel corpus's codes that it compares."""
    codes = run.corpora.parallel_languages(run.corpus(PARALLEL))
    own = [code for code in run.settings.languages if code in codes]
    every = [code for code in codes if "-" not in code or code in own]
    pairs = {key: list(pair) for key, pair in REFERENCE_PAIRS.items() if set(pair) <= set(codes)}
    return {"run": own, "all": every} | pairs
