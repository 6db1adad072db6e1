"""False positives and coverage of every test and interval, on seeded synthetic evidence.

Run as `python -m benchmarks.calibration`. A simulation gives the effects of one sample; a
scenario repeats it over seeds 0, 1, …. In a confounded scenario language has no effect of its
own, but lines differ in length by language (topology) or all encoders share their noise (geometry).
"""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.distance import pdist
from scipy.stats import zscore
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from replication._terminal import track
from replication.claims.geometry import PAPER
from replication.claims.geometry.study import side_checks
from replication.claims.geometry.study.analysis import TEXT
from replication.claims.geometry.study.conditions import ModelRdm, model_fit
from replication.claims.topology.study import published
from replication.claims.topology.study.pipeline import z_and_p
from replication.claims.topology.study.records import Heads
from replication.claims.topology.study.subsets import matched_design
from replication.rsa.analysis import Grid
from replication.rsa.cells import Cells, Geometry
from replication.rsa.signature import SignatureCondition
from replication.stats.contrast import Contrast
from replication.stats.correlation import ranks
from replication.stats.design import Draws
from replication.stats.effect import Effect
from replication.stats.groups import AbxCondition
from replication.stats.label_sums import PairDistances
from replication.stats.permutation import generator
from replication.suite.judging.finding import Finding
from replication.suite.judging.rules import is_weaker, present, within
from replication.suite.paper import find

sys.path.append(str(Path(__file__).parents[1] / "tests"))
synthetic = import_module("support.synthetic")

# A statistic's name, which of its copies this is (they may differ in scale), and its effect.
Trial = tuple[str, object, Effect]
Simulation = Callable[[int], Iterator[Trial]]

TOPOLOGY_LINES, GEOMETRY_LINES, HEAD_LINES = 10, 30, 60
NOTHING: dict[str, Any] = {"language": 0, "length": 0}
LENGTH_ALONE: dict[str, Any] = {"language": 0, "length": 0.06}
PLANTED: dict[str, Any] = {"language": 0.015, "length": 0.002, "concept": 0.01, "blues": 0.05}
# The weights of a language's part that give a signature of .24, and half of that.
FULL, HALF = 0.72, 0.33
_ANSWERED_RUNS = 400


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


def _case(paper: str, seed: int, **parts: Any) -> Any:
    return synthetic.case(paper, _profile(seed), **parts)


def languages(seed: int, **knobs: Any) -> Iterator[Trial]:
    """The four cells of synthetic contexts have independent noise, so each is a trial."""
    color = synthetic.contexts(lines=TOPOLOGY_LINES, seed=seed, **knobs)
    analysis = _case("topology", seed, color=color)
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
    analysis = _case("topology", seed, color=color, blues=both).blues
    for cell in published.MEASURES:
        yield "blues, the paper's test", cell, analysis.split(cell)
        yield "blues, direct", cell, analysis.direct(cell)
        yield "triples", cell, analysis.triples(0, cell)
        yield "triples, blue alone", cell, analysis.triples(0, cell, blue_only=True)


def fertility(seed: int, gap: float) -> Iterator[Trial]:
    means = {"en": 1.2, "es": 1.2, "ru": 1.2 + gap}
    color = synthetic.contexts(fertility=means, lines=5, seed=seed)
    analysis = _case("topology", seed, color=color)
    yield "fertility gap", None, analysis.fertility("ru", "en")


