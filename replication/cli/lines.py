"""`replication lines`: prints the lines that a run would mine, to check or to edit them."""

import csv
import re
import sys
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from replication._storage.cache import Cache
from replication._terminal import plain, say, silence
from replication.cli.options import Options
from replication.corpus.lines import Lines
from replication.corpus.tables import COLUMNS
from replication.errors import InputError, UnavailableError
from replication.suite.computing.run import Run
from replication.suite.computing.workspace import Workspace
from replication.suite.judging.departures import is_model_written
from replication.suite.paper import papers
from replication.suite.profiles import load_profile


def lines(options: Options, language: str | None, ids: bool = False, table: bool = False) -> None:
    """With `ids` or `table`, all that was mined: a run replaces a line that it cannot read."""
    if not (language or table):
        raise InputError("give --language, such as ru, or --table for all the study's languages.")
    study = options.study or next(iter(papers()))
    profile = load_profile(options.profile, replace(options, study=study).overrides())
    run: Run[Any] = Run(Workspace(profile, Cache()), profile, study)
    codes = [language.lower()] if language else run.settings.languages
    run.corpora.check(run.corpus(), codes)
    size = run.settings.mined_lines if ids or table else run.settings.lines_per_word
    mined = [
        each.first(size)
        for code in codes
        if language or run.has_text(code)
        for each in _mined(run, code, options.domain)
    ]
    for counts in run.corpora.row_counts():
        say(plain(str(counts)))
    if is_model_written(run.settings):
        say("These lines are model-written.")
    try:
        if table:
            rows = [COLUMNS, *Lines.joined(mined).table[COLUMNS].astype(str).to_numpy()]
            csv.writer(sys.stdout, "excel-tab", lineterminator="\n").writerows(map(_cells, rows))
        else:
            for word, found in (pair for each in mined for pair in each.by_word.items()):
                rows = [[line.id] * ids + [word.lemma, line.form, line.text] for line in found]
                sys.stdout.writelines("\t".join(_cells(row)) + "\n" for row in rows)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has seen enough
        silence(sys.stdout)


def _mined(run: Run[Any], language: str, only: str | None) -> list[Lines]:
    """Every domain of the language's word list, or `only` one."""
    words = run.corpora.words(language)
    if only:
        words.require(only)
    try:
        return [run.mine([language], domain) for domain in ([only] if only else words.domains)]
    except UnavailableError as error:
        raise InputError(f"{language}: {error}.") from error


def _cells(row: Iterable[str]) -> list[str]:
    """A spreadsheet would take these openings for a formula. A reader takes one apostrophe off."""
    return [f"'{cell}" if re.match(r"'*[=+\-@]", cell) else cell for cell in row]
