"""One paper's evidence, as its claims see it."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

from replication.suite.evidence.records import PaperEvidence
from replication.suite.settings import Profile, Study

Settings = TypeVar("Settings", bound=Study)
Analysis = TypeVar("Analysis")


class Case(Generic[Settings]):
    def __init__(self, paper: str, evidence: PaperEvidence, profile: Profile) -> None:
        self.paper, self.evidence, self.profile = paper, evidence, profile
        self.settings = cast(Settings, profile.studies[paper])
        self.seed, self.permutations = profile.seed, profile.permutations
        self._analyses: dict[object, Any] = {}

    def need(self, part: str) -> Any:
        """The part's record. Without it, the claim that asks is NOT RUN, with the reason."""
        return self.evidence.need(part)

    def shared(self, kind: "Callable[[Case[Any]], Analysis]") -> Analysis:
        """One `kind(case)` for all the claims that ask for it, so that no test is run twice."""
        if kind not in self._analyses:
            self._analyses[kind] = kind(self)
        return cast(Analysis, self._analyses[kind])
