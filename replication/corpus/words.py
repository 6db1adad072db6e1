"""Word lists: for each language, the words of each domain with all their inflected forms.

A list is a TOML file, bundled or the user's. Text and forms are normalised here in the same way,
so that a form matches whatever its letter case, ligatures or invisible characters.
"""

import html
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, Self
from unicodedata import category

import regex
import tomlkit
from pydantic import ConfigDict, Field, model_validator

from replication._storage import DATA
from replication._storage.files import Strict, read_toml, suggest, validate
from replication.errors import InputError

# Soft hyphens, zero-width and direction marks, and the control characters that are not spaces.
INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]")
# Some of them are spelling: joiners inside a word of a cursive script such as Persian's, joiners
# beside an Indic virama, and Mongolian's selectors. A tokenizer reads other pieces without them.
_SPELT = (
    r"(?<=[\p{jt=D}\p{jt=R}]\p{M}{0,4}\p{Join_C}{0,4})\p{Join_C}(?=\p{L})"
    r"|(?<=\p{ccc=Virama})\p{Join_C}|\p{Join_C}(?=\p{ccc=Virama})"
    r"|(?<=\p{Mongolian})[\u180b-\u180f]"
)
_NOT_SPELT = regex.compile(rf"{INVISIBLE.pattern}(?<!(?={_SPELT}).)")
JOINERS = "\u200c\u200d\u180b\u180c\u180d\u180e\u180f"
LETTERS = regex.compile(rf"[\p{{L}}\p{{M}}{JOINERS}]+")
# With Armenian's, Hebrew's, and the small, wide and double ones. Dashes are not among them.
HYPHENS = "-\u2010\u2011\u058a\u05be\ufe63\uff0d\u2e17\u2e40\u30a0"
_LIGATURES = {each: unicodedata.normalize("NFKC", each) for each in "ﬀﬁﬂﬃﬄﬅﬆĲĳǄǅǆǇǈǉǊǋǌ"}
# Wherever one of these stands, cleaning or matching may join, part or uncover letters.
REWRITTEN = "&\x1b\u02bc" + "".join(_LIGATURES)
# What `grep` and other terminal programs put around the text that they highlight.
_TERMINAL_CODE = regex.compile(r"\x1b\[[\d;]*[mK]")
# Only with its semicolon: html.unescape alone would also rewrite the "&reg" of "town&region".
_ENTITY = regex.compile(r"&#?\w{1,31};")
# Unicode counts the modifier apostrophe as a letter, but between letters it is used as any other.
_MODIFIER_APOSTROPHE = regex.compile(r"(?<=[\p{L}\p{M}])\u02bc(?=\p{L})")

MIN_CONCEPTS, MAX_CONCEPTS = 4, 100
Domain = str
_BUNDLED = DATA / "words"
Forms = Annotated[list[str], Field(min_length=1)]
Concepts = Annotated[
    dict[str, Annotated[dict[str, Forms], Field(min_length=1)]], Field(max_length=MAX_CONCEPTS)
]
_FORM = regex.compile(
    rf"(?=\p{{L}}){LETTERS.pattern}(?:[{HYPHENS} '’](?=\p{{L}}){LETTERS.pattern}){{0,7}}"
)
# Any hyphen or apostrophe stands for any other, and a word matches with or without its joiners.
_ALIKE = dict.fromkeys(HYPHENS, "-") | dict.fromkeys("’‘\u02bc", "'") | dict.fromkeys(JOINERS, "")
# A Greek word gains a second accent before a clitic: το κόκκινό της φόρεμα.
_SECOND_ACCENT = regex.compile(r"[άέήίόύώΐΰ]\p{Greek}*?\K[άέήίόύώ]")


def clean(text: str, stress_marks: Iterable[str] = ()) -> str:
    """`text` as a reader sees it: what the matcher searches and the encoder is given."""
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if "\x1b" in text:
        text = _TERMINAL_CODE.sub("", text)
    if not (text.isascii() and text.isprintable()):
        for ligature, letters in _LIGATURES.items():
            text = text.replace(ligature, letters)
        # NFC, because a tokenizer may read a decomposed й as an unknown word.
        text = unicodedata.normalize("NFC", _NOT_SPELT.sub("", text))
        for mark in stress_marks:
            text = text.replace(mark, "")
    return " ".join(text.split())


def apostrophes(text: str) -> str:
    """`text`, at the same length, with a plain apostrophe for each U+02BC inside a word."""
    return _MODIFIER_APOSTROPHE.sub("'", text)


def without_marks(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if category(c)[0] != "M")


def skeleton(text: str) -> str:
    """`text` without case or accents. Spellings that match one form share its skeleton."""
    return "".join(without_marks(c)[:1].lower().upper()[:1] for c in text)


