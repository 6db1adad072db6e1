"""`Lines`: a concordance, held as one table with a row for each occurrence of a target word.

A row's label in the index is its key. It survives every selection and sort, and vectors, diagrams
and distances carry it. Computing takes the lines word by word, each word's in the order in which
they were sampled, so the order of the table's rows and the labels of its index change no result.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.util import hash_pandas_object

from replication._compute import Array
from replication._storage.files import Strict
from replication._terminal import plain, say
from replication.corpus.concordance import Concordance
from replication.corpus.kwic import Line
from replication.corpus.reading import path_argument
from replication.corpus.sources import FileRead
from replication.corpus.tables import COLUMNS, WORD, RowCounts, Table, aligned
from replication.corpus.words import language_name, load_word_lists
from replication.errors import InputError, whole_number

FEWEST_LINES = 2  # of a word: one for each half of a split-half estimate
MAX_LINES_PER_WORD = 10_000


class WordLabel(Strict):
    """A word of one language, and the concept that it stands for."""

    language: str
    concept: str
    lemma: str


class Lines:
    """A concordance (key word in context): lines of text, each with one target word.

    `mine` samples one from a corpus, and `Lines.from_table` takes your own.

    Attributes:
        table: A row for each line: `id`, `language`, `concept`, `word`, `text`, `start`, `end`,
            and any columns of your own. `text[start:end]` is the target as it is written. The
            table may be sorted or given new columns; to drop rows, use `where`.
        rows: For lines from a table, how many of its rows were `read`, `used`, `repeated`, and
            `left_out` for each reason. It prints as one line. None for mined lines.

    Examples:
        >>> import replication as rp
        >>> lines = rp.mine("sample", ["en", "es"], per_word=2)
        >>> lines
        <44 lines of 22 words in en, es>
        >>> list(lines.table)
        ['id', 'language', 'concept', 'word', 'text', 'start', 'end']
    """

    rows: RowCounts | None = None

    def __init__(
        self,
        by_word: Mapping[WordLabel, Sequence[Line]],
        files: Mapping[str, list[FileRead]] | None = None,
    ) -> None:
        rows = [
            (line.id, word.language, word.concept, word.lemma, *line)
            for word, lines in by_word.items()
            for line in lines
        ]
        self.table = pd.DataFrame(rows, columns=COLUMNS)
        self.words = list(by_word)  # with those that were looked for, and have no line
        self.files = dict(files or {})  # for each language, what was read
        self._sampled = _row_hashes(self.table)  # in sampling order

    @classmethod
    def from_table(
        cls,
        table: Table,
        *,
        language: str | None = None,
        domain: str | None = None,
        words: str | os.PathLike[str] | None = None,
        ordered: bool = False,
    ) -> "Lines":
        """Your own concordance. One line on standard error says what became of its rows.

        A row marks its target in one of three ways: `text`, `start` and `end`; `left`, `keyword`
        and `right`, or a concordancer's names for them; or `text` and a `word` that occurs once in
        it. `concept` and `word` come from the word lists if the table has no `concept`. A repeated
        line counts once. The rows keep their order, their index and their other columns. Text
        without offsets is cleaned as `mine` cleans it.

        Args:
            table: A pandas DataFrame, or a CSV or TSV file in UTF-8, which may be compressed.
            language: The code of every row's language, if there is no `language` column. A file's
                name gives it too, as in `en_colours.tsv`.
            domain: The word lists' domain in which to look concepts up. By default, all.
            words: A folder of word lists, which join or replace the bundled ones.
            ordered: Whether `first` and the resamples take a word's lines in the table's order.
                By default they go by the lines' ids, which is as good as random.

        Returns:
            The lines that can be used. Their `rows` counts the others.

        Examples:
            >>> import pandas as pd
            >>> import replication as rp
            >>> kwic = pd.DataFrame(
            ...     [("un coche", "rojo", "."), ("dos casas", "azules", "y altas")] * 2,
            ...     columns=["left", "keyword", "right"],
            ... )
            >>> lines = rp.Lines.from_table(kwic, language="es")
            >>> lines.table[["concept", "word", "text", "start", "end"]]
              concept  word                      text  start  end
            0     red  rojo            un coche rojo.      9   13
            1    blue  azul  dos casas azules y altas     10   16
            >>> print(lines.rows)
            table: 4 rows read, 2 used, 2 repeated
        """
        lists = load_word_lists(None if words is None else path_argument("words", words))
        lines, read = cls({}), Concordance(table, lists, language, domain)
        lines.table, lines.rows = read.keyed(), read.counts
        if ordered:
            word = lines.table.groupby(WORD, sort=False).ngroup()
            sampled = lines.table.iloc[np.argsort(word.to_numpy(), kind="stable")]
        else:
            sampled = lines.table.sort_values([*WORD, "id"])
        lines.words, lines._sampled = _words_of(sampled), _row_hashes(sampled)
        say(plain(str(lines.rows)))
        return lines

    @classmethod
    def joined(cls, parts: Iterable["Lines"]) -> "Lines":
        """The lines of several sets that share no word, under new row keys."""
        joined, parts = cls({}), list(parts)
        if tables := [part.in_order() for part in parts if len(part)]:
            joined.table = pd.concat(tables, ignore_index=True)
            joined._sampled = np.concatenate([part._sampled for part in parts])
        joined.words = [word for part in parts for word in part.words]
        joined.files = {code: files for part in parts for code, files in part.files.items()}
        return joined

    @property
    def languages(self) -> list[str]:
        """The codes of the lines' languages."""
        return list(dict.fromkeys(word.language for word in self.words))

    def first(self, per_word: int) -> Self:
        """A smaller random sample: the same lines as mining with this `per_word`.

        Args:
            per_word: The most lines to keep of each word.

        Returns:
            Those lines, under their labels in this table's index.

        Examples:
            >>> import replication as rp
            >>> rp.mine("sample", ["en"], per_word=3).first(1).table.index[:3].tolist()
            [0, 3, 6]
        """
        size = whole_number("per_word", per_word, 1, MAX_LINES_PER_WORD)
        return self.keeping(self.in_order().groupby(WORD, observed=True).cumcount() < size)

    def where(self, mask: ArrayLike) -> Self:
        """Select lines, as `table[mask]` selects rows.

        Args:
            mask: True or False for each row of `table`. A Series is aligned by its index.

        Returns:
            The lines that are true, under their labels in this table's index.

        Examples:
            >>> import replication as rp
            >>> lines = rp.mine("sample", ["en", "es"], per_word=2)
            >>> spanish = lines.where(lines.table.language == "es")
            >>> spanish, spanish.table.index[:3].tolist()
            (<22 lines of 11 words in es>, [22, 23, 24])
        """
        chosen = np.asarray(aligned("mask", mask, self.table.index))
        if chosen.dtype != bool or chosen.shape != (len(self),):
            raise InputError(
                f"mask is {chosen.dtype} of shape {chosen.shape}; give True or False for each of "
                f'the {len(self)} lines, such as lines.table.language == "en".'
            )
        lines = self.keeping(chosen[self.order()])
        lines.words = _words_of(lines.in_order())  # as if the others had never been in the table
        return lines

    # What follows is for the package's own use.

    def order(self) -> Array:
        """The positions of `table`'s rows in sampling order, however the table has been sorted."""
        now = _row_hashes(self.table)
        found, wanted = (np.argsort(each, kind="stable") for each in (now, self._sampled))
        if not np.array_equal(now[found], self._sampled[wanted]):
            raise InputError(
                "lines.table has lost or changed some of its lines. It may be sorted or given new "
                "columns; for other lines, use lines.where(mask) or Lines.from_table(table)."
            )
        return found[np.argsort(wanted)]

    def in_order(self) -> pd.DataFrame:
        """`table` in sampling order, which is also that of `by_word` and of iteration."""
        return self.table.iloc[self.order()]

    @cached_property
    def by_word(self) -> Mapping[WordLabel, list[Line]]:
        """Each word's lines: a read-only grouping of `table`."""
        table = self.in_order()
        groups = {(x.language, x.concept, x.lemma): list[Line]() for x in self.words}
        for row in zip(*(table[name].tolist() for name in COLUMNS[1:]), strict=True):
            groups[row[:3]].append(Line(*row[3:]))
        return dict(zip(self.words, groups.values(), strict=True))

    def keeping(self, mask: ArrayLike) -> Self:
        """As `where`, for a mask in sampling order. A word that loses every line stays listed."""
        chosen, lines = np.asarray(mask, bool), copy(self)
        vars(lines).pop("by_word", None)
        lines.table = self.table.iloc[np.sort(self.order()[chosen])].copy()
        lines._sampled = self._sampled[chosen]
        return lines

    def of_words(self, wanted: Callable[[WordLabel], bool]) -> Self:
        """The lines of some of the words."""
        lines = self.keeping(
            np.repeat([*map(wanted, self.words)], [*map(len, self.by_word.values())])
        )
        lines.words = list(filter(wanted, self.words))
        return lines

    def rewritten(self, change: Callable[[Line], Line]) -> "Lines":
        """Other lines, one in the place of each of these."""
        return Lines({word: [*map(change, x)] for word, x in self.by_word.items()}, self.files)

    def __iter__(self) -> Iterator[Line]:
        return (line for lines in self.by_word.values() for line in lines)

    def __len__(self) -> int:
        return len(self._sampled)

    def __repr__(self) -> str:
        return f"<{len(self):,} lines of {len(self.words)} words in {', '.join(self.languages)}>"


