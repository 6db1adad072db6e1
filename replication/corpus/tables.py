"""Reads a user's table (a DataFrame, or a CSV or TSV file), and accounts for each of its rows.

A file's header, separator and quoting are found from its content. Each row is used, is counted in
`RowCounts` as repeated or left out, or raises an `InputError`. That names the row by its index or,
for a file, by the number that a spreadsheet shows. `aligned` matches other data to the rows by
index. An index with duplicates is replaced by positions, counted from 0.
"""

import csv
import io
import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd
import regex

from replication.corpus.reading import read_text
from replication.corpus.sources import OTHER_COLUMN_NAMES
from replication.errors import InputError

Table = pd.DataFrame | str | os.PathLike[str]
WORD = ["language", "concept", "word"]
COLUMNS = ["id", *WORD, "text", "start", "end"]
UNUSED_LANGUAGE = "in the unused language {!r}"  # a reason for leaving rows out

_KNOWN_NAMES = {*COLUMNS, *OTHER_COLUMN_NAMES}.union(*OTHER_COLUMN_NAMES.values())
_MOST_TITLE_LINES = 20
_GUARD = r"^'(?='*[=+\-@])"  # keeps a spreadsheet from taking a cell for a formula
_SURROGATE = regex.compile(r"\p{Cs}")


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


class InputTable:
    """A table while it is checked. A row leaves `frame` only by being counted in `counts`.

    `frame` is indexed by the rows' positions in the given table, and `keyed` restores their labels.
    """

    def __init__(self, given: object, name: str, advice: str) -> None:
        """`advice` says which columns to give. A file goes by its own name."""
        numbers = None
        if isinstance(given, str | os.PathLike):
            name, cells = Path(given).name, read_table(Path(given).expanduser())
            # The keys are those of pandas.read_csv, so that a Series from there aligns.
            given, numbers = cells.reset_index(drop=True), cells.index
        if not isinstance(given, pd.DataFrame):
            kind = f"{type(given).__module__.split('.')[0]}.{type(given).__name__}"
            raise InputError(
                f"{name} is a {kind.removeprefix('builtins.')}; give a pandas DataFrame, as "
                ".to_pandas() makes from other tables, or the path of a CSV or TSV file."
            )
        table = _with_keys(given)
        self.counts, self._advice = RowCounts(name, len(table)), advice
        self._keys, self._row_names = table.index, table.index if numbers is None else numbers
        self.frame = table.reset_index(drop=True)
        empty = pd.Series(True, self.frame.index)
        for _, column in self.frame.items():
            empty[empty] = is_blank(column[empty])
        self.leave_out(empty, "empty")
        if self.frame.empty:
            raise InputError(f"{name} is empty. {advice}")

    def keyed(self) -> pd.DataFrame:
        return self.frame.set_axis(self._keys[self.frame.index])

    def has(self, column: str) -> bool:
        return not set(_names_for(column)).isdisjoint(map(_plain_name, self.frame))

    def column(self, column: str) -> "pd.Series[Any]":
        """The column of this name, or else of the first of its other names."""
        names = list(map(_plain_name, self.frame))
        name = next((x for x in _names_for(column) if x in names), column)
        if names.count(name) != 1:
            raise InputError(
                f"{self.counts.name} has the columns {', '.join(map(str, self.frame)):.200}; "
                f"give it one {name!r}. {self._advice}"
            )
        return self.frame.iloc[:, names.index(name)]

    def check_texts(self) -> None:
        cells = self.column("text")
        self.refuse(cells.loc[[not isinstance(x, str) for x in cells]], "give a sentence")
        self.frame["text"] = self._encodable(cells)

    def check_labels(self, column: str) -> None:
        cells = self.column(column)
        self.refuse(cells[is_blank(cells)], "give a label")
        self.frame[column] = self._encodable(cells).astype(str).str.strip()

    def check_languages(self) -> None:
        self.check_labels("language")
        self.frame["language"] = codes = self.frame["language"].str.lower()
        remedy = "give a code such as 'en'. YAML takes Norwegian's no for False, unless quoted"
        self.refuse(codes[codes.isin(["true", "false"])].str.title(), remedy)

    def leave_out(self, rows: "pd.Series[bool]", reason: str) -> None:
        self.frame = self.frame.drop(rows.index[rows])
        self.counts = self.counts.without(reason, rows.sum())

    def drop_repeats(self, key: list[str]) -> None:
        self.counts = replace(self.counts, repeated=int(self.frame.duplicated(key).sum()))
        self.frame = self.frame.drop_duplicates(key)

    def refuse(self, faulty: "pd.Series[Any]", remedy: str) -> None:
        """Raise for the first of these cells of a column, if there is one."""
        for at, cell in zip(faulty.index, faulty.tolist(), strict=True):
            quoted = "text" in self.frame and faulty.name != "text"
            text = f", in {self.frame['text'].loc[at]!r:.60}" if quoted else ""
            row = f"{self.counts.name}, row {self._row_names[at]}"
            raise InputError(f"{row}: {faulty.name} is {cell!r:.60}{text}; {remedy}.")

    def _encodable(self, cells: "pd.Series[Any]") -> "pd.Series[Any]":
        remedy = "it holds half of a UTF-16 surrogate pair, so decode the text anew or drop the row"
        self.refuse(cells.loc[[bool(_SURROGATE.search(str(x))) for x in cells]], remedy)
        return cells


