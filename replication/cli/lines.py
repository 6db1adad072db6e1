"""`replication lines`: what the miner finds, for a reader to check."""

import sys
from dataclasses import replace
from typing import Any

from replication._storage.cache import Cache
from replication._terminal.console import silence
from replication._terminal.progress import say
from replication.cli.options import Options
from replication.errors import InputError, UnavailableError
from replication.suite.computing.run import Run
from replication.suite.computing.workspace import Workspace
from replication.suite.judging.departures import is_model_written
from replication.suite.profiles import load_profile
from replication.suite.registry import papers


def lines(options: Options, language: str, ids: bool = False) -> None:
    """With `ids`, all that was mined: a run takes the next line for one it cannot read."""
    study, language = options.study or next(iter(papers())), language.lower()
    profile = load_profile(options.profile, replace(options, study=study).overrides())
    run: Run[Any] = Run(Workspace(profile, Cache()), profile, study)
    run.corpora.check(run.corpus(), (language,))
    size = run.settings.mined_lines if ids else run.settings.lines_per_word
    try:
        domains = run.corpora.words(language).domains
        mined = [run.mine([language], domain).first(size) for domain in domains]
    except UnavailableError as error:
        raise InputError(f"{language}: {error}.") from error
    if is_model_written(run.settings):
        say("These lines are model-written.")
    rows = [
        [line.id] * ids + [word.lemma, line.form, line.text]
        for each in mined
        for word, found in each.by_word.items()
        for line in found
    ]
    try:
        sys.stdout.writelines("\t".join(map(_cell, row)) + "\n" for row in rows)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has seen enough
        silence(sys.stdout)


def _cell(text: str) -> str:
    """A spreadsheet would take these openings for a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
