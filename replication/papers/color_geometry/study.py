"""The geometry study: lines, then vectors, then RDMs."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from replication._compute import Array
from replication._storage.cache import digest
from replication.encoders.settings import Pooling
from replication.errors import InputError, UnavailableError
from replication.interface.labels import WordLabel
from replication.interface.lines import Lines
from replication.interface.vectors import Vectors
from replication.papers.color_geometry.rdms import Vocabulary, geometry_evidence
from replication.papers.color_geometry.records import Geometry
from replication.papers.color_geometry.settings import GeometrySettings
from replication.suite.computing.run import Run
from replication.suite.computing.shortfalls import require_lines, unreadable_lines
from replication.suite.paper import VARIANTS
from replication.suite.settings import CORPUS_KEYS

if TYPE_CHECKING:
    from replication.interface.encoder import Encoder

Masks = dict[str, dict[WordLabel, Array]]  # by language and word, which lines are used


class GeometryStudy:
    def __init__(self, run: Run[GeometrySettings], for_variants: bool = False) -> None:
        """With `for_variants`, a forward pass also stores what the variants will read."""
        self.run, self.settings = run, run.settings
        self._for_variants = for_variants or VARIANTS in run.parts
        self._reasons: list[str] = []

    @cached_property
    def concepts(self) -> list[str]:
        first, *others = self.settings.languages
        concepts = self._concepts_of(first)
        for code in others:
            if odd := set(concepts) ^ set(self._concepts_of(code)):
                raise InputError(
                    f"{first}.toml and {code}.toml: only one has the concept {min(odd)!r}. "
                    "Give every word list the same concepts."
                )
        return concepts

    @cached_property
    def lines(self) -> Lines:
        """Of each language that has enough of every word."""
        found = []
        for language in self.settings.languages:
            try:
                lines = self.mine(language)
                require_lines({word: len(each) for word, each in lines.by_word.items()})
                found.append(lines)
            except UnavailableError as error:
                self._leave_out(language, error)
        self._require(found, "language")
        return Lines.joined(found)

    def encoders(self) -> "list[Encoder]":
        found = []
        for name in self.settings.encoders:
            try:
                found.append(self.run.encoder(name))
            except UnavailableError as error:
                self._leave_out(name, error)
        self._require(found, "encoder")
        return found

    def vectors(self, encoder: "Encoder", lines: Lines, every_layer: bool = False) -> Vectors:
        settings, layer = self.settings, encoder.layer
        if settings.depth is not None:
            layer = int(settings.depth * encoder.layers + 0.5)
        also: list[tuple[int, Pooling]] = [(layer, "first")] if self._for_variants else []
        if every_layer:
            also += [(k, settings.pooling) for k in range(encoder.layers + 1)]
        return encoder.vectors(
            lines, layer, pooling=settings.pooling, max_tokens=settings.max_tokens, also=also
        )

    def evidence(self, headline_only: bool = False) -> Geometry:
        lines, encoders = self.lines, self.encoders()
        entry = self._entry(encoders, headline_only)
        if not self.run.cache.has(entry) and not all(map(self._prepare, encoders)):
            return self.evidence(headline_only)  # one failed to load, and the grid has shrunk
        found = self.run.cache.once(entry, lambda: self._compute(encoders, headline_only))
        for text in found["departures"]:
            self.run.depart(text)
        evidence, used = Geometry(**found["evidence"]), lines.where(found["used"]).by_word
        kept = {word: each for word, each in used.items() if word.language in evidence.languages}
        self.run.record(Lines(kept, lines.files))
        return evidence

    def remaining(self) -> tuple[bool, str]:
        left = {x.name: self.vectors(x, self.lines).lines_to_encode() for x in self.encoders()}
        counts = ", ".join(f"{count:,} in {name}" for name, count in left.items())
        return not any(left.values()), f"of {len(self.lines):,} lines, still to encode: {counts}"

    def _concepts_of(self, language: str) -> list[str]:
        words = self.run.corpora.words(language).words(self.settings.domain)
        return list(dict.fromkeys(word.concept for word in words))

    def _entry(self, encoders: "list[Encoder]", headline_only: bool) -> Path:
        lines = digest([(word.model_dump(), each) for word, each in self.lines.by_word.items()])
        unread = {*CORPUS_KEYS, *self.settings.for_probes, "model_written", "words"}
        settings = self.settings.model_dump(exclude=unread)
        models = [(x.name, x.model.identity, self._family(x)) for x in encoders]
        return self.run.entry("grid", lines, models, settings, self.run.seed, headline_only)

    def mine(self, language: str) -> Lines:
        mined = self.run.mine([language], record=False)
        by_word = dict(mined.by_word)
        blues = [word for word in by_word if word.concept == "blue"]
        if len(blues) == 2 and self.settings.blue != "both":
            del by_word[blues[self.settings.blue == "first"]]
        if self.settings.punctuation:
            by_word = {w: [x.with_punctuation() for x in each] for w, each in by_word.items()}
        return Lines(by_word, mined.files)

    def _prepare(self, encoder: "Encoder") -> bool:
        try:
            if self._for_variants:
                size = self.run.profile.robustness.layer_lines or self.settings.lines_per_word
                self.vectors(encoder, self.lines.first(size), every_layer=True).compute()
            self.vectors(encoder, self.lines).compute()
        except UnavailableError as error:
            self.run.workspace.lose_encoder(encoder.name, str(error))
            return False
        return True

    def _compute(self, encoders: "list[Encoder]", headline_only: bool) -> dict[str, object]:
        vectors = {encoder.name: self.vectors(encoder, self.lines) for encoder in encoders}
        masks, departures = self.usable(list(vectors.values()))
        used = np.concatenate([mask for words in masks.values() for mask in words.values()])
        kept = self._with_enough_lines(masks, departures)

        def occurrences(words: Vocabulary, encoder: str) -> tuple[list[Array], Array]:
            found = [(vectors[encoder].of(w), mask) for w, mask in kept[words.language].items()]
            pieces = np.array([counts[mask].mean() for (_, counts), mask in found])
            return [each[mask] for (each, _), mask in found], pieces

        vocabularies = [self.vocabulary(language, words) for language, words in kept.items()]
        families = {encoder.name: self._family(encoder) for encoder in encoders}
        settings, seed = self.settings, self.run.seed
        evidence = geometry_evidence(
            vocabularies, families, self.concepts, occurrences, settings, seed, headline_only
        )
        return {"evidence": evidence.model_dump(), "departures": departures, "used": used}

    def vocabulary(self, language: str, masks: dict[WordLabel, Array]) -> Vocabulary:
        concept = np.array([self.concepts.index(word.concept) for word in masks])
        counts = [int(mask.sum()) for mask in masks.values()]
        return Vocabulary(language, [word.lemma for word in masks], concept, counts)

    def usable(self, vectors: list[Vectors]) -> tuple[Masks, list[str]]:
        """The lines that every encoder can read, so that all read the same ones."""
        masks: Masks = {}
        unreadable = 0
        for word, lines in self.lines.by_word.items():
            mask = np.all([each.of(word)[1] > 0 for each in vectors], axis=0)
            unreadable += int((~mask).sum())
            if not self.settings.capitalised:
                mask &= [line.form == line.form.lower() for line in lines]
            masks.setdefault(word.language, {})[word] = mask
        return masks, [unreadable_lines(unreadable)] * bool(unreadable)

    def _with_enough_lines(self, masks: Masks, departures: list[str]) -> Masks:
        kept = {}
        for language, words in masks.items():
            try:
                require_lines({word: int(mask.sum()) for word, mask in words.items()})
                kept[language] = words
            except UnavailableError as error:
                departures.append(f"{self._named(language)} is left out: {error}.")
        if not kept:
            raise UnavailableError(" ".join(departures))
        return kept

    def _family(self, encoder: "Encoder") -> str:
        family = self.run.profile.encoders[encoder.name].family
        return family if family and self.settings.by_family else encoder.name

    def _named(self, name: str) -> str:
        """A language by its name: "it is left out" would not read as Italian."""
        return self.run.corpora.words(name).name if name in self.settings.languages else name

    def _leave_out(self, name: str, error: UnavailableError) -> None:
        self._reasons.append(str(error))
        self.run.depart(f"{self._named(name)} is left out: {error}.")

    def _require(self, found: object, what: str) -> None:
        if not found:
            causes = "; ".join(dict.fromkeys(self._reasons))
            raise UnavailableError(f"no {what} is left: {causes}")
