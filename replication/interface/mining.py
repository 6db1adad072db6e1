"""Mining a text for a domain's words."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from replication._storage.cache import Cache
from replication._terminal.progress import say
from replication.corpus.settings import Sources
from replication.errors import InputError, UnavailableError
from replication.interface.arguments import one_of, whole_number
from replication.interface.labels import WordLabel
from replication.interface.lines import MAX_LINES_PER_WORD, Lines

if TYPE_CHECKING:
    from replication.corpus.corpora import Corpora
    from replication.corpus.miner import Recipe


def mine(
    corpus: str | os.PathLike[str],
    languages: Sequence[str] | None = None,
    domain: str | None = None,
    per_word: int = 50,
    *,
    words: str | os.PathLike[str] | None = None,
    seed: int = 0,
    words_after: int = 0,
    window: int = 10,
    compounds: Literal["none", "first"] = "none",
    split_sentences: bool = True,
) -> Lines:
    """A seeded random sample of up to `per_word` lines for each word of a domain.

    `corpus` is a folder of text, or "sample" for the bundled, model-written one. `languages` are by
    default all that have both text and a word list, and `domain` is the first in the word list.
    `words` is a folder of word lists that join or replace the bundled ones. A line has up to
    `window` words on each side of its target, and at least `words_after` after it.
    """
    from replication.corpus.corpora import Corpora  # it loads the network client
    from replication.corpus.miner import Recipe

    one_of("compounds", compounds, ("none", "first"))
    corpora = Corpora(Cache(), Sources(), None if words is None else _folder(words))
    source = "sample" if corpus == "sample" else _folder(corpus)
    codes = _languages(corpora, source, languages)
    domain = domain or next(iter(corpora.words(codes[0]).domains))
    for code in codes:
        corpora.words(code).require(domain)
    recipes = [
        Recipe(
            language=code,
            words=corpora.words(code),
            domains=(domain,),
            lines_per_word=whole_number("per_word", per_word, 1, MAX_LINES_PER_WORD),
            window=whole_number("window", window, 1, 100),
            words_after=whole_number("words_after", words_after, 0, window),
            seed=whole_number("seed", seed, 0, 2**32 - 1),
            compounds=compounds,
            split_sentences=split_sentences,
        )
        for code in codes
    ]
    try:
        lines = Lines.joined(mine_language(corpora, source, each, domain) for each in recipes)
    except UnavailableError as error:
        raise InputError(f"{corpus}: {error}. Add it, or leave the language out.") from error
    for name, reason in corpora.passed_over(source, codes).items():
        say(f"passed over {name}: {reason}")
    if absent := [word.lemma for word, found in lines.by_word.items() if not found]:
        say(f"no line has {', '.join(absent)}")
    return lines


def mine_language(corpora: "Corpora", corpus: str, recipe: "Recipe", domain: str) -> Lines:
    """One of the recipe's domains. All of them are mined in one pass, and cached together."""
    language, words = recipe.language, recipe.words.words(domain)
    if not words:
        known = ", ".join(recipe.words.domains)
        raise UnavailableError(f"the word list of {language} has no {domain} words, only {known}")
    mined = corpora.mine(corpus, recipe)
    by_word = {
        WordLabel(language=language, concept=word.concept, lemma=word.lemma): mined.lines[
            word.lemma
        ]
        for word in words
    }
    return Lines(by_word, {language: mined.files})


def _folder(path: str | os.PathLike[str]) -> str:
    return str(Path(path).expanduser().absolute())


def _languages(corpora: "Corpora", corpus: str, asked: Sequence[str] | None) -> tuple[str, ...]:
    asked = [asked] if isinstance(asked, str) else asked
    codes = tuple(dict.fromkeys(code.lower() for code in asked or corpora.word_lists))
    corpora.check(corpus, codes)
    return codes if asked else tuple(code for code in codes if corpora.files(corpus, code))
