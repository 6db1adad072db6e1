"""Computing the geometry paper's evidence: mine lines, embed their targets, and build the RDMs.

The result is a grid with one RDM for each language and encoder. `variants` lists the robustness
checks, each of which is the same pipeline with one setting changed.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import replication as rp
from replication._storage.cache import digest
from replication._terminal import say
from replication.authoring import Part, Run, Variant
from replication.claims.geometry import PAPER
from replication.claims.geometry.study import GeometrySettings
from replication.corpus.kwic import Line
from replication.corpus.lines import WordLabel, unreadable_lines
from replication.corpus.words import MIN_CONCEPTS
from replication.encoders.settings import Pooling
from replication.rsa import Method
from replication.rsa.analysis import Grid, smallest_p
from replication.rsa.cells import Geometry
from replication.rsa.sample import GridSample
from replication.stats.effect import ALPHA
from replication.suite.paper import VARIANTS

GeometryRun = Run[GeometrySettings]


class GeometryStudy:
    """The pipeline's stages for one run, each computed when it is first needed."""

    def __init__(self, run: GeometryRun) -> None:
        self.run, self.settings = run, run.settings
        self.method = Method(**run.settings.model_dump(include={*Method._fields}), seed=run.seed)

    @cached_property
    def concepts(self) -> dict[str, list[str]]:
        """Every listed concept, with the languages whose word list lacks it."""
        main = self.run.main
        if main and main.settings.domain == self.settings.domain:
            return main.shared(GeometryStudy).concepts  # a variant changes one thing only
        codes = filter(self.run.has_text, self.settings.languages)
        lists = [self.run.corpora.words(code) for code in codes]
        listed = [(x.name, x.domains.get(self.settings.domain, {})) for x in lists]
        every = dict.fromkeys(concept for _, own in listed for concept in own)
        return {concept: [name for name, own in listed if concept not in own] for concept in every}

    def check(self) -> None:
        """Refuse bad settings, and warn of a grid too small to test, before any work is done."""
        settings, shared = self.settings, [x for x, lack in self.concepts.items() if not lack]
        if self.concepts and len(shared) < MIN_CONCEPTS:
            raise rp.InputError(
                f"the word lists share {len(shared)} {settings.domain} concept(s) {shared}; give "
                f"them at least {MIN_CONCEPTS} under the same names, or leave a language out."
            )
        self.run.check_encoders("other_encoders", settings.other_encoders)
        languages = sum(map(self.run.has_text, settings.languages))
        if (least := smallest_p(languages, len(settings.encoders))) > ALPHA:
            say(
                f"geometry: {languages} language(s) by {len(settings.encoders)} encoder(s) cannot "
                f"give a p below {least:.2g}, so its headline claims will be NOT RUN. They need "
                "four languages by two encoders, or three by three."
            )

    @cached_property
    def lines(self) -> rp.Lines:
        return self.mine(self.run.languages_with_text())

    def mine(self, languages: Iterable[str], corpus: str = "corpus") -> rp.Lines:
        """The lines of the concepts that every word list has."""
        lines = self.run.mine(list(languages), corpus=corpus, record=False)
        for lacking in dict.fromkeys(tuple(x) for x in self.concepts.values() if x):
            names = ", ".join(f"“{x}”" for x, own in self.concepts.items() if tuple(own) == lacking)
            self.run.depart(f"Left out everywhere, as not listed in {', '.join(lacking)}: {names}.")
        lines = lines.of_words(lambda word: not self.concepts.get(word.concept))
        if (blue := self.settings.blue) != "both":
            unwanted = [pair[blue == "first"] for pair in two_blues(lines)]
            lines = lines.of_words(lambda word: word not in unwanted)
        return lines.rewritten(Line.with_punctuation) if self.settings.punctuation else lines

    def analysed(self, lines: rp.Lines) -> rp.Lines:
        """Without capitalised targets, if the settings drop them."""
        keep = [self.settings.capitalised or line.form == line.form.lower() for line in lines]
        return lines.keeping(keep)

    def vectors(
        self, encoder: "rp.Encoder", lines: rp.Lines, every_layer: bool = False
    ) -> rp.Vectors:
        """At the settings' layer and pooling. With `every_layer`, all layers go in the cache."""
        settings, layer = self.settings, encoder.layer
        if settings.depth is not None:
            layer = int(settings.depth * encoder.layers + 0.5)
        # The variants' vectors come free with this pass.
        also: list[tuple[int, Pooling]] = [(layer, "first")] if VARIANTS in self.run.parts else []
        if every_layer:
            layer = encoder.layers
            also += [(k, settings.pooling) for k in range(encoder.layers)]
        return encoder.vectors(
            lines, layer, pooling=settings.pooling, max_tokens=settings.max_tokens, also=also
        )

    @cached_property
    def encoders(self) -> "list[rp.Encoder]":
        """Those that can be had, with their vectors in the cache."""
        found, reasons, lines = [], [], self.lines  # missing text is no encoder's fault
        for name in self.settings.encoders:
            try:
                encoder = self.run.encoder(name)
                if VARIANTS in self.run.parts:
                    size = self.run.profile.robustness.layer_lines or self.settings.lines_per_word
                    self.vectors(encoder, lines.first(size), every_layer=True).compute()
                self.vectors(encoder, lines).compute()
                found.append(encoder)
            except rp.UnavailableError as error:
                self.run.workspace.lose_encoder(name, str(error))
                self.run.depart(f"{name} is left out: {error}.")
                reasons.append(str(error))
        if not found:
            raise rp.UnavailableError(f"no encoder is left: {'; '.join(dict.fromkeys(reasons))}")
        return found

    @cached_property
    def sample(self) -> GridSample:
        """The lines that every encoder can read, with their vectors."""
        lines = self.lines
        vectors = [self.vectors(encoder, lines) for encoder in self.encoders]
        sample = GridSample(self.analysed(lines), vectors, self.method)
        for told in [unreadable_lines(sample.unread)] * bool(sample.unread) + sample.left_out:
            self.run.depart(told)
        self.run.record(rp.Lines({word: sample.used(word) for word in sample.rows}, lines.files))
        return sample

    @cached_property
    def grid(self) -> Grid:
        data = self._cached("headline", self._headline)
        return Grid(data, self.run.seed, self.run.profile.permutations, self.sample)

    def evidence(self) -> Geometry:
        """What a run stores. A variant needs only the headline's RDMs."""
        grid, main = self.grid, self.run.main
        if main is None:
            return self._cached("complete", lambda: self.sample.completed(grid.data))
        usual = set(main.shared(GeometryStudy).sample.languages) & set(self.settings.languages)
        if lost := usual - set(grid.data.languages):
            raise rp.UnavailableError(f"too few lines are left in {', '.join(sorted(lost))}")
        return grid.data

    def family(self, encoder: "rp.Encoder") -> str:
        return self.run.profile.encoders[encoder.name].family or encoder.name

    def _headline(self) -> Geometry:
        return self.sample.headline([*map(self.family, self.encoders)] * self.settings.by_family)

    def _cached(self, stage: str, compute: Callable[[], Geometry]) -> Geometry:
        lines = digest([(word.model_dump(), x) for word, x in self.sample.lines.by_word.items()])
        models = [(x.name, x.model.identity, x.layer, self.family(x)) for x in self.encoders]
        settings = self.settings.model_dump(include={"depth", "pooling", "max_tokens", "by_family"})
        entry = self.run.entry("grid", stage, lines, models, settings, self.method)
        return Geometry(**self.run.cache.once(entry, lambda: compute().model_dump()))