@dataclass(frozen=True)
class Word:
    """One word for a concept. A concept may have several, as Russian has two for blue."""

    domain: Domain
    concept: str
    lemma: str


class WordList(Strict):
    """A language's settings. Every other table of its file is a domain."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[Domain, Concepts] = Field(init=False)

    name: str = Field(min_length=1)
    common: list[str] = []
    fold: dict[str, str] = {}
    capitals_drop_accents: bool = False
    elisions: bool = False
    first_of_compound: bool = False

    @property
    def domains(self) -> dict[Domain, Concepts]:
        """Domain, then concept, then word, then the word's forms."""
        return self.__pydantic_extra__

    def words(self, domain: Domain) -> list[Word]:
        concepts = self.domains.get(domain, {})
        return [Word(domain, concept, lemma) for concept in concepts for lemma in concepts[concept]]

    def only(self, domains: Iterable[Domain]) -> "WordList":
        """The same list without its other domains."""
        others = self.domains.keys() - set(domains)
        return WordList.model_construct(**self.model_dump(exclude=others))

    def require(self, domain: Domain) -> None:
        """Refuse a domain that the list lacks, or that has too few concepts to compare."""
        if domain not in self.domains:
            raise InputError(
                f"the {self.name} word list has no domain {domain!r}. "
                f"Choose from {', '.join(self.domains)}, or add [{domain}.<concept>] tables. "
                "A list of your own keeps the bundled domains with `extends = true`. A profile's "
                "`languages` can leave the language out, and --study a study."
            )
        if (count := len(self.domains[domain])) < MIN_CONCEPTS:
            raise InputError(
                f"the {self.name} word list has {count} concept(s) under {domain!r}. "
                f"List at least {MIN_CONCEPTS}."
            )

    def forms(self) -> list[tuple[str, Word]]:
        return [
            (apostrophes(clean(form)), word)
            for domain, concepts in self.domains.items()
            for word in self.words(domain)
            for form in concepts[word.concept][word.lemma]
        ]

    def clean(self, text: str) -> str:
        """`text` as a reader sees it, without the marks that the list's `fold` deletes."""
        return clean(text, self._stress_marks)

    def key(self, spelling: str) -> str:
        """What is left of a spelling once letter case and the list's `fold` are taken out."""
        return unicodedata.normalize("NFC", spelling).translate(self._fold).lower()

    def find(self, spelling: str) -> tuple[Word, ...]:
        """The words that have this form."""
        key = self.key(spelling)
        if found := self._by_key.get(key):
            return found
        if spelling.isupper():
            return self._in_capitals.get(key.casefold(), ())
        if self.capitals_drop_accents and spelling[:1].isupper() and key in self._capitalised:
            return self._capitalised[key]
        if vowel := _SECOND_ACCENT.search(key):
            return self._by_key.get(key[: vowel.start()] + without_marks(key[vowel.start() :]), ())
        return ()

    @cached_property
    def _fold(self) -> dict[int, str]:
        return str.maketrans(_ALIKE | self.fold)

    @cached_property
    def _stress_marks(self) -> list[str]:
        return [mark for mark, replacement in self.fold.items() if not replacement]

    @cached_property
    def _by_key(self) -> dict[str, tuple[Word, ...]]:
        return self._index(str)

    @cached_property
    def _in_capitals(self) -> dict[str, tuple[Word, ...]]:
        """Full case folding is for capitals alone: WEISSE is weiße, but Masse is not Maße."""
        plain = without_marks if self.capitals_drop_accents else str
        return self._index(lambda key: plain(key).casefold())

    @cached_property
    def _capitalised(self) -> dict[str, tuple[Word, ...]]:
        return self._index(lambda key: without_marks(key[0]) + key[1:])

    def _index(self, respell: Callable[[str], str]) -> dict[str, tuple[Word, ...]]:
        index: dict[str, dict[Word, None]] = {}
        for form, word in self.forms():
            index.setdefault(respell(self.key(form)), {})[word] = None
        return {key: tuple(words) for key, words in index.items()}

    @model_validator(mode="before")
    @classmethod
    def _unknown_keys_are_domains(cls, data: Any) -> Any:
        for key, value in data.items() if isinstance(data, dict) else ():
            is_table = isinstance(value, dict) and not (
                value and all(isinstance(each, str) for each in value.values())
            )
            if key not in cls.model_fields and not is_table:
                raise ValueError(
                    f"unknown key {key!r}. {suggest(key, [*cls.model_fields, 'extends'])}"
                )
        return data

    @model_validator(mode="after")
    def _check_fold(self) -> Self:
        for letter, replacement in self.fold.items():
            if len(letter) != 1 or skeleton(letter) != skeleton(replacement):
                raise ValueError(
                    f"fold turns {letter!r} into {replacement!r}, but may only change one "
                    "letter's case or accents. List other spellings as forms."
                )
        return self

    @model_validator(mode="after")
    def _check_domains(self) -> Self:
        usable = [name for name, concepts in self.domains.items() if len(concepts) >= MIN_CONCEPTS]
        for name in self.domains:
            # One misspelt heading would otherwise move its concept to a domain of its own.
            meant = get_close_matches(name.lower(), usable, n=1, cutoff=0.8)
            if meant and name not in usable:
                raise ValueError(f"too few concepts under {name!r}. Did you mean {meant[0]!r}?")
        if not usable:
            raise ValueError(
                f"no domain has at least {MIN_CONCEPTS} concepts. Add [<domain>.<concept>] tables."
            )
        return self

    @model_validator(mode="after")
    def _check_forms(self) -> Self:
        for concepts in self.domains.values():
            listed: dict[str, set[str]] = {}
            for lemma, forms in (each for words in concepts.values() for each in words.items()):
                if listed.setdefault(lemma, set(forms)) != set(forms):
                    raise ValueError(
                        f"the word {lemma!r} is listed twice, with other forms. "
                        "List the same forms under both concepts, or rename one."
                    )
        owners: dict[tuple[Domain, str], str] = {}
        for form, word in self.forms():
            if not _FORM.fullmatch(form):
                raise ValueError(
                    f"the form {form!r} is not up to eight words of letters, with a space, a "
                    "hyphen or an apostrophe between them. Remove it."
                )
            other = owners.setdefault((word.domain, self.key(form)), word.lemma)
            if other != word.lemma:
                raise ValueError(
                    f"the form {form!r} is under {other!r} and {word.lemma!r}. Keep one, or list "
                    "one word under both concepts."
                )
        return self


