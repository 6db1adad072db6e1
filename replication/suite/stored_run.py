"""A finished run as labelled tables. It needs no model and no network."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from replication.errors import InputError
from replication.suite.evidence import Evidence
from replication.suite.judging.case import Case
from replication.suite.judging.plugin import cases_of
from replication.suite.paper import papers
from replication.suite.run_folder import FOLDER, JSON, load, read_report, run_folder
from replication.suite.schema import EFFECT_COLUMNS, Report

Place = tuple[str, str, int]


def load_run(folder: str | os.PathLike[str] = "reference") -> "StoredRun":
    """The run in `folder`, or a recorded one by its name. The evidence's hashes are checked."""
    found = run_folder(folder)
    report, (evidence, seal) = read_report(found), load(found / FOLDER)
    if report.evidence != seal:
        raise InputError(
            f"{found / JSON}: is the report of other evidence than this folder's. Get a fresh copy."
        )
    return StoredRun(report, evidence)


class StoredRun:
    def __init__(self, report: Report, evidence: Evidence) -> None:
        self._report, self._evidence = report, evidence

    @cached_property
    def verdicts(self) -> "pd.Series[str]":
        """Each claim's verdict and each control's answer, as the run stored them."""
        return pd.Series({x.id: x.verdict for x in self._report.results}, name="verdict")

    @cached_property
    def effects(self) -> pd.DataFrame:
        """A row for each effect. Those with a `kind` are parts of their claim's rule."""
        rows = [{"claim": x.id, **y.model_dump()} for x in self._report.results for y in x.effects]
        return pd.DataFrame(rows, columns=EFFECT_COLUMNS)

    @cached_property
    def rdms(self) -> dict[tuple[str, str], pd.DataFrame]:
        """By (language, encoder): the distances between concepts."""
        return {k: v for x in self._cases for k, v in papers()[x.paper].rdms(x).items()}

    @cached_property
    def distances(self) -> Mapping[Place, pd.DataFrame]:
        """By (part, metric, dimension): the distances between lines, averaged over heads."""
        makers = {k: v for x in self._cases for k, v in papers()[x.paper].distances(x).items()}
        return _OnDemand(makers)

    @cached_property
    def lines(self) -> pd.DataFrame:
        """The id of each line that was analysed. `replication lines --ids` gives their text."""
        rows = [
            (study, language, word, line)
            for study, own in self._evidence.papers.items()
            for language, words in own.lines.items()
            for word, ids in words.items()
            for line in ids.split()
        ]
        return pd.DataFrame(rows, columns=["study", "language", "word", "id"])

    @property
    def _cases(self) -> list[Case[Any]]:
        return list(cases_of(self._evidence).values())

    def __repr__(self) -> str:
        return f"<run of {self._report.provenance.created}: {len(self.verdicts)} results>"


class _OnDemand(Mapping[Place, pd.DataFrame]):
    """A square matrix can take hundreds of megabytes, so each is made only when it is asked for."""

    def __init__(self, makers: Mapping[Place, Callable[[], pd.DataFrame]]) -> None:
        self._makers = makers

    def __getitem__(self, place: Place) -> pd.DataFrame:
        return self._makers[place]()

    def __iter__(self) -> Iterator[Place]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)
