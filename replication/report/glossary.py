"""The words and symbols of a report, and where a text uses them. It imports nothing heavy."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from replication.suite.registry import papers

GENERAL = {
    "line": "One sentence, or the start of one, that holds a word under study.",
    "interval": "The 95% interval, in brackets: how far an estimate would move on other lines of "
    "the same kind of text.",
    "p": "How often shuffled labels give an effect at least as large. At .05 or less it is called "
    "significant.",
    "z": "How many standard deviations an effect lies from its value with shuffled labels. It "
    "grows with the amount of text, so it is not an effect size.",
    "N": "How many lines, or other items, lie behind an estimate.",
    "Holm": "A correction that raises each p to allow for having made several tests.",
    "present": "An effect is present if it is positive and significant or, where it has no test, "
    "if its interval lies above 0. If it is not, the part fails when the interval lies below the "
    "floor, and is otherwise inconclusive.",
    "floor": "The smallest effect that would count. It is our choice: by default, half of the "
    "published effect, or half of the effect that a probe sets out to explain.",
    "bound": "A limit that we chose for a claim that something is small or absent. The part "
    "passes if its whole interval is inside the bounds, and fails if none of it is.",
    "like for like": "The published value, worked out again from the paper's own data for just "
    "the languages and encoders that this run has.",
    "consistent": "Ours and the published value differ by no more than the sampling error of "
    "both. Otherwise ours is called smaller or larger, which does not change the verdict.",
    "caveat": "A check of ours, outside the rule, that would change the conclusion.",
    "variant": "The same analysis with one choice changed, judged by the same rule.",
}
# These are defined, but are too common, or too often meant in their everyday sense, to be links.
_NEVER_LINKED = {"line", "interval", "caveat", "variant"}


class Term(NamedTuple):
    name: str
    meaning: str
    anchor: str


class Glossary:
    """The general terms, and those of some papers. A paper's own definition comes first."""

    def __init__(self, studies: Iterable[str]) -> None:
        self.general = _terms("term", GENERAL)
        self.by_study = {
            study: _terms(f"term-{study}", papers()[study].terms)
            for study in studies
            if study in papers()
        }

    def split(self, text: str, study: str) -> Iterator[tuple[str, Term | None]]:
        """The text in pieces, with the term that a piece is, the first time that it is used."""
        terms = [x for x in self.general if x.name not in _NEVER_LINKED]
        named = {term.name: term for term in terms + self.by_study.get(study, [])}
        start, seen = 0, set()
        for match in re.finditer(_pattern(named), text):
            word = match["word"] or match["symbol"]
            term = named.get(word) or named[word[0].lower() + word[1:]]
            if term not in seen:
                seen.add(term)
                yield from ((text[start : match.start()], None), (match[0], term))
                start = match.end()
        yield text[start:], None

    def used_in(self, text: str, study: str) -> list[Term]:
        return [term for _, term in self.split(text, study) if term]


def _terms(prefix: str, meanings: Mapping[str, str]) -> list[Term]:
    return [
        Term(name, text, f"{prefix}-{'-'.join(name.split())}") for name, text in meanings.items()
    ]


def _pattern(names: Iterable[str]) -> str:
    """A word may be plural or begin a sentence. A symbol is matched as it is."""
    longest_first = sorted(names, key=len, reverse=True)
    words = [form for x in longest_first if len(x) > 2 for form in (x, x[0].upper() + x[1:])]
    symbols = [name for name in longest_first if len(name) <= 2]
    word, symbol = ("|".join(map(re.escape, each)) for each in (words, symbols))
    return rf"(?<![\w.'’/])(?:(?P<word>{word})s?|(?P<symbol>{symbol}))(?![\w/])"
