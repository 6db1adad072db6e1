"""Turns a user's concordance, in any of three shapes, into lines with exact offsets and concepts.

A row marks its target by `text`, `start` and `end`; by `left`, `keyword` and `right`; or by `text`
and `word`. Offsets that seem to be counted in another way than Python's are refused.
`LineTable` hands such lines to a run, in place of mined ones.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import regex

from replication._storage.files import sha256
from replication.corpus import tables
from replication.corpus.kwic import Line, Recipe
from replication.corpus.sources import FileRead
from replication.corpus.tables import COLUMNS, WORD, InputTable, RowCounts, Table
from replication.corpus.words import Word, WordList, clean, language_of
from replication.errors import InputError, UnavailableError

_SHAPES = (
    "Name the columns in the first row, and mark each target by text, start and end; by left, "
    "keyword and right (or a concordancer's names for them); or by text and word. Add language, "
    "and concept unless the word lists have the words."
)
_FROM_THE_DOCUMENT = "as when offsets count from the start of a document or the text was edited, so"

# A letter of a script that puts spaces between words. In the others, a word may end anywhere.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_LETTER = rf"(?:(?![{_UNSPACED}])[\p{{L}}\p{{M}}])"
_INSIDE_A_WORD = regex.compile(rf"(?<={_LETTER})(?={_LETTER})")
_TOKEN = regex.compile(rf"{_LETTER}+")
_MARK = regex.compile(r"\p{M}(?<!\p{ccc=0})")
# Where a context meets its keyword without a space.
_BINDS_RIGHT = regex.compile(
    rf"""(?:[(\[¿¡{_UNSPACED}，。、]|\w[-'’]|(?<!\S)["'“‘„«])\Z""", regex.REVERSE
)
_BINDS_LEFT = regex.compile(rf"""[.,;:!?…)\]{_UNSPACED}，。、]|[-'’]\w|["'”’“»](?!\w)""")
_SENTENCE_TAGS = regex.compile(r"</?s>")  # Sketch Engine's

# How far a row of a run's table can come.
_OTHER_DOMAIN, _RELABELLED = "of another domain", "repeated under another label"
_SURPLUS, _USED = "beyond the number of lines a word", "used"
_FATES = [tables.UNUSED_LANGUAGE, _OTHER_DOMAIN, _RELABELLED, _SURPLUS, _USED]


class Concordance(InputTable):
    """The usable rows of a table, with `COLUMNS` first. The arguments are `Lines.from_table`'s."""

    def __init__(
        self,
        given: Table,
        lists: Mapping[str, WordList],
        language: str | None = None,
        domain: str | None = None,
    ) -> None:
        super().__init__(given, "table", _SHAPES)
        self._lists, self._domain, self._listed = lists, domain, cache(self._find)
        self._set_languages(language, "" if isinstance(given, pd.DataFrame) else Path(given).name)
        for column in filter(self.has, ("concept", "word")):
            self.check_labels(column)
        has_offsets = self.has("start") or self.has("end")
        if self.has("left") and self.has("right") and not (has_offsets and "text" in self.frame):
            self._join_contexts()
        elif has_offsets:
            self._check_offsets()
        else:
            self._find_words()
        if "concept" not in self.frame:
            self._look_up_concepts()
        if self.frame.empty:
            raise InputError(f"{self.counts}. {_SHAPES}")
        self.frame["word"] = self.frame.get("word", self.frame["concept"])
        self._add("id", [line.id for line in self.lines()])
        self.drop_repeats([*WORD, "id"])
        others = self.frame.drop(columns=COLUMNS)
        self.frame = pd.concat([self.frame[COLUMNS], others], axis=1)

    def lines(self) -> list[Line]:
        return list(map(Line, *(self.frame[x].tolist() for x in Line._fields)))

    def _set_languages(self, asked: str | None, file_name: str) -> None:
        default = asked or language_of(file_name, {code: code for code in self._lists})
        if default and not self.has("language"):
            self.frame["language"] = default
        self.check_languages()
        if asked:
            codes = self.frame["language"]
            remedy = f"language={asked!r} is for a table without that column, so leave it out"
            self.refuse(codes[codes != str(asked).strip().lower()], remedy)

    def _join_contexts(self) -> None:
        """From `left`, `keyword` and `right`."""
        keyword = "word" if self.has("word") and not self.has("keyword") else "keyword"
        forms = self.column(keyword).astype(object).map(_as_text)
        self.leave_out(forms.map(clean) == "", "without a keyword")
        parts = (map(_as_text, self.column(x)) for x in ("left", keyword, "right"))
        lines = list(map(_joined, *parts))
        for at, column in enumerate(Line._fields):
            self._add(column, [line[at] for line in lines])
        self.check_texts()
        if keyword == "word" and self.has("concept"):
            self._lemmatise_words()

    def _find_words(self) -> None:
        """From `text` and `word`, which may be the target as it is written, or a listed lemma."""
        self.check_texts()
        self.frame["text"] = texts = [*map(clean, self.frame["text"])]
        sought = self.column("word" if self.has("word") or not self.has("keyword") else "keyword")
        self.refuse(sought[tables.is_blank(sought)], "give the target word")
        spans = self._unambiguous(
            list(map(self._spans, self.frame["language"], texts, map(clean, sought.astype(str)))),
            none="whose word is not in its text",
            several="whose word is in its text more than once",
        )
        self.frame["start"], self.frame["end"] = [x[0] for x in spans], [x[1] for x in spans]
        if self.has("word") and self.has("concept"):
            self._lemmatise_words()

    def _spans(self, language: str, text: str, word: str) -> list[tuple[int, int]]:
        """Of `word` as a whole word in any case, or else of its other listed forms."""
        spelt = regex.finditer(regex.escape(word), text, regex.IGNORECASE)
        if spans := [x.span() for x in spelt if _is_whole(Line(text, *x.span()))]:
            return spans
        listed = {*self._listed(language, word)}
        return [x.span() for x in _TOKEN.finditer(text) if listed & {*self._listed(language, x[0])}]

    def _lemmatise_words(self) -> None:
        """Where `word` is the target as it is written, Red and red are still one word."""
        rows = zip(self.frame["language"], self.frame["word"], strict=True)
        lemmas = [next((x.lemma for x in self._listed(*row)), row[1].lower()) for row in rows]
        self.frame["word"] = lemmas

    def _look_up_concepts(self) -> None:
        """`concept` and `word` from the word lists, by the row's `word` or else by its target."""
        for code in sorted({*self.frame["language"]} - self._lists.keys()):
            self.leave_out(self.frame["language"] == code, f"in {code!r}, which has no word list")
        forms = [line.form for line in self.lines()]
        rows = zip(self.frame["language"], self.frame.get("word", forms), forms, strict=True)
        where = "the word lists" if self._domain is None else f"the domain {self._domain!r}"
        words = self._unambiguous(
            [self._listed(code, word) or self._listed(code, form) for code, word, form in rows],
            none=f"whose word is not in {where}",
            several="whose word is listed under several concepts",
        )
        self.frame["concept"] = [word.concept for word in words]
        self.frame["word"] = [word.lemma for word in words]

    def _check_offsets(self) -> None:
        """From `text`, `start` and `end`, which must count characters as Python does."""
        self.check_texts()
        remedy = "give whole numbers for which Python's text[start:end] is the target"
        for column in "start", "end":
            offsets = pd.to_numeric(self.column(column), errors="coerce").astype(float)
            sound = (offsets % 1 == 0) & offsets.between(0, 2**40)
            self.refuse(self.column(column)[~sound], remedy)
            self.frame[column] = offsets.astype(int)
        names = [self.column(x).astype(str) for x in ("keyword", "word", "concept") if self.has(x)]
        rows = zip(self.lines(), self.frame["language"], *names, strict=True)
        for at, (line, language, *own_names) in enumerate(rows):
            if cause := self._shift(line, language, own_names):
                column = "end" if line.end > len(line.text) else "start"
                self.refuse(self.frame[column].iloc[[at]], f"{cause} {remedy}")

    def _shift(self, line: Line, language: str, own_names: list[str]) -> str | None:
        """Why the offsets seem shifted, if they do. A stem or an affix is no fault.

        Another way of counting gives itself away by finding a word that the row or a word list
        names, or by suiting the whole table better.
        """

        def is_named(form: str) -> bool:
            return form.lower() in map(str.lower, own_names) or bool(self._listed(language, form))

        (text, start, end), whole = line, _is_whole(line)
        if (whole and text.isascii()) or (_fits(line) and is_named(line.form)):
            return None
        others = {way: x for way, x in _recounted(line).items() if x != line and _is_whole(x)}
        named = [way for way, other in others.items() if is_named(other.form)]
        if whole and not named:
            return None
        target = f"the target would be {line.form!r:.40}"
        if ways := [way for way in self._better_ways if way in others] or named:
            return (
                f"{target}, but {others[ways[0]].form!r:.40} if the offsets {ways[0]}. "
                "To keep a part of a word, spell it in a column named keyword. Otherwise"
            )
        if end > len(text):
            return f"the text has {len(text)} characters, {_FROM_THE_DOCUMENT}"
        infix = _INSIDE_A_WORD.match(text, start) and _INSIDE_A_WORD.match(text, end)
        if infix or not _fits(line) or " " in line.form:
            return f"{target}, which takes in a space or cuts a word, {_FROM_THE_DOCUMENT}"
        return None

    @cached_property
    def _better_ways(self) -> list[str]:
        """The ways of counting that give more whole words than ours, in most of the rows."""
        lines = self.lines()
        to_beat = max(sum(map(_is_whole, lines)), len(lines) / 2)
        whole = Counter(way for x in lines for way, y in _recounted(x).items() if _is_whole(y))
        return [way for way, count in whole.most_common() if count > to_beat]

    def _find(self, language: str, form: str) -> list[Word]:
        """The domain's listed words that have this form."""
        found = self._lists[language].find(form) if language in self._lists else ()
        return [word for word in found if self._domain in (None, word.domain)]

    def _unambiguous(self, found: Sequence[Sequence[Any]], none: str, several: str) -> list[Any]:
        """What was found for each row. The rows with none or several are left out, so called."""
        counts = pd.Series(map(len, found), self.frame.index, int)
        self.leave_out(counts == 0, none)
        self.leave_out(counts > 1, several)
        return [own[0] for own in found if len(own) == 1]

    def _add(self, column: str, values: list[Any]) -> None:
        """A user's other column of that name, such as `id`, is kept as `own_id`."""
        if column in self.frame and self.column(column).tolist() != values:
            self.frame = self.frame.rename(columns={column: f"own_{column}"})
        self.frame[column] = values


