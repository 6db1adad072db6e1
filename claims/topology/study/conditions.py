"""Other lines and other networks, whose loops the controls set against the run's own."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from replication.authoring import Run
from replication.claims.topology.study import TopologySettings
from replication.claims.topology.study.pipeline import TopologyStudy
from replication.corpus.kwic import Line
from replication.corpus.lines import Lines, WordLabel
from replication.errors import UnavailableError
from replication.stats.groups import AbxCondition, EqualLengthPairs, equal_pairs
from replication.stats.halves import sentences
from replication.stats.line_distances import LineDistances
from replication.stats.permutation import generator

if TYPE_CHECKING:
    from replication.encoders.encoder import Encoder

PARALLEL, SECOND = "parallel_corpus", "second_corpus"
YARDSTICKS = {"translators": ("es", "es-mx"), "scripts": ("sr-cyrl", "sr-latn")}
LINES_A_LENGTH = 6  # of each translation


class ControlConditions:
    def __init__(self, run: Run[TopologySettings]) -> None:
        self.run, self.study = run, run.shared(TopologyStudy)
        self.lines = self.study.selection().lines

    @cached_property
    def full(self) -> EqualLengthPairs:
        return self.pairs(self.lines)

    def beside_the_run(self, *groups: EqualLengthPairs) -> AbxCondition:
        return AbxCondition(lines=list(groups), full=self.full)

    def pairs(
        self, lines: Lines, encoder: "Encoder | None" = None, dim: int = 1
    ) -> EqualLengthPairs:
        return equal_pairs(self._distances(lines, encoder, dim))

    def _distances(self, lines: Lines, encoder: "Encoder | None", dim: int) -> LineDistances:
        if len(lines):
            diagrams = self.study.diagrams(lines, encoder)
            if diagrams.table["tokens"].duplicated().any():
                return diagrams.distances(self.run.settings.wasserstein, dim, within="tokens")
        raise UnavailableError("its groups have too few lines of equal length")

    def read(self, lines: Lines, encoder: "Encoder | None" = None) -> EqualLengthPairs:
        """A line is not encoded unless two languages have two lines of its length."""
        counts = (encoder or self.study.encoder).tokenization(lines, self.run.settings.max_tokens)
        sizes = pd.crosstab(counts["tokens"], lines.table["language"])
        shared = sizes.index[(sizes >= 2).sum(axis=1) >= 2]
        return self.pairs(lines.where(counts["tokens"].isin(shared)), encoder)

    def shuffled(self) -> Lines:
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
            raise UnavailableError("the second corpus has no line that the first lacks")
        self.run.record(second, SECOND)
        first = self.lines.of_words(lambda word: bool(second.by_word.get(word)))
        others = {word.model_copy(update={"concept": ""}): x for word, x in second.by_word.items()}
        distances = self._distances(Lines(first.by_word | others), None, 1)
        corpus = np.where(distances.table["concept"] == "", f"{language} (second corpus)", language)
        return equal_pairs(distances, corpus)

    def translated(self, languages: Sequence[str]) -> Lines:
        """A few lines of each language at each of the token counts that the run has most of."""
        run, settings, found = self.run, self.run.settings, []
        sizes = pd.crosstab(self.full.tokens, self.full.group)
        sizes = sizes.drop(settings.max_tokens, errors="ignore")
        order = np.lexsort([-sizes.sum(axis=1), -sizes.min(axis=1)])
        lengths = sizes.index[order][: settings.parallel_sentences // LINES_A_LENGTH]
        rows, files = run.corpora.parallel(run.corpus(PARALLEL), languages)
        for code, texts in rows.items():
            no_word = WordLabel(language=code, concept="", lemma="")
            lines = Lines({no_word: [Line(x, 0, 0) for x in texts]})
            lines.table["sentence"] = range(len(texts))
            tokens = self.study.encoder.tokenization(lines, settings.max_tokens)["tokens"]
            rng = generator(run.seed, "translations", code)
            tokens = tokens[~lines.table["text"].duplicated()].sample(frac=1, random_state=rng)
            chosen = tokens[tokens.isin(lengths)].groupby(tokens).head(LINES_A_LENGTH).index
            found.append(lines.where(lines.table.index.isin(chosen)))
            run.record_files(code, files[code], {"sentences": len(chosen)}, PARALLEL)
        if not len(lines := Lines.joined(found)):
            raise UnavailableError("no line of the parallel corpus is as long as the run's lines")
        lines.table["sentence"] = np.concatenate([each.table["sentence"] for each in found])
        return lines


def translations(run: Run[TopologySettings]) -> dict[str, list[str]]:
    """By row, the codes in the parallel corpus that are compared."""
    codes = run.corpora.parallel_languages(run.corpus(PARALLEL))
    own = [code for code in run.settings.languages if code in codes]
    every = [code for code in codes if "-" not in code or code in own]
    pairs = {key: list(pair) for key, pair in YARDSTICKS.items() if set(pair) <= set(codes)}
    return {"run": own, "all": every} | pairs
