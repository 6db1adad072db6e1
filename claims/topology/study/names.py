"""What the report calls this study's measures, lines and languages.

An effect is first made under its key, which stored runs are matched by, and then renamed.
"""

from collections.abc import Iterable

from replication.claims.topology.study.published import Measure
from replication.corpus.words import language_name
from replication.stats.effect import Effect
from replication.suite.wording import listed

SHAPES = ("components (H0)", "loops (H1)")  # by homology dimension
METRICS = {"wasserstein": "Wasserstein distance", "bottleneck": "bottleneck distance"}
SUBSETS = {"all": "all lines", "matched": "lines matched for length"}
_WORDS = {"color": "colour words", "adjective": "other adjectives"}


def of_measure(measure: Measure) -> str:
    return f"{SHAPES[measure.dim]}, {METRICS[measure.metric]}"


def called(effect: Effect, what: str, measure: Measure) -> Effect:
    return effect.called(f"{what}: {of_measure(measure)}")


def words(domain: str) -> str:
    return _WORDS.get(domain, f"{domain} words")


def languages(codes: Iterable[str]) -> str:
    return listed([language_name(code) for code in codes])
