"""What a paper declares. It imports nothing heavy, so that `replication list` answers at once."""

import hashlib
import inspect
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cache, cached_property
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from pkgutil import resolve_name
from string import Template
from typing import TYPE_CHECKING, Any, TypeVar, cast

from replication._storage.files import read_toml
from replication.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from replication.suite.computing.run import Run
    from replication.suite.judging.case import Case
    from replication.suite.judging.finding import Finding
    from replication.suite.schema import Report, TextTable
    from replication.suite.settings import Study

VARIANTS = "variants"  # the part that `--robustness` adds, in a paper that has any
Worded = TypeVar("Worded")


@dataclass(frozen=True)
class Entry:
    """A claim or a control in words. Its rule is the test of the same id."""

    id: str
    study: str
    statement: str
    source: str = ""
    rule: str = ""  # a control's follows from the question that it asks
    needs: list[str] = field(default_factory=list)  # the parts of the evidence that it reads
    method: str = ""
    assumptions: str = ""
    published: str = ""
    headline: bool = False
    plain: str = ""  # the statement again, for a reader who has not seen the paper
    ours: str = ""  # what in the rule is our choice and not the paper's
    wants: list[str] = field(default_factory=list)  # parts that only the checks beside it read
    bears_on: list[str] = field(default_factory=list)  # for a control, the claims it qualifies
    follows: str = ""  # the claim whose effect this one restates
    figures: list[str] = field(default_factory=list)
    reads_text: bool = True
    domain: str = ""  # if it concerns only this one; a run of another domain leaves it out
    rule_changed: str = ""  # the release that last changed its rule
    rows: dict[str, str] = field(default_factory=dict)  # the label of each row, by its key
    card: dict[str, Any] = field(default_factory=dict)  # a headline's small plot
    conclusion: list[dict[str, Any]] = field(default_factory=list)
    # The declaration adds these two, when pytest collects it.
    test: Callable[..., None] | None = field(default=None, compare=False)
    part: "Part | None" = field(default=None, compare=False)

    @property
    def probe(self) -> bool:
        return self.id.startswith("probe.")

    def apply(self, case: "Case[Any]", finding: "Finding") -> None:
        assert self.test is not None
        given = {"case": case, "finding": finding}
        self.test(**{name: given[name] for name in inspect.signature(self.test).parameters})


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
class Variant:
    """The headline claims again, with some of the paper's settings changed."""

    key: str  # names it in every release
    label: str  # completes "it does not hold when …"
    settings: Mapping[str, Any] = field(default_factory=dict)
    group: str = "method"
    seed: int = 0  # added to the run's
    claims: Collection[str] | None = None  # those that it bears on; by default, all the headlines


def lazily(function: str) -> Any:
    """A paper's method, as "module:function". Listing the claims then imports none of its code."""
    return staticmethod(lambda *given: resolve_name(function)(*given))


