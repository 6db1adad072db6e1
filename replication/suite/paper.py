"""What a paper declares (`Paper`, its claims, parts and variants), and which papers are installed.

It imports nothing heavy, so that `replication list` answers at once.
"""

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
    from replication.suite.schema import Report, TextTable
    from replication.suite.settings import Study

GROUP = "replication.papers"  # of entry points
VARIANTS = "variants"  # the part that `--robustness` adds, in a paper that has any
_NOT_CLAIMS = ("terms", "bounds", "names", "notes", "caveats")  # tables of a paper's TOML file
Worded = TypeVar("Worded")


@dataclass(frozen=True)
class Entry:
    """A claim or a control in words: its table in the TOML file. Its rule is the test of its id."""

    id: str
    study: str
    statement: str
    plain: str = ""  # the statement again, for a reader who has not seen the paper
    source: str = ""
    published: str = ""
    rule: str = ""  # a control's follows from the question that it asks
    ours: str = ""  # what in the rule is our choice and not the paper's
    method: str = ""
    assumptions: str = ""
    headline: bool = False
    follows: str = ""  # the claim whose effect this one restates
    bears_on: list[str] = field(default_factory=list)  # for a control, the claims it qualifies
    rule_changed: str = ""  # the release that last changed its rule

    needs: list[str] = field(default_factory=list)  # the parts of the evidence that it reads
    wants: list[str] = field(default_factory=list)  # parts that only the checks beside it read
    requires: dict[str, str] = field(default_factory=dict)  # by setting, what to say if it is unset
    reads_text: bool = True
    domain: str = ""  # if it concerns only this one; a run of another domain leaves it out
    size_setting: str = "lines_per_word"  # the setting that gives it more lines

    # Templates, which `judging.cards` fills with the run's numbers.
    summary: str = ""  # our result in a few words
    recomputed: str = ""  # the paper's, for this run's cells
    shared: dict[str, str] = field(default_factory=dict)  # both, on the cells that they share
    table: dict[str, Any] = field(default_factory=dict)  # a headline's `title`, `rows`, `columns`
    limits: dict[str, str] = field(default_factory=dict)  # by condition, the weightiest first
    conclusion: list[dict[str, Any]] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)  # these two are the whole paper's
    caveats: dict[str, str] = field(default_factory=dict)

    figures: list[str] = field(default_factory=list)
    card: dict[str, Any] = field(default_factory=dict)  # its small plot's `measure` and `rows`
    rows: dict[str, str] = field(default_factory=dict)  # a control's labels, by the rows' keys
    first_row_is_mean: bool = False  # of the control's other rows
    # The declaration adds these two, when pytest collects it.
    test: Callable[..., None] | None = field(default=None, compare=False)
    part: "Part | None" = field(default=None, compare=False)

    @property
    def probe(self) -> bool:
        """Whether it is a control."""
        return self.id.startswith("probe.")

    def apply(self, case: object, finding: object) -> None:
        """Run its rule, with those of the two that the rule takes."""
        assert self.test is not None
        given = {"case": case, "finding": finding}
        self.test(**{name: given[name] for name in inspect.signature(self.test).parameters})


@dataclass(frozen=True)
class Input:
    """Text and encoders that a part reads. Whatever is left out is as in the paper's settings.

    Args:
        corpus: The setting that names the text, or None if it reads no text.
        encoders: Their names.
        languages: Their codes.
        domain: The word list's domain.
        per_word: How many lines of each word.
        lines: How many lines go through each encoder, if not every word's lines once.
        note: For the dry run, such as "with random weights".

    Examples:
        >>> Input("second_corpus", per_word=20).corpus
        'second_corpus'
    """

    corpus: str | None = "corpus"
    encoders: Sequence[str] | None = None
    languages: Sequence[str] | None = None
    domain: str | None = None
    per_word: int | None = None
    lines: int | None = None
    note: str = ""


@dataclass(frozen=True)
class Part:
    """A piece of evidence: something that is computed once, stored, and then read by claims.

    Args:
        name: What a claim's `needs` and `Case.need` call it.
        record: The type that `make` gives: a `Record`, or a list of them.
        make: Computes it from a `Run`.
        reads: Gives its `Input`s from a `Run`, if they are not simply the paper's corpus and
            encoders. The checks before a run, the dry run and the order of work follow from them.

    Examples:
        >>> from replication.authoring import Part, Record
        >>> class Count(Record):
        ...     lines: int
        >>> part = Part("count", Count, lambda run: Count(lines=len(run.mine())))
    """

    name: str
    record: Any
    make: Callable[[Any], object]
    reads: Callable[[Any], Iterable[Input]] = lambda _: [Input()]


@dataclass(frozen=True)
class Variant:
    """The headline claims again, with some of the paper's settings changed.

    Args:
        key: Names it in every release.
        label: Completes "it does not hold when …".
        settings: The settings that differ.
        group: Its kind, by which the report sums up many variants.
        seed: Added to the run's, to draw another sample.
        claims: The ids of those that it bears on; by default, all the headlines.

    Examples:
        >>> Variant("narrow", "the window is 3 words", {"window": 3}).group
        'method'
    """

    key: str
    label: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    group: str = "method"
    seed: int = 0
    claims: Collection[str] | None = None


def lazily(function: str) -> Any:
    """A paper's method, as "module:function". Listing the claims then imports none of its code."""
    return staticmethod(lambda *given: resolve_name(function)(*given))


