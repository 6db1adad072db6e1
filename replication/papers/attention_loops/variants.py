"""The topology study's variants. All are declared here, and each is a setting of the pipeline."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, product
from typing import Any

from replication.errors import UnavailableError
from replication.papers.attention_loops import names
from replication.papers.attention_loops.blues import BluesAnalysis
from replication.papers.attention_loops.effects import DOMAINS, TopologyAnalysis
from replication.papers.attention_loops.published import H1, MEASURES, Measure
from replication.papers.attention_loops.records import Contexts
from replication.papers.attention_loops.settings import CONTROL, TopologySettings
from replication.papers.attention_loops.study import TopologyStudy
from replication.stats.effect import Effect
from replication.suite.computing.run import Run
from replication.suite.computing.variants import OTHER_SAMPLES, Choice, recorded, variant
from replication.suite.evidence.records import PaperEvidence, Variant
from replication.suite.judging.case import Case

LOOPS, BLUES = "topology.h1-survives-controls", "topology.blues-dont-split"


def choices(run: Run[TopologySettings]) -> Iterator[Choice]:
    yield Choice("method", "[CLS] and [SEP] are removed", {"special_tokens": False})
    yield Choice("method", "there is no cut-off", {"cutoff": 0.0})
    yield Choice("method", "Wasserstein is of order 1, as in persim", {"wasserstein_order": 1})
    yield Choice("method", "no part of an English compound matches", {"compounds": "none"})
    for pair in combinations(run.settings.languages, 2):
        both = " and ".join(run.corpora.words(code).name for code in pair)
        yield Choice("languages", f"only {both} are compared", {"languages": pair})
    for seed in range(1, OTHER_SAMPLES + 1):
        yield Choice("sample", f"other sample and matching {seed} are used", seed=seed)


def variants(run: Run[TopologySettings]) -> list[Variant]:
    return [variant(run, choice, _claims(choice), _vary) for choice in choices(run)]


def _claims(choice: Choice) -> list[str]:
    """A choice of languages, or of English words, has no bearing on the Russian blues."""
    return [LOOPS] if {"languages", "compounds"} & choice.settings.keys() else [LOOPS, BLUES]


def _vary(run: Run[TopologySettings], choice: Choice) -> dict[str, Any]:
    study, with_blues = TopologyStudy(run), BLUES in _claims(choice)
    makers: dict[str, Callable[[], Contexts]] = {
        "color": study.headline_contexts,
        "adjective": partial(study.headline_contexts, CONTROL),
    }
    if with_blues:
        makers["blues"] = study.blues
    evidence = PaperEvidence()
    for name, make in makers.items():
        try:
            evidence.parts[name] = make()
        except UnavailableError as error:
            evidence.unavailable[name] = str(error)
    case: Case[TopologySettings] = Case(run.paper, evidence, run.profile)
    topology = TopologyAnalysis(case)
    effects: dict[str, Callable[[], Effect]] = {
        _beta_key(domain, measure, "matched"): partial(topology.beta, domain, measure, "matched")
        for domain, measure in product(DOMAINS, H1)
    }
    others = blues_effects(BluesAnalysis(case)) if with_blues else {}
    return {"effects": recorded(run, evidence.model_dump(), effects | others)}


def blues_effects(blues: BluesAnalysis) -> dict[str, Callable[[], Effect]]:
    """What the blues' rule reads, by the keys under which it is recorded."""
    tests = {"split": blues.split, "direct": blues.direct}
    return {
        f"{name}({measure})": partial(tests[name], measure)
        for measure in MEASURES
        for name in tests
    }


def _beta_key(domain: str, measure: Measure, subset: str) -> str:
    return f"beta({domain}, {measure}, {subset})"


class RecordedContexts:
    """Answers a headline rule as the analyses would. Stored evidence fixes the keys."""

    def __init__(self, variant: Variant) -> None:
        self._variant = variant

    def beta(self, domain: str, measure: Measure, subset: str) -> Effect:
        return self._variant.effect(_beta_key(domain, measure, subset))

    def split(self, measure: Measure) -> Effect:
        return self._variant.effect(f"split({measure})").called(names.split(measure))

    def direct(self, measure: Measure) -> Effect:
        return self._variant.effect(f"direct({measure})").called(names.direct(measure))
