"""Distances between lines, the tests on them, and tables that a user has changed or made."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import replication as rp
from replication._storage import CHECK, SAMPLE
from replication.encoders import diagram_cache
from replication.encoders import diagrams as module
from replication.stats.abx import AbxTest, of_equal_pairs
from replication.stats.line_distances import LineDistances

pytestmark = pytest.mark.filterwarnings("ignore:The inplace keyword")  # users still write it

HEADS = [(0, 1), (3, 2), (7, 0)]
told_apart = partial(rp.told_apart, permutations=99)
separation = partial(rp.separation, permutations=99, resamples=20)
both_tests = pytest.mark.parametrize("test", [told_apart, separation], ids=["apart", "S"])


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        lines, encoder = rp.mine(SAMPLE, ["en", "es"], "color", 3), rp.Encoder(CHECK / "xlmr-base")
        yield lambda: encoder.diagrams(lines)


def planted(rows=slice(None)):
    rng, line = np.random.default_rng(0), np.arange(90)
    table = pd.DataFrame({"id": rng.permutation(90), "language": line % 3, "tokens": line % 5})
    points = rng.normal(size=(90, 2)) + (line % 3)[:, None]
    return LineDistances(table.set_axis(2 * line)[rows], pdist(points[rows]))


def square(distances):
    index = pd.MultiIndex.from_frame(distances.table)
    return pd.DataFrame(squareform(distances.condensed), index, index)


def test_pairs_of_equal_length_are_those_of_the_whole_matrix(fresh):
    diagrams = fresh()
    whole, part = (diagrams.distances(heads=HEADS, within=x) for x in (None, "tokens"))
    tokens, rows = diagrams.table.tokens.to_numpy(), np.arange(60, 5, -1)
    assert part.matrix.equals(whole.matrix.where(tokens[:, None] == tokens))
    assert told_apart(part) == told_apart(whole)
    some = partial(diagrams.condensed, [("bottleneck", 0), ("wasserstein", 1)], rows, HEADS)
    assert np.array_equal(some(within="tokens"), of_equal_pairs(some(), tokens[rows]))
    for needs_more in separation, partial(told_apart, within="concept"):
        with pytest.raises(rp.InputError, match="within"):
            needs_more(part)


def test_they_are_cross_checked_and_limited_by_their_number(fresh, monkeypatch):
    monkeypatch.setattr(module, "MAX_PAIRS", 500)
    monkeypatch.setattr(diagram_cache, "reference_distance", lambda *_: 7.0)
    with pytest.raises(rp.InputError, match="pairs"):
        fresh().distances()
    with pytest.raises(ArithmeticError):
        fresh().distances(within="tokens")


def test_the_table_of_diagrams_may_be_sorted_cut_and_added_to(fresh):
    before, diagrams = fresh(), fresh()
    diagrams.table.sort_values("id", inplace=True)
    diagrams.table["own"] = diagrams.table.tokens
    expected = before.distances(heads=HEADS, within="tokens")
    assert told_apart(diagrams.distances(heads=HEADS, within="own")) == told_apart(expected)
    diagrams.table.drop([0, 5], inplace=True)
    found = diagrams.distances(heads=HEADS, within="own").matrix
    assert len(found) == 64 and found.equals(expected.matrix.loc[found.index, found.index])
    for line in 7, before.table.id[7]:
        assert np.array_equal(diagrams[line, 0, 1][0], before[7, 0, 1][0])


def test_a_users_own_table_keeps_its_order_and_its_index(fresh):
    table = fresh().table.sample(frac=1, random_state=0).rename(lambda row: row + 1000)
    diagrams = rp.Encoder(CHECK / "xlmr-base").diagrams(
        rp.Lines.from_table(table.assign(tokens="mine"))
    )
    found, expected = (x.distances(heads=HEADS, within="tokens") for x in (diagrams, fresh()))
    assert found.table.index.equals(table.index) and list(found.matrix) == list(table.id)
    np.testing.assert_allclose(found.matrix, expected.matrix.loc[table.id, table.id], atol=1e-5)
    assert told_apart(found, table.language.tolist()) == told_apart(found)
    np.testing.assert_allclose(diagrams[1007, 0, 1][0], fresh()[7, 0, 1][0], atol=1e-5)


@both_tests
def test_labels_stay_with_their_lines(test):
    distances, expected = planted(), test(planted())
    assert test(distances, distances.table.sort_values("id").language) == expected
    distances.table.sort_values("id", inplace=True)
    distances.table["own"] = distances.table.language.map(dict(enumerate("zyx")))
    assert test(distances, "own") == test(distances, distances.table.own.tolist()) == expected
    distances.table.query("index >= 40", inplace=True)
    assert test(distances, planted().table.language) == test(planted(slice(20, None))) != expected


@both_tests
def test_a_users_own_matrix_is_read_by_its_labels(test):
    own = square(planted())
    found, shuffled = test(own), own.sample(frac=1, random_state=0)
    assert found.estimate == pytest.approx(test(planted()).estimate) and found.p == 0.01
    assert found == test(shuffled) == test(shuffled, own.index.to_frame().language)
    assert test(own * 1e-12).estimate == pytest.approx(found.estimate)


def test_one_sentence_never_stands_twice_in_a_triple():
    distances, line = planted(), np.arange(90)
    text, sentence = np.where(line == 15, 0, line), np.where(line % 10 == 5, line // 20, np.nan)
    distances.table = distances.table.assign(text=text, sentence=sentence)
    same = np.where(line % 10 == 5, 100 + line // 20, line)
    same[0] = same[15]
    pairs = of_equal_pairs(distances.condensed, line % 5)
    (expected,) = AbxTest(pairs[None], line % 5, line % 3, same).tallies()
    assert told_apart(distances).estimate == pytest.approx(expected.value)
    assert told_apart(planted()).estimate != pytest.approx(expected.value)


def test_with_under_five_lengths_there_is_no_interval():
    found = told_apart(planted(), within=None)
    assert (found.low, found.p, found.n) == (None, 0.01, 90) and told_apart(planted()).low > 0.5


def renumbered():
    distances = LineDistances(planted().table.reset_index(drop=True), planted().condensed)
    distances.table = distances.table.sort_values("id", ignore_index=True)
    return distances


@both_tests
@pytest.mark.parametrize(
    ("distances", "by", "cause"),
    [
        (planted(), ["a", np.nan, "b"] * 30, "no label"),
        (planted(), ["a", "b"], "90 lines"),
        (planted(), pd.Series(["a", "b"] * 45, range(1, 91)), "index"),
        (square(planted()), pd.Series(["a", "b"] * 45), "index"),
        (renumbered(), "language", "index"),
        (square(planted()) * np.tri(90) * 1e-9, "language", "symmetric"),
        (square(planted()).where(lambda x: x < 3), "language", "gap"),
        (square(planted()).iloc[1:], "language", "columns"),
        (1 - square(planted()), "language", "similarities"),
        (np.zeros((4, 4)), "language", "DataFrame"),
    ],
)
def test_what_cannot_be_read_is_refused(test, distances, by, cause):
    with pytest.raises(rp.InputError, match=cause):
        test(distances, by)


@pytest.mark.parametrize("unit", [1, 1e-7, 1e9])
def test_the_unit_of_an_rdm_does_not_matter(unit):
    for size in range(4, 14):
        rdm = pd.DataFrame(squareform(np.random.default_rng(0).random(size * (size - 1) // 2)))
        found = rp.compare_rdms(rdm, rdm * unit, permutations=9, resamples=20)
        assert 1 - 1e-12 < found.low <= found.estimate <= found.high <= 1
    for faulty in rdm * np.tri(size), 1 - rdm:
        with pytest.raises(rp.InputError):
            rp.compare_rdms(rdm, faulty * unit)


def test_the_reference_run_is_told_apart_from_its_matrices():
    found = told_apart(rp.load_run("reference").distances["color", "wasserstein", 1])
    assert found.low > 0.5 and found.n > 500
