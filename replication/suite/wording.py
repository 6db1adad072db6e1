"""Numbers, verdicts and the sentences that are made from a run, as every output words them.

Numbers follow the papers: no leading zero, and a true minus sign. No sentence here states a result.
"""

import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal, localcontext

from replication._terminal import plain
from replication.stats.effect import ALPHA, Effect
from replication.suite.schema import Measured, PaperNote, Report, Result, VariantResult

NONE = "–"
SYMBOLS = {"PASS": "✓", "YES": "✓", "FAIL": "✗", "NO": "✗", "INCONCLUSIVE": "?", "UNCLEAR": "?"}
SYMBOLS |= {"NOT RUN": "○", "ERROR": "!"}
MODEL_WRITTEN = (
    "The text is model-written. Verdicts on it describe that sample only, not the papers."
)
NO_VERDICT = ("NOT RUN", "ERROR")
_FEW_LANGUAGES = 6  # up to this many are named in a sentence


def number(value: float | None) -> str:
    if value is None:
        return NONE
    return _bare(_rounded(value, _places(value))) if value else "0"


def bound(value: float | None) -> str:
    """A floor or a bound, without zeros that would suggest that it was measured."""
    text = number(value)
    return text.rstrip("0").removesuffix(".") or "0" if "." in text else text


def p_value(p: float | None) -> str:
    if p is None:
        return NONE
    # Two digits would make a p just above the level look significant.
    return _bare(f"{p:.3g}" if ALPHA < p < ALPHA + 0.001 else f"{p:.2g}")


def z_value(z: float | None) -> str:
    return NONE if z is None else _rounded(z, 1)


def _places(value: float) -> int:
    size = abs(value)
    return 4 if size < 0.05 else 3 if size < 1 else 2 if size < 10 else 1


def _rounded(value: float, places: int) -> str:
    """As by hand: a half rounds away from zero, whatever its binary form, and zero has no sign."""
    with localcontext(rounding=ROUND_HALF_UP):
        return f"{Decimal(str(value)):z.{places}f}".replace("-", "−")


def _bare(text: str) -> str:
    """Without the leading zero, as the papers write."""
    return re.sub(r"^(−?)0\.", r"\1.", text)


def span(effects: Sequence[Effect]) -> str:
    """One effect's estimate and interval, or the range of several."""
    found = [each.estimate for each in effects if each.estimate is not None]
    if not found or len(found) < len(effects):
        return "undefined"
    ends = [end for each in effects for end in (each.low, each.high) if end is not None]
    if not ends:  # whole numbers with no interval are counts
        return _range([*found], bound if all(x % 1 == 0 for x in found) else number)
    return f"{estimates(effects)} [{_end(min(ends), min(found))}, {_end(max(ends), max(found))}]"


def _end(end: float, estimate: float) -> str:
    """To the estimate's places, unless that would hide on which side of zero the end lies."""
    places = _places(estimate)
    return _bare(_rounded(end, places)) if abs(end) >= 10**-places else number(end)


def estimates(effects: Iterable[Effect]) -> str:
    return _range([effect.estimate for effect in effects], number)


def zs(effects: Iterable[Effect]) -> str:
    return _range([effect.z for effect in effects], z_value)


def ps(effects: Iterable[Effect]) -> str:
    return _range([effect.p for effect in effects], p_value)


def _range(values: list[float | None], word: Callable[[float], str]) -> str:
    known = [value for value in values if value is not None]
    return " to ".join(dict.fromkeys(map(word, (min(known), max(known))))) if known else NONE


def alike(effect: Effect, largest: float, unit: str = "", negated: bool = False) -> str:
    """An estimate and its interval, to the places of the `largest` in its table.

    With a `unit` it is in hundredths, such as "62.1% [60.3, 63.9]".
    """
    if effect.estimate is None:
        return "undefined"
    scale = (100 if unit else 1) * (-1 if negated else 1)
    ends = sorted(scale * end for end in (effect.low, effect.high) if end is not None)
    if unit:
        value, *told = (_rounded(x, 1) for x in (scale * effect.estimate, *ends))
    else:
        value = _bare(_rounded(scale * effect.estimate, _places(largest)))
        told = [_end(end, largest) for end in ends]
    return value + unit + f" [{', '.join(told)}]" * bool(told)


def given(value: float, places: int = 4) -> str:
    """With the digits that it was given: 1.8 is not 1.80. One that we derived is rounded."""
    if abs(round(value, places) - value) > 1e-12:
        return number(value)
    return _bare(_rounded(value, places)).rstrip("0").removesuffix(".") or "0"


