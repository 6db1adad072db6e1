"""What a part's declared inputs come to under a run's settings."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from replication.errors import UnavailableError
from replication.suite.computing.run import Run
from replication.suite.paper import Input, Part


class Text(NamedTuple):
    """One language of one corpus, as a part mines it."""

    run: Run[Any]
    setting: str
    language: str
    domain: str


def texts(run: Run[Any], read: Input) -> list[Text]:
    """Nothing for a part that reads no text, or whose optional corpus was not given."""
    if read.corpus is None or getattr(run.settings, read.corpus) is None:
        return []
    own = run if read.per_word is None else run.varied(lines_per_word=read.per_word)
    languages = run.settings.languages if read.languages is None else read.languages
    return [Text(own, read.corpus, code, read.domain or run.settings.domain) for code in languages]


def encoders(run: Run[Any], read: Input) -> Sequence[str]:
    names: Sequence[str] = run.settings.encoder_names if read.encoders is None else read.encoders
    return names


def lacking(run: Run[Any], part: Part) -> str | None:
    """Why the part cannot be had, if it reads a corpus that was not given."""
    try:
        for read in part.reads(run):
            if read.corpus:
                run.corpus(read.corpus)
    except UnavailableError as error:
        return str(error)
    return None
