"""The geometry probes' numbers and sentences. Their YES and NO are tested with the claims."""

import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr
from support import geometry_probes as make
from support.judged import result

from benchmarks import calibration, calibration_geometry
from replication.corpus.kwic import Line
from replication.interface.labels import WordLabel
from replication.interface.lines import Lines
from replication.papers.color_geometry.probes import genres, word_counts
from replication.papers.color_geometry.probes.likeness import Likeness
from replication.papers.color_geometry.probes.records import ModelRdm


@pytest.mark.parametrize("name", make.CASES)
def test_a_probe_gives_its_result_in_a_sentence_with_an_interval(name):
    found = result(name, **make.CASES[name][0]())
    assert re.search(r"\[.+, .+\].*\.$", found.share), found.share
    assert len({effect.key for effect in found.effects}) == len(found.effects)
    assert found.bears_on and found.plain


def test_the_share_is_the_rivals_effect_over_the_encoders():
    part = make.rival(0.6)
    found = result("probe.needs-training", **make.with_grid(untrained=part))
    own, rival = part.own.shared.advantage[0], part.rival.shared.advantage[0]
    assert found.share.startswith(f"With random weights, {rival / own:.0%} of the effect remains [")
    assert (found.parts[0].estimate, found.parts[0].floor) == pytest.approx((own - rival, own / 2))
    assert [effect.estimate for effect in found.effects if effect.rival] == [pytest.approx(rival)]


def test_no_share_is_taken_of_no_effect():
    part = make.rival(0)
    swapped = part.model_copy(update={"own": part.rival, "rival": part.own})
    found = result("probe.needs-training", **make.with_grid(untrained=swapped))
    assert found.share.startswith("There is no clear effect") and "%" not in found.share


def test_an_answer_that_rests_on_shared_lines_earns_a_caveat():
    part = make.rival(0)
    assert not result("probe.needs-context", **make.with_grid(alone=part)).caveats
    rival = part.rival.model_copy(update={"disjoint": part.own.disjoint})
    found = result(
        "probe.needs-context", **make.with_grid(alone=part.model_copy(update={"rival": rival}))
    )
    assert found.verdict == "YES" and "would change the answer" in found.caveats[0]


def test_neighbours_are_counted_without_the_target_and_without_rare_words():
    red = [Line("A red car, a CAR", 2, 5)] * 2
    blue = [Line("blue car a rare 7", 0, 4)] * 1 + [Line("blue", 0, 4)] * 5
    counts = word_counts.neighbour_counts([red, blue])
    assert counts[0].toarray().tolist() == [[2, 2], [2, 2]]
    assert counts[1].toarray().tolist() == [[1, 1]] + [[0, 0]] * 5


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(0, 2**32 - 1))
def test_the_counts_rdm_is_the_one_written_out(seed):
    words = np.random.default_rng(seed).choice(list("abcdefghijklmnopqrst"), (4, 5, 6))
    texts = [[Line(" ".join(["x", *line]), 0, 1) for line in lines] for lines in words]
    kept = [word for word, count in Counter(words.ravel()).items() if count >= 5]
    table = np.array([[(lines == word).sum() for word in kept] for lines in words])
    roots = np.sqrt(table / table.sum(1, keepdims=True))
    rdms = word_counts.count_rdms(word_counts.neighbour_counts(texts), np.arange(4))
    expected = pdist(roots - roots.mean(0), "cosine")
    assert rdms([np.ones((1, 5))] * 4)[0] == pytest.approx(expected, abs=1e-5)


def test_taking_out_the_counts_removes_an_effect_only_if_it_is_theirs():
    grid, rng = make.layout(), np.random.default_rng(0)
    odds = {code: rng.dirichlet(np.full(8, 2), 11) for code in grid.sampled["languages"]}

    def texts(code):
        drawn = [rng.choice(list("abcdefgh"), (30, 40), p=each) for each in odds[code]]
        return [[Line(" ".join(["x", *line]), 0, 1) for line in lines] for lines in drawn]

    def theirs(words, _):
        return list(np.sqrt(odds[words.language])[:, None] + rng.normal(0, 0.1, (11, 30, 8)))

    same, other = (word_counts.compare(grid, x, texts) for x in (theirs, make.vectors()))
    assert same.beyond_counts.advantage[0] < same.encoders.advantage[0] / 2
    assert other.beyond_counts.advantage[0] == pytest.approx(other.encoders.advantage[0], abs=0.05)


def test_the_three_samples_of_the_genre_probe_share_no_line():
    word = WordLabel(language="en", concept="red", lemma="red")
    own, other = (Lines({word: [Line(f"red {x}", 0, 3) for x in xs]}) for xs in ("abcdef", "bxyz"))
    samples = genres.three_samples(own, {word: np.arange(6)}, other, {word: np.arange(4)})
    assert [each[word].tolist() for each in samples] == [[0, 2], [3, 4], [0, 1]]


def test_a_model_of_some_concepts_is_matched_by_name():
    grid, at = make.noiseless(), [7, 0, 3, 9, 4]
    distances = np.random.default_rng(0).random(10)
    model = ModelRdm(name="m", concepts=[grid.concepts[x] for x in at], distances=distances)
    each = [spearmanr(squareform(squareform(x)[np.ix_(at, at)]), distances)[0] for x in grid.rdms]
    assert Likeness(grid, model, 0, 99).agreement().estimate == pytest.approx(np.mean(each))


def test_greek_speakers_pass_the_test_of_human_colour_space():
    found = result("probe.human-colour", geometry=make.noiseless())
    control = found.effect("Greek speakers' agreement with it (ρ)")
    assert control.low > 0.9 and control.significant and not found.caveats
    assert any("Mylonas" in note and "CC BY 4.0" in note for note in found.notes)


def test_other_concepts_have_no_human_colour_space():
    grid = make.noiseless().model_copy(update={"concepts": list("abcdefghijk")})
    found = result("probe.human-colour", geometry=grid)
    assert found.verdict == "NOT RUN" and "basic colours" in found.reason


@pytest.mark.parametrize("scenario", calibration_geometry.SCENARIOS[::2])
def test_a_few_runs_of_each_simulation_are_mostly_covered(scenario):
    """The full simulation is a benchmark. At 95%, four misses in twelve runs are very rare."""
    found = calibration.rates(scenario.simulation, 12, scenario.truth)
    assert min(each.covered for each in found.values()) >= 0.75
