"""The geometry study's variants. Each is a setting of the pipeline."""

from collections.abc import Iterator

from replication.authoring import Run, Variant
from replication.papers.color_geometry.settings import GeometrySettings
from replication.papers.color_geometry.study import GeometryStudy, two_blues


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
