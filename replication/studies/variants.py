"""The robustness variants: all are declared here, and each is a setting of the one pipeline."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from typing import Any

from replication import __version__
from replication._storage.cache import fingerprint
from replication._terminal.progress import say
from replication.analysis import recorded
from replication.analysis.blues import BluesAnalysis
from replication.analysis.geometry import GeometryAnalysis
from replication.analysis.topology import TopologyAnalysis
from replication.errors import UnavailableError
from replication.evidence.parts import Contexts, Control, Evidence, Geometry, Variant
from replication.evidence.provenance import Provenance, StudyName
from replication.settings import Profile
from replication.studies.geometry import GeometryStudy
from replication.studies.topology import DOMAINS, TopologyStudy
from replication.studies.workbench import Log, Workbench

OTHER_SAMPLES = 5


@dataclass(frozen=True)
class Choice:
    group: str
    label: str  # completes "it does not hold when …"
    settings: dict[str, Any] = field(default_factory=dict)
    seed: int = 0  # added to the run's

    def apply(self, profile: Profile, study: StudyName) -> Profile:
        changed = getattr(profile, study).model_copy(update=self.settings)
        return profile.model_copy(update={study: changed, "seed": profile.seed + self.seed})


def geometry_choices(profile: Profile, main: Geometry, depth: int) -> Iterator[Choice]:
    """`depth` is the deepest encoder's; the others take their layer at the same relative depth."""
    size = profile.robustness.layer_lines or profile.geometry.lines_per_word
    for layer in range(depth + 1):
        label = f"the layer is {layer} of {depth} ({size} lines a word)"
        yield Choice("layer", label, {"depth": layer / depth, "lines_per_word": size})
    yield Choice("method", "only the first subword is used", {"pooling": "first"})
    yield Choice("method", "vectors are not centred", {"centring": "none"})
    yield Choice("method", "the first blue stands alone", {"blue": "first"})
    yield Choice("method", "the second blue stands alone", {"blue": "second"})
    yield Choice("method", "XLM-R base and large count as one", {"by_family": True})
    yield Choice("method", "capitalised targets are dropped", {"capitalised": False})
    for setting, names in (("languages", main.languages), ("encoders", main.encoders)):
        for name in names:
            others = tuple(each for each in names if each != name)
            yield Choice("left out", f"{name} is left out", {setting: others})
    size = profile.robustness.sample_lines or profile.geometry.lines_per_word
    for seed in range(1, OTHER_SAMPLES + 1):
        label = f"other sample {seed} is used ({size} lines a word)"
        yield Choice("sample", label, {"lines_per_word": size}, seed)


def topology_choices(profile: Profile) -> Iterator[Choice]:
    yield Choice("method", "[CLS] and [SEP] are removed", {"special_tokens": False})
    yield Choice("method", "there is no cut-off", {"cutoff": 0.0})
    yield Choice("method", "Wasserstein is of order 1, as in persim", {"wasserstein_order": 1})
    for pair in combinations(profile.topology.languages, 2):
        yield Choice("languages", f"only {' and '.join(pair)} are compared", {"languages": pair})
    for seed in range(1, OTHER_SAMPLES + 1):
        yield Choice("sample", f"other sample and matching {seed} are used", seed=seed)