class Paper:
    """A paper. Subclass it, and name an instance under the entry-point group `replication.papers`.

    Only `parts` must be defined. In the other methods, `run` is a `Run` and `case` a `Case`.

    Attributes:
        name: Of its table in a profile, its pytest marker, and the start of its claims' ids.
        title: The paper's.
        authors: With the year.
        url: Where to read it.
        summary: One or two plain sentences on what it studied.
        settings: Its subclass of `Study`, whose defaults are the paper's own set-up.
        claims: A TOML file with a table for each claim and control.
        rules: A pytest file, or a folder of them, with a test for each.
        measure: What its controls are judged by, for the head of their table.

    Examples:
        >>> from pathlib import Path
        >>> from replication.authoring import Paper, Study
        >>> class Mine(Paper):
        ...     name, title, settings = "mine", "My Paper", Study
        ...     claims, rules = Path("claims.toml"), Path("test_claims.py")
        ...
        ...     def parts(self):
        ...         return []
        >>> PAPER = Mine()
    """

    name: str
    title: str
    authors: str = ""
    url: str = ""
    summary: str = ""
    settings: "type[Study]"
    claims: Path
    rules: Path
    measure: str = ""

    def parts(self) -> Sequence[Part]:
        """The pieces of its evidence, in the order in which they are computed."""
        raise NotImplementedError

    def variants(self, run: Any) -> Iterable[Variant]:
        """The other choices of method that `--robustness` tries."""
        return ()

    def exhibits(self, case: Any) -> dict[str, Any]:
        """The numbers behind its figures, for `report.json`, by names that no other paper uses."""
        return {}

    def figures(self, report: "Report") -> Sequence[Any]:
        """Its `Plate`s, drawn from `report.exhibits` alone."""
        return []

    def tables(self, case: Any) -> "dict[str, TextTable]":
        """Tables for the report's section on where the effects lie."""
        return {}

    def check(self, run: Any, parts: Collection[str]) -> None:
        """Raise InputError for settings that cannot work. It is called before any long work."""

    def departures(self, case: Any) -> list[str]:
        """How the run departs from the paper, beyond its settings, text and encoders."""
        return []

    def published_applies(self, case: Any) -> bool:
        """Whether the run studied what the paper did, so that their numbers can be compared."""
        return bool(case.settings.domain == self.settings().domain)

    def sample_sizes(self, case: Any, needs: Sequence[str]) -> Mapping[str, int]:
        """Each word's lines in the parts that a claim needs, if not all that the run read."""
        return {}

    def case(self, paper: str, evidence: Any, profile: Any) -> Any:
        """An instance of a subclass of `Case`, if its rules need more than the evidence's parts."""
        return None

    def stored(self, case: Any) -> Mapping[str, Callable[[], Any]]:
        """What `load_run` offers of its evidence: a function for each attribute, by name.

        Here `case` is a plain `Case`, whose parts are dicts, so that opening a run stays quick.
        """
        return {}

    def migrate(self, parts: dict[str, Any], settings: dict[str, Any]) -> None:
        """Bring an older run's parts and settings, as plain trees, to today's shape, in place.

        It is called for every stored run, so it must leave a current one alone.
        """

    @cached_property
    def terms(self) -> Mapping[str, str]:
        """Its symbols and words, each with a plain definition: the TOML file's `[terms]`."""
        return dict(self._table.get("terms", {}))

    @cached_property
    def bounds(self) -> Mapping[str, float]:
        """The numbers that its rules and its prose share: the TOML file's `[bounds]`."""
        return dict(self._table.get("bounds", {}))

    @cached_property
    def entries(self) -> list[Entry]:
        """Its claims and controls."""
        tables = {name: own for name, own in self._table.items() if name not in _NOT_CLAIMS}
        shared = {name: self._table.get(name, {}) for name in ("notes", "caveats")}
        try:
            entries = [Entry(name, self.name, **shared | own) for name, own in tables.items()]
        except TypeError as error:
            raise InputError(f"{self.claims}: {error}. Correct the claim's table.") from error
        named = re.findall(r"probe\.[\w-]+", str([(x.conclusion, x.limits) for x in entries]))
        if unknown := [name for name in named if name not in tables]:
            raise InputError(f"{self.claims}: a condition names {unknown[0]!r}. Correct the id.")
        return entries

    def called(self, name: str) -> str:
        """What its prose calls a domain or an encoder: the TOML file's `[names]`."""
        return str(self._table.get("names", {}).get(name, name))

    def worded(self, value: Worded, settings: "Study | None" = None) -> Worded:
        """An entry or a text, with `$domain`, `$encoder` and the bounds filled in.

        The first two are those of a run's settings, or else the paper's own.
        """
        own = settings or self.settings()
        nouns = {name: re.sub(r"^0\.", ".", f"{x:g}") for name, x in self.bounds.items()}
        nouns["domain"] = self.called(own.domain)
        nouns["encoder"] = ", ".join(map(self.called, own.encoder_names))
        return cast(Worded, _filled(value, nouns))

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

    @cached_property
    def _table(self) -> dict[str, Any]:
        return read_toml(self.claims)


def _filled(value: object, nouns: Mapping[str, str]) -> object:
    if isinstance(value, Entry):
        return replace(value, **cast(dict[str, Any], _filled(vars(value), nouns)))
    if isinstance(value, dict):
        return {key: _filled(each, nouns) for key, each in value.items()}
    if isinstance(value, list):
        return [_filled(each, nouns) for each in value]
    return Template(value).safe_substitute(nouns) if isinstance(value, str) else value


@cache
def papers() -> dict[str, Paper]:
    """The installed papers, the bundled ones first. They are found as any other is."""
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
    """Every paper's entries by id: the headline claims first, the controls last."""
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
