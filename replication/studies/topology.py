"""The topology study: lines, then diagrams, then head-averaged distances."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from replication._compute import Array
from replication._storage.cache import digest
from replication.analysis.blues import LANGUAGE, blues_among
from replication.analysis.sample import check_matched, matched_design, numbered
from replication.corpus.corpora import Mined
from replication.corpus.kwic import Line
from replication.corpus.miner import Recipe
from replication.corpus.words import Domain
from replication.encoders.diagrams import HeadDiagrams, tokenization
from replication.encoders.head_distances import head_average
from replication.encoders.model import Model
from replication.encoders.settings import GraphSettings
from replication.errors import InputError, UnavailableError
from replication.evidence.parts import Contexts, Entropy, Figure1, Heads, WordLabel
from replication.published import TEXT
from replication.settings import MAX_MATRIX_LINES, Profile, Topology
from replication.stats.matching import matched
from replication.stats.seeds import generator
from replication.studies.heads import head_tests, measures
from replication.studies.workbench import (
    FEWEST_LINES,
    Log,
    Workbench,
    too_few_lines,
    unreadable_lines,
)
from replication.topology import persistence
from replication.topology.graphs import attention_graph

ENCODER = "mbert"
DOMAINS: tuple[Domain, ...] = ("color", "adjective")


class Selection:
    """The lines to be analysed, word by word, with their tokenization counts."""

    def __init__(self, words: dict[WordLabel, list[Line]], counts: Array, seed: int) -> None:
        self.words, self.counts = words, counts
        self.word = np.repeat(np.arange(len(words)), [len(lines) for lines in words.values()])
        self.languages = np.array([word.language for word in words])[self.word]
        self.matched = matched(numbered(self.languages), counts[:, 0], generator(seed, "matching"))

    def matched_lines(self) -> Array:
        check_matched(self.languages, self.matched)
        return np.flatnonzero(self.matched)


@dataclass
class TopologyStudy:
    bench: Workbench
    profile: Profile
    log: Log

    @cached_property
    def model(self) -> Model:
        self.log.used(model := self.bench.model(ENCODER))
        return model

    @property
    def _graphs(self) -> GraphSettings:
        return GraphSettings(
            **self.profile.topology.model_dump(include={*GraphSettings.model_fields})
        )

    def recipe(self, language: str) -> Recipe:
        settings = self.profile.topology
        size = max(settings.mined_per_word, settings.lines_per_word)
        return settings.recipe(
            language, self.bench.library.words(language), DOMAINS, size, self.profile.seed
        )

    def mine(self, language: str, corpus: str | None = None) -> Mined:
        return self.bench.library.mine(
            corpus or self.profile.topology.corpus, self.recipe(language)
        )

    def labels(self, domain: Domain, languages: tuple[str, ...] = ()) -> list[WordLabel]:
        labels = []
        for language in languages or self.profile.topology.languages:
            if not (words := self.bench.library.words(language).words(domain)):
                raise UnavailableError(f"the word list of {language} has no {domain} words")
            labels += [
                WordLabel(language=language, concept=w.concept, lemma=w.lemma) for w in words
            ]
        return labels

    def check_size(self) -> None:
        settings, words = self.profile.topology, self.bench.library.words
        most = max(sum(len(words(c).words(d)) for c in settings.languages) for d in DOMAINS)
        if most * settings.lines_per_word > MAX_MATRIX_LINES:
            raise InputError(
                f"topology.lines_per_word = {settings.lines_per_word} for {most} words is past the "
                f"limit of {MAX_MATRIX_LINES:,} lines in a matrix. Use {MAX_MATRIX_LINES // most}."
            )

    def select(self, domain: Domain) -> Selection:
        selection = self._select(self._candidates(self.labels(domain)))
        for language in self.profile.topology.languages:
            lines = {w.lemma: len(x) for w, x in selection.words.items() if w.language == language}
            files = self.mine(language).files
            self.log.read(self.bench.corpus_read("topology", language, files, lines))
        return selection

    def select_blues(self) -> Selection:
        labels = self.labels("color")
        lemmas = blues_among(labels)
        blues = [word for word in labels if word.language == LANGUAGE and word.lemma in lemmas]
        return self._select(self._candidates(blues), self.profile.topology.mined_per_word)

    def contexts(self, domain: Domain, headline_only: bool = False) -> Contexts:
        """With `headline_only`, just the lines that the two headline claims read."""
        selection = self.select(domain)
        lines = np.arange(len(selection.word))
        if headline_only:
            russian = (selection.languages == LANGUAGE) & (domain == "color")
            lines = np.union1d(selection.matched_lines(), np.flatnonzero(russian))
        return self._contexts(selection, lines, domain)

    def blues(self) -> Contexts:
        selection = self.select_blues()
        return self._contexts(selection, np.arange(len(selection.word)), "the two blues")

    def heads(self) -> Heads:
        selection, profile = self.select("color"), self.profile
        lines = selection.matched_lines()
        language, tokens = numbered(selection.languages[lines]), selection.counts[lines, 0]
        design = matched_design("color", language, tokens, profile)
        inputs = profile.seed, profile.permutations, profile.topology.resamples
        return head_tests(self.diagrams(selection), lines, design, profile.topology, inputs)

    def entropy(self) -> Entropy:
        selection = self.select("color")
        return Entropy(by_head=self.diagrams(selection).entropy()[selection.matched_lines()])

    def shuffled(self) -> Contexts:
        """The matched colour lines with their words in random order."""
        selection = self.select("color")
        lines = selection.matched_lines()
        texts = [line.text for each in selection.words.values() for line in each]
        rng = generator(self.profile.seed, "word order")
        shuffled = [Line(" ".join(rng.permutation(texts[at].split())), 0, 0) for at in lines]
        diagrams = HeadDiagrams(self.model, self._graphs, [shuffled])
        return self._contexts(selection, lines, "shuffled words", diagrams)

    def genre(self) -> list[Contexts]:
        """For each language of the second corpus, both corpora's lines, as two languages."""
        if (second := self.profile.topology.second_corpus) is None:
            raise UnavailableError("it needs a second corpus: pass --second-corpus DIR")
        found = []
        for language in self.profile.topology.languages:
            if self.bench.library.files(second, language):
                labels = self.labels("color", (language,))
                others = {
                    word.model_copy(update={"language": f"{language} (second corpus)"}): lines
                    for word, lines in self._candidates(labels, second).items()
                }
                selection = self._select(self._candidates(labels) | others)
                found.append(self._contexts(selection, selection.matched_lines(), "two corpora"))
                lines = {w.lemma: len(selection.words[w]) for w in others}
                read = self.bench.corpus_read(
                    "topology", language, self.mine(language, second).files, lines
                )
                self.log.read(read.model_copy(update={"language": f"{language} (second corpus)"}))
        return found

    def figure1(self) -> Figure1:
        figure, model = TEXT["topology"]["figure1"], self.model
        if figure["layer"] >= model.checkpoint.layers or figure["head"] >= model.checkpoint.heads:
            raise UnavailableError("the model does not have the figure's head")

        def compute() -> dict[str, object]:
            spans = [(figure["text"], 0, 0), (figure["word"], 0, 0)]
            line, word = filter(None, model.tokenizer(spans, Topology().max_tokens))
            ((_, attention),) = model.load(figure["layer"]).attention([line])
            graph = attention_graph(
                attention[figure["layer"] * model.checkpoint.heads + figure["head"]]
            )
            bars = [(dim, *bar) for dim, each in enumerate(persistence(graph)) for bar in each]
            return {"graph": graph, "bars": np.reshape(bars, (-1, 3)), "pieces": word.pieces}

        return Figure1(
            **model.cache.once(model.cache.entry("figure1", model.identity, figure), compute)
        )

    def diagrams(self, selection: Selection) -> HeadDiagrams:
        return HeadDiagrams(self.model, self._graphs, list(selection.words.values()))

    def _candidates(
        self, labels: list[WordLabel], corpus: str | None = None
    ) -> dict[WordLabel, list[Line]]:
        mined = {
            code: self.mine(code, corpus) for code in dict.fromkeys(w.language for w in labels)
        }
        return {word: mined[word.language].lines[word.lemma] for word in labels}

    def _select(self, candidates: dict[WordLabel, list[Line]], size: int = 0) -> Selection:
        """The first `size` readable lines of each word."""
        size = size or self.profile.topology.lines_per_word
        words, counts, dropped = {}, [], 0
        for word, lines in candidates.items():
            each = self._tokenization(lines)
            kept = np.flatnonzero(~np.isnan(each[:, 0]))[:size]
            dropped += (kept[-1] + 1 if len(kept) == size else len(lines)) - len(kept)
            words[word] = [lines[at] for at in kept]
            counts.append(each[kept])
        if short := [word.lemma for word, lines in words.items() if len(lines) < FEWEST_LINES]:
            raise UnavailableError(too_few_lines(short))
        if dropped:
            first, *_, last = (word.lemma for word in words)
            self.log.depart("topology", f"Among {first} to {last}, {unreadable_lines(dropped)}")
        return Selection(words, np.concatenate(counts), self.profile.seed)

    def _tokenization(self, lines: list[Line]) -> Array:
        if not lines:
            return np.empty((0, 4))
        model, limit = self.model, self.profile.topology.max_tokens
        counts: Array = model.cache.once(
            model.cache.entry("tokens", model.identity, limit, digest(lines)),
            lambda: np.array([tokenization(each) for each in model.tokenizer(lines, limit)], float),
        )
        return counts

    def _contexts(
        self, selection: Selection, lines: Array, label: str, own: HeadDiagrams | None = None
    ) -> Contexts:
        """`own` are other diagrams for `lines`, in their order."""
        diagrams, rows = (own, np.arange(len(lines))) if own else (self.diagrams(selection), lines)
        distances, check = head_average(diagrams, rows, measures(self.profile.topology), label)
        distances = distances.reshape(2, 2, -1)
        self.bench.crosschecks[digest(diagrams.identity, rows.tolist())] = check
        return Contexts(
            words=list(selection.words),
            word=selection.word[lines].astype(np.int16),
            counts=selection.counts[lines],
            matched=selection.matched[lines],
            distances=distances,
        )
