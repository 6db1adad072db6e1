"""The report's terms, and finding where a text first uses each. It imports nothing heavy."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from replication.report import GENERAL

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
