"""The report's terms, and finding where a text first uses each. It imports nothing heavy."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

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
    "floor": "The size that an interval must rule out for a FAIL. A significant effect passes even "
    "below it. It is our choice: by default, half of the published effect.",
    "bound": "A limit that we chose for a claim that something is small or absent. The part "
    "passes if its whole interval is inside the bounds, and fails if none of it is.",
    "recomputed": "What we worked out from the paper's figures for just the languages and "
    "encoders that this run has. The paper does not print it. Ours is compared with it.",
    "consistent": "Ours and the published value differ by no more than the sampling error of "
    "both, so the published one may lie outside our interval. Otherwise ours is called smaller or "
    "larger, which does not change the verdict.",
    "not comparable": "The paper gives no size for the effect on these languages and encoders, or "
    "ours has no standard error. A z or a p depends on the amount of text, and is never compared.",
    "baseline": "The unchanged run, measured on the same lines, languages or lengths as a control, "
    "so it varies from row to row. It is lowered if the control's measurements are noisier.",
    "control": "A question of ours about what a result shows. It has no say in any verdict.",
    "variant": "The same analysis with one choice changed, judged by the same rule.",
}
# These are defined, but are too common, or too often meant in their everyday sense, to be marked.
_UNMARKED = {"line", "interval", "control", "variant"}


class Glossary:
    """The general terms, and each paper's. A paper's own definition comes first."""

    def __init__(self, terms: Mapping[str, Mapping[str, str]]) -> None:
        self.by_study = {**terms, "general": GENERAL}
        self._general = {name: text for name, text in GENERAL.items() if name not in _UNMARKED}
        self._marked = {study: self._general | dict(own) for study, own in terms.items()}
        self.seen: dict[str, str] = {}  # the terms met so far; clear it to begin a section

    def split(self, text: str, study: str) -> Iterator[tuple[str, str]]:
        """The text in pieces. A term that is met for the first time comes with its meaning."""
        meanings, start = self._marked.get(study, self._general), 0
        for match in _pattern(*meanings).finditer(text):
            word = match["word"] or match["symbol"]
            name = word if word in meanings else word[0].lower() + word[1:]
            if self.seen.get(name) != meanings[name]:
                self.seen[name] = meanings[name]
                yield from ((text[start : match.start()], ""), (match[0], meanings[name]))
                start = match.end()
        yield text[start:], ""

    def used_in(self, text: str, study: str) -> dict[str, str]:
        self.seen.clear()
        list(self.split(text, study))
        return dict(self.seen)


@cache
def _pattern(*names: str) -> re.Pattern[str]:
    """A word may be plural or begin a sentence. A symbol is matched as it is."""
    longest_first = sorted(names, key=len, reverse=True)
    words = [form for x in longest_first if len(x) > 2 for form in (x, x[0].upper() + x[1:])]
    symbols = [name for name in longest_first if len(name) <= 2]
    word, symbol = ("|".join(map(re.escape, each)) for each in (words, symbols))
    return re.compile(rf"(?<![\w.'’/])(?:(?P<word>{word})s?|(?P<symbol>{symbol}))(?![\w/])")