def checked_lines(lines: object) -> Lines:
    """The argument `lines` of a public function."""
    if not isinstance(lines, Lines):
        raise InputError(
            f"lines is a {type(lines).__name__}; give what `mine` or `Lines.from_table` gives."
        )
    if not len(lines.order()):
        raise InputError("lines is empty; give at least one line.")
    return lines


def _row_hashes(table: pd.DataFrame) -> Array:
    """They find a line again after `sort_values(ignore_index=True)`, and betray an edited one."""
    return hash_pandas_object(table.reindex(columns=COLUMNS[1:]), index=False).to_numpy()


def _words_of(table: pd.DataFrame) -> list[WordLabel]:
    labels = table[WORD].drop_duplicates().itertuples(index=False)
    return [WordLabel(language=a, concept=b, lemma=c) for a, b, c in labels]


def with_enough(
    counts: Mapping[WordLabel, int], fewest: int = FEWEST_LINES
) -> tuple[list[WordLabel], list[str]]:
    """The words to analyse, given their numbers of lines, and a sentence on each that is left out.

    A concept that one language lacks is left out in all. But a language that lacks half of the
    concepts goes itself, rather than take them from the others.
    """
    has: dict[str, set[str]] = {word.language: set() for word in counts}
    for word in (word for word, count in counts.items() if count >= fewest):
        has[word.language].add(word.concept)
    most = max(map(len, has.values()), default=0)
    kept = [language for language, own in has.items() if 2 * len(own) > most]
    lack = f"fewer than {fewest} usable lines"
    gone = [language_name(language) for language in has if language not in kept]
    told = [f"The language {name} is left out: most concepts have {lack}." for name in gone]
    words = [word for word in counts if word.language in kept]
    for concept in dict.fromkeys(word.concept for word in words):
        if short := [language_name(x) for x in kept if concept not in has[x]]:
            told.append(f"“{concept}” is left out everywhere: it has {lack} in {', '.join(short)}.")
            words = [word for word in words if word.concept != concept]
    told += [f"The word {x.lemma} is left out: it has {lack}." for x in words if counts[x] < fewest]
    return [word for word in words if counts[word] >= fewest], told


def unreadable_lines(count: int) -> str:
    """The departure that a run reports for lines that an encoder cannot read."""
    return (
        f"{count} line(s) dropped: the target lies past the token limit or is unknown to the "
        "tokenizer, or the text spells a special token."
    )
