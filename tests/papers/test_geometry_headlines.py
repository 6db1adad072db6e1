"""The checks beside the geometry headlines, and the sentences on what they show."""

from functools import cache

import numpy as np
import pytest
from support import drawn
from support import geometry_probes as probes
from support import synthetic as make
from support.judged import report_of, result

from replication.papers.color_geometry.effects import OVER_CONCEPTS, OVER_LANGUAGES, GridAnalysis
from replication.papers.color_geometry.probes.comparison import CHANGES_ANSWER, LEAVES_UNCLEAR
from replication.papers.color_geometry.shows import shows
from replication.papers.color_geometry.stand_ins import scrambled
from replication.suite.evidence.records import Variant

HEADLINE, PROTOTYPE = "geometry.language-over-encoder", "geometry.language-prototype"
grid = cache(make.geometry)


def shown(name=HEADLINE, **parts):
    keywords = f"{name} or needs-training or across-genres"
    return report_of(make.evidence(**parts), keywords, robustness=True).claims[0].shows


def test_scrambling_keeps_each_language_and_unties_the_languages():
    before = GridAnalysis(grid(), 0, 1)
    after = GridAnalysis(scrambled(grid(), np.random.default_rng(0)), 0, 1)
    pairs = before.grid.language_pairs
    assert after.rho[:, pairs] == pytest.approx(before.rho[:, pairs])
    assert abs(after.same_encoder().estimate) < 0.08 < before.same_encoder().estimate


@pytest.mark.parametrize("name", [HEADLINE, PROTOTYPE])
def test_the_caveat_names_only_the_stand_ins_that_pass(name):
    found = result(name, geometry=grid())  # its piece counts are random in every cell
    (caveat,) = found.caveats
    assert "spelling alone" in caveat and "scrambled" in caveat and "piece counts" not in caveat
    assert any("not passed by RDMs made from piece counts" in note for note in found.notes)
    assert len({effect.key for effect in found.effects}) == len(found.effects)


def test_the_figure_gets_the_headline_once_and_each_stand_in():
    found = result(HEADLINE, geometry=grid())
    marks = [(effect.rival, effect.estimate) for effect in found.effects if effect.rival]
    assert marks[0] == ("The encoders", found.parts[0].estimate)
    assert [x for x, _ in marks[1:]] == [
        "Spelling alone",
        "Piece counts alone",
        "Scrambled concepts",
    ]


@pytest.mark.parametrize(("language", "warned"), [(1, True), (0, False)])
def test_an_effect_in_the_embedding_layer_is_a_warning(language, warned):
    first = GridAnalysis(grid(language, 1 - language), 0, 399)
    layer = Variant(
        group="layer",
        label="layer 0",
        claims=[HEADLINE],
        effects={"advantage()": first.advantage(), "same_language()": first.same_language()},
        context={"cells": first.data.cells, "families": first.data.families},
    )
    found = result(HEADLINE, geometry=grid(), geometry_variants=[layer])
    assert any("a warning, not support" in caveat for caveat in found.caveats) == warned
    assert ("embedding layer" in found.shows[1]) == warned


def test_the_intervals_over_concepts_and_languages_stand_beside_that_over_lines():
    found = result(HEADLINE, geometry=probes.noiseless())
    for key, units in ((OVER_CONCEPTS, 11), (OVER_LANGUAGES, 6)):
        wider = found.effect(key)
        assert (wider.estimate, wider.n) == (pytest.approx(found.parts[0].estimate), units)
        assert wider.se > 0.01 > found.parts[0].se


def test_an_effect_of_one_concept_is_not_said_to_extend_to_others():
    found = result(HEADLINE, geometry=grid(only_concept="blue"))
    assert found.verdict == "PASS"
    assert any("may not extend to other concepts" in caveat for caveat in found.caveats)
    assert "extends to other concepts" in found.shows[2] and "concepts" not in found.shows[0]


@pytest.mark.parametrize("encoder", [0, 1])
def test_the_baseline_tells_an_encoder_effect_from_what_all_share(encoder):
    added = GridAnalysis(grid(1, encoder), 0, 1).encoder_effect().estimate
    assert added == pytest.approx(0.2 * encoder, abs=0.05)


@pytest.mark.parametrize("name", ["geometry.no-single-term", "geometry.disjoint-samples"])
def test_a_value_that_was_never_published_is_not_shown_as_published(name):
    for part in result(name, geometry=grid()).parts:
        assert (part.published, part.size) == (None, None)
        assert part.floor == pytest.approx(0.264 / 2, abs=0.001)


@pytest.mark.parametrize("name", [HEADLINE, PROTOTYPE])
def test_each_answer_of_a_probe_goes_to_its_own_sentence(name):
    def places(**parts):
        return [
            "training" in x or "random weights" in x for x in shown(name, geometry=grid(), **parts)
        ]

    assert places(geometry_untrained=probes.rival(0)) == [True, False, False]
    assert places(geometry_untrained=probes.rival(1)) == [False, True, False]
    assert places() == places(crashed={"geometry_untrained": "KeyError"}) == [False, False, True]


def test_the_sentences_carry_the_runs_numbers():
    part = probes.rival(1.3)
    share = part.rival.shared.advantage[0] / part.own.shared.advantage[0]
    assert (
        f"random weights give {share:.0%} of the effect"
        in shown(geometry=grid(), geometry_untrained=part)[1]
    )


@pytest.mark.parametrize("name", [HEADLINE, PROTOTYPE])
def test_an_effect_that_other_encoders_lack_is_the_first_objection(name):
    evidence = make.evidence(geometry=grid(), geometry_others=probes.rival(0.3))
    report = report_of(evidence, f"{name} or other-encoders", robustness=True)
    objection = report.claims[0].shows[1].split(";")[0]
    assert objection.startswith("But other encoders show ")
    assert ("with the language named for" in objection) == (name == PROTOTYPE)


@pytest.mark.parametrize(
    ("caveat", "said"),
    [
        (f"It would {LEAVES_UNCLEAR}", "though a second test is unclear"),
        (f"It would {CHANGES_ANSWER}", "though a second test gives another answer"),
        ("Something else.", "with a caveat"),
    ],
)
def test_a_probes_caveat_is_told_with_its_answer(caveat, said):
    probe = drawn.result("probe.needs-training", verdict="YES", caveats=[caveat])
    assert said in shows(result(HEADLINE, geometry=grid()), {probe.id: probe})[0]


@pytest.mark.parametrize("name", [HEADLINE, PROTOTYPE])
def test_nothing_is_said_to_survive_a_fail(name):
    said = shown(name, geometry=grid(0, 2), geometry_genres=probes.two_genres(True))
    assert said[0].startswith("The claim fails in this run: ")
    assert "genre" not in " ".join(said) and "needs training" in said[2]


def test_an_inconclusive_result_is_not_told_as_a_fail():
    undefined = grid().model_copy(update={"rdms": np.ones_like(grid().rdms)})
    assert shown(geometry=undefined)[0].startswith("This run neither confirms the claim nor")
