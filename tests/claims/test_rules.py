import math
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm

from replication.errors import UnavailableError
from replication.stats.contrast import Contrast
from replication.stats.effect import Effect, effect
from replication.suite.evidence import RecordedVariant
from replication.suite.judging import rules
from replication.suite.judging.finding import Finding, half_of
from replication.suite.judging.rules import Value
from replication.suite.judging.variants import judge_variant, record
from replication.suite.paper import Entry


def between(low, high, p=None, smallest_p=1e-4):
    test = {} if p is None else {"p": p, "smallest_p": smallest_p}
    return Effect(name="x", estimate=(low + high) / 2, low=low, high=high, **test)


@pytest.mark.parametrize(
    ("found", "verdict"),
    [
        (between(0.01, 0.02), "PASS"),  # above 0 is enough, even below the floor
        (between(-0.1, 0.09), "FAIL"),
        (between(-0.1, 0.11), "INCONCLUSIVE"),
        (between(-0.1, 0.3, p=0.05), "PASS"),  # a named test decides, not the interval
        (between(0.2, 0.3, p=0.06), "INCONCLUSIVE"),
        (between(-0.3, -0.2, p=0.001), "FAIL"),  # significant the wrong way
        (Effect(name="undefined", p=0.001, smallest_p=1e-4), "INCONCLUSIVE"),
        (Effect(name="no p", estimate=1, low=0.9, high=1.1, smallest_p=1e-4), "INCONCLUSIVE"),
    ],
)
def test_present_with_a_floor_of_a_tenth(found, verdict):
    assert rules.present(found, 0.1) == verdict


@pytest.mark.parametrize(
    ("low", "high", "closed", "verdict"),
    [
        (0.85, 0.95, False, "PASS"),
        (0.85, 1, False, "INCONCLUSIVE"),
        (0.85, 1, True, "PASS"),
        (0.7, 0.9, True, "INCONCLUSIVE"),
        (0.7, 0.8, True, "INCONCLUSIVE"),
        (0.7, 0.8, False, "FAIL"),
        (1.1, 1.2, True, "FAIL"),
    ],
)
def test_within_four_fifths_and_one(low, high, closed, verdict):
    assert rules.within(between(low, high), 0.8, 1, closed) == verdict


def test_an_undefined_effect_is_within_nothing():
    assert rules.within(effect("x", math.nan, 0.1), -math.inf, math.inf) == "INCONCLUSIVE"


def test_one_failing_part_outweighs_all_others():
    assert rules.combined(["PASS", "INCONCLUSIVE", "FAIL"]) == "FAIL"
    assert rules.combined(["PASS", "INCONCLUSIVE"]) == "INCONCLUSIVE"
    assert rules.combined(["PASS", "PASS"]) == "PASS"
    assert rules.combined([]) != "PASS"


@pytest.mark.parametrize(
    ("estimate", "size"), [(1.39, "consistent"), (1.40, "larger"), (0.60, "smaller")]
)
def test_size_by_hand(estimate, size):
    # The paper has a third of our N: the margin is 1.96 × √(.1² + 3 × .1²) = .392.
    assert rules.size(effect("x", estimate, 0.1, n=300), Value(value=1, n=100)) == size


def test_size_against_a_range_and_against_nothing():
    assert rules.size(effect("x", 1.15, 0.001), Value(range=(1.1, 1.4))) == "consistent"
    assert rules.size(effect("x", 1.05, 0.001), Value(range=(1.1, 1.4))) == "smaller"
    assert rules.size(effect("x", 1, 0.1), Value(z=3)) is None


@settings(derandomize=True, deadline=None)
@given(st.floats(-1, 1), st.floats(0.01, 1), st.integers(10, 999), st.integers(10, 999))
def test_size_is_a_two_sample_z_test(estimate, se, ours, theirs):
    p = 2 * norm.sf(abs(estimate) / math.hypot(se, se * math.sqrt(ours / theirs)))
    size = rules.size(effect("x", estimate, se, ours), Value(value=0, n=theirs))
    assert (size == "consistent") == (p > 2 * norm.sf(1.96))


def test_the_floor_is_half_the_published_effect():
    assert half_of(Value(value=0.4, whole_grid=0.2)) == 0.2
    assert half_of(Value(value=-0.1, whole_grid=0.2)) == 0.1


def test_holm_decides_a_family():
    finding = Finding()
    finding.none_significant([(between(0, 1, p), Value()) for p in (0.02, 0.5, 0.6, 0.7)])
    assert finding.verdict == "PASS"
    assert finding.parts[0].p_holm == pytest.approx(0.08)


def test_a_family_that_could_never_be_significant_is_not_run():
    with pytest.raises(UnavailableError, match="cannot give a p below"):
        Finding().none_significant([(between(0, 1, 0.5, smallest_p=0.02), Value())] * 4)