class Paper:
    """Subclass it, and name an instance under the entry-point group `replication.papers`."""

    name: str  # of its table in a profile, its pytest marker, and the start of its claims' ids
    title: str
    authors: str = ""
    url: str = ""
    summary: str = ""  # one plain sentence on what it studied
    settings: "type[Study]"  # the defaults are the paper's own set-up
    claims: Path  # a TOML file with a table for each claim and control
    rules: Path  # a pytest file, or a folder of them, with a test for each
    measure: str = ""  # what its controls are judged by, for the axis of their plot

    @cached_property
    def terms(self) -> Mapping[str, str]:
        """Its symbols and words, each with a plain definition."""
        return dict(self._table.get("terms", {}))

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

    def case(self) -> "type[Case[Any]] | None":
        """A subclass of `Case` for its rules, if they need more than the evidence's parts."""
        return None

    def variants(self, run: "Run[Any]") -> Iterable[Variant]:
        return ()

    def nouns(self, settings: Any) -> Mapping[str, str]:
        """What each `$name` in its TOML file stands for under these settings."""
        return {}

    def exhibits(self, case: "Case[Any]") -> dict[str, Any]:
        """The numbers behind its figures, by a name that no other paper uses."""
        return {}

    def tables(self, case: "Case[Any]") -> "dict[str, TextTable]":
        """Tables for the report's section on where the effects lie."""
        return {}

    def stored(self, case: "Case[Any]") -> Mapping[str, Callable[[], Any]]:
        """What `load_run` offers of its evidence: a function for each attribute, by name."""
        return {}

    def migrate(self, parts: dict[str, Any], settings: dict[str, Any]) -> None:
        """Bring an older run's parts and settings, as plain trees, to today's shape, in place."""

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
        tables = {name: fields for name, fields in self._table.items() if name != "terms"}
        try:
            entries = [Entry(name, self.name, **fields) for name, fields in tables.items()]
        except TypeError as error:
            raise InputError(f"{self.claims}: {error}. Correct the claim's table.") from error
        named = re.findall(r"probe\.[\w-]+", str([entry.conclusion for entry in entries]))
        if unknown := [name for name in named if name not in tables]:
            raise InputError(f"{self.claims}: a conclusion names {unknown[0]!r}. Correct the id.")
        return entries

    def worded(self, value: Worded, settings: "Study | None" = None) -> Worded:
        """An entry, or its terms, with the nouns of a run's settings or else of the paper's."""
        return cast(Worded, _filled(value, self.nouns(settings or self.settings())))

    @cached_property
    def _table(self) -> dict[str, Any]:
        return read_toml(self.claims)

    @cached_property
    def version(self) -> str:
        """A hash of the files that word and judge its claims, whatever their line endings."""
        rules = sorted(self.rules.glob("*.py")) if self.rules.is_dir() else [self.rules]
        files = self.claims, *rules, Path(inspect.getfile(type(self)))
        lines = [line for file in files for line in file.read_bytes().splitlines()]
        return hashlib.sha256(b"\n".join(lines)).hexdigest()[:16]

    @cached_property
    def parts_by_name(self) -> dict[str, Part]:
        return {part.name: part for part in self.parts()}


def _filled(value: object, nouns: Mapping[str, str]) -> object:
    if isinstance(value, Entry):
        return replace(value, **cast(dict[str, Any], _filled(vars(value), nouns)))
    if isinstance(value, dict):
        return {key: _filled(each, nouns) for key, each in value.items()}
    if isinstance(value, list):
        return [_filled(each, nouns) for each in value]
    return Template(value).safe_substitute(nouns) if nouns and isinstance(value, str) else value


GROUP = "replication.papers"


@cache
def papers() -> dict[str, Paper]:
    """The bundled ones first. They are found in the same way as any other."""
    points = sorted(
        set(entry_points(group=GROUP)),
        key=lambda point: (not point.module.startswith("replication."), point.name),
    )
    found: dict[str, Paper] = {}
    for point in points:
        paper = _load(point)
        if found.setdefault(paper.name, paper) is not paper:
            raise InputError(f"two installed papers are named {paper.name!r}. Uninstall one.")
    if not found:
        raise InputError("no paper is installed. Install this package with `pip install .`.")
    return found


def _load(point: EntryPoint) -> Paper:
    try:
        paper = point.load()
    except Exception as error:  # another package's code may raise anything
        raise InputError(
            f"the paper at {point.value} cannot be loaded ({error!r}). Mend it or uninstall it."
        ) from error
    if not isinstance(paper, Paper) or not re.fullmatch(r"[a-z][a-z0-9_]*", paper.name):
        raise InputError(f"{point.value} is not a Paper with a lower-case name. Make it one.")
    return paper


@cache
def catalogue() -> dict[str, Entry]:
    """The headline claims first, the controls last."""
    entries = [paper.worded(entry) for paper in papers().values() for entry in paper.entries]
    entries.sort(key=lambda entry: (not entry.headline, entry.probe))
    found: dict[str, Entry] = {}
    for entry in entries:
        if found.setdefault(entry.id, entry) is not entry:
            raise InputError(f"two installed papers have a claim {entry.id!r}. Rename one.")
    return found


def find(name: str) -> Entry:
    if name not in catalogue():
        close = get_close_matches(name, catalogue(), n=1, cutoff=0.5)
        remedy = f"Did you mean {close[0]!r}?" if close else "See `replication list`."
        raise InputError(f"no claim {name!r}. {remedy}")
    return catalogue()[name]
