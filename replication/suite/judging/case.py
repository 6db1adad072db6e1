"""One paper's evidence, as its claims see it. A paper may subclass it to add its analyses."""

from functools import cached_property
from typing import Any, Generic, TypeVar, cast

from pydantic import RootModel

from replication._storage.files import validate
from replication.suite.evidence import PaperEvidence, RecordedVariant
from replication.suite.paper import VARIANTS, papers
from replication.suite.settings import Profile, Study

Settings = TypeVar("Settings", bound=Study)


class Case(Generic[Settings]):
    def __init__(self, paper: str, evidence: PaperEvidence, profile: Profile) -> None:
        self.paper, self.evidence, self.profile = paper, evidence, profile
        self.settings = cast(Settings, profile.studies[paper])
        self.seed, self.permutations = profile.seed, profile.permutations

    def need(self, part: str) -> Any:
        """The part's record. Without it, the claim that asks is NOT RUN, with the reason."""
        return self.evidence.need(part)

    @cached_property
    def variants(self) -> list[RecordedVariant]:
        stored = self.evidence.parts.get(VARIANTS, [])
        return validate(
            RootModel[list[RecordedVariant]], stored, "the evidence", VARIANTS, True
        ).root


def case_of(paper: str, evidence: PaperEvidence, profile: Profile) -> Case[Any]:
    return (papers()[paper].case() or Case)(paper, evidence, profile)
