"""Reading a user's tables, from DataFrames and from CSV or TSV files, with every row accounted for.

`concordance` gives lines with a marked target, and `sentence_table` gives sentences to mine. Each
row is used, or counted in `RowCounts` as repeated or left out, or refused: by its label, or in
a file by its number in a spreadsheet.
"""

import bz2
import csv
import gzip
import io
import lzma
import os
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any, Self

import pandas as pd
import regex

from replication.corpus.kwic import Line
from replication.corpus.words import Word, WordList, clean, load_word_list, word_list_files
from replication.errors import InputError

Table = pd.DataFrame | str | os.PathLike[str]
WORD = ["language", "concept", "word"]
COLUMNS = ["id", *WORD, "text", "start", "end"]

# Other names of a column, as AntConc, Sketch Engine, CQPweb, quanteda, NLTK and others write them.
_NAMES = {
    "language": ["lang"],
    "text": ["sentence", "context", "line"],
    "left": ["left context", "context left", "context before", "before", "pre"],
    "keyword": ["kwic", "hit", "node", "query item", "query", "match", "term", "target", "form"],
    "right": ["right context", "context right", "context after", "after", "post"],
}
_KNOWN = {*COLUMNS, *_NAMES, *(name for names in _NAMES.values() for name in names)}
_SHAPES = (
    "Name the columns in the first row, and mark each target by text, start and end; by left, "
    "keyword and right (or a concordancer's names for them); or by text and word. Add language, "
    "and concept unless the word lists have the words."
)
_FROM_THE_DOCUMENT = "as when offsets count from the start of a document or the text was edited, so"

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_MOST_TITLE_LINES = 20
_GUARD = r"^'(?='*[=+\-@])"  # keeps a spreadsheet from taking a cell for a formula
_SURROGATE = regex.compile(r"\p{Cs}")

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


@dataclass(frozen=True)
class RowCounts:
    """What became of a table's rows. It prints as one line.

    Attributes:
        name: The table's name in messages.
        read: The rows below the header.
        repeated: Those that repeat an earlier row, which counts once.
        left_out: For each reason, the rows that were left out for it.
    """

    name: str
    read: int
    repeated: int = 0
    left_out: Mapping[str, int] = field(default_factory=dict)

    @property
    def used(self) -> int:
        """The rows that are neither repeated nor left out."""
        return self.read - self.repeated - sum(self.left_out.values())

    def without(self, reason: str, count: int) -> Self:
        """With `count` more rows left out. `reason` follows the number, as in "3 empty"."""
        more = Counter(self.left_out) + Counter({reason: int(count)})
        return replace(self, left_out=dict(more))

    def __str__(self) -> str:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in self.left_out.items())
        return (
            f"{self.name}: {self.read:,} row{'s' * (self.read != 1)} read, {self.used:,} used"
            + f", {self.repeated:,} repeated" * bool(self.repeated)
            + f", {sum(self.left_out.values()):,} left out ({reasons})" * bool(reasons)
        )


def concordance(
    given: Table,
    language: str | None = None,
    domain: str | None = None,
    words: str | os.PathLike[str] | None = None,
) -> tuple[pd.DataFrame, RowCounts]:
    """A table in any accepted shape, with `COLUMNS` first. The arguments are `from_table`'s."""
    door, lists = _Door(given, "table"), _WordLists(words, domain)
    has_offsets = door.has("start") or door.has("end")
    in_context = (
        door.has("left") and door.has("right") and not (has_offsets and "text" in door.table)
    )
    door.check_languages(language or lists.language_of(given), asked=bool(language))
    for column in filter(door.has, ("concept", "word")):
        door.check_labels(column)
    if in_context:
        _join_contexts(door)
    elif has_offsets:
        _check_offsets(door, lists)
    else:
        _find_words(door, lists)
    if "concept" not in door.table:
        _look_up_concepts(door, lists)
    if door.table.empty:
        raise InputError(f"{door.counts}. {_SHAPES}")
    door.put("word", door.table.get("word", door.table["concept"]))
    door.put("id", [line.id for line in door.lines()])
    door.drop_repeats([*WORD, "id"])
    table = door.table.loc[:, ~door.table.columns.isin(COLUMNS)]
    return pd.concat([door.table[COLUMNS], table], axis=1), door.counts


def sentence_table(given: Table, name: str = "corpus") -> tuple[pd.DataFrame, RowCounts]:
    """The `language` and `text` of each distinct sentence of a table."""
    door = _Door(given, name, "Name the columns in the first row, and give text and language.")
    door.leave_out(_is_blank(door.column("text")), "without text")
    door.check_languages(None)
    door.put("text", door.texts("text"), keep_own=False)
    door.drop_repeats(["language", "text"])
    return door.table[["language", "text"]], door.counts


