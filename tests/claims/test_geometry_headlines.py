"""The checks beside the geometry headlines."""

from functools import cache

import numpy as np
import pytest
from support import synthetic as make
from support.judged import result

from replication.claims.geometry.study.side_checks import scrambled
from replication.rsa.analysis import Grid

HEADLINE, PROTOTYPE = "geometry.language-over-encoder", "geometry.language-prototype"
grid = cache(make.geometry)


def test_scrambling_keeps_each_language_and_unties_the_languages():
    before, after = Grid(grid()), Grid(scrambled(grid(), np.random.default_rng(0)))
    pairs = before.cells.language_pairs
    assert after.rho[:, pairs] == pytest.approx(before.rho[:, pairs])
    assert abs(after.same_encoder.estimate) < 0.08 < before.same_encoder.estimate


@pytest.mark.parametrize("name", [HEADLINE, PROTOTYPE])
def test_the_caveat_names_only_the_null_models_that_pass(name):
    found = result(name, geometry=grid())  # its piece counts are random in every cell
    (caveat,) = found.caveats
    assert "spelling alone" in caveat and "scrambled" in caveat and "piece counts" not in caveat
    assert len({effect.key for effect in found.effects}) == len(found.effects)


@pytest.mark.parametrize("language", [1, 0])
def test_an_effect_in_the_embedding_layer_is_a_warning(language):
    layer = make.variant("layer 0", [HEADLINE], grid(language, 1 - language), "layer")
    layer = layer.model_copy(update={"key": "layer.0"})
    found = result(HEADLINE, geometry=grid(), geometry_variants=[layer])
    assert ("embedding layer" in found.caveats[0]) == bool(language)


def test_the_wider_intervals_and_the_reference_rows_stand_beside_the_rule():
    found = result(HEADLINE, geometry=grid())
    for units, count in (("concepts", 11), ("languages", 6)):
        wider = found.effect(f"Δ, with its interval over {units}")
        assert (wider.estimate, wider.n) == (pytest.approx(found.parts[0].estimate), count)
    assert abs(found.effect("signature.renamed").estimate) < 0.04 < found.effect("signature").low


def test_an_effect_of_one_concept_is_not_said_to_extend_to_others():
    found = result(HEADLINE, geometry=grid(only_concept="blue"))
    assert found.verdict == "PASS" and "concepts" in found.caveat_codes


@pytest.mark.parametrize("encoder", [0, 1])
def test_the_baseline_tells_an_encoder_effect_from_what_all_share(encoder):
    found = result(HEADLINE, geometry=grid(1, encoder))
    added = found.effect("what sharing the encoder adds to that agreement").estimate
    assert added == pytest.approx(0.2 * encoder, abs=0.05)


@pytest.mark.parametrize("name", ["geometry.no-single-term", "geometry.disjoint-samples"])
def test_a_value_that_was_never_published_is_not_shown_as_published(name):
    for part in result(name, geometry=grid()).parts:
        assert (part.published, part.size) == (None, None)
        assert part.floor == pytest.approx(0.264 / 2, abs=0.001)
