"""The geometry study's variants. Each is a setting of the pipeline."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from replication._storage.cache import digest
from replication._terminal import say
from replication.authoring import Part, Run, Variant
from replication.claims.geometry.study import GeometrySettings
from replication.corpus.kwic import Line
from replication.corpus.lines import Lines, WordLabel, unreadable_lines
from replication.encoders.settings import Pooling
from replication.encoders.vectors import Vectors
from replication.errors import InputError, UnavailableError
from replication.rsa import Method
from replication.rsa.analysis import Geometry, smallest_p
from replication.rsa.grid import Grid
from replication.rsa.sample import GridSample
from replication.stats.effect import ALPHA
from replication.suite.paper import VARIANTS

if TYPE_CHECKING:
    from replication.encoders.encoder import Encoder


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
        found, reasons, lines = [], [], self.lines  # missing text is no encoder's fault
        for name in self.settings.encoders:
            try:
                encoder = self.run.encoder(name)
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
    def sample(self) -> GridSample:
        lines = self.lines
        readers = [self.vectors(encoder, lines) for encoder in self.encoders]
        sample = GridSample(self.analysed(lines), readers, self.method)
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
)


def variants(run: Run[GeometrySettings]) -> Iterator[Variant]:
    """A choice that cannot arise in this run is no variant of it."""
    study, sizes = run.shared(GeometryStudy), run.profile.robustness
    depth = max(x.layers for x in study.encoders)
    size = sizes.layer_lines or run.settings.lines_per_word
    for layer in range(depth + 1):  # of the deepest encoder; the others are read as deep
        label = f"each encoder is read at relative depth {layer} of {depth} ({size} lines a word)"
        settings = {
            "depth": layer / depth,
            "lines_per_word": min(size, run.settings.lines_per_word),
        }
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
            called = run.corpora.words(name).name if setting == "languages" else name
            others = {setting: tuple(each for each in names if each != name)}
            yield Variant(f"without.{name}", f"{called} is left out", others, "left out")
    size = sizes.sample_lines or run.settings.lines_per_word
    for seed in range(1, sizes.samples + 1):
        label = f"other sample {seed} is used ({size} lines a word)"
        yield Variant(f"sample.{seed}", label, {"lines_per_word": size}, "sample", seed)
