"""An imitation of matching by exact lemma, as the papers' author did. It is not her code."""

from collections.abc import Callable

import regex

from replication._storage.files import Strict, read_toml
from replication._storage.paths import DATA
from replication.corpus.kwic import Line

_NOTHING_BEFORE = regex.compile(r"(?<=^\W{0,9})")
_NEXT_IS_CAPITALISED = regex.compile(r" \p{Lu}")


class _Misses(Strict):
    """What a language's lemmatiser does not turn into the listed lemma."""

    names: bool = False
    punctuated: bool = False
    forms: frozenset[str] = frozenset()

    def drops(self, line: Line) -> bool:
        return (
            line.form.lower() in self.forms
            or (self.names and _is_name(line))
            or (self.punctuated and _is_punctuated(line))
        )


def author_drops(language: str) -> Callable[[Line], bool]:
    """Whether her matcher would miss a line that ours finds."""
    return _Misses(**read_toml(DATA / "author-matcher.toml").get(language, {})).drops


def _is_name(line: Line) -> bool:
    """A capital that the start of the sentence does not explain, or one of two in a row."""
    opens = _NOTHING_BEFORE.match(line.text, line.start)
    return line.form[0].isupper() and bool(
        not opens or _NEXT_IS_CAPITALISED.match(line.text, line.end)
    )


def _is_punctuated(line: Line) -> bool:
    before, after = line.text[line.start - 1 : line.start], line.text[line.end : line.end + 1]
    return bool((before + after).strip())
