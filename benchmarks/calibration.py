"""False positives and coverage of every test and interval, on seeded synthetic evidence.

Run as `python -m benchmarks.calibration`. A simulation gives the effects of one sample; a
scenario repeats it over seeds 0, 1, …. In a confounded scenario language has no effect of its
own, but lines differ in length by language (topology) or all encoders share their noise (geometry).
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from replication.papers.attention_loops.effects import TopologyAnalysis
from replication.papers.color_geometry.effects import GridAnalysis
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from replication._terminal.progress import track
from replication.geometry.cells import Cells
from replication.papers.attention_loops import published
from replication.papers.attention_loops.blues import BluesAnalysis
from replication.papers.attention_loops.heads import z_and_p
from replication.papers.attention_loops.records import Heads
from replication.papers.attention_loops.sample import matched_design
from replication.stats.design import Draws
from replication.stats.distances import Distances
from replication.stats.effect import Effect
from replication.stats.seeds import generator

sys.path.append(str(Path(__file__).parents[1] / "tests"))
synthetic = import_module("support.synthetic")

# A statistic's name, which of its copies this is (they may differ in scale), and its effect.
Trial = tuple[str, object, Effect]
Simulation = Callable[[int], Iterator[Trial]]

TOPOLOGY_LINES, GEOMETRY_LINES, HEAD_LINES = 10, 30, 60
NOTHING: dict[str, Any] = {"language": 0, "length": 0}
LENGTH_ALONE: dict[str, Any] = {"language": 0, "length": 0.06}
PLANTED: dict[str, Any] = {"language": 0.015, "length": 0.002, "concept": 0.01, "blues": 0.05}


@dataclass(frozen=True)
class Rates:
    """None where the statistic has no test, or no interval."""

    significant: float | None
    covered: float | None
    trials: int


def rates(simulation: Simulation, runs: int, truth: float | None = None) -> dict[str, Rates]:
    """Coverage is of `truth` or, without one, of the statistic's mean over the runs."""
    found: dict[str, dict[object, list[Effect]]] = defaultdict(lambda: defaultdict(list))
    with threadpool_limits(1):
        for seed in range(runs):
            for name, copy, effect in simulation(seed):
                found[name][copy].append(effect)
    return {name: _rates(list(copies.values()), truth) for name, copies in found.items()}


def _rates(copies: list[list[Effect]], truth: float | None) -> Rates:
    covered, significant = [], []
    for effects in copies:
        rows = np.array([(e.estimate, e.low, e.high) for e in effects], float)
        target = rows[:, 0].mean() if truth is None else truth
        covered += [low <= target <= high for _, low, high in rows if np.isfinite(low)]
        significant += [e.significant for e in effects if e.smallest_p is not None]
    shares = (float(np.mean(each)) if each else None for each in (significant, covered))
    return Rates(next(shares), next(shares), sum(map(len, copies)))


@cache
def _settings() -> Any:
    return synthetic.settings(permutations=199, geometry={"resamples": 50})


def _profile(seed: int) -> Any:
    return _settings().model_copy(update={"seed": seed})


def languages(seed: int, **knobs: Any) -> Iterator[Trial]:
    """The four cells of synthetic contexts have independent noise, so each is a trial."""
    color = synthetic.contexts(lines=TOPOLOGY_LINES, seed=seed, **knobs)
    analysis = TopologyAnalysis(synthetic.case("topology", _profile(seed), color=color))
    for cell in published.MEASURES:
        yield "S, all", cell, analysis.separation("color", cell, "all")
        yield "S, matched", cell, analysis.separation("color", cell, "matched")
        yield "S, within token count", cell, analysis.separation_within_length("color", cell)
        yield "matched S − half of S", cell, analysis.fall("color", cell)
        yield "excess", cell, analysis.excess(cell)
        for subset in ("all", "matched"):
            yield f"β, {subset}", cell, analysis.beta("color", cell, subset)
            yield f"β, {subset}, Freedman–Lane", cell, analysis.freedman_lane("color", cell, subset)


def blues(seed: int, **knobs: Any) -> Iterator[Trial]:
    color = synthetic.contexts(lines=TOPOLOGY_LINES, seed=seed, **knobs)
    both = synthetic.blues(knobs.get("blues", 0), lines=30, seed=seed)
    analysis = BluesAnalysis(synthetic.case("topology", _profile(seed), color=color, blues=both))
    for cell in published.MEASURES:
        yield "blues, the paper's test", cell, analysis.split(cell)
        yield "blues, direct", cell, analysis.direct(cell)
        yield "triples", cell, analysis.triples(0, cell)
        yield "triples, blue alone", cell, analysis.triples(0, cell, blue_only=True)


def fertility(seed: int, gap: float) -> Iterator[Trial]:
    means = {"en": 1.2, "es": 1.2, "ru": 1.2 + gap}
    color = synthetic.contexts(fertility=means, lines=5, seed=seed)
    analysis = TopologyAnalysis(synthetic.case("topology", _profile(seed), color=color))
    yield "fertility gap", None, analysis.fertility("ru", "en")


