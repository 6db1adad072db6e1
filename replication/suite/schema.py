"""What `report.json` holds. Every other output is a function of it."""

from typing import Any, Literal

from replication._storage.files import Strict
from replication.stats.effect import Effect
from replication.suite.evidence import Provenance

FORMAT = 1
Verdict = Literal["PASS", "FAIL", "INCONCLUSIVE", "NOT RUN", "ERROR"]
Answer = Literal["YES", "NO", "UNCLEAR"]  # a control's, in place of the first three
ANSWERS: dict[str | None, Answer] = {"PASS": "YES", "FAIL": "NO", "INCONCLUSIVE": "UNCLEAR"}
AS_VERDICT: dict[str | None, Any] = {answer: verdict for verdict, answer in ANSWERS.items()}
Size = Literal["consistent", "smaller", "larger"]


class Measured(Effect):
    """An effect in a finding: a part of the rule if it has a `kind`, else shown beside it."""

    kind: Literal["present", "within", "exact", "floor"] | None = None
    rule: str | None = None
    verdict: Verdict | Answer | None = None
    floor: float | None = None  # of a "present" or a "floor" part
    bounds: tuple[float | None, float | None] | None = None  # of a "within" part; None is no limit
    p_holm: float | None = None
    published: float | None = None  # for the same cells, when the grid is not the paper's
    published_whole_grid: float | None = None  # then the paper's own figure
    published_range: tuple[float, float] | None = None
    published_z: float | None = None
    published_p: float | None = None
    size: Size | None = None


_LEADING = "claim", "name", "estimate", "low", "high", "p"
EFFECT_COLUMNS = list(dict.fromkeys([*_LEADING, *Measured.model_fields]))  # of a table of effects


class VariantResult(Strict):
    group: str
    label: str  # completes "it does not hold when …"
    verdict: Verdict
    reason: str
    effects: list[Measured]
    key: str = ""  # names the variant in every release; older runs have none


class Robustness(Strict):
    sentence: str
    variants: list[VariantResult]


class Row(Strict):
    """A line of a paper's table and plot of controls. `value` and `full` are keys of effects."""

    label: str
    value: str
    full: str | None = None  # what the value would be if nothing were lost
    chance: float = 0
    there: Answer  # to "is it there?"
    weaker: Answer | None = None  # to "is it weaker?", if the control asks that
    loss: str | None = None  # the baseline minus the value, paired, with its own interval
    average: bool = False  # it is the mean of other rows, so a table of rows leaves it out
    measure: str = ""  # if it is not on the scale of its paper's other rows


class TextTable(Strict):
    """A small table, already in words. Each row is its label and then a cell for each column."""

    title: str  # what the cells are; it heads the column of labels
    columns: list[str]
    rows: list[list[str]]
    note: str = ""


class SharedCells(Strict):
    """Both sides of a claim on the languages and encoders that the run and the paper share."""

    label: str  # such as "10 shared RDMs"
    published: str
    ours: str


class Result(Strict):
    """A published claim or a control, judged."""

    id: str
    study: str
    headline: bool
    statement: str
    source: str
    rule: str
    method: str
    command: str  # reruns it alone
    verdict: Verdict | Answer
    reason: str
    model_written: bool  # if so, the verdict describes that sample only
    published: str  # these two are for summary tables
    ours: str
    caveats: list[str]  # checks beside the rule that would change the conclusion
    notes: list[str]
    departures: list[str]
    effects: list[Measured]
    robustness: Robustness | None = None
    comparable: bool = True  # whether the run studied what the paper did, so that its values apply
    plain: str = ""  # the statement, for a reader who has not seen the paper
    our_choices: str = ""  # what in the rule is not the paper's
    table: TextTable | None = None  # a headline's card; its last column is the whole run's
    shows: list[str] = []  # a headline's limits, at most three
    size: str = ""  # how ours compares with the paper's, such as "ours is smaller"
    shared: SharedCells | None = None  # if the run's languages or encoders are not the paper's
    recomputed: str = ""  # from the paper's figures, for just this run's languages and encoders
    follows: str = ""  # the claim whose effect this one restates, so that it is no new evidence
    caveat_codes: list[str] = []
    rows: list[Row] = []  # a control's first row decides; a headline's are the references
    bears_on: list[str] = []  # for a control: the claims that it qualifies
    figures: list[str] = []

    def effect(self, key: str) -> Measured | None:
        return next((effect for effect in self.effects if effect.key == key), None)

    @property
    def parts(self) -> list[Measured]:
        return [effect for effect in self.effects if effect.kind]

    @property
    def beside(self) -> list[Measured]:
        return [effect for effect in self.effects if not effect.kind]


class Card(Strict):
    """The small plot of a headline claim."""

    measure: str  # what its axis shows, in words
    rows: dict[str, str]  # a short label for each effect that is drawn, by the effect's key


class Credit(Strict):
    """A source of the text that a run read."""

    name: str
    makers: str
    licence: str
    url: str = ""


class PaperNote(Strict):
    title: str
    authors: str
    url: str
    summary: str
    texts: dict[str, str]  # by setting, each corpus that the run read, in words
    credits: list[Credit] = []
    scope: str = ""  # how many of the paper's languages and encoders the run has
    languages: list[str] = []  # the names of those that the run read
    encoders: list[str] = []  # those that ran
    tables: dict[str, TextTable] = {}  # where its effects lie; the terminal shows "encoders"
    measure: str = ""  # what its controls are judged by, for the axis of their plot
    terms: dict[str, str] = {}  # its symbols and words, each with a plain definition
    cards: dict[str, Card] = {}  # by claim; without one, the parts of its rule are drawn
    version: str = ""  # of the paper's claims, as they were judged


class Rerun(Strict):
    command: str  # to be typed in the run's folder
    needs: list[str]  # folders that are not stored with the run, and must be put beside its report


class Report(Strict):
    format: int = FORMAT
    claims: list[Result]  # the headline claims first
    probes: list[Result]
    departures: dict[str, list[str]]
    evidence: str  # the SHA-256 of its manifest
    provenance: Provenance
    exhibits: dict[str, Any]  # the numbers behind the papers' figures, by name
    release: str = "0.1.0"  # the version that judged the evidence; that one did not say
    drawn_with: str = ""  # matplotlib's version, on which the figures' bytes depend
    papers: dict[str, PaperNote] = {}
    rerun: Rerun | None = None
    unjudged: list[str] = []  # claims in the evidence whose paper is not installed
    strict: bool = False  # whether every claim had to pass, which `junit.xml` follows

    @property
    def results(self) -> list[Result]:
        return self.claims + self.probes

    @property
    def by_id(self) -> dict[str, Result]:
        return {result.id: result for result in self.results}

    @property
    def headlines(self) -> list[Result]:
        return [claim for claim in self.claims if claim.headline]

    @property
    def departure_count(self) -> int:
        return sum(map(len, self.departures.values()))

    @property
    def model_written(self) -> bool:
        return any(result.model_written for result in self.results)
