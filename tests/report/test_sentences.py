"""Numbers, reasons and terms as a reader meets them."""

from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.drawn import variant

from replication.errors import UnavailableError
from replication.report.glossary import Glossary
from replication.stats.effect import Effect
from replication.suite import wording
from replication.suite.judging.finding import Finding
from replication.suite.judging.robustness import sentence
from replication.suite.judging.rules import Value


def effect(estimate, width=0.1, p=None, name="E"):
    ends = {} if estimate is None else {"low": estimate - width, "high": estimate + width}
    return Effect(name=name, estimate=estimate, p=p, smallest_p=p and 0.001, **ends)


@pytest.mark.parametrize(
    ("words", "value", "expected"),
    [
        (wording.number, 0.1075, ".108"),
        (wording.number, -0.1075, "−.108"),
        (wording.number, -0.00001, ".0000"),
        (wording.number, 0.9996, "1.000"),
        (wording.z_value, -0.04, "0.0"),
        (wording.z_value, -0.25, "−0.3"),
        (wording.p_value, 0.0503, ".0503"),
        (wording.p_value, 1.0, "1"),
        (wording.bound, 0.02, ".02"),
        (wording.bound, 10.0, "10"),
        (wording.bound, 0.0, "0"),
    ],
)
def test_numbers_round_as_by_hand(words, value, expected):
    assert words(value) == expected


@settings(derandomize=True, max_examples=200)
@given(st.floats(-1e6, 1e6))
def test_a_number_reads_back_as_its_value_to_the_places_shown(value):
    text = wording.number(value).replace("−", "-")
    assert abs(float(text) - value) <= 0.500001 * 10.0 ** -len(text.partition(".")[2])
    assert float(text) < 0 or not text.startswith("-")


def test_a_count_has_no_decimals():
    assert wording.span([Effect(name="pieces", estimate=3)]) == "3"


def test_an_interval_has_its_estimates_places_unless_that_would_hide_its_sign():
    assert wording.span([effect(0.051, 0.0213)]) == ".051 [.030, .072]"
    assert wording.span([effect(0.051, 0.0512)]) == ".051 [−.0002, .102]"


@pytest.mark.parametrize(
    ("measured", "expected"),
    [
        (effect(0.3), "“E” (.300 [.200, .400]) lies wholly above 0."),
        (effect(0.3, p=0.01), "“E” (.300 [.200, .400], p .01) is positive and significant."),
        (
            effect(0.3, p=0.2),
            "is not significantly positive, but could still reach our floor of .2.",
        ),
        (effect(0.05), "is not clearly above 0, and lies wholly below our floor of .2."),
        (effect(0.1, 0.2), "could be 0, but could also reach our floor of .2."),
        (effect(None), "“E” could not be measured on this text."),
    ],
)
def test_the_reason_for_one_effect(measured, expected):
    finding = Finding()
    finding.present(measured, Value(value=0.4))
    assert finding.reason.endswith(expected)


def test_a_reason_counts_the_parts_that_decided_and_names_one():
    finding = Finding()
    for name, width in zip("ABC", (0.001, 0.02, 0.03), strict=True):
        finding.within(effect(0.001, width, 0.5, name), -0.01, 0.01)
    assert finding.reason == (
        "No test found an effect, but that does not rule one out. "
        "2 of the 3 measures are too uncertain to be placed between our "
        "bounds of −.01 and .01. One is “B” (.0010 [−.0190, .0210])."
    )


def test_a_pass_says_what_held_for_each_kind_of_rule():
    finding = Finding()
    finding.none_significant([(effect(0, p=0.5, name=f"gap, in {x}"), Value()) for x in "ab"])
    finding.within(effect(0.001, 0.001), -inf, 0.02)
    assert finding.reason == (
        "Every part of the rule holds. "
        "Both measures of “gap” show no significant effect, after Holm's correction. "
        "The measure “E” (.0010 [0, .0020]) lies wholly below our bound of .02."
    )


def test_an_unmet_requirement_is_not_told_as_a_finding():
    finding = Finding()
    finding.exact(Effect(name="error", estimate=0.5), False, "at most .1")
    assert finding.reason.endswith("(.500) does not meet the requirement (at most .1).")


def test_a_test_that_cannot_be_significant_still_gives_the_estimates():
    finding = Finding()
    finding.present(effect(0.3, name="Δ"))
    with pytest.raises(UnavailableError, match=r"“Δ” is \.300 \[\.200, \.400\]; “E” is \.500"):
        finding.present(Effect(name="E", estimate=0.5, p=0.17, smallest_p=0.17))


def test_robustness_counts_kinds_of_choice_and_names_what_crashed():
    layers = [variant(f"the layer is {layer}", "layer") for layer in range(25)]
    others = [variant("a"), variant("b is off", verdict="FAIL"), variant("c", "sample", "ERROR")]
    assert sentence(layers + others) == (
        "Holds in full for 1 of 2 kinds of choice (layer: 25 of 25; method: 1 of 2). "
        "It does not hold when b is off. The run crashed when c."
    )
    assert sentence([variant("a", verdict="NOT RUN")]).startswith("No variant could be judged.")


def test_a_term_is_found_once_as_a_whole_word_and_in_its_own_paper_only():
    text = "Loops, a loop, loopy Spanish RDMs, S(H1), H10, a/S and probe.loops, p .01"
    glossary = Glossary(["geometry", "topology"])
    pieces = list(glossary.split(text, "topology"))
    assert "".join(piece for piece, _ in pieces) == text
    assert [piece for piece, term in pieces if term] == ["Loops", "S", "H1", "p"]
    assert [term.name for term in glossary.used_in(text, "geometry")] == ["RDM", "p"]
