"""Each claim passes on evidence with its effect planted, and fails on evidence without it."""

from functools import cache

import pytest
from support import geometry_probes, topology_probes
from support import synthetic as make
from support.judged import result

from replication.papers.color_geometry.probes.adjectives import Control
from replication.suite.registry import catalogue


def grid(**knobs):
    return {"geometry": make.geometry(**knobs)}


usual_grid = cache(grid)


def color(**knobs):
    return {"color": make.contexts(**knobs)}


def domains(adjective=None, **knobs):
    return color(**knobs) | {"adjective": make.contexts("adjective", **knobs | (adjective or {}))}


def control(adjective):
    few = {"languages": ("en", "ru", "es"), "headline_only": True}
    both = Control(color=make.geometry(**few), adjective=make.geometry(adjective, seed=1, **few))
    return {"geometry_control": both}


def with_entropy(language, rival):
    parts = color(language=language)
    return parts | {"entropy": make.entropy(parts["color"], rival)}


# id: (evidence in which it holds, evidence in which it does not)
CASES = {
    "geometry.language-over-encoder": (usual_grid, lambda: grid(language=0, encoder=1)),
    "geometry.language-prototype": (usual_grid, lambda: grid(language=0, encoder=2)),
    "geometry.no-single-term": (usual_grid, lambda: grid(only_concept="blue", encoder=0.3)),
    "geometry.disjoint-samples": (lambda: grid(lines=60), lambda: grid(language=0, encoder=0.5)),
    "geometry.sentence-invariant": (
        usual_grid,
        lambda: grid(noise=100, lines=1200, encoders=["mbert"]),
    ),
    "geometry.english-pair": (lambda: grid(language=2), lambda: grid(language=0, shared=0)),
    "geometry.mmbert-reliability": (
        lambda: grid(noise={"mmbert": 6}),
        lambda: grid(noise={"mbert": 6}),
    ),
    "geometry.figure2-pattern": (lambda: grid(pattern=1), lambda: grid(pattern=-1)),
    "topology.figure1-barcode": (
        lambda: {"figure1": make.figure1(1e-4)},
        lambda: {"figure1": make.figure1(3e-4)},
    ),
    "topology.language-effect": (color, lambda: color(language=0, length=0)),
    "topology.length-control": (color, lambda: color(language=(0.1, 0.015), length=0)),
    "topology.not-color-specific": (
        lambda: domains(noise=0.5),
        lambda: domains(adjective={"language": (0.012, 0.06)}),
    ),
    "topology.head-map": (lambda: {"heads": make.heads(0.8)}, lambda: {"heads": make.heads(-0.1)}),
    "topology.fertility": (color, lambda: color(fertility={"en": 1.3, "es": 1.3, "ru": 1.3})),
    "topology.h0-removed": (
        lambda: domains(language=(0, 0.015)),
        lambda: domains(language=(0.2, 0.015)),
    ),
    "topology.h1-survives-controls": (domains, lambda: domains(language=(0.012, -0.01))),
    "topology.small-effect": (color, lambda: color(language=0.3)),
    "topology.blues-dont-split": (
        lambda: color() | {"blues": make.blues()},
        lambda: color(blues=0.1) | {"blues": make.blues(0.1)},
    ),
    "topology.blue-triples": (color, lambda: color(concept=0.05)),
    "probe.color-specific": (lambda: control(0), lambda: control(1.3)),
    "probe.beyond-spelling": (usual_grid, lambda: grid(spelling=True, language=2, encoder=0.5)),
    **geometry_probes.CASES,
    "probe.word-order": (
        lambda: color() | {"shuffled": make.shuffled(0)},
        lambda: color() | {"shuffled": make.shuffled(0.02)},
    ),
    "probe.loops": (lambda: with_entropy((0, 0.03), 0), lambda: with_entropy((0, 0.03), 0.06)),
    "probe.language-not-genre": (
        lambda: color() | {"genre": make.genre(0)},
        lambda: color() | {"genre": make.genre(0.03)},
    ),
    "probe.loops-need-training": (
        lambda: color() | {"topology_untrained": topology_probes.untrained(0)},
        lambda: color() | {"topology_untrained": topology_probes.untrained(0.02)},
    ),
    "probe.loops-other-encoder": (
        lambda: color() | {"other_encoder": topology_probes.other_encoder(0.02)},
        lambda: color() | {"other_encoder": topology_probes.other_encoder(0)},
    ),
    "probe.same-content": (
        lambda: color() | {"translations": topology_probes.translations(0.02)},
        lambda: color() | {"translations": topology_probes.translations(0)},
    ),
    "probe.blues-differ": (
        lambda: color() | {"blues": make.blues(0.01)},
        lambda: color() | {"blues": make.blues(0)},
    ),
}


def test_every_claim_and_probe_has_its_cases():
    assert set(CASES) == set(catalogue())
    assert sum(not entry.probe for entry in catalogue().values()) == 19


@pytest.mark.parametrize("name", CASES)
def test_it_passes_with_the_effect(name):
    found = result(name, **CASES[name][0]())
    assert found.verdict == ("YES" if catalogue()[name].probe else "PASS"), found.reason


@pytest.mark.parametrize("name", CASES)
def test_it_fails_without_it(name):
    found = result(name, **CASES[name][1]())
    assert found.verdict == ("NO" if catalogue()[name].probe else "FAIL"), found.reason


def test_other_wordpieces_fail_figure_1():
    found = result("topology.figure1-barcode", figure1=make.figure1(pieces=["голубое"]))
    assert [part.verdict for part in found.parts] == ["PASS", "FAIL"]


@pytest.mark.parametrize(("papers", "direct"), [(0.1, 0), (0, 0.1)])
def test_either_test_of_the_blues_can_fail_the_claim(papers, direct):
    found = result("topology.blues-dont-split", **color(blues=papers), blues=make.blues(direct))
    failed = {part.kind for part in found.parts if part.verdict == "FAIL"}
    assert failed == {"exact" if papers else "within"}
