"""`Case`: one paper's evidence and settings, as its claims' tests receive them."""

from typing import Any, Generic, TypeVar, cast

from replication.suite.evidence import Evidence, PaperEvidence
from replication.suite.paper import papers
from replication.suite.profiles import stored_profile
from replication.suite.settings import Profile, Study

Settings = TypeVar("Settings", bound=Study)


class Case(Generic[Settings]):
    """One paper's evidence. A claim's test gets it as its parameter `case`.

    Attributes:
        settings: The paper's `Study`, as the run set it.
        seed: The run's seed. Derive every random draw from it.
        permutations: How many shuffles the run's tests should use.

    Examples:
        >>> def test_there_are_rdms(case, finding):
        ...     rdms = case.need("rdms")
    """

    def __init__(self, paper: str, evidence: PaperEvidence, profile: Profile) -> None:
        self.paper, self.evidence, self.profile = paper, evidence, profile
        self.settings = cast(Settings, profile.studies[paper])
        self.seed, self.permutations = profile.seed, profile.permutations
        self.all_settings = dict(self.settings) | {"permutations": self.permutations}

    def need(self, part: str) -> Any:
        """A part of the evidence. If the run lacks it, the claim is NOT RUN, with the reason.

        Args:
            part: The name of a `Part` of the paper.

        Returns:
            The record that the part's `make` gave.
        """
        return self.evidence.need(part)


def case_of(paper: str, evidence: PaperEvidence, profile: Profile) -> Case[Any]:
    return papers()[paper].case(paper, evidence, profile) or Case(paper, evidence, profile)


def cases_of(evidence: Evidence) -> dict[str, Case[Any]]:
    """For each paper that is both in the evidence and installed."""
    profile = stored_profile(evidence.provenance.settings)
    return {
        name: case_of(name, evidence.papers[name], profile)
        for name in papers()
        if name in evidence.papers and name in profile.studies
    }