def _as_text(cell: Any) -> str:
    """A context or a keyword. NLTK gives a list of tokens."""
    tokens = cell if pd.api.types.is_list_like(cell) else [cell]
    return _SENTENCE_TAGS.sub("", " ".join(str(x) for x in tokens if not pd.isna(x)))


def _joined(left: str, keyword: str, right: str) -> Line:
    """Spaces join the three, except at punctuation."""
    before = clean(left) + " " * bool(clean(left) and not _BINDS_RIGHT.match(left))
    after = " " * bool(clean(right) and not _BINDS_LEFT.match(right)) + clean(right)
    return Line(before + clean(keyword) + after, len(before), len(before + clean(keyword)))


def _recounted(line: Line) -> dict[str, Line]:
    """The line under each other way of counting its offsets."""
    text, start, end = line
    found = {
        "count from 1": Line(text, start - 1, end - 1),
        "have an inclusive end": Line(text, start, end + 1),
        "count from 1 and have an inclusive end": Line(text, start - 1, end),
    }
    for name, encoding, size in ("UTF-8 bytes", "utf-8", 1), ("UTF-16 units", "utf-16-le", 2):
        if size * end <= len(encoded := text.encode(encoding)):
            offsets = (len(encoded[: size * at].decode(encoding, "ignore")) for at in (start, end))
            found[f"count {name}"] = Line(text, *offsets)
    return found


