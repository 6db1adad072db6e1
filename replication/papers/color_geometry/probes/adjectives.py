"""Is the language signature stronger for colour than for other adjectives?"""

from replication.errors import UnavailableError
from replication.papers.color_geometry.effects import GridAnalysis
from replication.papers.color_geometry.records import Geometry
from replication.papers.color_geometry.settings import GeometrySettings
from replication.papers.color_geometry.study import GeometryStudy
from replication.stats.effect import Effect
from replication.suite.computing.run import Run
from replication.suite.evidence.records import Record
from replication.suite.judging.case import Case
from replication.suite.paper import Input, Part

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


class Adjectives:
    def __init__(self, case: Case[GeometrySettings]) -> None:
        control: Control = case.need("control")
        self.color = GridAnalysis(control.color, case.seed, case.permutations)
        self.adjective = GridAnalysis(control.adjective, case.seed, case.permutations)

    def advantages(self) -> tuple[Effect, Effect, Effect]:
        """Δ for colour less Δ for the adjectives, then each."""
        color, adjective = (x.grid.advantage(x.rho) for x in (self.color, self.adjective))
        languages = ", ".join(self.color.data.languages)
        return (
            self.color.effect("Δ(colour) − Δ(adjectives)", color - adjective),
            self.color.effect(f"Δ for colour in {languages}", color),
            self.adjective.effect(f"Δ for adjectives in {languages}", adjective),
        )
