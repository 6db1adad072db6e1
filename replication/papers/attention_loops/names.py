"""What the report calls this study's measures, lines and languages.

An effect is first made under its key, which stored runs are matched by, and then renamed.
"""

from collections.abc import Iterable, Sequence
from functools import cache

from replication.corpus.words import load_word_list, word_list_files
from replication.papers.attention_loops.published import Measure
from replication.stats.effect import Effect

SHAPES = ("components (H0)", "loops (H1)")  # by homology dimension
METRICS = {"wasserstein": "Wasserstein distance", "bottleneck": "bottleneck distance"}
SUBSETS = {"all": "all lines", "matched": "lines matched for length"}
_WORDS = {"color": "colour words", "adjective": "other adjectives"}


def of_measure(measure: Measure) -> str:
    return f"{SHAPES[measure.dim]}, {METRICS[measure.metric]}"


def split(measure: Measure) -> str:
    return f"The blues' distance minus the median of other Russian pairs: {of_measure(measure)}"


def direct(measure: Measure) -> str:
    return f"Separation (S) of the two blues: {of_measure(measure)}"


def words(domain: str) -> str:
    return _WORDS.get(domain, f"{domain} words")


@cache
def language(code: str) -> str:
    """A language without a bundled word list goes by its code."""
    return load_word_list(code).name if code in word_list_files(None) else code


def languages(codes: Iterable[str]) -> str:
    return listed([language(code) for code in codes])


def listed(items: Sequence[str], joint: str = ", ") -> str:
    *others, last = items
    return f"{joint.join(others)}{joint.rstrip(', ')} and {last}" if others else last


def percent(share: float, digits: int = 0) -> str:
    # Adding 0 turns −0 into 0.
    return f"{round(100 * share, digits) + 0:.{digits}f}%".replace("-", "−")


def percent_with_interval(effect: Effect, digits: int = 0) -> str:
    if effect.estimate is None or effect.low is None or effect.high is None:
        return "an undefined share"
    estimate, low, high = (percent(x, digits) for x in (effect.estimate, effect.low, effect.high))
    return f"{estimate} [{low}, {high}]"


def percents(effects: Iterable[Effect], digits: int = 0) -> str:
    """The range of the estimates."""
    known = [each.estimate for each in effects if each.estimate is not None]
    ends = (percent(end(known), digits) for end in (min, max) if known)
    return " to ".join(dict.fromkeys(ends)) or "an undefined share"