def geometry_variants(main: GeometryStudy) -> list[Variant]:
    whole = main.evidence()
    depth = max(model.checkpoint.layers for model in main.models())

    def vary(choice: Choice) -> dict[str, Any]:
        profile = choice.apply(main.profile, "geometry")
        study = GeometryStudy(main.bench, profile, Log(), for_variants=choice.group == "layer")
        if choice.seed and _texts(study) == _texts(main):
            raise UnavailableError("the corpus has no other lines")
        if not (profile.geometry.languages and profile.geometry.encoders):
            raise UnavailableError("nothing would be left")
        data = study.evidence(headline_only=True)
        if "by_family" in choice.settings and len(set(data.families)) == len(data.encoders):
            raise UnavailableError("no two encoders are of one family")
        lost = set(whole.languages) & set(profile.geometry.languages) - set(data.languages)
        if lost:
            raise UnavailableError(f"too few lines are left in {', '.join(sorted(lost))}")
        effects = _effects(
            main.bench,
            (data.model_dump(), profile.seed, profile.permutations),
            lambda: recorded.record(GeometryAnalysis(data, profile), recorded.GEOMETRY_CALLS),
        )
        return {"cells": data.cells, "families": data.families, "effects": effects}

    choices = geometry_choices(main.profile, whole, depth)
    return [_variant(choice, vary, recorded.GEOMETRY_CALLS) for choice in choices]


def topology_variants(main: TopologyStudy) -> list[Variant]:
    def calls(choice: Choice) -> list[recorded.Call]:
        """A choice among languages has no bearing on the blues, which are all Russian."""
        return recorded.LANGUAGE_CALLS + (
            [] if choice.group == "languages" else recorded.BLUES_CALLS
        )

    def vary(choice: Choice) -> dict[str, Any]:
        profile = choice.apply(main.profile, "topology")
        study, with_blues = TopologyStudy(main.bench, profile, Log()), choice.group != "languages"
        makers: dict[str, Callable[[], Contexts]] = {
            domain: partial(study.contexts, domain, headline_only=True) for domain in DOMAINS
        }
        if with_blues:
            makers["blues"] = study.blues
        parts: dict[str, Any] = {"unavailable": {}}
        for name, make in makers.items():
            try:
                parts[name] = make()
            except UnavailableError as error:
                parts["unavailable"][name] = str(error)
        provenance = Provenance.model_construct(version=__version__, settings=profile)
        evidence = Evidence(provenance=provenance, **parts)

        def analyse() -> dict[str, Any]:
            effects = recorded.record(TopologyAnalysis(evidence), recorded.LANGUAGE_CALLS)
            if with_blues:
                effects |= recorded.record(BluesAnalysis(evidence), recorded.BLUES_CALLS)
            return effects

        return {"effects": _effects(main.bench, evidence.model_dump(), analyse)}

    return [_variant(choice, vary, calls(choice)) for choice in topology_choices(main.profile)]


def geometry_control(main: GeometryStudy) -> Control:
    """Colour and adjectives on the same languages, with the same number of lines a word."""
    profile, words = main.profile, main.bench.library.words
    languages = tuple(code for code in main.mined if words(code).adjective)
    size = profile.robustness.control_lines or profile.geometry.lines_per_word

    def study(domain: Any, codes: tuple[str, ...]) -> Geometry:
        if len(codes) < 2:
            raise UnavailableError("it needs two languages with control adjectives")
        choice = Choice("", "", {"languages": codes, "lines_per_word": size})
        return GeometryStudy(main.bench, choice.apply(profile, "geometry"), Log(), domain).evidence(
            True
        )

    adjective = study("adjective", languages)
    return Control(color=study("color", tuple(adjective.languages)), adjective=adjective)


def _variant(
    choice: Choice, vary: Callable[[Choice], dict[str, Any]], calls: list[recorded.Call]
) -> Variant:
    say(f"variant: {choice.label}")
    try:
        found = vary(choice)
    except UnavailableError as error:
        found = {"effects": {recorded.key(call): str(error) for call in calls}}
    return Variant(group=choice.group, label=choice.label, **found)


def _effects(bench: Workbench, inputs: object, analyse: Callable[[], dict[str, Any]]) -> Any:
    def compute() -> dict[str, Any]:
        return {k: v if isinstance(v, str) else v.model_dump() for k, v in analyse().items()}

    return bench.cache.once(bench.cache.entry("effects", fingerprint(inputs)), compute)


def _texts(study: GeometryStudy) -> list[set[str]]:
    return [{x.text for x in lines} for words in study.mined.values() for lines in words.values()]
