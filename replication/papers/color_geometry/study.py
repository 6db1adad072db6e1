"""The geometry study: lines, then vectors, then RDMs."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from replication._storage.cache import digest
from replication._terminal.progress import say
from replication.authoring import Part, Run
from replication.corpus.kwic import Line
from replication.encoders.settings import Pooling
from replication.errors import InputError, UnavailableError
from replication.geometry.analysis import smallest_p
from replication.geometry.records import Geometry
from replication.geometry.settings import Method
from replication.interface.grids import Grid
from replication.interface.labels import WordLabel, unreadable_lines
from replication.interface.lines import Lines
from replication.interface.sample import Sample
from replication.interface.vectors import Vectors
from replication.papers.color_geometry.settings import GeometrySettings
from replication.stats.effect import ALPHA
from replication.suite.paper import VARIANTS

if TYPE_CHECKING:
    from replication.interface.encoder import Encoder


class GeometryStudy:
    def __init__(self, run: Run[GeometrySettings]) -> None:
        self.run, self.settings = run, run.settings
        self.method = Method(**run.settings.model_dump(include={*Method._fields}), seed=run.seed)

    @cached_property
    def concepts(self) -> list[str]:
        lists = {
            x: self.run.corpora.words(x).words(self.settings.domain)
            for x in self.settings.languages
        }
        (first, concepts), *others = ((x, [w.concept for w in own]) for x, own in lists.items())
        for code, own in others:
            if odd := set(concepts) ^ set(own):
                raise InputError(
                    f"{first}.toml and {code}.toml: only one has the concept {min(odd)!r}. "
                    "Give every word list the same concepts."
                )
        return list(dict.fromkeys(concepts))

    def check(self) -> None:
        _, settings = self.concepts, self.settings
        self.run.check_encoders("other_encoders", settings.other_encoders)
        languages = sum(map(self.run.has_text, settings.languages))
        if (least := smallest_p(languages, len(settings.encoders))) > ALPHA:
            say(
                f"geometry: {languages} language(s) by {len(settings.encoders)} encoder(s) cannot "
                f"give a p below {least:.2g}, so its headline claims will be NOT RUN. They need "
                "four languages by two encoders, or three by three."
            )

    @cached_property
    def lines(self) -> Lines:
        return self.mine(self.run.languages_with_text())

    def mine(self, languages: Iterable[str], corpus: str = "corpus") -> Lines:
        lines = self.run.mine(list(languages), corpus=corpus, record=False)
        if (blue := self.settings.blue) != "both":
            unwanted = [pair[blue == "first"] for pair in two_blues(lines)]
            lines = lines.of_words(lambda word: word not in unwanted)
        return lines.rewritten(Line.with_punctuation) if self.settings.punctuation else lines

    def analysed(self, lines: Lines) -> Lines:
        keep = [self.settings.capitalised or line.form == line.form.lower() for line in lines]
        return lines.keeping(keep)

    def vectors(self, encoder: "Encoder", lines: Lines, every_layer: bool = False) -> Vectors:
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
    def encoders(self) -> "list[Encoder]":
        """Those that can be had, with their vectors in the cache."""
        found, reasons = [], []
        for name in self.settings.encoders:
            try:
                encoder, lines = self.run.encoder(name), self.lines
                if VARIANTS in self.run.parts:
                    size = self.run.profile.robustness.layer_lines or self.settings.lines_per_word
                    self.vectors(encoder, lines.first(size), every_layer=True).compute()
                self.vectors(encoder, lines).compute()
                found.append(encoder)
            except UnavailableError as error:
                self.run.workspace.lose_encoder(name, str(error))
                self.run.depart(f"{name} is left out: {error}.")
                reasons.append(str(error))
        if not found:
            raise UnavailableError(f"no encoder is left: {'; '.join(dict.fromkeys(reasons))}")
        return found

    @cached_property
    def sample(self) -> Sample:
        lines = self.lines
        readers = [self.vectors(encoder, lines) for encoder in self.encoders]
        sample = Sample(self.analysed(lines), readers, self.method)
        for told in [unreadable_lines(sample.unread)] * bool(sample.unread) + sample.left_out:
            self.run.depart(told)
        self.run.record(Lines({word: sample.used(word) for word in sample.rows}, lines.files))
        return sample

    @cached_property
    def grid(self) -> Grid:
        return Grid(
            self._cached("headline", self._headline), self.sample, self.run.profile.permutations
        )

    def evidence(self) -> Geometry:
        grid, main = self.grid, self.run.main
        if main is None:
            return self._cached("complete", lambda: grid.complete)
        usual = set(main.shared(GeometryStudy).sample.languages) & set(self.settings.languages)
        if lost := usual - set(grid.data.languages):
            raise UnavailableError(f"too few lines are left in {', '.join(sorted(lost))}")
        return grid.data

    def remaining(self) -> tuple[bool, str]:
        encoders = map(self.run.encoder, self.settings.encoders)
        left = {x.name: self.vectors(x, self.lines).lines_to_encode() for x in encoders}
        counts = ", ".join(f"{count:,} in {name}" for name, count in left.items())
        return not any(left.values()), f"of {len(self.lines):,} lines, still to encode: {counts}"

    def family(self, encoder: "Encoder") -> str:
        return self.run.profile.encoders[encoder.name].family or encoder.name

    def _headline(self) -> Geometry:
        return self.sample.headline([*map(self.family, self.encoders)] * self.settings.by_family)

    def _cached(self, stage: str, compute: Callable[[], Geometry]) -> Geometry:
        lines = digest([(word.model_dump(), x) for word, x in self.sample.lines.by_word.items()])
        models = [(x.name, x.model.identity, x.layer, self.family(x)) for x in self.encoders]
        settings = self.settings.model_dump(include={"depth", "pooling", "max_tokens", "by_family"})
        entry = self.run.entry("grid", stage, lines, models, settings, self.method)
        return Geometry(**self.run.cache.once(entry, lambda: compute().model_dump()))


def two_blues(lines: Lines) -> list[list[WordLabel]]:
    blues = [
        [w for w in lines.by_word if (w.language, w.concept) == (x, "blue")]
        for x in lines.languages
    ]
    return [pair for pair in blues if len(pair) == 2]


PART = Part(
    "grid",
    Geometry,
    lambda run: run.shared(GeometryStudy).evidence(),
    remaining=lambda run: run.shared(GeometryStudy).remaining(),
)