def aligned(name: str, values: Any, index: "pd.Index[Any]") -> Any:
    """The rows of a Series or DataFrame for the row keys in `index`. Anything else is kept as is.

    An index of 0, 1, … may hold keys, or be the one that pandas gives to a bare array.
    """
    if not isinstance(values, pd.Series | pd.DataFrame) or values.index.equals(index):
        return values
    numbered = values.index.equals(pd.RangeIndex(len(values)))
    unsorted = index.dtype.kind in "iu" and index.is_monotonic_increasing
    if numbered and unsorted and len(values) == len(index):
        return values  # made for a selection: as keys, they could not name all of its lines
    if not values.index.is_unique or not set(index) <= set(values.index):
        raise InputError(
            f"{name} has {len(values):,} rows whose index is not that of the table's "
            f"{len(index):,} lines; make it from that table, or give an array in its order."
        )
    from_a_table = isinstance(values, pd.Series) and (
        values.name is not None or values.dtype == bool
    )
    if numbered and not unsorted and not from_a_table:
        raise InputError(
            f"{name} has the index 0, 1, …, and the table has those labels in another order, so "
            f"it is ambiguous. Give {name}.to_numpy() if its rows are in the table's order, or "
            f"{name}.loc[table.index] if its index names the lines."
        )
    return values.loc[index]


def read_table(path: Path) -> pd.DataFrame:
    """A CSV or TSV file's cells as strings, by row number. "NA" and "null" are words."""
    try:
        opener = _OPENERS.get(path.suffix.lower(), open)
        with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
            lines = file.readlines()
        if not any(map(str.strip, lines)):
            raise ValueError("it is empty")
        above, separator = _header(lines)
        cells = pd.read_csv(
            io.StringIO("\n" * above + "".join(lines[above:]), newline=""),
            sep=separator,
            engine="python",  # it tells a blank line from a row of empty cells
            quoting=_quoting(lines, above, separator),
            skiprows=above,
            header=None,
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
        )
    except (OSError, EOFError, ValueError, csv.Error, lzma.LZMAError, zlib.error) as error:
        raise InputError(
            f"{path}: {str(error).strip()}. Give a CSV or TSV file in UTF-8, whose first row names "
            "the columns."
        ) from error
    cells = cells[cells.iloc[:, 1:].notna().any(axis=1) | ~_is_blank(cells[0]) | (cells.index == 0)]
    cells = cells.fillna("").replace(_GUARD, "", regex=True).set_axis(cells.index + above + 1)
    return cells.iloc[1:].set_axis(cells.iloc[0].tolist(), axis=1)


def _header(lines: list[str]) -> tuple[int, str]:
    """The number of lines above the header, such as a title or a query, and the separator."""

    def fit(candidate: tuple[int, str]) -> tuple[int, bool, int, int]:
        at, separator = candidate
        cells = lines[at].split(separator)
        could_be = not regex.fullmatch(r"(sep=.)?\s*", lines[at])  # Excel's hint is no header
        return len(_KNOWN & {*map(_plain_name, cells)}), could_be, -at, len(cells)

    candidates = [(at, x) for at in range(len(lines[:_MOST_TITLE_LINES])) for x in "\t,;|"]
    return max(candidates, key=fit)


def _quoting(lines: list[str], above: int, separator: str) -> Any:
    """Whether quotes enclose cells, or are text, as in a plain TSV of sentences."""
    text, edge = "".join(lines[above:]), rf"[^{separator}\r\n]"
    quoted = rf'(?<!{edge})"(?:(?:[^"]++|"")*+"(?!{edge})|(?P<stray>))'
    cells = list(regex.finditer(quoted, text))
    row_a_line = len({line.count(separator) for line in lines[above:] if line.strip()}) == 1
    odd = [
        cell
        for cell in cells
        if cell["stray"] is not None
        or (regex.search(r"[\r\n]", cell[0]) and (row_a_line or "\t" in cell[0]))
    ]
    if '"' not in "".join(lines[above : above + 1]):
        # No program that writes a TSV quotes a cell without need, unless it quotes them all.
        needless = any(regex.fullmatch(r'"[^",;\t\r\n]+"', cell[0]) for cell in cells)
        if (odd and row_a_line) or (separator == "\t" and (odd or needless)):
            return csv.QUOTE_NONE
    if odd:
        number = above + 1 + len(regex.findall(r"\r\n?|\n", text[: odd[0].start()]))
        raise ValueError(
            f"row {number} has a quotation mark that opens a cell and does not close it; put the "
            "cell in quotation marks, and double those inside it"
        )
    return csv.QUOTE_MINIMAL


