"""Every way into the ABX test takes the same lines for one sentence."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

import replication as rp
from replication.stats.abx import AbxTest, of_equal_pairs
from replication.stats.groups import AbxCondition, apart, equal_pairs
from replication.stats.line_distances import LineDistances

LINE = np.arange(120)
LANGUAGE, TOKENS = LINE // 6 % 2, LINE % 6


def distances(zeros=0.0, repeats=0, **columns):
    """Some lines lie at one point, as those with no loop do. The last repeat the first."""
    rng, origin = np.random.default_rng(0), LINE % (120 - repeats)
    points = rng.normal(size=(120, 2)) * (rng.random((120, 1)) >= zeros)
    table = pd.DataFrame({"id": [f"{x:x}" for x in rng.permutation(120)], "language": LANGUAGE})
    table = table.assign(tokens=TOKENS, fertility=1.0, text=[f"line {x}" for x in origin])
    return LineDistances(table.assign(**columns), pdist(points[origin]).astype(np.float32))


def accuracy(found, sentences):
    pairs = of_equal_pairs(found.condensed, TOKENS)
    return AbxTest(pairs[None], TOKENS, LANGUAGE, sentences).tallies()[0].value


@pytest.mark.parametrize("zeros", [0.5, 0.9])
@pytest.mark.parametrize("repeats", [0, 24])
def test_a_matrix_with_many_zeros_gives_what_its_distances_give(zeros, repeats):
    found = distances(zeros, repeats)
    assert np.mean(found.condensed == 0) > 0.15
    expected, table = rp.told_apart(found, permutations=99), found.table.set_index("id")
    assert expected.estimate == pytest.approx(accuracy(found, LINE % (120 - repeats)))
    for matrix in found.matrix, 2 * found.matrix.sort_index().iloc[:, ::-1]:
        assert rp.told_apart(matrix, table.language, table.tokens, permutations=99) == expected


def test_in_a_users_own_matrix_zeros_are_ties_and_are_named(capsys):
    found = distances(0.5)
    own = pd.DataFrame(found.matrix.to_numpy())
    estimate = rp.told_apart(own, LANGUAGE, TOKENS, permutations=9).estimate
    assert estimate == pytest.approx(accuracy(found, LINE))
    assert "distances are 0" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("blank", "dtype"),
    [
        (np.nan, float),
        (None, "Int64"),
        (None, "category"),
        ("", str),
        (" ", object),
        (None, "string"),
    ],
)
def test_a_blank_sentence_links_no_lines(blank, dtype):
    named = LINE % 5 < 2
    column = pd.Series([x // 18 if known else blank for x, known in enumerate(named)], dtype=dtype)
    found = distances(sentence=column)
    expected = accuracy(found, np.where(named, LINE // 18, 100 + LINE))
    assert expected != pytest.approx(accuracy(found, LINE))
    assert apart(found).contrast().value.estimate == pytest.approx(expected)
    assert rp.told_apart(found, permutations=9).estimate == pytest.approx(expected)


def test_a_sentence_column_adds_to_what_the_text_shows():
    found = distances(repeats=24, sentence=None)
    expected = accuracy(found, LINE % 96)
    assert apart(found).contrast().value.estimate == pytest.approx(expected)


def test_a_baseline_that_lacks_some_lengths_still_gives_a_paired_loss():
    control, baseline = equal_pairs(distances(0.5)), equal_pairs(distances()).only(TOKENS > 0)
    shared, every = (
        AbxCondition(lines=[control], full=baseline, every_length=x).contrast()
        for x in (False, True)
    )
    assert every.value.n == 120 and shared.value.n == 100
    assert every.loss == shared.loss and every.loss.low is not None
    assert shared.loss.estimate == pytest.approx(shared.full.estimate - shared.value.estimate)
