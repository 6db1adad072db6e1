"""ABX accuracy: by hand, against a triple loop, and on planted answers."""

from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from support.naive import SEEDS, quick

from replication.stats.abx import AbxTest, equal_pairs, of_equal_pairs, same_text


def abx(distances, strata, groups, sentences=None):
    sentences = np.arange(len(strata)) if sentences is None else sentences
    return AbxTest(np.atleast_2d(distances), strata, groups, sentences)


def tally(distances, strata, groups, sentences=None, words=None):
    return abx(distances, strata, groups, sentences).tallies(words)[0]


def shuffle_test(*labelled, permutations):
    return abx(*labelled).permutation_tests(permutations)[0]


def between(points, strata):
    return of_equal_pairs(pdist(np.reshape(points, (len(strata), -1))), strata)


def planted(shift, seed=0, lines=480):
    """Two groups at eight lengths. Longer lines lie further apart."""
    rng, groups = np.random.default_rng(seed), np.arange(lines) % 2
    strata = rng.integers(10, 18, lines)
    points = (rng.normal(size=(lines, 3)) + shift * groups[:, None]) * strata[:, None]
    return between(points, strata), strata, groups


def naive(square, strata, groups, sentences, words):
    def share(ours, theirs):
        scores = [
            (np.sign(square[x, b] - square[x, a]) + 1) / 2
            for x, a in permutations(ours, 2)
            for b in theirs
            if len(set(sentences[[x, a, b]])) == 3 and np.ptp(words[[x, a, b]]) <= 1
        ]
        return np.mean(scores) if scores else np.nan

    means = []
    for pair in combinations(set(groups), 2):
        sides = [[np.flatnonzero((strata == t) & (groups == g)) for g in pair] for t in set(strata)]
        cells = [((share(a, b) + share(b, a)) / 2, len(a) + len(b)) for a, b in sides]
        if cells := [cell for cell in cells if np.isfinite(cell[0])]:
            means.append(np.average([x for x, _ in cells], weights=[n for _, n in cells]))
    return np.mean(means) if means else np.nan


def test_by_hand():
    # Length 7. From 0: 2 is nearer than 4 and 9. From 2: 0 ties with 4, and is nearer than 9.
    # From 4: 9 is further than 0 and 2. From 9: 4 is nearer than both. So (3.5/4 + 2/4) / 2.
    # At length 8 every triple is won, and length 9 has one Spanish line, so it does not count.
    places = [0, 2, 4, 9, 0, 1, 2, 20, 21, 0, 5, 1]
    strata, groups = np.repeat([7, 8, 9], [4, 5, 3]), np.array(list("eesseeessees"))
    found = tally(between(places, strata), strata, groups)
    assert found.value == pytest.approx((4 * 11 / 16 + 5 * 1) / 9)
    assert found.left_out.tolist() == [1, 11 / 16]
    assert (found.effect("").n, found.effect("").low) == (9, None)
    assert found.only(strata=[7], pairs=[("s", "e")]).value == 11 / 16


