"""`load_run`: a finished run's verdicts, effects and evidence, as labelled tables.

It needs no model, no text and no network. Each table is made when it is first asked for, by the
paper whose evidence it is, so that opening a run imports no analysis.
"""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import pandas as pd

from replication.errors import CrashedError, InputError, UnavailableError
from replication.suite.evidence import Evidence
from replication.suite.judging.case import Case
from replication.suite.paper import papers
from replication.suite.profiles import stored_profile
from replication.suite.run_folder import FOLDER, JSON, load_plain, read_report, run_folder
from replication.suite.schema import EFFECT_COLUMNS, Report

if TYPE_CHECKING:
    from replication.rsa.analysis import Grid

Place = tuple[str, str, int]


def load_run(folder: str | os.PathLike[str] = "reference") -> "StoredRun":
    """Open a finished run of any release, after checking its evidence against its hashes.

    Args:
        folder: A run's folder, or the name of a recorded run: `"reference"` or `"open"`.

    Returns:
        The run. Its attributes are labelled tables.

    Raises:
        InputError: If the folder holds no whole run, or a file of its evidence was changed.

    Examples:
        >>> import replication as rp
        >>> run = rp.load_run("open")
        >>> run.verdicts["geometry.language-over-encoder"]
        'PASS'
    """
    found = run_folder(folder)
    report, (evidence, seal) = read_report(found), load_plain(found / FOLDER)
    if report.evidence != seal:
        raise InputError(
            f"{found / JSON}: is the report of other evidence than this folder's. Get a fresh copy."
        )
    return StoredRun(report, evidence)


class StoredRun:
    """A finished run, as `load_run` gives it. Each attribute is made when it is first used.

    Examples:
        >>> import replication as rp
        >>> run = rp.load_run("open")
        >>> run.effects.claim.iloc[0], len(run.rdms)
        ('geometry.language-over-encoder', 38)
    """

    def __init__(self, report: Report, evidence: Evidence) -> None:
        self._report, self._evidence = report, evidence

    @cached_property
    def verdicts(self) -> "pd.Series[str]":
        """Each claim's verdict and each control's answer, as the run stored them.

        Returns:
            A Series, indexed by the id of the claim or control.

        Examples:
            >>> import replication as rp
            >>> rp.load_run("open").verdicts["geometry.mmbert-reliability"]
            'NOT RUN'
        """
        return pd.Series({x.id: x.verdict for x in self._report.results}, name="verdict")

    @cached_property
    def effects(self) -> pd.DataFrame:
        """Every effect of every claim and control, with its 95% interval and its p.

        Returns:
            A row for each effect. `key` names it in every release. Those with a `kind` are parts
            of their claim's rule, and the others stand beside it.

        Examples:
            >>> import replication as rp
            >>> list(rp.load_run("open").effects.columns[:6])
            ['claim', 'name', 'estimate', 'low', 'high', 'p']
        """
        rows = [{"claim": x.id, **y.model_dump()} for x in self._report.results for y in x.effects]
        return pd.DataFrame(rows, columns=EFFECT_COLUMNS)

    @cached_property
    def grid(self) -> "Grid":
        """The geometry study's RDMs, languages by encoders, and their analyses.

        Returns:
            A `Grid`, as `grid` gives. A run stores no word vectors, so what needs them says so.

        Raises:
            UnavailableError: If the run did not compute the RDMs.

        Examples:
            >>> import replication as rp
            >>> rp.load_run("open").grid.correlations.shape
            (38, 38)
        """
        return cast("Grid", self._stored("grid"))

    @cached_property
    def heads(self) -> pd.DataFrame:
        """The permutation test for an effect of language in each attention head.

        It is on the Wasserstein distances between the lines that are matched for length.

        Returns:
            Indexed by `dim` (0 for components, 1 for loops), `layer` and `head`, counted from 0.
            The columns are `z`, `p`, and `significant`: by Benjamini–Hochberg at .05, within
            each dimension.

        Raises:
            UnavailableError: If the run did not test the heads.

        Examples:
            >>> import replication as rp
            >>> loops = rp.load_run("open").heads.loc[1]
            >>> len(loops), list(loops.columns)
            (144, ['z', 'p', 'significant'])
        """
        return cast(pd.DataFrame, self._stored("heads"))

    @cached_property
    def rdms(self) -> dict[tuple[str, str], pd.DataFrame]:
        """The representational dissimilarity matrices: cosine distances between concepts.

        Returns:
            A concept × concept table by (language, encoder). Empty if the run has none.

        Examples:
            >>> import replication as rp
            >>> rp.load_run("open").rdms["en", "mbert"].shape
            (11, 11)
        """
        with suppress(UnavailableError):
            return dict(self.grid.rdms)
        return {}

    @cached_property
    def distances(self) -> Mapping[Place, pd.DataFrame]:
        """The distances between the lines' persistence diagrams, averaged over heads.

        Returns:
            A line × line table by (part, metric, homology dimension). The parts are `"color"`,
            which is the run's main domain, `"adjective"` and `"blues"`. Empty if the run has none.

        Examples:
            >>> import replication as rp
            >>> list(rp.load_run("open").distances["color", "wasserstein", 1].index.names)
            ['language', 'concept', 'word', 'id', 'tokens']
        """
        with suppress(UnavailableError):
            return _OnDemand(self._stored("distances"))
        return {}

    @cached_property
    def lines(self) -> pd.DataFrame:
        """The id of each line that was analysed. `replication lines --ids` gives their text.

        Returns:
            A row for each line. Runs of 0.1.0 have none.

        Examples:
            >>> import replication as rp
            >>> list(rp.load_run("open").lines.columns)
            ['study', 'language', 'word', 'id']
        """
        rows = [
            (study, language, word, line)
            for study, own in self._evidence.papers.items()
            for language, words in own.lines.items()
            for word, ids in words.items()
            for line in ids.split()
        ]
        return pd.DataFrame(rows, columns=["study", "language", "word", "id"])

    def _stored(self, name: str) -> Any:
        """From the first paper that offers it, so that the later ones are never imported."""
        profile, why = stored_profile(self._evidence.provenance.settings), "its study was not run"
        for paper in [x for x in papers() if x in self._evidence.papers and x in profile.studies]:
            offered = papers()[paper].stored(Case(paper, self._evidence.papers[paper], profile))
            try:
                if name in offered:
                    return offered[name]()
            except (UnavailableError, CrashedError) as error:
                why = str(error)
        raise UnavailableError(f"this run has no {name}: {why}. Open a run of all the claims.")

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
