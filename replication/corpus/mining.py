"""`replication.mine`: text in any of the forms that a user has it in, to a sample of lines."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from replication._storage.cache import Cache
from replication._terminal import plain, say
from replication.corpus.corpora import Corpora
from replication.corpus.kwic import Recipe
from replication.corpus.lines import MAX_LINES_PER_WORD, Lines
from replication.corpus.reading import File, path_argument
from replication.corpus.source_files import Rows
from replication.corpus.sources import Corpus, Sources
from replication.corpus.tables import UNUSED_LANGUAGE, Table, sentence_table
from replication.corpus.words import language_of
from replication.errors import InputError, UnavailableError, one_of, whole_number

_OWN = Corpus("corpus")  # what messages call text that is in no folder


def mine(
    corpus: str | os.PathLike[str] | pd.DataFrame | Mapping[str, Iterable[str]],
    languages: Iterable[str] | None = None,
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
    """Sample key-word-in-context (concordance) lines for each word of a domain.

    The sample is uniform over a word's distinct lines, and the order of the text does not change
    it. A smaller sample is the start of a larger one. Words without a line, and files or rows that
    were not read, are named on standard error.

    Args:
        corpus: A folder of text, one text file, a DataFrame or CSV or TSV file with `text` and
            `language`, a dict of each language's sentences, or a source's name, such as "sample"
            for the bundled, model-written one. Files may be compressed with gzip, xz or bzip2.
        languages: Codes such as "en". By default, all that have both text and a word list.
        domain: The group of words, such as "kinship". By default, the first in the word list.
        per_word: The most lines to keep for each word.
        words: A folder of word lists that join or replace the bundled ones.
        seed: Decides the sample.
        words_after: The fewest words that must follow the target in its sentence.
        window: The most words that a line has on each side of its target.
        compounds: With "first", the first part of a hyphenated compound matches too, in the
            languages whose word lists allow it.
        split_sentences: Whether a row may be a paragraph. If not, each row is one sentence.

    Returns:
        The lines, with a row for each in `lines.table`.

    Examples:
        >>> import replication as rp
        >>> lines = rp.mine({"en": ["My aunt sings.", "We met his father."]}, domain="kinship")
        >>> sorted(lines.table.concept)
        ['aunt', 'father']
        >>> len(rp.mine("sample", ["en", "es"], per_word=2))
        44
    """
    one_of("compounds", compounds, ("none", "first"))
    one_of("split_sentences", split_sentences, (True, False))
    if not isinstance(domain, str | None):
        raise InputError(f"domain is {domain!r:.60}; give the name of one domain.")
    corpora = Corpora(Cache(), Sources(), None if words is None else path_argument("words", words))
    asked = None if languages is None else _codes(languages)
    source, codes = _source(corpora, corpus, asked)
    corpora.check(source, codes)
    codes = asked or [code for code in codes if corpora.files(source, code)]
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
        lines = Lines.joined(corpora.lines(source, each, domain) for each in recipes)
    except UnavailableError as error:
        raise InputError(f"{source}: {error}. Mend that, or leave the language out.") from error
    for name, reason in corpora.passed_over(source, codes).items():
        say(f"passed over {name}: {reason}")
    if absent := [word.lemma for word, found in lines.by_word.items() if not found]:
        say(f"no line has {', '.join(absent)}")
    return lines


def _codes(languages: Any) -> list[str]:
    many = isinstance(languages, Iterable) and not isinstance(languages, str)
    codes = list(languages) if many else [languages]
    if not codes or not all(isinstance(code, str) for code in codes):
        raise InputError(f"languages is {codes!r:.60}; give codes such as ['en', 'ru'].")
    return list(dict.fromkeys(code.strip().lower() for code in codes))


def _source(corpora: Corpora, corpus: object, asked: list[str] | None) -> tuple[Corpus, list[str]]:
    """The corpus under which `corpora` knows the text, and the languages to look for in it."""
    named = Corpus(corpus if isinstance(corpus, str) else "")
    # A folder comes before a download of the same name.
    if named.sources and not (named.is_downloaded and Path(named.setting).exists()):
        hashed = [source for source in named.sources if source.sha256]
        return named, asked or [x for x in corpora.word_lists if all(s.hashes(x) for s in hashed)]
    corpus = _as_table(corpus) if isinstance(corpus, Mapping) else corpus
    if isinstance(corpus, pd.DataFrame):
        return _in_table(corpora, corpus, asked)
    or_else = ", a DataFrame, or a dict of each language's sentences"
    own = Corpus(path_argument("corpus", corpus, or_else))
    if own.is_table:
        return _in_table(corpora, own.setting, asked)
    if not (path := Path(own.setting)).is_file():
        return own, asked or list(corpora.word_lists)
    code = asked[0] if asked and not asked[1:] else language_of(path.name, corpora.codes())
    if not code:
        raise InputError(
            f"{path.name}: its name gives no language. Name one, as in languages='en'."
        )
    corpora.given[own] = {code: [File(path)]}
    return own, asked or [code]


def _in_table(corpora: Corpora, given: Table, asked: list[str] | None) -> tuple[Corpus, list[str]]:
    """As `_source`, for a table of sentences. One line says what became of its rows."""
    table, counts = sentence_table(given)
    texts = {str(code): rows for code, rows in table.groupby("language", sort=False)["text"]}
    for code in (code for code in texts if asked and code not in asked):
        counts = counts.without(UNUSED_LANGUAGE.format(code), len(texts[code]))
    say(plain(str(counts)))
    corpora.given[_OWN] = {code: [Rows(f"the text in {code}", x)] for code, x in texts.items()}
    return _OWN, asked or list(texts)


def _as_table(sentences: Mapping[str, Any]) -> pd.DataFrame:
    """A language's sentences may also be one string, with a sentence on each line."""
    rows = []
    for code, given in sentences.items():
        own = given.split("\n") if isinstance(given, str) else given
        rows += [(code, text) for text in (own if isinstance(own, Iterable) else [own])]
    return pd.DataFrame(rows, columns=["language", "text"])