def _plain_name(column: object) -> str:
    return " ".join(regex.findall(r'[^\s_."]+', str(column).lower()))


def _is_blank(cells: "pd.Series[Any]") -> "pd.Series[bool]":
    return cells.isna() | cells.astype(str).str.strip().eq("")


class _Door:
    """A table on its way in. A row leaves it only by being counted."""

    def __init__(self, given: object, name: str, shapes: str = _SHAPES) -> None:
        self._row_numbers = None
        if isinstance(given, str | os.PathLike):
            name, cells = Path(given).name, read_table(Path(given).expanduser())
            # The keys are those of pandas.read_csv, so that a Series from there aligns.
            given, self._row_numbers = cells.reset_index(drop=True), cells.index
        if not isinstance(given, pd.DataFrame):
            kind = f"{type(given).__module__.split('.')[0]}.{type(given).__name__}"
            raise InputError(
                f"{name} is a {kind.removeprefix('builtins.')}; give a pandas DataFrame, as "
                ".to_pandas() makes from other tables, or the path of a CSV or TSV file."
            )
        self.counts, self._shapes = RowCounts(name, len(given)), shapes
        self.table = _with_keys(given).rename(
            columns=lambda x: _plain_name(x) if _plain_name(x) in COLUMNS else x
        )
        empty = pd.Series(True, self.table.index)
        for _, column in self.table.items():
            empty[empty] = _is_blank(column[empty])
        self.leave_out(empty, "empty")
        if self.table.empty:
            raise InputError(f"{name} is empty. {shapes}")

    def has(self, column: str) -> bool:
        return not {column, *_NAMES.get(column, ())}.isdisjoint(map(_plain_name, self.table))

    def column(self, column: str) -> "pd.Series[Any]":
        """The column of this name, or else of the first of its other names."""
        names = list(map(_plain_name, self.table))
        name = next((x for x in (column, *_NAMES.get(column, ())) if x in names), None)
        if name is None or names.count(name) > 1:
            raise InputError(
                f"{self.counts.name} has the columns {', '.join(map(str, self.table)):.200}; "
                f"give it one {name or column!r}. {self._shapes}"
            )
        return self.table.iloc[:, names.index(name)]

    def texts(self, column: str) -> "pd.Series[Any]":
        cells = self.column(column)
        self.refuse(cells, [not isinstance(x, str) for x in cells], "give a sentence")
        return self._encodable(cells)

    def lines(self) -> list[Line]:
        return list(map(Line, *(self.table[x].tolist() for x in ("text", "start", "end"))))

    def put(self, column: str, values: Any, keep_own: bool = True) -> None:
        """Another column of that name, such as a user's `id`, is kept as `own_id`."""
        if keep_own and column in self.table and self.column(column).tolist() != list(values):
            self.table = self.table.rename(columns={column: f"own_{column}"})
        self.table = self.table.assign(**{column: values})

    def check_labels(self, column: str) -> None:
        cells = self.column(column)
        self.refuse(cells, _is_blank(cells), "give a label")
        self.put(column, self._encodable(cells).astype(str).str.strip(), keep_own=False)

    def check_languages(self, default: str | None, asked: bool = False) -> None:
        if default and not self.has("language"):
            self.put("language", default)
        self.check_labels("language")
        self.put("language", codes := self.table["language"].str.lower(), keep_own=False)
        remedy = "give a code such as 'en'. YAML takes Norwegian's no for False, unless quoted"
        self.refuse(codes.str.title(), codes.isin(["true", "false"]), remedy)
        if asked:
            remedy = f"language={default!r} is for a table without that column, so leave it out"
            self.refuse(codes, codes != str(default).strip().lower(), remedy)

    def leave_out(self, rows: Any, reason: str) -> None:
        rows = pd.Series(rows, self.table.index, bool)
        self.table, self.counts = self.table[~rows], self.counts.without(reason, rows.sum())

    def drop_repeats(self, key: list[str]) -> None:
        repeats = self.table.duplicated(key)
        self.table = self.table[~repeats]
        self.counts = replace(self.counts, repeated=int(repeats.sum()))

    def refuse(self, cells: "pd.Series[Any]", bad: Collection[bool], remedy: str) -> None:
        if any(bad):
            at = list(bad).index(True)
            texts = self.table.get("text") if cells.name != "text" else None
            text = "" if texts is None else f", in {texts.iloc[at]!r:.60}"
            key = cells.index[at]
            row = key if self._row_numbers is None else self._row_numbers[key]
            raise InputError(
                f"{self.counts.name}, row {row}: {cells.name} is {cells.tolist()[at]!r:.60}{text}; "
                f"{remedy}."
            )

    def _encodable(self, cells: "pd.Series[Any]") -> "pd.Series[Any]":
        remedy = "it holds half of a UTF-16 surrogate pair, so decode the text anew or drop the row"
        self.refuse(cells, [bool(_SURROGATE.search(str(x))) for x in cells], remedy)
        return cells