def published(effect: Measured) -> str:
    """What the paper gives, and never what we recomputed from it."""
    value = effect.published if effect.published_whole_grid is None else effect.published_whole_grid
    found = [] if value is None else [given(value)]
    if effect.published_range:
        found.append(" to ".join(dict.fromkeys(map(given, effect.published_range))))
    if effect.published_z is not None:
        found.append(f"z {given(effect.published_z, 2)}")
    if effect.published_p is not None:
        found.append(f"p {given(effect.published_p)}")
    return ", ".join(found) or NONE


def recomputed(effect: Measured) -> str:
    return NONE if effect.published_whole_grid is None else number(effect.published)


def size(effect: Measured) -> str:
    """How ours compares with what was published, if anything was."""
    return effect.size or (NONE if published(effect) == NONE else "not comparable")


def tested(effect: Measured) -> str:
    """Its p, and the corrected one if there is one."""
    holm = "" if effect.p_holm is None else f" (Holm {p_value(effect.p_holm)})"
    return p_value(effect.p) + holm


def judged(part: Measured | None) -> str:
    """The numbers that its rule looks at."""
    by_test = part and part.p is not None and part.kind != "within"
    return span([part]) + f", p {tested(part)}" * bool(by_test) if part else NONE


def disagree(effect: Measured) -> bool:
    """Whether its interval and its p would give different answers to "is it zero?"."""
    if effect.p is None or effect.low is None or effect.high is None:
        return False
    significant = (effect.p if effect.p_holm is None else effect.p_holm) <= ALPHA
    return significant == (effect.low <= 0 <= effect.high)


def verdict(name: str | None) -> str:
    return f"{SYMBOLS[name]} {name}" if name else NONE


def outcome(result: Result) -> str:
    """The verdict, which on model-written text says nothing of the paper."""
    return verdict(result.verdict) + " (this sample only)" * result.model_written


def statement(result: Result) -> str:
    return result.plain or result.statement


def why(judged: Result | VariantResult) -> str:
    """Its reason as a sentence. Without a verdict, the reason is an error's message."""
    opening = {"NOT RUN": "It could not run: ", "ERROR": "It crashed, which is no verdict: "}
    return f"{opening.get(judged.verdict, '')}{judged.reason.removesuffix('.')}."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(items: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def tally(results: Iterable[Result | VariantResult]) -> str:
    counts = Counter(str(result.verdict) for result in results)
    return ", ".join(f"{counts[name]} {name}" for name in SYMBOLS if counts[name])


def totals(report: Report) -> str:
    """The claims' tally. Those that restate another's effect are no further confirmations."""
    if not report.claims:
        return "No claim was judged."
    count = sum(claim.follows in report.by_id for claim in report.claims)
    restated = f" Of these, {count} restate{'s' * (count == 1)} another." * bool(count)
    return f"{counted(len(report.claims), 'claim')}: {tally(report.claims)}.{restated}"


def notices(report: Report) -> list[str]:
    """What a reader must know before any verdict."""
    told = [MODEL_WRITTEN] * report.model_written
    for name, reason in report.provenance.missing_encoders.items():
        told.append(f"No verdict covers the missing encoder {name}: {reason.removesuffix('.')}.")
    if report.unjudged:
        told.append(f"Not judged, as their paper is not installed: {', '.join(report.unjudged)}.")
    return told


def exceptions(variants: Iterable[VariantResult]) -> list[str]:
    return [f"When {each.label}: {why(each)}" for each in variants if each.verdict != "PASS"]


def studies(report: Report) -> list[str]:
    return list(dict.fromkeys([*report.papers, *(result.study for result in report.results)]))


def main_text(paper: PaperNote) -> str:
    """What the run read, with which encoders, and how much of the paper's set-up that is."""
    if "corpus" not in paper.texts:
        return ""
    few = len(paper.languages) <= _FEW_LANGUAGES
    languages = listed(paper.languages) if few else f"{len(paper.languages)} languages"
    ran = f", and ran {listed(paper.encoders)} on {languages}" * bool(paper.encoders and languages)
    scope = f" ({paper.scope.removesuffix('.')})" * bool(paper.scope)
    return f"We used {paper.texts['corpus']}{ran}{scope}."


def fitted(name: str, width: int, lines: int = 1) -> str:
    """A name for a figure's margin."""
    wrapped = textwrap.wrap(plain(name), width)
    return "\n".join(wrapped[:lines]) + "…" * (len(wrapped) > lines)


def web_address(url: str) -> str:
    """A stored report may be a stranger's, so nothing else becomes a link."""
    return url if re.fullmatch(r"https?://[\w.~:/?#@!$&+,;=%-]+", url, re.ASCII) else ""
