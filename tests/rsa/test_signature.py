"""The signature's known answers, and the halves that it compares."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import spearmanr
from support import synthetic as make

from replication.rsa.cells import Cells
from replication.rsa.signature import SignatureCondition, own_and_other
from replication.stats.correlation import cross_spearman
from replication.stats.halves import deal, sentences
from replication.suite.judging.rules import is_there, is_weaker

RUN = make.halves()


def against(reading, run=RUN):
    return SignatureCondition(reading=reading, against=run, full=run).contrast()


def test_own_and_other_by_hand():
    own, other = own_and_other(np.array([[0.6, 0.1, 0.2], [0.3, 0.5, 0.0], [0.2, 0.4, 0.7]]))
    assert own == pytest.approx([0.6, 0.6, 0.65, 0.55])
    assert other == pytest.approx([0.2, 0.2, 0.2, 0.2])


@settings(max_examples=8, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.integers(2, 5))
def test_it_is_the_mean_of_scipys_correlations_across_halves_and_tokenizers(seed, count):
    run, reading = make.halves(1, count, "ab", seed=seed), make.halves(1, count, "ax", seed=seed)

    def rho(own, theirs):
        def one(reader, encoder):
            pairs = [
                (reading.rdms[h, own, reader], run.rdms[1 - h, theirs, encoder]) for h in (0, 1)
            ]
            return np.mean([spearmanr(*pair)[0] for pair in pairs])

        return (one(0, 1) + (one(1, 0) + one(1, 1)) / 2) / 2

    every = np.array([rho(*at) for at in product(range(count), repeat=2)]).reshape(count, count)
    same = np.eye(count, dtype=bool)
    found = against(reading, run).value
    assert found.estimate == pytest.approx(every[same].mean() - every[~same].mean())
    assert (found.low is None) == (count < 5)


def test_nothing_planted_gives_chance_and_planted_amounts_come_back_in_order():
    found = [against(make.halves(amount, readers="xy")).value for amount in (0, 0.3, 0.6, 1)]
    assert found[0].low < 0 < found[0].high
    assert np.diff([each.estimate for each in found]).min() > 0.05


@pytest.mark.parametrize("noise", [0.3, 1, 2])
def test_a_complete_signature_is_there_and_not_weaker_under_noise(noise):
    found = against(make.halves(readers="xy", noise=noise))
    assert (is_there(found), is_weaker(found)) == ("YES", "NO")


def test_it_is_there_when_the_languages_agree_at_85():
    run, reading = (make.halves(shared=3, readers=x) for x in ("ab", "xy"))
    found = against(reading, run)
    assert found.terms[1].estimate == pytest.approx(0.85, abs=0.03) and is_there(found) == "YES"


def test_a_stable_but_unrelated_reading_has_none_although_its_own_delta_is_large():
    unrelated = make.halves(readers="xy", world=1)
    rdms = unrelated.rdms[0].reshape(38, -1)
    assert Cells.of(19, "xy").advantage(cross_spearman(rdms, rdms)) > 0.2
    assert is_there(against(unrelated)) == "NO"
    assert is_there(against(RUN.renamed(np.random.default_rng(0)))) == "NO"


def test_noise_that_two_readers_share_within_a_half_is_no_signature():
    shared = np.random.default_rng(0).normal(0, 2, (2, 19, 1, 55))
    run = make.halves(0)
    found = against(*[run.model_copy(update={"rdms": run.rdms + shared})] * 2).value
    assert found.low < 0 < found.high


def test_a_monotone_change_of_the_distances_changes_nothing():
    reading = make.halves(readers="xy")
    assert against(reading.model_copy(update={"rdms": np.exp(reading.rdms)})) == against(reading)


def test_two_windows_of_one_sentence_are_one_sentence():
    texts = [
        "a red car stood by the",
        "car stood by the blue door",
        "a red car stood still",
        "no",
        "no",
    ]
    assert sentences(texts).tolist() == [0, 0, 1, 2, 2]


def test_a_sentence_lies_in_one_half_and_every_start_of_a_word_is_evenly_dealt():
    words = [[f"{name} {at}" for at in range(20)] for name in "abc"]
    words[1][3] = words[2][9] = words[0][0]
    halves = deal(words, np.random.default_rng(0), {"b 7": 1, "elsewhere": 0})
    assert halves[0][0] == halves[1][3] == halves[2][9] and halves[1][7] == 1
    assert max(abs(np.cumsum(2 * each - 1)).max() for each in halves) <= 2