def head_map(seed: int, effect: float) -> Iterator[Trial]:
    """The heads' effects follow the published map in part, and reach about `effect`."""
    language = np.arange(HEAD_LINES) % 3
    design = matched_design("heads", language, np.arange(HEAD_LINES) // 12, Draws(seed, 199, 100))
    sizes = synthetic.heads(0.8).z[0].ravel()
    rng = generator(seed, "head map")
    tests = [
        z_and_p(PairDistances(synthetic.line_distances([(np.eye(3)[language], size)], rng)), design)
        for size in effect * np.maximum(sizes, 0) / sizes.max()
    ]
    z = np.tile(np.transpose([z for z, _ in tests]).reshape(-1, 1, 12, 12), (1, 2, 1, 1))
    heads = Heads(lines=HEAD_LINES, z=z[0], p=np.ones_like(z[0]), resampled_z=z[1:])
    analysis = _case("topology", seed, heads=heads)
    yield "head map ρ", None, analysis.head_agreement(0)


def told_apart(seed: int, **knobs: Any) -> Iterator[Trial]:
    """The full value has the same lines, with other distances and a language effect of its own."""
    own, full = (
        synthetic.contexts(lines=TOPOLOGY_LINES, seed=seed, draw=at, **x).pairs(published.H1[0])
        for at, x in enumerate((knobs, knobs | {"language": 0.02}))
    )
    found = AbxCondition(lines=[own], full=full).contrast(seed, _profile(seed).permutations)
    yield "told apart", None, found.value
    if knobs["language"] and found.loss:
        yield "told apart, full − value", None, found.loss


def _grid(seed: int, **knobs: Any) -> Any:
    cells = {"languages": synthetic.LANGUAGES[:4], "encoders": synthetic.ENCODERS[:3]}
    knobs = {"lines": GEOMETRY_LINES, "profile": _profile(seed)} | cells | knobs
    return _case("geometry", seed, grid=synthetic.geometry(seed=seed, **knobs))


def _tested(case: Any) -> dict[str, Effect]:
    return {
        "same-language ρ": case.grid.same_language,
        "language accuracy": case.grid.language_accuracy,
        "accuracy lead": case.grid.accuracy_lead,
        "English pair": case.english_pair(),
        "Figure 2 pattern": case.pattern(),
    }


def geometry_tests(seed: int, **knobs: Any) -> Iterator[Trial]:
    """The tests ask about concepts and labels, so in every run the RDMs are new and random."""
    case = _grid(seed, language=0, shared=0, noise=10, headline_only=True, **knobs)
    for name, effect in _tested(case).items():
        yield name, None, effect.model_copy(update={"low": None, "high": None})


def geometry_intervals(seed: int, **knobs: Any) -> Iterator[Trial]:
    """The intervals are over lines, so every run has the same true RDMs."""
    case = _grid(seed, world=0, **knobs)
    grid = case.grid
    lag = grid.effect("lag", grid.cells.lead_over(grid.rho, grid.cells.encoder == 0))
    effects = [("Δ", grid.delta), *_tested(case).items(), ("one encoder's lag", lag)]
    if grid.data.split_half_correlations is not None:
        effects += [
            ("Δ without a concept", grid.without_each_concept[0]),
            *(("Δ in a fifth", each) for each in grid.in_each_fifth),
            ("Δ on disjoint halves", grid.effect("Δ", grid.cells.advantage(grid.across_halves))),
            ("reliability", grid.reliability),
            ("reliability at 1,200 lines", case.projected_reliability()),
            ("r of reliability and ρ", case.reliability_and_agreement()),
        ]
    for name, effect in effects:
        yield name, None, effect.model_copy(update={"smallest_p": None})


@cache
def _without_noise(language: float) -> Any:
    return _grid(0, world=0, noise=0, language=language, headline_only=True)


def attenuation(seed: int, language: float) -> Iterator[Trial]:
    """Each effect less its value with unlimited lines, which the lines' noise pulls it below."""
    grid: Grid = _grid(seed, world=0, language=language, headline_only=True).grid
    exact = _without_noise(language).grid.rho[0]
    for name, statistic in {"Δ": Cells.advantage, "same-language ρ": Cells.same_language}.items():
        error = statistic(grid.cells, grid.rho) - statistic(grid.cells, exact)
        yield f"{name}, of the noiseless value", None, grid.effect(name, error)


def _noiseless(seed: int, language: float, concepts: int, languages: int, *shared: Any) -> Any:
    """`concepts` seeds every part of an RDM, and `languages` only those of a language."""
    codes, names, colours = synthetic.LANGUAGES, synthetic.ENCODERS[:3], TEXT["concepts"]

    def part(*name: object) -> Any:
        return generator(concepts, *name).normal(size=(len(colours), 6))

    def rdm(code: str, name: str) -> Any:
        own = language * part(languages, code), 0.8 * part(languages, code, name)
        return pdist(np.hstack([0.7 * part(), *own, *shared]))

    rdms = np.array([rdm(code, name) for code in codes for name in names])
    labels = {"languages": codes, "encoders": names, "families": names, "concepts": colours}
    ranked, lines = np.stack([2 * ranks(rdms)] * 2).astype(np.uint16), [[30] * 11] * len(codes)
    grid = Geometry(**labels, lines=lines, rdms=rdms, resampled_ranks=ranked)
    return _case("geometry", seed, grid=grid)


def wider(seed: int, language: float, over: str) -> Iterator[Trial]:
    """The concepts or the languages are what is drawn anew."""
    case = _noiseless(seed, language, *((seed, 0) if over == "concepts" else (0, seed)))
    getattr(side_checks, f"over_{over}")(
        case, finding := Finding(find("geometry.language-over-encoder"))
    )
    yield f"Δ, over {over}", None, finding.effects[-1]


def model_rdm(seed: int, weight: float) -> Iterator[Trial]:
    places = generator(seed, "model").normal(size=(len(TEXT["concepts"]), 3))
    case = _noiseless(seed, 1, seed, 0, weight * places)
    model = ModelRdm(name="model", concepts=TEXT["concepts"], distances=pdist(places))
    yield "ρ with a model RDM", None, model_fit(case, model, "ρ", case.grid.data.rdms)[0]


def _carried(seed: int, language: float, count: int) -> Contrast:
    """The languages are drawn anew in every run. The concepts, whose part all share, are not."""

    def halves(weight: float, readers: str) -> Any:
        own = synthetic.halves(weight, count, readers, shared=0, seed=seed, world=seed)
        shared = zscore(generator(0, "concepts").normal(size=own.rdms.shape[-1]))
        return own.model_copy(update={"rdms": own.rdms + shared})

    run, reading = halves(FULL, "ab"), halves(language, "xy")
    return SignatureCondition(reading=reading, against=run, full=run).contrast()


def signature(seed: int, language: float) -> Iterator[Trial]:
    for count in (6, 19):
        found = _carried(seed, language, count)
        yield f"signature, {count} languages", None, found.value
        if language and found.loss:
            yield f"signature, full − value, {count} languages", None, found.loss


def answers(language: float, count: int) -> Counter[str]:
    """How often "is it weaker?" gets each answer."""
    return Counter(is_weaker(_carried(seed, language, count)) for seed in range(_ANSWERED_RUNS))


def prototype_rule(language: float, encoder: float, runs: int = 200) -> dict[str, float]:
    """How often the lead of language over encoder passes by its test alone, and by its rule.

    The grid is square, so with both patterns equally strong the lead is 0 on average.
    """
    square = {"languages": synthetic.LANGUAGES[:4], "encoders": synthetic.ENCODERS[:4]}
    knobs = {"language": language, "encoder": encoder, "noise": 3, "headline_only": True}
    leads = [_grid(seed, **square, **knobs).grid.accuracy_lead for seed in range(runs)]
    return {
        "mean lead": float(np.mean([x.estimate for x in leads])),
        "test alone": float(np.mean([present(x, 0) == "PASS" for x in leads])),
        "rule": float(np.mean([present(x, 0, interval_too=True) == "PASS" for x in leads])),
    }


def invariance_rule(noise: float, runs: int = 100) -> dict[str, float]:
    """How often sentence-invariant gets each verdict, and how often its projection would pass."""
    bound, halves, verdicts = PAPER.bounds["reliability"], [], Counter[str]()
    for seed in range(runs):
        case, finding = _grid(seed, noise=noise), Finding()
        measured, projected = case.split_half_reliability(), case.projected_reliability()
        finding.within(measured, bound, 1, closed=True, at_best=projected)
        verdicts[finding.verdict] += 1
        verdicts["projection passes"] += within(projected, bound, 1, closed=True) == "PASS"
        halves.append(measured.estimate)
    return {"split-half ρ": float(np.mean(halves))} | {k: n / runs for k, n in verdicts.items()}


def _rules() -> None:
    with threadpool_limits(1):
        for language, encoder in ((0, 1), (0.5, 1), (0.5, 0.5), (1, 1), (1, 0.5), (1, 0)):
            print(f"language {language}, encoder {encoder}: {prototype_rule(language, encoder)}")
        for noise in (0.5, 1, 1.2, 3, 10, 100):
            print(f"noise {noise}: {invariance_rule(noise)}")


class Scenario(NamedTuple):
    column: str
    simulation: partial[Iterator[Trial]]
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
    Scenario("no effect", partial(geometry_tests), 300),
    Scenario("confounded", partial(geometry_tests, same_lines=0.5), 100),
    Scenario("no effect", partial(geometry_intervals, language=0), 100),
    Scenario("effect", partial(geometry_intervals), 100),
    Scenario("no effect", partial(attenuation, language=0), 100, 0),
    Scenario("effect", partial(attenuation, language=1), 100, 0),
    Scenario("no effect", partial(wider, language=0, over="concepts"), 100, 0),
    Scenario("effect", partial(wider, language=1, over="concepts"), 100),
    Scenario("no effect", partial(wider, language=0, over="languages"), 200, 0),
    Scenario("effect", partial(wider, language=1, over="languages"), 200),
    Scenario("no effect", partial(model_rdm, weight=0), 100, 0),
    Scenario("effect", partial(model_rdm, weight=1), 100),
    Scenario("no effect", partial(signature, language=0), 400, 0),
    Scenario("effect", partial(signature, language=HALF), 400),
    Scenario("no effect", partial(told_apart, **NOTHING), 300, 0.5),
    Scenario("effect", partial(told_apart, language=0.01, length=0.002), 300),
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
    names = [*dict.fromkeys(each.simulation.func.__name__ for each in SCENARIOS), "rules"]
    parser = argparse.ArgumentParser("python -m benchmarks.calibration")
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    chosen = parser.parse_args().only
    scenarios = [each for each in SCENARIOS if each.simulation.func.__name__ in chosen]
    table: dict[str, dict[str, str]] = defaultdict(dict)
    with ProcessPoolExecutor() as pool:
        results = track(pool.map(_run, scenarios), "simulations", len(scenarios))
        for scenario, found in zip(scenarios, results, strict=True):
            for name, each in found.items():
                for measure, share in (("p ≤ .05", each.significant), ("covered", each.covered)):
                    if share is not None:
                        table[name][f"{measure}, {scenario.column}"] = f"{share:.1%} /{each.trials}"
    rows = [[name, *(cells.get(column) for column in COLUMNS)] for name, cells in table.items()]
    print(tabulate(rows, ["share /trials", *COLUMNS], "github"))
    if "rules" in chosen:
        _rules()
    if "signature" in chosen:
        for count, (kept, weight) in product(
            (6, 19), {"none": 0, "half": HALF, "all": FULL}.items()
        ):
            print(f"{count} languages, {kept} kept. Is it weaker? {dict(answers(weight, count))}")


if __name__ == "__main__":
    main()