def _with_keys(table: pd.DataFrame) -> pd.DataFrame:
    """The user's index holds the row keys, unless it does not tell the rows apart."""
    columns, levels = {*map(_plain_name, table)}, table.index.names
    lifted = [x for x in levels if _plain_name(x) in {*COLUMNS[1:]} - columns]
    table = table.assign(**{str(x): table.index.get_level_values(str(x)) for x in lifted})
    if not table.index.is_unique:
        return table.reset_index(drop=True)
    # pandas cannot sort or group by a name that is both a column's and the index's.
    return table.rename_axis(
        [None if _plain_name(x) in {*COLUMNS, *columns} else x for x in levels]
    )


class _WordLists:
    """The word lists, each read when a row first needs it."""

    def __init__(self, folder: str | os.PathLike[str] | None, domain: str | None) -> None:
        self._folder, self.domain = (folder and str(Path(folder).expanduser())) or None, domain
        self.codes = list(word_list_files(self._folder))
        self.of, self.find = cache(self._of), cache(self._find)

    def _of(self, language: str) -> WordList:
        return load_word_list(language, self._folder)

    def _find(self, language: str, form: str) -> tuple[Word, ...]:
        """The listed words that have this form."""
        found = self.of(language).find(form) if language in self.codes else ()
        return tuple(word for word in found if self.domain in (None, word.domain))

    def vouch_for(self, language: str, names: list[str], form: str) -> bool:
        """Whether a target is one of its row's own `names` for it, or a listed form."""
        return form.lower() in map(str.lower, names) or bool(self.find(language, form))

    def language_of(self, given: Table) -> str | None:
        """The code that a file's name starts with, as in `en_colours.tsv`."""
        name = "" if isinstance(given, pd.DataFrame) else Path(given).name.lower()
        codes = [
            code for code in self.codes if regex.match(rf"{regex.escape(code)}\W?(\b|_)", name)
        ]
        return max(codes, key=len, default=None)


def _join_contexts(door: _Door) -> None:
    """From `left`, `keyword` and `right`. A space joins them, except before punctuation."""

    def cells(column: str) -> list[str]:
        parts = (x if pd.api.types.is_list_like(x) else [x] for x in door.column(column))
        texts = (" ".join(str(x) for x in each if not pd.isna(x)) for each in parts)  # NLTK's lists
        return [_SENTENCE_TAGS.sub("", text) for text in texts]

    keyword = "word" if door.has("word") and not door.has("keyword") else "keyword"
    door.leave_out([not clean(x) for x in cells(keyword)], "without a keyword")
    lines = []
    for left, form, right in zip(cells("left"), cells(keyword), cells("right"), strict=True):
        before = clean(left) + " " * bool(clean(left) and not _BINDS_RIGHT.match(left))
        after = " " * bool(clean(right) and not _BINDS_LEFT.match(right)) + clean(right)
        lines.append(Line(before + clean(form) + after, len(before), len(before + clean(form))))
    for at, column in enumerate(Line._fields):
        door.put(column, [line[at] for line in lines])
    door.texts("text")


def _find_words(door: _Door, lists: _WordLists) -> None:
    """From `text` and `word`, which may be the target as it is written, or a listed lemma."""
    door.put("text", [*map(clean, door.texts("text"))], keep_own=False)
    sought = door.column("word" if door.has("word") or not door.has("keyword") else "keyword")
    door.refuse(sought, _is_blank(sought), "give the target word")
    rows = zip(door.table["language"], door.table["text"], sought.astype(str), strict=True)
    spans = [_occurrences(text, clean(word), code, lists) for code, text, word in rows]
    found = pd.Series(spans, door.table.index, object)
    door.leave_out(found.map(len) == 0, "whose word is not in its text")
    door.leave_out(found.map(len) > 1, "whose word is in its text more than once")
    for at, column in enumerate(("start", "end")):
        door.put(column, [own[0][at] for own in found if len(own) == 1])
    if "concept" in door.table and "word" in door.table:  # Red, red and reds are one word
        labels = door.table[WORD].itertuples(index=False)
        lemmas = [next((x.lemma for x in lists.find(a, c)), c.lower()) for a, _, c in labels]
        door.put("word", lemmas, keep_own=False)


