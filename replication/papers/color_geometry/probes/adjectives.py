"""Is the language signature stronger for colour than for other adjectives?"""

from replication.errors import UnavailableError
from replication.papers.color_geometry.effects import GridAnalysis
from replication.papers.color_geometry.probes.comparison import (
    Comparison,
    show_terms,
    tell_if_otherwise,
)
from replication.papers.color_geometry.probes.records import Terms
from replication.papers.color_geometry.records import Geometry
from replication.papers.color_geometry.settings import GeometrySettings
from replication.papers.color_geometry.study import GeometryStudy
from replication.stats.effect import Effect
from replication.stats.shares import resampled
from replication.suite.computing.run import Run
from replication.suite.evidence.records import Record
from replication.suite.judging.case import Case
from replication.suite.judging.finding import Finding, half
from replication.suite.paper import Input, Part
from replication.suite.wording import number, span

CONTROL = "adjective"


class Control(Record):
    """Both domains' geometry on the languages that have control adjectives."""

    color: Geometry
    adjective: Geometry


def _languages(run: Run[GeometrySettings]) -> tuple[str, ...]:
    return tuple(x for x in run.settings.languages if run.corpora.words(x).words(CONTROL))


def _size(run: Run[GeometrySettings]) -> int:
    return run.profile.robustness.control_lines or run.settings.lines_per_word


def _reads(run: Run[GeometrySettings]) -> list[Input]:
    languages, domains = _languages(run), (CONTROL, run.settings.domain)
    return [Input(languages=languages, domain=each, per_word=_size(run)) for each in domains]


def _control(run: Run[GeometrySettings]) -> Control:
    """Both domains on the same languages, with the same number of lines a word."""

    def grid(domain: str, languages: tuple[str, ...]) -> Geometry:
        if len(languages) < 2:
            raise UnavailableError("it needs two languages with control adjectives")
        other = run.varied(domain=domain, languages=languages, lines_per_word=_size(run))
        return GeometryStudy(other).evidence(headline_only=True)

    mined = run.shared(GeometryStudy).lines.languages
    adjective = grid(CONTROL, tuple(code for code in _languages(run) if code in mined))
    return Control(color=grid(run.settings.domain, tuple(adjective.languages)), adjective=adjective)


PART = Part("control", Control, _control, _reads)


class Adjectives(Comparison):
    def __init__(self, case: Case[GeometrySettings]) -> None:
        control: Control = case.need("control")
        self.color = GridAnalysis(control.color, case.seed, case.permutations)
        self.adjective = GridAnalysis(control.adjective, case.seed, case.permutations)
        color, adjective = (x.grid.advantage(x.rho) for x in (self.color, self.adjective))
        super().__init__(color, adjective, self.color.lines, "for colour", "for other adjectives")
        self._languages = ", ".join(control.color.languages)

    # These three keep the keys that stored runs know them by.
    def explained(self) -> Effect:
        return self.color.effect(f"Δ for colour in {self._languages}", self._explained)

    def other(self) -> Effect:
        return self.adjective.effect(f"Δ for adjectives in {self._languages}", self._other)

    def lost(self) -> Effect:
        lead = self.color.effect("Δ(colour) − Δ(adjectives)", self._explained - self._other)
        return lead.called("Δ for colour, minus Δ for other adjectives")

    def lost_over_concepts(self) -> Effect:
        """The two domains have different concepts, so each is resampled by itself."""
        lead = self.color.concept_resamples() - self.adjective.concept_resamples(CONTROL)
        return resampled("that difference, with its interval over concepts", lead)


def side_checks(adjectives: Adjectives, finding: Finding) -> None:
    adjectives.tell(finding, "Other adjectives give {} of the effect that colour words give")
    (color_same, color_other), (same, other) = (
        show_terms(
            finding,
            Terms.of(x.grid.same_language(x.rho), x.grid.same_encoder(x.rho)),
            label,
            x.lines,
        )
        for x, label in ((adjectives.color, "for colour"), (adjectives.adjective, "for adjectives"))
    )
    finding.notes.append(
        f"Δ is a difference, and either term can move it. Within a language, encoders agree at "
        f"{number(color_same.estimate)} on colours and at {number(same.estimate)} on adjectives. "
        f"Between languages, the agreement is {number(color_other.estimate)} on colours and "
        f"{number(other.estimate)} on adjectives."
    )
    wider = finding.show(adjectives.lost_over_concepts())
    told = f"With the concepts resampled instead of the lines, the difference is {span([wider])}"
    tell_if_otherwise(finding, wider, half(adjectives.explained()), told)