def head_map(seed: int, effect: float) -> Iterator[Trial]:
    """The heads' effects follow the published map in part, and reach about `effect`."""
    language = np.arange(HEAD_LINES) % 3
    design = matched_design("heads", language, np.arange(HEAD_LINES) // 12, Draws(seed, 199, 100))
    sizes = synthetic.heads(0.8).z[0].ravel()
    rng = generator(seed, "head map")
    tests = [
        z_and_p(Distances(synthetic.line_distances([(np.eye(3)[language], size)], rng)), design)
        for size in effect * np.maximum(sizes, 0) / sizes.max()
    ]
    z = np.tile(np.transpose([z for z, _ in tests]).reshape(-1, 1, 12, 12), (1, 2, 1, 1))
    heads = Heads(lines=HEAD_LINES, z=z[0], p=np.ones_like(z[0]), resampled_z=z[1:])
    analysis = TopologyAnalysis(synthetic.case("topology", _profile(seed), heads=heads))
    yield "head map ρ", None, analysis.head_agreement(0)


def _grid(seed: int, **knobs: Any) -> GridAnalysis:
    cells = {"languages": synthetic.LANGUAGES[:4], "encoders": synthetic.ENCODERS[:3]}
    knobs = {"lines": GEOMETRY_LINES, "profile": _profile(seed)} | cells | knobs
    return GridAnalysis(synthetic.geometry(seed=seed, **knobs), seed, _profile(seed).permutations)


def geometry_tests(seed: int, **knobs: Any) -> Iterator[Trial]:
    """The tests ask about concepts and labels, so in every run the RDMs are new and random."""
    analysis = _grid(seed, language=0, shared=0, noise=10, headline_only=True, **knobs)
    for name, effect in {
        "same-language ρ": analysis.same_language(),
        "language accuracy": analysis.language_accuracy(),
        "accuracy lead": analysis.accuracy_lead(),
        "English pair": analysis.english_pair(),
        "Figure 2 pattern": analysis.pattern(),
    }.items():
        yield name, None, effect.model_copy(update={"low": None, "high": None})


def geometry_intervals(seed: int, **knobs: Any) -> Iterator[Trial]:
    """The intervals are over lines, so every run has the same true RDMs."""
    analysis = _grid(seed, world=0, **knobs)
    effects = [
        ("Δ", analysis.advantage()),
        ("same-language ρ", analysis.same_language()),
        ("language accuracy", analysis.language_accuracy()),
        ("accuracy lead", analysis.accuracy_lead()),
        ("English pair", analysis.english_pair()),
        ("Figure 2 pattern", analysis.pattern()),
        ("one encoder's lag", analysis.lead_over("mbert")),
    ]
    if analysis.data.halves is not None:
        effects += [
            ("Δ without a concept", analysis.without_each_concept()[0]),
            *(("Δ in a fifth", each) for each in analysis.in_each_fifth()),
            ("Δ on disjoint halves", analysis.advantage_on_disjoint_halves()),
            ("Δ beyond spelling", analysis.advantage_beyond_form()),
            ("reliability", analysis.reliability()),
            ("reliability at 1,200 lines", analysis.reliability(projected=True)),
            ("r of reliability and ρ", analysis.reliability_and_agreement()),
        ]
    for name, effect in effects:
        yield name, None, effect.model_copy(update={"smallest_p": None})


@cache
def _without_noise(language: float) -> GridAnalysis:
    return _grid(0, world=0, noise=0, language=language, headline_only=True)


def attenuation(seed: int, language: float) -> Iterator[Trial]:
    """Each effect less its value with unlimited lines, which the lines' noise pulls it below."""
    analysis = _grid(seed, world=0, language=language, headline_only=True)
    exact = _without_noise(language)
    for name, statistic in {"Δ": Cells.advantage, "same-language ρ": Cells.same_language}.items():
        error = statistic(analysis.grid, analysis.rho) - statistic(exact.grid, exact.rho[0])
        yield f"{name}, of the noiseless value", None, analysis.effect(name, error)


class Scenario(NamedTuple):
    column: str
    simulation: Simulation
    runs: int
    truth: float | None = None


SCENARIOS = [
    Scenario("no effect", partial(languages, **NOTHING), 100, 0),
    Scenario("confounded", partial(languages, **LENGTH_ALONE), 75),
    Scenario("effect", partial(languages, **PLANTED), 75),
    Scenario("no effect", partial(blues, **NOTHING), 100, 0),
    Scenario("effect", partial(blues, **PLANTED), 100),
    Scenario("no effect", partial(fertility, gap=0), 400, 0),
    Scenario("effect", partial(fertility, gap=0.6), 400),
    Scenario("no effect", partial(head_map, effect=0), 100, 0),
    Scenario("effect", partial(head_map, effect=0.02), 100),
    Scenario("no effect", geometry_tests, 300),
    Scenario("confounded", partial(geometry_tests, same_lines=0.5), 100),
    Scenario("no effect", partial(geometry_intervals, language=0), 100),
    Scenario("effect", geometry_intervals, 100),
    Scenario("no effect", partial(attenuation, language=0), 100, 0),
    Scenario("effect", partial(attenuation, language=1), 100, 0),
]
COLUMNS = [
    "p ≤ .05, no effect",
    "p ≤ .05, confounded",
    "covered, no effect",
    "covered, confounded",
    "covered, effect",
]


def _run(scenario: Scenario) -> dict[str, Rates]:
    return rates(scenario.simulation, scenario.runs, scenario.truth)


def main() -> None:
    table: dict[str, dict[str, str]] = defaultdict(dict)
    probes = [import_module(f"benchmarks.calibration_{x}") for x in ("geometry", "topology")]
    scenarios = SCENARIOS + [each for module in probes for each in module.SCENARIOS]
    with ProcessPoolExecutor() as pool:
        results = track(pool.map(_run, scenarios), "simulations", len(scenarios))
        for scenario, found in zip(scenarios, results, strict=True):
            for name, each in found.items():
                for measure, share in (("p ≤ .05", each.significant), ("covered", each.covered)):
                    if share is not None:
                        table[name][f"{measure}, {scenario.column}"] = f"{share:.1%} /{each.trials}"
    rows = [[name, *(cells.get(column) for column in COLUMNS)] for name, cells in table.items()]
    print(tabulate(rows, ["share /trials", *COLUMNS], "github"))


if __name__ == "__main__":
    main()
