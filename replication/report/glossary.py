"""The words and symbols of a report, and where a text uses them. It imports nothing heavy."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

GENERAL = {
    "line": "One sentence, or the start of one, that holds a word under study.",
    "interval": "The 95% interval, in brackets: how far an estimate would move on other lines of "
    "the same kind of text, unless its method names another unit, such as languages.",
    "p": "How often shuffled labels give an effect at least as large. At .05 or less it is called "
    "significant.",
    "z": "How many standard deviations an effect lies from its value with shuffled labels. It "
    "grows with the amount of text, so it is not an effect size.",
    "N": "How many lines, or other items, lie behind an estimate.",
    "Holm": "A correction that raises each p to allow for having made several tests.",
    "present": "An effect is present if it is significant in the published direction or, where it "
    "has no test, if its interval lies on that side of 0. If it is not, the part fails when the "
    "interval falls short of the floor, and is otherwise inconclusive.",
    "floor": "The smallest effect that would count. It is our choice: by default, half of the "
    "published effect.",
    "bound": "A limit that we chose for a claim that something is small or absent. The part "
    "passes if its whole interval is inside the bounds, and fails if none of it is.",
    "recomputed": "What we worked out from the paper's figures for just the languages and "
    "encoders that this run has. The paper does not print it. Ours is compared with it.",
    "consistent": "Ours and the published value differ by no more than the sampling error of "
    "both, so the published one may lie outside our interval. Otherwise ours is called smaller or "
    "larger, which does not change the verdict.",
    "not comparable": "The paper gives no size for the effect, or ours has no standard error. A z "
    "or a p is never compared, because it depends on the amount of text.",
    "caveat": "A finding of ours, outside the rule, that would change the conclusion.",
    "control": "A question of ours about what a result shows. It has no say in any verdict.",
    "variant": "The same analysis with one choice changed, judged by the same rule.",
}
# These are defined, but are too common, or too often meant in their everyday sense, to be links.
_NEVER_LINKED = {"line", "interval", "caveat", "control", "variant"}


class Term(NamedTuple):
    name: str
    meaning: str
    anchor: str


class Glossary:
    """The general terms, and each paper's. A paper's own definition comes first."""

    def __init__(self, terms: Mapping[str, Mapping[str, str]]) -> None:
        self.general = _terms("term", GENERAL)
        self.by_study = {study: _terms(f"term-{study}", own) for study, own in terms.items()}
        shared = [term for term in self.general if term.name not in _NEVER_LINKED]
        own = {"": [], **self.by_study}
        self._linked = {study: {x.name: x for x in shared + own[study]} for study in own}
        self.seen: set[Term] = set()  # clear it to begin a section

    def split(self, text: str, study: str) -> Iterator[tuple[str, Term | None]]:
        """The text in pieces, with the term that a piece is, the first time that it is seen."""
        named, start = self._linked.get(study, self._linked[""]), 0
        for match in _pattern(*named).finditer(text):
            word = match["word"] or match["symbol"]
            term = named.get(word) or named[word[0].lower() + word[1:]]
            if term not in self.seen:
                self.seen.add(term)
                yield from ((text[start : match.start()], None), (match[0], term))
                start = match.end()
        yield text[start:], None

    def used_in(self, text: str, study: str) -> list[Term]:
        return [term for _, term in self.split(text, study) if term]


def _terms(prefix: str, meanings: Mapping[str, str]) -> list[Term]:
    return [
        Term(name, text, f"{prefix}-{'-'.join(name.split())}") for name, text in meanings.items()
    ]


@cache
def _pattern(*names: str) -> re.Pattern[str]:
    """A word may be plural or begin a sentence. A symbol is matched as it is."""
    longest_first = sorted(names, key=len, reverse=True)
    words = [form for x in longest_first if len(x) > 2 for form in (x, x[0].upper() + x[1:])]
    symbols = [name for name in longest_first if len(name) <= 2]
    word, symbol = ("|".join(map(re.escape, each)) for each in (words, symbols))
    return re.compile(rf"(?<![\w.'’/])(?:(?P<word>{word})s?|(?P<symbol>{symbol}))(?![\w/])")