@quick
@given(SEEDS, st.integers(2, 4), st.sampled_from([3, 1000]), st.booleans())
def test_it_equals_a_loop_over_triples_whatever_the_order_or_scale(seed, count, levels, by_words):
    rng = np.random.default_rng(seed)
    strata, groups, sentences, words = rng.integers(0, [[3], [count], [20], [4]], (4, 24))
    square = squareform(rng.integers(0, levels, 24 * 23 // 2)).astype(float)
    expected = naive(square, strata, groups, sentences, words * by_words)
    for order, matrix in (np.arange(24), square), (rng.permutation(24), 1 + np.sqrt(square)):
        i, j = equal_pairs(strata[order])
        labels = strata[order], groups[order], sentences[order], words[order] if by_words else None
        found = tally(matrix[order[i], order[j]], *labels)
        assert found.value == pytest.approx(expected, nan_ok=True)
        without = [found.only(strata=set(strata) - {t}).value for t in found.strata]
        np.testing.assert_allclose(found.left_out, without)


@quick
@given(SEEDS, st.integers(2, 4), st.sampled_from([3, 1000]))
def test_every_sets_shuffles_are_scored_like_the_labels_themselves(seed, count, levels):
    rng = np.random.default_rng(seed)
    strata, groups, sentences = rng.integers(0, [[2], [count], [25]], (3, 30))
    groups[:count] = range(count)
    distances = rng.integers(0, levels, (3, len(equal_pairs(strata)[0]))).astype(float)
    # As in the test, a group's lines of one sentence move as one.
    labellings = rng.integers(0, count, (18, 25, count))[:, sentences, groups]
    found = abx(distances, strata, groups, sentences)._accuracies(labellings)
    for own, values in zip(labellings, found.T, strict=True):
        expected = [each.value for each in abx(distances, strata, own, sentences).tallies()]
        np.testing.assert_allclose(values, expected)


def test_nothing_planted_gives_chance_and_planted_amounts_come_back_in_order():
    none, some, much = (tally(*planted(shift)).effect("") for shift in (0, 0.5, 1))
    assert none.low < 0.5 < none.high < some.low < some.high < much.low
    assert shuffle_test(*planted(0), permutations=199).p > 0.05
    test = shuffle_test(*planted(0.5), permutations=599)
    assert (test.p, test.observed) == (1 / 600, pytest.approx(some.estimate))
    assert test.null.mean() == pytest.approx(0.5, abs=0.001)


def test_groups_that_differ_only_in_length_are_at_chance():
    rng, groups = np.random.default_rng(0), np.arange(600) % 2
    strata, anywhere = rng.integers(0, 10, 600) + 4 * groups, np.zeros(600)
    places = strata + rng.normal(size=600)
    held = tally(between(places, strata), strata, groups).effect("")
    assert held.low < 0.5 < held.high < 0.55 < tally(pdist(places[:, None]), anywhere, groups).value


def test_so_are_groups_of_12_and_3_that_differ_by_a_tenth_in_spread():
    strata, groups = np.repeat(np.arange(200), 15), np.tile(np.arange(15) < 3, 200)
    points = np.random.default_rng(0).normal(size=(3000, 50)) * (1 + 0.1 * groups[:, None])
    found = tally(between(points, strata), strata, groups).effect("")
    assert found.low < 0.5 < found.high


def test_repeated_lines_do_not_tell_their_groups_apart():
    strata, groups = np.repeat(np.arange(40), 24), np.tile(np.repeat([0, 1], 12), 40)
    distances = between(np.random.default_rng(0).normal(size=(320, 9)).repeat(3, 0), strata)
    sentences = same_text(distances, strata)
    assert sentences.tolist() == (np.arange(960) // 3).tolist()
    found = tally(distances, strata, groups, sentences).effect("")
    assert found.low < 0.5 < found.high < tally(distances, strata, groups).value
    # A sentence is shuffled whole, so the null is as wide as the sampling noise.
    null = shuffle_test(distances, strata, groups, sentences, permutations=199).null
    assert null.std() == pytest.approx(found.se, rel=0.3)


def test_a_difference_is_taken_on_the_cells_that_both_have():
    full, (distances, strata, groups) = tally(*planted(1)), planted(0, seed=1, lines=300)
    control = tally(distances, strata + 2, groups)
    ours, theirs = full.only(strata=range(12, 18)), control.only(strata=range(12, 18))
    assert (full.shared_with(control), control.shared_with(full)) == (ours, theirs)
    lost = full.minus(control, "")
    assert lost.estimate == pytest.approx(ours.value - theirs.value) and lost.low > 0
    assert lost.se == pytest.approx(np.sqrt(5 * np.var(ours.left_out - theirs.left_out)))
    assert full.minus(full, "").high == 0
    assert full.minus(control.only(strata=[19]), "").estimate is None