def _fits(line: Line) -> bool:
    """Whether the span lies in its text, has no space at either end, and cuts no accent off."""
    text, start, end = line
    inside = 0 <= start < end <= len(text)
    return inside and line.form == line.form.strip() and not _MARK.match(text, end)


def _is_whole(line: Line) -> bool:
    return _fits(line) and not any(_INSIDE_A_WORD.match(line.text, at) for at in line[1:])


class LineTable:
    """A table of exact lines in place of a corpus. Its rows are sorted by word, and not mined."""

    def __init__(self, path: Path, lists: Mapping[str, WordList]) -> None:
        if not path.is_file():
            raise InputError(f"{path}: no such file. Name a table of lines, or a folder of text.")
        self._path, self._sha256, self._table = path, sha256(path), Concordance(path, lists)
        self.languages = list(self._table.frame["language"].unique())
        rows = self._table.frame[COLUMNS[1:]].itertuples(index=False)
        # How far each row has come with any study, as its place in `_FATES`.
        self._fates: dict[Any, int] = dict.fromkeys(rows, 0)

    def take(self, recipe: Recipe, domain: str) -> tuple[dict[str, list[Line]], list[FileRead]]:
        """The first lines of each word of a domain, by lemma, and the record of the file."""
        if not (rows := [row for row in self._fates if row.language == recipe.language]):
            raise UnavailableError(f"the table has no line in {recipe.language}")
        found: dict[str, dict[Line, None]] = {x.lemma: {} for x in recipe.words.words(domain)}
        for row in rows:
            line = Line(row.text, row.start, row.end)
            if not (lemma := _lemma(self._path, recipe.words, domain, row)):
                fate = _OTHER_DOMAIN
            elif line in found[lemma]:
                fate = _RELABELLED
            elif len(found[lemma]) == recipe.lines_per_word:
                fate = _SURPLUS
            else:
                fate, found[lemma][line] = _USED, None
            self._fates[row] = max(self._fates[row], _FATES.index(fate))
        name, size = self._path.name, self._path.stat().st_size
        read = FileRead(name=name, bytes=size, sha256=self._sha256, stopped="end", lines=len(rows))
        return {lemma: list(own) for lemma, own in found.items()}, [read]

    @property
    def rows(self) -> RowCounts:
        """What has become of the rows, after every `take` so far."""
        counts = self._table.counts
        fates = Counter(_FATES[at].format(row.language) for row, at in self._fates.items())
        for reason, count in fates.items():
            counts = counts.without(reason, count * (reason != _USED))
        return counts


def _lemma(table: Path, words: WordList, domain: str, row: Any) -> str | None:
    """The word list's word for a row. There is none if the row is of another domain."""
    concepts = {key.lower(): list(lemmas) for key, lemmas in words.domains[domain].items()}
    if not (lemmas := concepts.get(concept := row.concept.lower())):
        if any(concept == key.lower() for each in words.domains.values() for key in each):
            return None
        raise InputError(
            f"{table}: the {words.name} word list has no concept {row.concept!r}. "
            f"Give one of {', '.join(concepts)}, or remove those rows."
        )
    form = row.text[row.start : row.end]
    spelt = [word.lemma for each in (row.word, form) for word in words.find(each)]
    for lemma in (row.word, *spelt, *lemmas * (len(lemmas) == 1)):
        if lemma in lemmas:
            return lemma
    raise InputError(
        f"{table}: {form!r} may be {' or '.join(lemmas)}. Say which, in a column named word."
    )