def word_list_files(folder: str | None = None) -> dict[str, Path]:
    """Each language's file: the bundled ones, replaced or joined by those in `folder`."""
    own = [] if folder is None else sorted(Path(folder).glob("[!.]*.[tT][oO][mM][lL]"))
    if folder is not None and not own:
        raise InputError(f"{folder}: no word list here. Add <language>.toml, or unset `words`.")
    return {path.stem.lower(): path for path in [*sorted(_BUNDLED.glob("*.toml")), *own]}


def language_of(name: str, codes: Mapping[str, str]) -> str | None:
    """A file's language, by the longest of `codes` that starts its name: pt-br.txt is not pt's."""
    for prefix in sorted(codes, key=len, reverse=True):
        if regex.match(rf"{regex.escape(prefix)}(?![^\W\d_])", name.lower()):
            return codes[prefix]
    return None


def load_word_lists(folder: str | None = None) -> dict[str, WordList]:
    return {code: _load(path) for code, path in word_list_files(folder).items()}


def load_word_list(language: str, folder: str | None = None) -> WordList:
    files = word_list_files(folder)
    if language not in files:
        raise InputError(
            f"no word list for {language!r}. Choose from {', '.join(files)}, or put "
            f"{language}.toml in a folder that the profile names as `words`."
        )
    return _load(files[language])


def _load(path: Path) -> WordList:
    return _bundled(path) if path.parent == _BUNDLED else validate(WordList, _content(path), path)


@cache
def _bundled(path: Path) -> WordList:
    return WordList(**read_toml(path))


def lenient_text(path: Path) -> str:
    """For a copy of a file that the run may never have used, and that may be anything."""
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""


def whole_text(path: Path) -> str:
    """A list's file, in full if it extends a bundled one, which a release may change."""
    text = lenient_text(path)
    with suppress(InputError):  # a list that was never used may be anything
        if "extends" in text and read_toml(path).get("extends") is True:
            return tomlkit.dumps(_content(path))
    return text


def _content(path: Path) -> dict[str, Any]:
    content, bundled = read_toml(path), word_list_files().get(path.stem.lower())
    extends = False if isinstance(content.get("extends"), dict) else content.pop("extends", False)
    if not isinstance(extends, bool):
        raise InputError(f"{path}: extends = {extends!r:.60}. Write true or false, without quotes.")
    if extends and bundled is None:
        raise InputError(f"{path}: no bundled list of that name to extend. Remove `extends`.")
    if bundled in (None, path):
        return content
    if not extends:
        # How compounds are built is a fact of the language, so a user's list need not repeat it.
        return {"first_of_compound": _bundled(bundled).first_of_compound} | content
    whole = read_toml(bundled)
    for key, own in content.items():
        both_tables = isinstance(own, dict) and isinstance(whole.get(key), dict)
        whole[key] = whole[key] | own if both_tables else own
    return whole


@cache
def language_name(code: str) -> str:
    """A language without a bundled word list goes by its code."""
    return load_word_list(code).name if code in word_list_files(None) else code
