from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from scipy import stats
from scipy.spatial.distance import pdist, squareform
from support import naive
from support.naive import SEEDS, quick

from replication.corpus.lines import WordLabel
from replication.rsa import Method
from replication.rsa.cells import Cells
from replication.rsa.rdm import centroids, rdm, spearman_brown
from replication.rsa.sample import (
    CellVectors,
    bootstrap_weights,
    spelling_distances,
    split_in_halves,
)
from replication.stats.correlation import cross_spearman, mantel, pearson, ranks, residual, spearman

TWO_BLUES = np.array([0, 1, 1, 2, 3, 4])


def rng(seed=0):
    return np.random.default_rng(seed)


def test_correlations_by_hand():
    a, b = np.array([1.0, 2, 3, 4]), np.array([1.0, 3, 2, 4])
    assert pearson(a, b) == pytest.approx(0.8)
    assert spearman(a, b**5) == pytest.approx(0.8)


@quick
@given(SEEDS)
def test_correlations_equal_scipys_with_ties(seed):
    rows = rng(seed).integers(0, 6, (4, 20)).astype(float)
    assert pearson(*rows[:2]) == pytest.approx(stats.pearsonr(*rows[:2]).statistic)
    assert cross_spearman(rows, rows) == pytest.approx(naive.spearman_matrix(rows))


@quick
@given(SEEDS)
def test_ranks_are_scipys_and_rounding_breaks_no_tie(seed):
    rows = rng(seed).choice([-np.inf, -2, 0, 0.1, 0.3, 7, np.inf, np.nan], (3, 4, 5))
    rounded = rows * (1 + 1e-15 * rng(seed).normal(size=rows.shape))
    np.testing.assert_array_equal(ranks(rounded), stats.rankdata(rows, axis=-1))


@pytest.mark.parametrize("bad", [np.full(55, 0.1), np.array([np.nan, *range(54)])])
def test_a_constant_or_nan_rdm_has_no_correlation_and_no_p(bad):
    good = rng().random(55)
    assert np.isnan(spearman(bad, good))
    assert np.isnan(mantel(bad, good, 99, rng()).p)
    assert np.isnan(mantel(good, bad, 99, rng()).p)


def test_residual_by_hand():
    left = residual(np.array([0.0, 3, 0]) + np.array([5, 7, 9]), np.array([[1.0, 2, 3]]))
    assert left == pytest.approx([-1, 2, -1])


@quick
@given(SEEDS)
def test_residuals_equal_those_of_least_squares(seed):
    y, *controls = rng(seed).normal(size=(3, 12))
    design = np.column_stack([np.ones(12), *controls])
    expected = y - design @ np.linalg.lstsq(design, y)[0]
    assert residual(y, np.array([*controls, np.full(12, 3)])) == pytest.approx(expected)


def test_mantel_by_hand():
    line = pdist([[0], [1], [3]])  # of its 6 orders, only its own gives r = 1
    found = mantel(line, line, 6000, rng())
    assert (found.observed, found.smallest_p) == pytest.approx((1, 1 / 6))
    assert found.p == pytest.approx(1 / 6, abs=0.02)


@quick
@given(SEEDS)
def test_mantel_agrees_with_all_orders(seed):
    a, b = rng(seed).random((2, 10))
    moved = [squareform(squareform(b)[np.ix_(o, o)]) for o in permutations(range(5))]
    r = np.corrcoef(a, moved)[0, 1:]
    assert mantel(a, b, 10_000, rng(seed)).p == pytest.approx(np.mean(r >= r[0]), abs=0.025)


def test_rdm_by_hand():
    cross = 7 + np.array([[1.0, 0], [0, 2], [-1, 0], [0, -2]])
    assert rdm(cross, np.arange(4)) == pytest.approx([1, 2, 1, 1, 2, 1])


def test_the_blues_are_merged_after_centring():
    words, concept = np.array([[1.0], [3], [3], [2.1]]), np.array([0, 1, 1, 2])
    assert rdm(words, concept) == pytest.approx([2, 0, 2])  # 2.1 is below the words' mean
    assert rdm(words, concept, "concepts") == pytest.approx([2, 2, 0])  # and above the concepts'
    assert rdm(words, concept, "none") == pytest.approx([0, 0, 0])


@pytest.mark.parametrize("shared", [0, 0.1, 7])
def test_a_concept_at_the_origin_has_no_distances(shared):
    found = rdm(shared + np.array([[-1.0], [0], [1]]), np.arange(3))
    assert found == pytest.approx([np.nan, 2, np.nan], nan_ok=True)


