"""What a paper declares. It imports nothing heavy, so that `replication list` answers at once."""

import hashlib
import inspect
import tomllib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from replication.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from replication.suite.computing.run import Run
    from replication.suite.evidence.records import Variant
    from replication.suite.judging.case import Case
    from replication.suite.schema import Report, Result
    from replication.suite.settings import Study

VARIANTS = "variants"  # the part that `--robustness` adds, in a paper that has it


@dataclass(frozen=True)
class Entry:
    """A claim or a probe in words. Its rule is the test of the same id."""

    id: str
    study: str
    statement: str
    source: str
    rule: str
    needs: list[str]  # the parts of the evidence that the rule reads
    method: str = ""
    assumptions: str = ""
    published: str = ""
    headline: bool = False
    plain: str = ""  # the statement again, for a reader who has not seen the paper
    ours: str = ""  # what in the rule is our choice and not the paper's
    wants: list[str] = field(default_factory=list)  # parts that only the checks beside it read
    bears_on: list[str] = field(default_factory=list)  # for a probe, the claims that it qualifies
    figures: list[str] = field(default_factory=list)
    reads_text: bool = True

    @property
    def probe(self) -> bool:
        return self.id.startswith("probe.")


@dataclass(frozen=True)
class Input:
    """Text and encoders that a part reads. What is left out is as in the paper's settings."""

    corpus: str | None = "corpus"  # the setting that names the text; None if there is no text
    encoders: Sequence[str] | None = None
    languages: Sequence[str] | None = None
    domain: str | None = None
    per_word: int | None = None
    lines: int | None = None  # how many go through each encoder, if not every word's lines once
    note: str = ""  # for the dry run, such as "with random weights"


@dataclass(frozen=True)
class Part:
    """A piece of evidence. The checks, the dry run and the order of work follow from `reads`."""

    name: str
    record: Any  # the type that `make` gives: a Record, or a list of them
    make: "Callable[[Run[Any]], object]"
    reads: "Callable[[Run[Any]], Iterable[Input]]" = lambda _: [Input()]
    # For the dry run, once the text and the encoders are here: whether all is cached, and in words.
    remaining: "Callable[[Run[Any]], tuple[bool, str]] | None" = None


@dataclass(frozen=True)
class Card:
    """The small picture on a headline claim's card."""

    measure: str  # what its axis shows, in words
    rows: Mapping[str, str]  # a short label for each effect that is drawn, by the effect's key


class Paper:
    """Subclass it, and name an instance under the entry-point group `replication.papers`."""

    name: str  # of its table in a profile, its pytest marker, and the start of its claims' ids
    title: str
    authors: str = ""
    url: str = ""
    summary: str = ""  # one plain sentence on what it studied
    settings: "type[Study]"  # the defaults are the paper's own set-up
    claims: Path  # a TOML file with a table for each claim and probe
    rules: Path  # a pytest file with a test for each
    terms: Mapping[str, str] = {}  # its symbols and words, each with a plain definition
    cards: Mapping[str, Card] = {}  # by claim; without one, the parts of its rule are drawn
    rival_measure: str = ""  # the axis of the figure of the effects that are marked as rivals

    def parts(self) -> Sequence[Part]:
        """In the order in which they are computed."""
        raise NotImplementedError

    def check(self, run: "Run[Any]", parts: Collection[str]) -> None:
        """Raise InputError for settings that cannot work. It is called before any long work."""

    def departures(self, case: "Case[Any]") -> list[str]:
        """How the run departs from the paper, beyond its settings, text and encoders."""
        return []

    def published_applies(self, case: "Case[Any]") -> bool:
        """Whether the run studied what the paper did, so that their numbers can be compared."""
        return bool(case.settings.domain == self.settings().domain)

    def replay(self, variant: "Variant") -> object:
        """What a headline claim's rule is given in place of its analyses, to judge a variant."""
        raise NotImplementedError

    def shows(self, claim: str, results: "Mapping[str, Result]") -> list[str]:
        """A few plain sentences on what a headline claim's result shows, from all the results."""
        return []

    def exhibits(self, case: "Case[Any]") -> dict[str, Any]:
        """The numbers behind its figures, by a name that no other paper uses."""
        return {}

    def figures(self, report: "Report") -> Sequence[Any]:
        """Its `Plate`s, drawn from the report alone."""
        return []

    def rdms(self, case: "Case[Any]") -> "dict[tuple[str, str], pd.DataFrame]":
        """For `load_run`, by language and encoder."""
        return {}

    def distances(self, case: "Case[Any]") -> "dict[tuple[str, str, int], Callable[[], Any]]":
        """For `load_run`, by part, metric and dimension: a function that gives the matrix."""
        return {}

    @cached_property
    def entries(self) -> list[Entry]:
        try:
            table = tomllib.loads(self.claims.read_text(encoding="utf-8-sig"))
            return [Entry(name, self.name, **fields) for name, fields in table.items()]
        except (OSError, TypeError, ValueError) as error:
            raise InputError(f"{self.claims}: {error}. Correct the claim's table.") from error

    @cached_property
    def version(self) -> str:
        """A hash of the files that word and judge its claims, whatever their line endings."""
        files = self.claims, self.rules, Path(inspect.getfile(type(self)))
        lines = [line for file in files for line in file.read_bytes().splitlines()]
        return hashlib.sha256(b"\n".join(lines)).hexdigest()[:16]

    @cached_property
    def parts_by_name(self) -> dict[str, Part]:
        return {part.name: part for part in self.parts()}
