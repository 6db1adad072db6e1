"""What `report.json` holds. Every other output is a function of it."""

from typing import Literal

from replication._storage.files import Strict
from replication.evidence.provenance import Provenance, StudyName
from replication.report.exhibits import Exhibits
from replication.stats.effect import Effect

FORMAT = 1
Verdict = Literal["PASS", "FAIL", "INCONCLUSIVE", "NOT RUN", "ERROR"]
Answer = Literal["YES", "NO", "UNCLEAR"]  # a probe's, in place of the first three
Size = Literal["consistent", "smaller", "larger"]


class Measured(Effect):
    """An effect in a finding: a part of the rule if it has a `kind`, else shown beside it."""

    kind: Literal["present", "within", "exact"] | None = None
    rule: str | None = None
    verdict: Verdict | Answer | None = None
    p_holm: float | None = None
    published: float | None = None  # for the same cells, when the grid is not the paper's
    published_whole_grid: float | None = None  # then the paper's own figure
    published_range: tuple[float, float] | None = None
    published_z: float | None = None
    published_p: float | None = None
    size: Size | None = None


class VariantResult(Strict):
    group: str
    label: str  # completes "it does not hold when …"
    verdict: Verdict
    reason: str
    effects: list[Measured]


class Robustness(Strict):
    sentence: str
    variants: list[VariantResult]


class Result(Strict):
    """A published claim or a probe, judged."""

    id: str
    study: StudyName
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

    @property
    def parts(self) -> list[Measured]:
        return [effect for effect in self.effects if effect.kind]

    @property
    def beside(self) -> list[Measured]:
        return [effect for effect in self.effects if not effect.kind]


class Report(Strict):
    format: int = FORMAT
    claims: list[Result]  # the headline claims first
    probes: list[Result]
    departures: dict[StudyName, list[str]]
    evidence: str  # the SHA-256 of its manifest
    provenance: Provenance
    exhibits: Exhibits

    @property
    def headlines(self) -> list[Result]:
        return [claim for claim in self.claims if claim.headline]

    @property
    def model_written(self) -> bool:
        return any(result.model_written for result in self.claims + self.probes)