def test_rdms_and_their_agreement_equal_rsatoolboxs():
    import rsatoolbox  # slow to import

    word = np.repeat(np.arange(11), 4)
    ours, theirs = [], []
    for vectors in rng().normal(size=(2, 44, 16)):
        centres = centroids(np.split(vectors, 11), [np.ones((1, 4))] * 11)[0]
        ours.append(rdm(centres, np.arange(11)))
        data = rsatoolbox.data.Dataset(vectors - vectors.mean(0), obs_descriptors={"word": word})
        squared = rsatoolbox.rdm.calc_rdm(data, "euclidean", "word").get_matrices()[0] * 16
        # The law of cosines, since its own correlation distance would centre each vector too.
        lengths = squared.mean(1) - squared.mean() / 2
        cosine = (lengths[:, None] + lengths - squared) / 2 / np.sqrt(np.outer(lengths, lengths))
        theirs.append(rsatoolbox.rdm.RDMs(1 - cosine[None]))
        assert ours[-1] == pytest.approx(theirs[-1].get_vectors()[0], abs=1e-6)
    assert spearman(*ours) == pytest.approx(rsatoolbox.rdm.compare(*theirs, "spearman")[0, 0])


@quick
@given(SEEDS)
def test_the_same_centroids_in_another_order_give_the_same_rdm(seed):
    words, order = rng(seed).normal(size=(6, 8)), rng(seed).permutation(6)
    assert rdm(words[order], TWO_BLUES[order]) == pytest.approx(naive.rdm(words, TWO_BLUES))


@quick
@given(SEEDS)
def test_leaving_out_a_concept_equals_a_cell_that_never_had_it(seed):
    def cell(words):
        labels = [WordLabel(language="ru", concept="", lemma=str(word)) for word in words]
        weights = [bootstrap_weights(label, 6, Method(resamples=70)) for label in labels]
        return CellVectors(list(vectors[words]), TWO_BLUES[words], "words"), weights

    vectors = rng(seed).normal(size=(6, 6, 8))
    without = CellVectors.without_each_concept(*cell([0, 1, 2, 3, 4, 5]))[:, 1]
    assert without == pytest.approx(CellVectors.rdms(*cell([0, 3, 4, 5])), abs=1e-5)
    assert without[0] == pytest.approx(
        naive.rdm(vectors[[0, 3, 4, 5]].mean(1), np.arange(4)), abs=1e-5
    )


def test_centroids_by_hand():
    found = centroids([np.array([[0.0], [4]])], [np.array([[1, 1], [1, 3]])])
    assert found.ravel() == pytest.approx([2, 3])


def test_spearman_brown_by_hand():
    assert spearman_brown(np.array([0.5, 1, 0, -0.3]), 2) == pytest.approx([2 / 3, 1, 0, 0])


@quick
@given(SEEDS)
def test_spearman_brown_is_the_share_of_signal_in_a_mean(seed):
    noise, factor = rng(seed).uniform(0.1, 20, 2)
    assert spearman_brown(1 / (1 + noise), factor) == pytest.approx(1 / (1 + noise / factor))


@quick
@given(SEEDS)
def test_halves_share_no_line_and_are_even(seed):
    counts = rng(seed).integers(0, 3, (5, 9)) + (np.arange(9) < 2)
    a, b = split_in_halves(counts, rng(seed))
    assert (a + b == counts).all()
    assert not (a * b).any()
    assert (abs((a > 0).sum(1) - (b > 0).sum(1)) <= 1).all()


def test_a_lone_line_serves_both_halves():
    assert np.array_equal(split_in_halves(np.array([[0, 2]]), rng()), [[[0, 2]]] * 2)


def test_spelling_by_hand():
    found = spelling_distances(["ab", "Ba", "c"])  # a, b and ab against a, b and ba
    assert squareform(found) == pytest.approx([0.5, 1, 1])


def test_grid_by_hand():
    grid, rho = Cells.of(2, ["a", "b"]), squareform([0.8, 0.3, 0.0, 0.2, 0.1, 0.6]) + np.eye(4)
    assert (grid.same_language(rho), grid.same_encoder(rho)) == pytest.approx((0.7, 0.2))
    assert grid.same_language_by_cell(rho) == pytest.approx([0.8, 0.8, 0.6, 0.6])
    assert grid.without_means(rho) == pytest.approx([0.1, 0.1, -0.1, 0.1, -0.1, -0.1])
    assert (grid.language_hits(rho), grid.encoder_hits(rho)) == (4, 3)
    assert (grid.language_accuracy(rho), grid.accuracy_lead(rho)) == (1, 0.5)


@quick
@given(SEEDS)
def test_rounding_does_not_choose_between_equal_prototypes(seed):
    grid = Cells.of(4, list("abc"))
    rho = naive.spearman_matrix(rng(seed).normal(size=(4, 55))[grid.language])
    rounded = rho + 1e-15 * rng(seed).normal(size=(20, *rho.shape))
    assert (grid.encoder_hits(rounded) == 4).all()  # the first encoder's cells, which is chance


@quick
@given(SEEDS)
def test_the_grid_equals_loops_over_cells_and_prototypes(seed):
    grid = Cells.of(4, list("abc" if seed % 2 else "abbc"))
    rdms = rng(seed).normal(size=(len(grid.language), 55))
    rdms += 0.4 * rng(seed + 1).normal(size=(4, 55))[grid.language]
    rho = naive.spearman_matrix(rdms)
    assert grid.advantage(rho) == pytest.approx(naive.advantage(rho, grid.language, grid.encoder))
    assert grid.language_hits(rho) == naive.hits(rdms, grid.language, grid.encoder)
    assert grid.encoder_hits(rho) == naive.hits(rdms, grid.encoder, grid.language)
