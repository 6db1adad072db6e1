"""Mining a text for a domain's words."""

import os
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from replication._storage.cache import Cache
from replication._storage.files import sha256
from replication._terminal import say
from replication.corpus.kwic import Line
from replication.corpus.lines import MAX_LINES_PER_WORD, Lines, WordLabel
from replication.corpus.reading import File
from replication.corpus.sources import FileRead, Sources, is_table, sources_of
from replication.corpus.tables import read_table
from replication.corpus.words import WordList
from replication.errors import InputError, UnavailableError, one_of, whole_number

if TYPE_CHECKING:
    from replication.corpus.corpora import Corpora
    from replication.corpus.miner import Recipe


def given_lines(table: str) -> Lines:
    if not Path(table).is_file():
        raise InputError(f"{table}: no such file. Name a table of lines, or a folder of text.")
    return _read(Path(table), sha256(Path(table)))


@lru_cache(maxsize=2)
def _read(path: Path, hashed: str) -> Lines:
    lines = Lines.from_table(path, ordered=True)
    for language, count in lines.table.language.value_counts().items():
        lines.files[str(language)] = [
            FileRead(
                name=path.name, bytes=path.stat().st_size, sha256=hashed, stopped="end", lines=count
            )
        ]
    return lines


def given_words(
    table: str, recipe: "Recipe", domain: str
) -> tuple[dict[str, list[Line]], list[FileRead]]:
    """The first lines of each word of a domain, by lemma, and the record of the table."""
    lines, language, most = given_lines(table), recipe.language, recipe.lines_per_word
    if language not in lines.files:
        raise UnavailableError(f"the table has no line in {language}")
    found: dict[str, list[Line]] = {word.lemma: [] for word in recipe.words.words(domain)}
    for label, own in lines.by_word.items():
        for line in own if label.language == language else ():
            if lemma := _lemma(table, recipe.words, domain, label, line):
                found[lemma].append(line)
    if any(own[most:] for own in found.values()):
        _say_once(f"{Path(table).name}: only the first {most:,} lines of each word are taken")
    return {lemma: own[:most] for lemma, own in found.items()}, lines.files[language]


_say_once = lru_cache(maxsize=1)(say)


def _lemma(table: str, words: WordList, domain: str, label: WordLabel, line: Line) -> str | None:
    """The word list's word for a row. There is none if the row is of another domain."""
    concepts = {key.lower(): list(lemmas) for key, lemmas in words.domains[domain].items()}
    if not (lemmas := concepts.get(concept := label.concept.lower())):
        if any(concept == key.lower() for each in words.domains.values() for key in each):
            return None
        raise InputError(
            f"{table}: the {words.name} word list has no concept {label.concept!r}. "
            f"Give one of {', '.join(concepts)}, or remove those rows."
        )
    spelt = [word.lemma for each in (label.lemma, line.form) for word in words.find(each)]
    for lemma in (label.lemma, *spelt, *lemmas * (len(lemmas) == 1)):
        if lemma in lemmas:
            return lemma
    raise InputError(
        f"{table}: {line.form!r} may be {' or '.join(lemmas)}. Say which, in a column named word."
    )


_OWN = "corpus"  # what messages call text that is in no folder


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
    """A seeded random sample of up to `per_word` lines for each word of a domain.

    `corpus` is a folder of text, one file, a DataFrame with `text` and `language`, a dict of each
    language's sentences, or a source's name, such as "sample" for the bundled, model-written one.
    `languages` are by default all that have both text and a word list, and `domain` is the first
    in the word list. `words` is a folder of word lists that join or replace the bundled ones.
    A line has up to `window` words on each side of its target, and at least `words_after` after it.
    """
    from replication.corpus.corpora import Corpora  # it loads the network client
    from replication.corpus.miner import Recipe

    one_of("compounds", compounds, ("none", "first"))
    one_of("split_sentences", split_sentences, (True, False))
    if not isinstance(domain, str | None):
        raise InputError(f"domain is {domain!r:.60}; give the name of one domain.")
    corpora = Corpora(Cache(), Sources(), None if words is None else str(_path("words", words)))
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
        lines = Lines.joined(mine_language(corpora, source, each, domain) for each in recipes)
    except UnavailableError as error:
        raise InputError(f"{source}: {error}. Mend that, or leave the language out.") from error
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
    if is_table(corpus):
        lines, files = given_words(corpus, recipe, domain)
    else:
        lines, files = corpora.mine(corpus, recipe)
    by_word = {
        WordLabel(language=language, concept=word.concept, lemma=word.lemma): lines[word.lemma]
        for word in words
    }
    return Lines(by_word, {language: files})


def _path(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        more = ", a DataFrame, or a dict of each language's sentences" * (name == "corpus")
        raise InputError(f"{name} is {value!r:.60}; give a path{more}.")
    return Path(value).expanduser().absolute()


def _codes(languages: Any) -> list[str]:
    many = isinstance(languages, Iterable) and not isinstance(languages, str)
    codes = list(languages) if many else [languages]
    if not codes or not all(isinstance(code, str) for code in codes):
        raise InputError(f"languages is {codes!r:.60}; give codes such as ['en', 'ru'].")
    return list(dict.fromkeys(code.strip().lower() for code in codes))


def _source(corpora: "Corpora", corpus: object, asked: list[str] | None) -> tuple[str, list[str]]:
    """The name by which `corpora` knows the text, and the languages to look for in it."""
    from replication.corpus.local_downloads import Rows

    sources = sources_of(corpus) if isinstance(corpus, str) else []
    # A folder comes before a download of the same name.
    if sources and not (sources[0].host and Path(str(corpus)).exists()):
        known = [x for x in corpora.word_lists if all(s.hashes(x) for s in sources if s.sha256)]
        return str(corpus), asked or known
    if not isinstance(corpus, pd.DataFrame | Mapping):
        if not (path := _path("corpus", corpus)).is_file():
            return str(path), asked or list(corpora.word_lists)
        if not is_table(path.name):
            code = asked[0] if asked and not asked[1:] else corpora.language_of(path.name)
            corpora.add(str(path), {code: [File(path)]})
            return str(path), asked or [code]
        corpus = read_table(path)
    texts = _sentences(corpus)
    corpora.add(_OWN, {code: [Rows(f"the text in {code}", rows)] for code, rows in texts.items()})
    return _OWN, asked or list(texts)


def _sentences(corpus: pd.DataFrame | Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    """By language. A missing cell is an empty line."""
    groups: Iterable[tuple[object, object]] = corpus.items()
    if isinstance(corpus, pd.DataFrame):
        table = corpus.rename(columns=lambda name: str(name).strip().lower())
        if [list(table).count(name) for name in ("text", "language")] != [1, 1]:
            raise InputError(
                f"corpus has the columns {list(corpus)!r:.200}; give text and language."
            )
        groups = table.dropna(subset="text").groupby("language", sort=False, dropna=False)["text"]
    found: dict[str, list[str]] = {}
    for code, given in groups:
        if not isinstance(code, str):
            raise InputError(f"corpus has the language {code!r:.60}; give a code such as 'en'.")
        rows = given.split("\n") if isinstance(given, str) else given
        for row in rows if isinstance(rows, Iterable) else [rows]:
            if not isinstance(row, str) and pd.isna(row) is not True:
                raise InputError(f"corpus has {row!r:.60} in {code}; give sentences as strings.")
            found.setdefault(code.strip().lower(), []).append(row if isinstance(row, str) else "")
    if not found:
        raise InputError("corpus is empty; give some sentences.")
    return found
