"""A user's own table of lines, checked."""

import csv
import os
from pathlib import Path
from unicodedata import combining

import pandas as pd

from replication.corpus.kwic import Line
from replication.errors import InputError

COLUMNS = ["id", "language", "concept", "word", "text", "start", "end"]
_NEEDED = ["text", "start", "end", "language", "concept"]
_GUARD = r"^'(?='*[=+\-@])"  # keeps a spreadsheet from taking a cell for a formula


def checked_table(given: object) -> pd.DataFrame:
    """A copy with our columns first. An `id` of the user's own is kept as `own_id`."""
    name, table = "table", given
    if isinstance(given, str | os.PathLike):
        name, table = str(given), read_table(Path(given).expanduser())
    if not isinstance(table, pd.DataFrame) or table.empty:
        kind = "empty" if isinstance(table, pd.DataFrame) else f"a {type(table).__name__}"
        raise InputError(f"{name} is {kind}; give a DataFrame with {', '.join(_NEEDED)}.")
    ours = {x: key for x in table if (key := str(x).strip().lower()) in COLUMNS}
    table = table.rename(columns=ours).reset_index(drop=True).set_axis(_index(table))
    if odd := [x for x in COLUMNS if list(table).count(x) not in (1, x in _NEEDED)]:
        raise InputError(
            f"{name} has the columns {', '.join(map(str, table))[:200]}; give it one {odd[0]!r}."
        )
    table["word"] = table.get("word", table["concept"])
    for column in ("language", "concept", "word"):
        label = table[column].astype(str).str.strip()
        _refuse(name, table, column, table[column].isna() | (label == ""), "give a label")
        table[column] = label.str.lower() if column == "language" else label
    texts = table["text"].map(lambda text: isinstance(text, str)).astype(bool)
    _refuse(name, table, "text", ~texts, "give a sentence")
    start, end = (pd.to_numeric(table[x], errors="coerce").astype(float) for x in ("start", "end"))
    span = "give whole numbers for which text[start:end] is the target"
    _refuse(name, table, "start", ~((start % 1 == 0) & (start >= 0) & ~(start >= end)), span)
    _refuse(name, table, "end", ~((end % 1 == 0) & (end <= table["text"].str.len())), span)
    table = table.assign(start=start.astype(int), end=end.astype(int))
    lines = list(map(Line, table["text"], table["start"], table["end"]))
    shifted = pd.Series(list(map(_is_shifted, lines)), table.index)
    _refuse(name, table, "start", shifted, f"the span takes in a space or cuts a letter, so {span}")
    ids = [line.id for line in lines]
    if "id" in table and table["id"].tolist() != ids:
        table = table.rename(columns={"id": "own_id"})
    return table.assign(id=ids)[COLUMNS + [x for x in table if x not in COLUMNS]]


def _is_shifted(line: Line) -> bool:
    """As when the text was padded, or its accents decomposed, after the span was counted."""
    return line.form != line.form.strip() or bool(combining((line.text + " ")[line.end]))


def _index(table: pd.DataFrame) -> pd.Index:
    """The user's own, so that their Series align with it, unless it does not tell rows apart."""
    return table.index if table.index.is_unique else pd.RangeIndex(len(table))


def read_table(path: Path) -> pd.DataFrame:
    """Rows are labelled by their number in a spreadsheet. "NA" and "null" are words."""
    try:
        table = pd.read_csv(
            path, sep=None, engine="python", encoding="utf-8-sig", dtype=str, na_filter=False
        )
    except (OSError, ValueError, csv.Error) as error:
        raise InputError(
            f"{path}: {error}. Give a CSV or TSV file in UTF-8, whose first row names the columns."
        ) from error
    table = table.fillna("").replace(_GUARD, "", regex=True).set_axis(range(2, len(table) + 2))
    return table[table.map(str.strip).ne("").any(axis=1)]


def _refuse(name: str, table: pd.DataFrame, column: str, bad: pd.Series, remedy: str) -> None:
    if bad.any():
        row = table[bad].iloc[:1].to_dict("index").popitem()
        text = f", in {row[1]['text']!r:.60}" * (column != "text")
        raise InputError(f"{name}, row {row[0]}: {column} is {row[1][column]!r}{text}; {remedy}.")
