"""Coverage of the geometry probes' intervals, and of those over concepts and over languages.

An interval over lines is simulated with the same true vectors in every run. For one over concepts
or over languages, those are what is drawn anew.
"""

from collections.abc import Iterator
from functools import partial
from importlib import import_module

from replication.papers.color_geometry.effects import GridAnalysis
from replication.papers.color_geometry.probes.adjectives import Adjectives, Control
from replication.papers.color_geometry.probes.comparison import RivalComparison
from replication.papers.color_geometry.probes.genres import AcrossGenres
from replication.papers.color_geometry.probes.likeness import Likeness
from replication.papers.color_geometry.probes.word_counts import WordCounts

from benchmarks.calibration import Scenario, Trial, synthetic

made = import_module("support.geometry_probes")
_PROFILE = synthetic.settings()


def over_concepts(seed: int, language: float) -> Iterator[Trial]:
    analysis = GridAnalysis(made.noiseless(language, concepts=seed), seed, 1)
    yield "Δ, over concepts", None, analysis.advantage_over_concepts()


def over_languages(seed: int, language: float) -> Iterator[Trial]:
    analysis = GridAnalysis(made.noiseless(language, languages=seed), seed, 1)
    yield "Δ, over languages", None, analysis.advantage_over_languages()


def two_domains(seed: int, language: float) -> Iterator[Trial]:
    color, adjective = made.noiseless(1, 2 * seed), made.noiseless(language, 2 * seed + 1)
    control = Control(color=color, adjective=adjective)
    analysis = Adjectives(synthetic.case("geometry", _PROFILE, geometry_control=control))
    yield "Δ of two domains, over concepts", None, analysis.lost_over_concepts()


def model(seed: int, likeness: float) -> Iterator[Trial]:
    """The human probe and the user's own share this test and this interval."""
    rdm, grid = made.model_and_grid(likeness, seed)
    yield "ρ with a model RDM, over concepts", None, Likeness(grid, rdm, seed, 199).agreement()


def rival(seed: int, language: float) -> Iterator[Trial]:
    """The probes of training, of context and of other encoders share these intervals."""
    analysis = RivalComparison(made.rival(language, seed), "of a rival")
    yield "Δ minus a rival's", None, analysis.lost()
    yield "a rival's Δ", None, analysis.other()
    yield "a rival's share", None, analysis.share()


def word_counts(seed: int, language: float) -> Iterator[Trial]:
    part = made.counts(language, seed)
    analysis = WordCounts(synthetic.case("geometry", _PROFILE, geometry_counts=part))
    yield "Δ minus that of word counts", None, analysis.lost()
    yield "word counts' share", None, analysis.share()


def genres(seed: int, alike: bool) -> Iterator[Trial]:
    part = made.two_genres(alike, seed)
    analysis = AcrossGenres(synthetic.case("geometry", _PROFILE, geometry_genres=part))
    yield "Δ across genres", None, analysis.other()
    yield "share across genres", None, analysis.share()


SCENARIOS = [
    Scenario("no effect", partial(over_concepts, language=0), 100, 0),
    Scenario("effect", partial(over_concepts, language=1), 100),
    Scenario("no effect", partial(over_languages, language=0), 200, 0),
    Scenario("effect", partial(over_languages, language=1), 200),
    Scenario("no effect", partial(two_domains, language=1), 50, 0),
    Scenario("effect", partial(two_domains, language=0), 50),
    Scenario("no effect", partial(model, likeness=0), 100, 0),
    Scenario("effect", partial(model, likeness=1), 100),
    Scenario("no effect", partial(rival, language=1), 60),
    Scenario("effect", partial(rival, language=0), 60),
    Scenario("no effect", partial(word_counts, language=1.5), 50),
    Scenario("effect", partial(word_counts, language=0), 50),
    Scenario("no effect", partial(genres, alike=False), 100),
    Scenario("effect", partial(genres, alike=True), 100),
]