def sentence_table(given: Table) -> tuple[pd.DataFrame, RowCounts]:
    """The `language` and `text` of each distinct sentence of a table that is to be mined."""
    advice = "Name the columns in the first row, and give text and language."
    table = InputTable(given, "corpus", advice)
    table.leave_out(is_blank(table.column("text")), "without text")
    table.check_languages()
    table.check_texts()
    table.drop_repeats(["language", "text"])
    return table.frame[["language", "text"]], table.counts


def aligned(name: str, values: Any, index: "pd.Index[Any]") -> Any:
    """The rows of a Series or DataFrame for the row keys in `index`. Anything else is kept as is.

    An index of 0, 1, … may hold keys, or be the one that pandas gives to a bare array.
    """
    if not isinstance(values, pd.Series | pd.DataFrame) or values.index.equals(index):
        return values
    numbered = values.index.equals(pd.RangeIndex(len(values)))
    in_order = index.dtype.kind in "iu" and index.is_monotonic_increasing
    if numbered and in_order and len(values) == len(index):
        return values  # made for a selection: as keys, they could not name all of its lines
    if not values.index.is_unique or not set(index) <= set(values.index):
        raise InputError(
            f"{name} has {len(values):,} rows whose index is not that of the table's "
            f"{len(index):,} lines; make it from that table, or give an array in its order."
        )
    from_a_table = isinstance(values, pd.Series) and (
        values.name is not None or values.dtype == bool
    )
    if numbered and not in_order and not from_a_table:
        raise InputError(
            f"{name} has the index 0, 1, …, and the table has those labels in another order, so "
            f"it is ambiguous. Give {name}.to_numpy() if its rows are in the table's order, or "
            f"{name}.loc[table.index] if its index names the lines."
        )
    return values.loc[index]


def read_table(path: Path) -> pd.DataFrame:
    """A CSV or TSV file's cells as strings, by row number. "NA" and "null" are words."""
    lines = io.StringIO(read_text(path), newline="").readlines()
    try:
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
    except (ValueError, csv.Error) as error:
        raise InputError(
            f"{path}: {str(error).strip()}. Give a CSV or TSV file in UTF-8, whose first row names "
            "the columns."
        ) from error
    # A blank line is no row, as in pandas.read_csv. A row of empty cells is one.
    cells = cells[cells.iloc[:, 1:].notna().any(axis=1) | ~is_blank(cells[0]) | (cells.index == 0)]
    cells = cells.fillna("").replace(_GUARD, "", regex=True).set_axis(cells.index + above + 1)
    return cells.iloc[1:].set_axis(cells.iloc[0].tolist(), axis=1)


def _header(lines: list[str]) -> tuple[int, str]:
    """The number of lines above the header, such as a title or a query, and the separator."""

    def fit(candidate: tuple[int, str]) -> tuple[int, bool, int, int]:
        at, separator = candidate
        cells = lines[at].split(separator)
        could_be = not regex.fullmatch(r"(sep=.)?\s*", lines[at])  # Excel's hint is no header
        return len(_KNOWN_NAMES & {*map(_plain_name, cells)}), could_be, -at, len(cells)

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


def is_blank(cells: "pd.Series[Any]") -> "pd.Series[bool]":
    return cells.isna() | cells.astype(str).str.strip().eq("")


def _plain_name(column: object) -> str:
    return " ".join(regex.findall(r'[^\s_."]+', str(column).lower()))


def _names_for(column: str) -> list[str]:
    return [column, *OTHER_COLUMN_NAMES.get(column, ())]


def _with_keys(table: pd.DataFrame) -> pd.DataFrame:
    """The user's index holds the row keys, unless it does not tell the rows apart.

    Each of `COLUMNS` gets our spelling, and becomes a column if it is only in the index.
    """
    table = table.rename(columns=lambda x: _plain_name(x) if _plain_name(x) in COLUMNS else x)
    columns, levels = {*map(_plain_name, table)}, table.index.names
    lifted = [x for x in levels if _plain_name(x) in {*COLUMNS[1:]} - columns]
    table = table.assign(**{_plain_name(x): table.index.get_level_values(str(x)) for x in lifted})
    if not table.index.is_unique:
        return table.reset_index(drop=True)
    # pandas cannot sort or group by a name that is both a column's and the index's.
    return table.rename_axis(
        [None if _plain_name(x) in {*COLUMNS, *columns} else x for x in levels]
    )