def two_blues(lines: rp.Lines) -> list[list[WordLabel]]:
    """The pair of words of each language that divides blue, as Russian does."""
    blues = [word for word in lines.words if word.concept == "blue"]
    by_language = [[word for word in blues if word.language == x] for x in lines.languages]
    return [pair for pair in by_language if len(pair) == 2]


PART = Part("grid", Geometry, lambda run: run.shared(GeometryStudy).evidence())


def variants(run: GeometryRun) -> Iterator[Variant]:
    """The robustness checks. A choice that cannot arise in this run is no variant of it."""
    study, sizes = run.shared(GeometryStudy), run.profile.robustness
    depth, most = max(x.layers for x in study.encoders), run.settings.lines_per_word
    size = min(sizes.layer_lines or most, most)
    for layer in range(depth + 1):  # of the deepest encoder; the others are read as deep
        label = f"each encoder is read at relative depth {layer} of {depth} ({size} lines a word)"
        settings = {"depth": layer / depth, "lines_per_word": size}
        yield Variant(f"layer.{layer}", label, settings, "layer")
    yield Variant("first-piece", "only the first subword is used", {"pooling": "first"})
    yield Variant("uncentred", "vectors are not centred", {"centring": "none"})
    for blue in ("first", "second") if two_blues(study.lines) else ():
        label = f"a language with two words for blue keeps only the {blue}"
        yield Variant(f"{blue}-blue", label, {"blue": blue})
    if len(set(map(study.family, study.encoders))) < len(study.encoders):
        label = "encoders of one family, such as the two XLM-Rs, count as one"
        yield Variant("by-family", label, {"by_family": True})
    yield Variant("lower-case", "capitalised targets are dropped", {"capitalised": False})
    data = study.grid.data
    for setting, names in (("languages", data.languages), ("encoders", data.encoders)):
        for name in names if len(names) > 2 else ():
            called = run.corpora.words(name).name if setting == "languages" else PAPER.called(name)
            others = {setting: tuple(each for each in names if each != name)}
            yield Variant(f"without.{name}", f"{called} is left out", others, "left out")
    size = sizes.sample_lines or most
    for seed in range(1, sizes.samples + 1):
        label = f"other sample {seed} is used ({size} lines a word)"
        yield Variant(f"sample.{seed}", label, {"lines_per_word": size}, "sample", seed)