@pytest.mark.parametrize(
    ("found", "verdict"),
    [
        (between(-0.3, -0.18), "PASS"),
        (between(-0.3, -0.18, p=0.01), "PASS"),
        (between(-0.3, -0.18, p=0.99).model_copy(update={"p_below": 0.01}), "PASS"),
        (between(0.18, 0.3, p=0.01), "FAIL"),
        (between(-0.2, 0.1), "INCONCLUSIVE"),
    ],
)
def test_the_published_sign_gives_the_direction(found, verdict):
    for published, floor in [(Value(value=-0.3), None), (Value(range=(-0.4, -0.2)), 0.15)]:
        (finding := Finding()).present(found, published, floor)
        assert finding.verdict == verdict


@pytest.mark.parametrize(
    ("value", "loss", "full", "answers"),
    [
        ((0.51, 0.53), (0.15, 0.21), (0.6, 0.8), ("YES", "YES")),
        ((0.48, 0.54), (0.01, 0.07), (0.6, 0.8), ("NO", "UNCLEAR")),  # a quarter is .05
        ((0.48, 0.56), (0.01, 0.04), (0.6, 0.8), ("UNCLEAR", "NO")),
        ((0.48, 0.51), (0.15, 0.21), (0.5, 0.9), ("UNCLEAR", "UNCLEAR")),
        ((0.51, 0.53), (-0.1, 0.01), (0.5, 0.9), ("YES", "UNCLEAR")),
    ],
)
def test_a_controls_two_questions(value, loss, full, answers):
    contrast = Contrast(between(*value), between(*full), between(*loss), 0.5)
    assert (rules.is_there(contrast), rules.is_weaker(contrast)) == answers


def test_a_published_value_is_met_within_its_rounding():
    assert rules.size(effect("x", 1.84, 0.001), Value(value=1.8, rounding=0.05)) == "consistent"


def test_a_significant_lead_must_also_have_its_interval_above_0():
    for ends, verdict in [((0.1, 0.3), "PASS"), ((-0.168, 0.203), "INCONCLUSIVE")]:
        (finding := Finding()).present(between(*ends, p=0.001), floor=0.1, interval_too=True)
        assert finding.verdict == verdict
    assert "could be 0" in finding.reason


@pytest.mark.parametrize(
    ("measured", "projected", "verdict"),
    [
        ((0.85, 0.9), (0.99, 1), "PASS"),
        ((0.05, 0.11), (0.85, 0.9), "INCONCLUSIVE"),
        ((0.05, 0.11), (0.5, 0.85), "INCONCLUSIVE"),
        ((0.0, 0.02), (0.1, 0.7), "FAIL"),
    ],
)
def test_a_projection_can_save_a_part_from_failing_but_not_pass_it(measured, projected, verdict):
    finding = Finding()
    finding.within(between(*measured), 0.8, 1, closed=True, at_best=between(*projected))
    assert finding.verdict == verdict
    assert ("at best" in finding.reason) == (verdict == "INCONCLUSIVE")


@pytest.mark.parametrize("size", [None, 0, 0.1])
def test_the_setting_floor_changes_the_size_and_not_the_direction(size):
    finding = Finding(settings={"floor": size})
    finding.present(between(-0.5, -0.3), floor=Value(value=-0.4))
    assert finding.verdict == "PASS" and finding.parts[0].floor == -(0.2 if size is None else size)


RULES = {
    "closed": lambda finding, x: finding.within(x, 0.8, 1, closed=True),
    "own bound": lambda finding, x: finding.within(x, x.estimate - 0.3, None),
    "at best": lambda finding, x: finding.within(x, 0.8, 1, at_best=between(x.low, x.high + 0.2)),
    "below": lambda finding, x: finding.present(x, Value(value=-0.4)),
    "both": lambda finding, x: finding.present(x, floor=0.5, interval_too=True),
    "floor": lambda finding, x: finding.against_floor(x, 0.2),
    "exact": lambda finding, x: finding.exact(x, x.low > 0, "positive"),
    "family": lambda finding, x: finding.none_significant([(x, Value())]),
}
ENDS = st.lists(st.sampled_from([-0.5, -0.1, 0, 0.3, 0.7, 0.8, 0.89, 1]), min_size=2, max_size=2)


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(list(RULES)), ENDS, st.sampled_from([0.001, 0.5]))
def test_a_variant_gets_the_verdict_that_a_main_run_with_its_effects_would(rule, ends, p):
    entry = Entry("own.x", "own", "", test=lambda case, finding: RULES[rule](finding, case.effect))
    main = SimpleNamespace(effect=between(0.9, 0.95, 0.001), all_settings={})
    other = SimpleNamespace(effect=between(*sorted(ends), p), all_settings={})
    variant = RecordedVariant(group="", label="", claims=[], **record(other, entry))
    entry.apply(other, alone := Finding())
    assert judge_variant(main, entry, variant).verdict == alone.verdict


def test_an_effect_that_was_shown_can_be_judged_too():
    finding = Finding()
    finding.present(finding.show(between(0.3, 0.5), Value(value=0.4)), floor=0.1)
    assert finding.verdict == "PASS" and len(finding.parts) == 1
