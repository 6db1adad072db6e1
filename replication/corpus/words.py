"""Word lists: each language's words, with their inflected forms."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from replication._storage.files import Strict, read_toml, validate
from replication._storage.paths import DATA
from replication.errors import InputError

Domain = Literal["color", "adjective"]
Forms = Annotated[list[str], Field(min_length=1)]
Concepts = dict[str, Annotated[dict[str, Forms], Field(min_length=1)]]
MAX_CONCEPTS = 100


@dataclass(frozen=True)
class Word:
    domain: Domain
    concept: str
    lemma: str


def without_marks(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not is_mark(c))


def is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


def skeleton(text: str) -> str:
    """`text` without case or accents. Spellings that match one form share its skeleton."""
    return "".join(without_marks(c)[:1].lower().upper()[:1] for c in text)


class WordList(Strict):
    name: str = Field(min_length=1)
    common: list[str] = []
    fold: dict[str, str] = {}
    capitals_drop_accents: bool = False
    elisions: bool = False
    color: Concepts = Field(min_length=4, max_length=MAX_CONCEPTS)
    adjective: Concepts = Field({}, max_length=MAX_CONCEPTS)

    def words(self, domain: Domain) -> list[Word]:
        concepts: Concepts = getattr(self, domain)
        return [Word(domain, concept, lemma) for concept in concepts for lemma in concepts[concept]]

    def forms(self) -> list[tuple[str, Word]]:
        words = self.words("color") + self.words("adjective")
        return [
            (form.strip(), word)
            for word in words
            for form in getattr(self, word.domain)[word.concept][word.lemma]
        ]

    def key(self, spelling: str) -> str:
        """What is left of a spelling once letter case and the list's `fold` are taken out."""
        return unicodedata.normalize("NFC", spelling).translate(self._fold).lower()

    def find(self, spelling: str) -> Word | None:
        key = self.key(spelling)
        if key not in self._by_key and self.capitals_drop_accents and spelling.isupper():
            return self._by_bare_key.get(key)
        return self._by_key.get(key)

    @cached_property
    def _fold(self) -> dict[int, str]:
        return {ord(letter): replacement for letter, replacement in self.fold.items()}

    @cached_property
    def _by_key(self) -> dict[str, Word]:
        return {self.key(form): word for form, word in self.forms()}

    @cached_property
    def _by_bare_key(self) -> dict[str, Word]:
        return {without_marks(key): word for key, word in self._by_key.items()}

    @model_validator(mode="after")
    def _check(self) -> Self:
        for letter, replacement in self.fold.items():
            if len(letter) != 1 or skeleton(letter) != skeleton(replacement):
                raise ValueError(
                    f"fold turns {letter!r} into {replacement!r}, but may only change one "
                    "letter's case or accents. List other spellings as forms."
                )
        lemmas = [word.lemma for word in self.words("color") + self.words("adjective")]
        if repeated := [lemma for lemma in lemmas if lemmas.count(lemma) > 1]:
            raise ValueError(f"the word {repeated[0]!r} is listed twice. Keep one.")
        for form, word in self.forms():
            if not without_marks(form).isalpha():
                raise ValueError(f"the form {form!r} is not one word of letters. Remove it.")
            if (other := self._by_key[self.key(form)]) != word:
                raise ValueError(
                    f"the form {form!r} is under {word.lemma!r} and {other.lemma!r}. Keep one."
                )
        return self


def word_list_files(folder: str | None = None) -> dict[str, Path]:
    """Each language's file: the bundled ones, replaced or joined by those in `folder`."""
    own = [] if folder is None else sorted(Path(folder).glob("*.[tT][oO][mM][lL]"))
    if folder is not None and not own:
        raise InputError(f"{folder}: no word list here. Add <language>.toml, or unset `words`.")
    return {path.stem.lower(): path for path in [*sorted((DATA / "words").glob("*.toml")), *own]}


def load_word_list(language: str, folder: str | None = None) -> WordList:
    files = word_list_files(folder)
    if language not in files:
        raise InputError(
            f"no word list for {language!r}. Choose from {', '.join(files)}, or put "
            f"{language}.toml in a folder that the profile names as `words`."
        )
    return validate(WordList, read_toml(files[language]), files[language])
