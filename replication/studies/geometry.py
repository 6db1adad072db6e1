"""The geometry study: lines, then vectors, then RDMs."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from replication._compute import Array
from replication._storage.cache import digest
from replication.corpus.kwic import Line
from replication.corpus.miner import Recipe
from replication.corpus.words import Domain, Word
from replication.encoders.model import Model
from replication.encoders.vectors import Reading, Vectors
from replication.errors import InputError, UnavailableError
from replication.evidence.parts import Geometry
from replication.settings import Profile
from replication.studies.rdms import Vocabulary, geometry_evidence
from replication.studies.workbench import (
    FEWEST_LINES,
    Log,
    Workbench,
    too_few_lines,
    unreadable_lines,
)


@dataclass
class GeometryStudy:
    """With `for_variants`, a forward pass also stores what the robustness variants will read."""

    bench: Workbench
    profile: Profile
    log: Log
    domain: Domain = "color"
    for_variants: bool = False
    _reasons: list[str] = field(default_factory=list, init=False)

    def recipe(self, language: str) -> Recipe:
        settings, seed = self.profile.geometry, self.profile.seed
        size = settings.lines_per_word
        return settings.recipe(
            language, self.bench.library.words(language), (self.domain,), size, seed
        )

    @cached_property
    def mined(self) -> dict[str, dict[Word, list[Line]]]:
        """The lines of each language that has enough of every word."""
        found = {}
        for language in self.profile.geometry.languages:
            try:
                lines = self._mine(language)
                self._enough({word: len(each) for word, each in lines.items()})
                found[language] = lines
            except UnavailableError as error:
                self._leave_out(language, error)
        return found

    def vectors(self, model: Model, every_layer: bool = False) -> Vectors:
        settings, checkpoint = self.profile.geometry, model.checkpoint
        layer = checkpoint.usual_layer
        if settings.depth is not None:
            layer = int(settings.depth * checkpoint.layers + 0.5)
        also: list[Reading] = [(layer, "first")] if self.for_variants else []
        if every_layer:
            also += [(k, settings.pooling) for k in range(checkpoint.layers + 1)]
        return Vectors(model, settings.max_tokens, (layer, settings.pooling), also)

    def evidence(self, headline_only: bool = False) -> Geometry:
        self._require(self.mined, "language")
        models = self.models()
        entry = self.entry(models, headline_only)
        if not self.bench.cache.has(entry) and not all(map(self._prepare, models)):
            return self.evidence(headline_only)  # one failed to load, and the grid has shrunk
        found = self.bench.cache.once(entry, lambda: self._compute(models, headline_only))
        for model in models:
            self.log.used(model)
        for text in found["departures"]:
            self.log.depart("geometry", text)
        evidence = Geometry(**found["evidence"])
        self._log_lines(evidence)
        return evidence

    def models(self) -> list[Model]:
        self.bench.find_models(list(self.profile.geometry.encoders))
        found = []
        for name in self.profile.geometry.encoders:
            try:
                found.append(self.bench.model(name))
            except UnavailableError as error:
                self._leave_out(name, error)
        self._require(found, "encoder")
        return found

    def entry(self, models: list[Model], headline_only: bool) -> Path:
        lines = [
            (code, [(vars(w), x) for w, x in each.items()]) for code, each in self.mined.items()
        ]
        settings = self.profile.geometry.model_dump(exclude={"corpus", "model_written"})
        encoders = [(model.name, model.identity, self._family(model)) for model in models]
        inputs = digest(lines), encoders, settings, self.profile.seed, headline_only
        return self.bench.cache.entry("rdms", *inputs)

    @cached_property
    def concepts(self) -> list[str]:
        first, *others = self.profile.geometry.languages
        concepts = list(getattr(self.bench.library.words(first), self.domain))
        for code in others:
            if odd := set(concepts) ^ set(getattr(self.bench.library.words(code), self.domain)):
                raise InputError(
                    f"{first}.toml and {code}.toml: only one has the concept {min(odd)!r}. "
                    "Give every word list the same concepts."
                )
        return concepts

    def _mine(self, language: str) -> dict[Word, list[Line]]:
        settings, recipe = self.profile.geometry, self.recipe(language)
        mined = self.bench.library.mine(settings.corpus, recipe)
        words = recipe.words.words(self.domain)
        blues = [word for word in words if word.concept == "blue"]
        if len(blues) == 2 and settings.blue != "both":
            words.remove(blues[settings.blue == "first"])
        lines = {word: mined.lines[word.lemma] for word in words}
        if settings.punctuation:
            return {word: [x.with_punctuation() for x in each] for word, each in lines.items()}
        return lines

    def _prepare(self, model: Model) -> bool:
        words = [lines for language in self.mined.values() for lines in language.values()]
        try:
            if self.for_variants:
                size = self.profile.robustness.layer_lines
                self.vectors(model, every_layer=True).prepare([lines[:size] for lines in words])
            self.vectors(model).prepare(words)
        except UnavailableError as error:
            self.bench.lose_model(model.name, str(error))
            return False
        return True

    def _compute(self, models: list[Model], headline_only: bool) -> dict[str, object]:
        vectors = {model.name: self.vectors(model) for model in models}
        kept, departures = self._usable(list(vectors.values()))

        def occurrences(words: Vocabulary, encoder: str) -> tuple[list[Array], Array]:
            lines, masks = self.mined[words.language], kept[words.language]
            found = [(vectors[encoder].of(lines[word]), mask) for word, mask in masks.items()]
            pieces = np.array([counts[mask].mean() for (_, counts), mask in found])
            return [each[mask] for (each, _), mask in found], pieces

        vocabularies = [
            Vocabulary(
                language,
                [word.lemma for word in masks],
                np.array([self.concepts.index(word.concept) for word in masks]),
                [int(mask.sum()) for mask in masks.values()],
            )
            for language, masks in kept.items()
        ]
        families = {model.name: self._family(model) for model in models}
        settings, seed = self.profile.geometry, self.profile.seed
        evidence = geometry_evidence(
            vocabularies, families, self.concepts, occurrences, settings, seed, headline_only
        )
        return {"evidence": evidence.model_dump(), "departures": departures}

    def _usable(self, vectors: list[Vectors]) -> tuple[dict[str, dict[Word, Array]], list[str]]:
        """Masks of the lines that every encoder can read, so that all read the same ones."""
        kept, departures, unreadable = {}, [], 0
        for language, words in self.mined.items():
            masks = {}
            for word, lines in words.items():
                masks[word] = np.all([each.of(lines)[1] > 0 for each in vectors], axis=0)
                unreadable += int((~masks[word]).sum())
                if not self.profile.geometry.capitalised:
                    masks[word] &= [line.form == line.form.lower() for line in lines]
            try:
                self._enough({word: int(mask.sum()) for word, mask in masks.items()})
                kept[language] = masks
            except UnavailableError as error:
                departures.append(f"{language} is left out: {error}.")
        if not kept:
            raise UnavailableError(" ".join(departures))
        if unreadable:
            departures.append(unreadable_lines(unreadable))
        return kept, departures

    def _family(self, model: Model) -> str:
        family = self.profile.encoders[model.name].family
        return family if family and self.profile.geometry.by_family else model.name

    def _enough(self, counts: dict[Word, int]) -> None:
        if short := [word.lemma for word, count in counts.items() if count < FEWEST_LINES]:
            raise UnavailableError(too_few_lines(short))

    def _leave_out(self, name: str, error: UnavailableError) -> None:
        self._reasons.append(str(error))
        self.log.depart("geometry", f"{name} is left out: {error}.")

    def _require(self, found: object, what: str) -> None:
        if not found:
            causes = "; ".join(dict.fromkeys(self._reasons))
            raise UnavailableError(f"no {what} is left: {causes}")

    def _log_lines(self, evidence: Geometry) -> None:
        for language, counts in zip(evidence.languages, evidence.lines, strict=True):
            lines = dict(zip((word.lemma for word in self.mined[language]), counts, strict=True))
            files = self.bench.library.mine(
                self.profile.geometry.corpus, self.recipe(language)
            ).files
            self.log.read(self.bench.corpus_read("geometry", language, files, lines))
