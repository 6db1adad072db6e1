"""A table of exact lines in place of a corpus. Nothing is matched, cut or sampled again."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from replication._storage.files import sha256
from replication._terminal.progress import say
from replication.corpus.kwic import Line
from replication.corpus.records import FileRead
from replication.corpus.words import WordList
from replication.errors import InputError, UnavailableError
from replication.interface.labels import WordLabel
from replication.interface.lines import Lines

if TYPE_CHECKING:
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