def _occurrences(text: str, word: str, language: str, lists: _WordLists) -> list[tuple[int, int]]:
    """The spans of `word` as a whole word in any case, or else of its other listed forms."""
    spelt = regex.finditer(regex.escape(word), text, regex.IGNORECASE)
    if spans := [x.span() for x in spelt if _is_whole(Line(text, *x.span()))]:
        return spans
    listed = {*lists.find(language, word)}
    return [x.span() for x in _TOKEN.finditer(text) if listed & {*lists.find(language, x[0])}]


def _look_up_concepts(door: _Door, lists: _WordLists) -> None:
    """`concept` and `word` from the word lists, by the row's `word` or else by its target."""
    codes, forms = door.table["language"], [line.form for line in door.lines()]
    rows = zip(codes, door.table.get("word", forms), forms, strict=True)
    words = [lists.find(code, word) or lists.find(code, form) for code, word, form in rows]
    found = pd.Series(words, door.table.index, object)
    for code in sorted({*codes} - {*lists.codes}):
        door.leave_out(codes == code, f"in {code!r}, which has no word list")
    where = "the word lists" if lists.domain is None else f"the domain {lists.domain!r}"
    door.leave_out(found.map(len) == 0, f"whose word is not in {where}")
    door.leave_out(found.map(len) > 1, "whose word is listed under several concepts")
    door.put("concept", [own[0].concept for own in words if len(own) == 1])
    door.put("word", [own[0].lemma for own in words if len(own) == 1], keep_own=False)


def _check_offsets(door: _Door, lists: _WordLists) -> None:
    """From `text`, `start` and `end`, which must count characters as Python does."""
    door.put("text", door.texts("text"), keep_own=False)
    given = {x: door.column(x) for x in ("start", "end")}
    start, end = (pd.to_numeric(x, errors="coerce").astype(float) for x in given.values())
    remedy = "give whole numbers for which Python's text[start:end] is the target"
    door.refuse(given["start"], ~((start % 1 == 0) & start.between(0, 2**40)), remedy)
    door.refuse(given["end"], ~((end % 1 == 0) & end.between(0, 2**40)), remedy)
    door.table = door.table.assign(start=start.astype(int), end=end.astype(int))
    names = [door.column(x).astype(str) for x in ("keyword", "word", "concept") if door.has(x)]
    lines = door.lines()

    @cache
    def credible() -> list[str]:
        """The ways of counting that give more whole words than ours, in most of the rows."""
        to_beat = max(sum(map(_is_whole, lines)), len(lines) / 2)
        whole = Counter(way for x in lines for way, y in _recounted(x).items() if _is_whole(y))
        return [way for way, count in whole.most_common() if count > to_beat]

    for at, (line, code, *own) in enumerate(
        zip(lines, door.table["language"], *names, strict=True)
    ):
        if cause := _shift(line, partial(lists.vouch_for, code, own), credible):
            column = door.table["end" if line.end > len(line.text) else "start"]
            door.refuse(column, [row == at for row in range(len(lines))], f"{cause} {remedy}")


def _shift(
    line: Line, is_named: Callable[[str], bool], credible: Callable[[], list[str]]
) -> str | None:
    """Why the offsets seem shifted, if they do. A stem or an affix is no fault.

    Another way of counting gives itself away by finding a word that the row or a word list names,
    or by suiting the whole table better.
    """
    (text, start, end), whole = line, _is_whole(line)
    if (whole and text.isascii()) or (_fits(line) and is_named(line.form)):
        return None
    others = {way: x for way, x in _recounted(line).items() if x != line and _is_whole(x)}
    named = [way for way, other in others.items() if is_named(other.form)]
    if whole and not named:
        return None
    target = f"the target would be {line.form!r:.40}"
    if ways := [way for way in credible() if way in others] or named:
        return (
            f"{target}, but {others[ways[0]].form!r:.40} if the offsets {ways[0]}. To keep a part "
            "of a word, spell it in a column named keyword. Otherwise"
        )
    if end > len(text):
        return f"the text has {len(text)} characters, {_FROM_THE_DOCUMENT}"
    infix = _INSIDE_A_WORD.match(text, start) and _INSIDE_A_WORD.match(text, end)
    if infix or not _fits(line) or " " in line.form:
        return f"{target}, which takes in a space or cuts a word, {_FROM_THE_DOCUMENT}"
    return None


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
