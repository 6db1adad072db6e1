"""Each claim passes on evidence with its effect planted, and fails on evidence without it."""

from functools import cache

import pytest
from support import synthetic as make
from support.judged import report_of, result

from replication.suite.paper import catalogue


def grid(**knobs):
    return {"geometry": make.geometry(**knobs)}


usual_grid = cache(grid)


def color(**knobs):
    return {"color": make.contexts(**knobs)}


def domains(adjective=None, **knobs):
    return color(**knobs) | {"adjective": make.contexts("adjective", **knobs | (adjective or {}))}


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
}
# Evidence with no effect at all, for the claims that say there is one.
NOTHING = {
    "geometry": lambda: grid(language=0, shared=0),
    "topology": lambda: (
        domains(language=0, length=0, fertility=dict.fromkeys(make.TOKENS, 1.3))
        | {"heads": make.heads(0)}
    ),
}
ABSENCES = "invariant", "h0-removed", "blues-dont-split", "blue-triples"


def test_every_claim_has_its_cases():
    assert set(CASES) == {entry.id for entry in catalogue().values() if not entry.probe}


@pytest.mark.parametrize("name", CASES)
def test_it_passes_with_the_effect_and_fails_against_it(name):
    assert [result(name, **each()).verdict for each in CASES[name]] == ["PASS", "FAIL"]


@pytest.mark.parametrize("study", NOTHING)
def test_no_effect_is_found_where_there_is_none(study):
    claims = report_of(make.evidence(**NOTHING[study]()), study).claims
    judged = [x for x in claims if x.parts and not x.id.endswith(ABSENCES)]
    assert len(judged) == 7 and [x.id for x in judged if x.verdict == "PASS"] == []


def test_other_wordpieces_fail_figure_1():
    found = result("topology.figure1-barcode", figure1=make.figure1(pieces=["голубое"]))
    assert [part.verdict for part in found.parts] == ["PASS", "FAIL"]


@pytest.mark.parametrize(("papers", "direct"), [(0.1, 0), (0, 0.1)])
def test_either_test_of_the_blues_can_fail_the_claim(papers, direct):
    found = result("topology.blues-dont-split", **color(blues=papers), blues=make.blues(direct))
    failed = {part.kind for part in found.parts if part.verdict == "FAIL"}
    assert failed == {"exact" if papers else "within"}
