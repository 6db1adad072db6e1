"""Numbers and terms as a reader meets them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.drawn import part

from replication.report.glossary import Glossary
from replication.stats.effect import Effect
from replication.suite import wording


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
        (wording.given, 1.8, "1.8"),
        (wording.given, 80.0, "80"),
        (wording.given, 0.495 - 0.231, ".264"),
        (wording.given, 2 / 3, ".667"),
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
    ("fields", "expected"),
    [
        ({"published": 1.8, "size": "consistent"}, ("1.8", "–", "consistent")),
        ({"published": 0.59, "published_whole_grid": 0.495}, (".495", ".590", "not comparable")),
        ({"published_z": 55, "published_p": 0.001}, ("z 55, p .001", "–", "not comparable")),
        ({}, ("–", "–", "–")),
    ],
)
def test_published_and_recomputed_stay_apart_and_each_has_a_mark(fields, expected):
    each = part(**fields)
    assert (wording.published(each), wording.recomputed(each), wording.size(each)) == expected


def test_a_term_is_found_once_as_a_whole_word_and_in_its_own_paper_only():
    text = "Loops, a loop, loopy Spanish RDMs, S(H1), H10, a/S and probe.loops, p .01"
    glossary = Glossary(
        {"topology": dict.fromkeys(("loop", "S", "H1"), "x"), "geometry": {"RDM": "y"}}
    )
    pieces = list(glossary.split(text, "topology"))
    assert "".join(piece for piece, _ in pieces) == text
    assert [piece for piece, term in pieces if term] == ["Loops", "S", "H1", "p"]
    assert list(glossary.used_in(text, "geometry")) == ["RDM", "p"]
