"""The geometry study's variants. All are declared here, and each is a setting of the pipeline."""

from collections.abc import Iterator
from typing import Any

from replication.errors import UnavailableError
from replication.papers.color_geometry.effects import GridAnalysis
from replication.papers.color_geometry.published import PublishedGeometry
from replication.papers.color_geometry.records import Geometry
from replication.papers.color_geometry.settings import GeometrySettings
from replication.papers.color_geometry.study import GeometryStudy
from replication.stats.effect import Effect
from replication.suite.computing.run import Run
from replication.suite.computing.variants import OTHER_SAMPLES, Choice, recorded, variant
from replication.suite.evidence.records import Variant

CLAIMS = ["geometry.language-over-encoder", "geometry.language-prototype"]


def choices(run: Run[GeometrySettings], main: Geometry, depth: int) -> Iterator[Choice]:
    """`depth` is the deepest encoder's; the others take their layer at the same relative depth."""
    size = run.profile.robustness.layer_lines or run.settings.lines_per_word
    for layer in range(depth + 1):
        label = f"each encoder is read at relative depth {layer} of {depth} ({size} lines a word)"
        yield Choice("layer", label, {"depth": layer / depth, "lines_per_word": size})
    yield Choice("method", "only the first subword is used", {"pooling": "first"})
    yield Choice("method", "vectors are not centred", {"centring": "none"})
    for blue in ("first", "second"):
        label = f"a language with two words for blue keeps only the {blue}"
        yield Choice("method", label, {"blue": blue})
    yield Choice("method", "XLM-R base and large count as one", {"by_family": True})
    yield Choice("method", "capitalised targets are dropped", {"capitalised": False})
    for setting, names in (("languages", main.languages), ("encoders", main.encoders)):
        for name in names:
            others = tuple(each for each in names if each != name)
            called = run.corpora.words(name).name if setting == "languages" else name
            yield Choice("left out", f"{called} is left out", {setting: others})
    size = run.profile.robustness.sample_lines or run.settings.lines_per_word
    for seed in range(1, OTHER_SAMPLES + 1):
        label = f"other sample {seed} is used ({size} lines a word)"
        yield Choice("sample", label, {"lines_per_word": size}, seed)


def variants(run: Run[GeometrySettings]) -> list[Variant]:
    main = run.shared(GeometryStudy)
    whole, depth = main.evidence(), max(encoder.layers for encoder in main.encoders())

    def vary(other: Run[GeometrySettings], choice: Choice) -> dict[str, Any]:
        study, settings = GeometryStudy(other, choice.group == "layer"), other.settings
        if not (settings.languages and settings.encoders):
            raise UnavailableError("nothing would be left")
        if choice.seed and set(study.lines) == set(main.lines):
            raise UnavailableError("the corpus has no other lines")
        data = study.evidence(headline_only=True)
        if "by_family" in choice.settings and len(set(data.families)) == len(data.encoders):
            raise UnavailableError("no two encoders are of one family")
        if lost := set(whole.languages) & set(settings.languages) - set(data.languages):
            raise UnavailableError(f"too few lines are left in {', '.join(sorted(lost))}")
        analysis = GridAnalysis(data, other.seed, other.profile.permutations)
        effects = {
            "advantage()": analysis.advantage,
            "same_language()": analysis.same_language,
            "language_accuracy()": analysis.language_accuracy,
            "accuracy_lead()": analysis.accuracy_lead,
        }
        context = {"cells": data.cells, "families": data.families}
        return {"effects": recorded(other, data.model_dump(), effects), "context": context}

    return [variant(run, choice, CLAIMS, vary) for choice in choices(run, whole, depth)]


class RecordedGrid:
    """Answers a headline rule as `GeometryAnalysis` would. Stored evidence fixes the keys."""

    def __init__(self, variant: Variant) -> None:
        self._variant = variant

    @property
    def published(self) -> PublishedGeometry:
        context = self._variant.context
        return PublishedGeometry(context["cells"], context["families"], 0)

    def advantage(self) -> Effect:
        return self._variant.effect("advantage()")

    def same_language(self) -> Effect:
        return self._variant.effect("same_language()")

    def language_accuracy(self) -> Effect:
        return self._variant.effect("language_accuracy()")

    def accuracy_lead(self) -> Effect:
        return self._variant.effect("accuracy_lead()")
