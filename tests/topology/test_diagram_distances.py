"""Distances between diagrams: cases worked by hand, and agreement with persim, gudhi and Hera."""

from itertools import combinations, permutations

import numpy as np
import persim
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import squareform

from replication._compute.threads import map_heads
from replication.errors import InputError
from replication.topology import distance_matrix
from replication.topology.crosscheck import reference_distance
from replication.topology.distances import MAX_BARS, MAX_DIAGRAMS, Metric, pairwise
from replication.topology.packed import PackedDiagrams

W, B, W1 = Metric.WASSERSTEIN, Metric.BOTTLENECK, Metric.WASSERSTEIN_1

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)
every_metric = pytest.mark.parametrize("metric", Metric)


def distance(a, b, metric):
    return distance_matrix([a, b], metric)[0, 1]


def random_diagram(rng, size, births=2**20, lengths=2**20):
    """Few possible `births` and `lengths` give ties and bars of length 0; one birth is like H0."""
    birth = rng.integers(0, births, size) / births
    return np.column_stack([birth, birth + rng.integers(0, lengths, size) / lengths])


def mixed_batch(count):
    """Diagrams like H0, like H0 but born later, and like H1, from empty to large."""
    rng = np.random.default_rng(count)
    sizes, births = rng.choice([0, 1, 2, 7, 9, 20, 40], count), rng.choice([1, 1, 2**20], count)
    return [
        random_diagram(rng, size, each, 1000) + rng.choice([0, 0, 0, 0.1])
        for size, each in zip(sizes, births, strict=True)
    ]


@st.composite
def pairs(draw, largest=20):
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    births = draw(st.sampled_from([1, 3, 8, 2**20]))
    lengths = draw(st.sampled_from([3, 8, 2**20]))
    return [random_diagram(rng, rng.integers(largest + 1), births, lengths) for _ in "ab"]


def test_the_pair_that_gudhi_gets_wrong_in_any_order():
    for a in permutations([(4, 10), (1, 2)]):
        for b in permutations([(8, 9), (3, 7), (5, 13), (5, 11)]):
            assert distance(a, b, B) == distance(b, a, B) == 3


@pytest.mark.parametrize(
    ("a", "b", "wasserstein", "bottleneck", "order_1"),
    [
        ([(0, 1), (0, 0.5)], [], 0.559017, 0.5, 1.5 / 2**0.5),
        ([(0.25, 0.75)] * 3, [(0.25, 0.75)] * 2, 0.25, 0.25, 0.5 / 2**0.5),
        ([(0.8, 0.9)], [], 0.05, 0.05, 0.1 / 2**0.5),
        ([], [], 0, 0, 0),
        ([(0.5, 0.5), (0.2, 0.6)], [(0.2, 0.6)], 0, 0, 0),
        ([(0, 20)], [(3, 24)], 4, 4, 5),
        # Too far apart to be matched: both go to the diagonal.
        ([(0, 6)], [(20, 28)], 5, 4, 14 / 2**0.5),
        # The longest bar goes to the diagonal, and the shorter one is matched.
        ([(0, 10), (0, 2)], [(0, 2)], 5, 5, 10 / 2**0.5),
        # The closest two points are not matched to each other.
        ([(0, 100), (5, 105)], [(3, 103), (9, 109)], 5, 4, 7 * 2**0.5),
        ([(-3, -1)], [(-3, 0)], 1, 1, 1),
    ],
)
def test_by_hand(a, b, wasserstein, bottleneck, order_1):
    for metric, expected in (W, wasserstein), (B, bottleneck), (W1, order_1):
        assert distance(a, b, metric) == pytest.approx(expected, rel=1e-7, abs=0)
        assert reference_distance(a, b, metric) == pytest.approx(expected, abs=1e-7)


@seeded
@given(pairs() | pairs(largest=90))
def test_wasserstein_equals_gudhis_and_scipys(pair):
    gudhi = pytest.importorskip("gudhi.wasserstein")
    expected = gudhi.wasserstein_distance(*pair, order=2, internal_p=np.inf)
    assert distance(*pair, W) == pytest.approx(expected, abs=1e-12)
    assert reference_distance(*pair, W) == pytest.approx(expected, abs=1e-12)


@seeded
@given(pairs() | pairs(largest=90))
def test_bottleneck_equals_heras(pair):
    hera = pytest.importorskip("gudhi.hera")
    expected = hera.bottleneck_distance(*pair, delta=0)
    assert distance(*pair, B) == pytest.approx(expected, abs=1e-12)


@seeded
@given(pairs(largest=10))
def test_bottleneck_equals_persims(pair):
    assert distance(*pair, B) == pytest.approx(persim.bottleneck(*pair), abs=1e-12)


@seeded
@given(pairs() | pairs(largest=90))
def test_wasserstein_of_order_1_equals_persims(pair):
    assert distance(*pair, W1) == pytest.approx(persim.wasserstein(*pair), abs=1e-6)


def test_diagrams_of_hundreds_of_bars():
    hera = pytest.importorskip("gudhi.hera")
    rng = np.random.default_rng(0)
    for births in 1, 2**20:
        a, b = random_diagram(rng, 270, births), random_diagram(rng, 300, births)
        assert distance(a, b, W) == pytest.approx(reference_distance(a, b, W), abs=1e-12)
        assert distance(a, b, B) == pytest.approx(hera.bottleneck_distance(a, b, delta=0))


@every_metric
@seeded
@given(pairs())
def test_the_order_of_points_and_of_diagrams_does_not_matter(metric, pair):
    a, b = pair
    assert distance(a, b, metric) == distance(b[::-1], a[::-1], metric)
    assert distance(a, a[::-1], metric) == 0


@every_metric
@pytest.mark.parametrize("scale", [2.0**-200, 2.0**200])
def test_distances_scale_with_the_diagrams(metric, scale):
    batch = mixed_batch(20)
    scaled = distance_matrix([each * scale for each in batch], metric)
    assert np.array_equal(scaled, distance_matrix(batch, metric) * scale)


@every_metric
def test_a_distance_does_not_depend_on_its_batch(metric):
    batch = mixed_batch(90)
    matrix = distance_matrix(batch, metric)
    for i, j in list(combinations(range(len(batch)), 2))[::7]:
        assert matrix[i, j] == distance(batch[i], batch[j], metric)


@every_metric
def test_distances_do_not_depend_on_the_threads(metric):
    batch = mixed_batch(300)
    expected = squareform(distance_matrix(batch, metric))
    for threads in 1, 2, 5:
        assert np.array_equal(pairwise(PackedDiagrams.of(batch), metric, threads), expected)


@every_metric
def test_float32_points_are_measured_in_float64(metric):
    batch = [each.astype(np.float32) for each in mixed_batch(10)]
    widened = [each.astype(np.float64) for each in batch]
    assert np.array_equal(distance_matrix(batch, metric), distance_matrix(widened, metric))


@pytest.mark.parametrize(("size", "own", "held"), [(1, 1, 32), (2**29, 2, 2), (2**31, 4, 1)])
def test_heads_come_in_order_and_few_are_held(monkeypatch, size, own, held):
    monkeypatch.setattr("numba.config.NUMBA_NUM_THREADS", 4)
    begun = []
    results = map_heads(lambda *given: begun.append(given) or given, range(50), size)
    for head, result in enumerate(results):
        assert result == (head, own) and len(begun) <= head + held
    assert len(begun) == 50


def test_no_diagram_and_one():
    assert distance_matrix([], "wasserstein").shape == (0, 0)
    assert distance_matrix([[(0, 1)]], "bottleneck").tolist() == [[0]]


@pytest.mark.parametrize(
    ("diagrams", "message"),
    [
        ([[], [(0, 1), (0, np.inf)]], r"diagrams\[1\]\[1\] is \(0.0, inf\)"),
        ([[(np.nan, 1)], []], r"diagrams\[0\]\[0\] is \(nan, 1.0\)"),
        ([[(0, 1e200)], []], "finite"),
        ([[(2, 1)], []], "dies before"),
        ([[(0, 1, 2)]], r"diagrams\[0\] has shape \(1, 3\)"),
        ([[0, 1], [0, 2]], "shape"),
        ([[("a", "b")]], "real numbers"),
        (None, "list"),
        ([np.tile([0, 1], (MAX_BARS + 1, 1)), []], f"{MAX_BARS + 1:,} bars"),
        ([[]] * (MAX_DIAGRAMS + 1), f"{MAX_DIAGRAMS + 1:,} diagrams"),
    ],
)
def test_bad_diagrams_are_named(diagrams, message):
    with pytest.raises(InputError, match=message):
        distance_matrix(diagrams, "wasserstein")


@pytest.mark.parametrize("metric", ["euclidean", "Wasserstein", None])
def test_a_bad_metric_is_named_beside_the_good_ones(metric):
    with pytest.raises(InputError, match=f"{metric!r}.*'wasserstein', 'bottleneck'"):
        distance_matrix([[], []], metric)


def test_packed_diagrams_can_be_taken_and_joined():
    packed = PackedDiagrams.of([[(0, 1)], [], [(1, 2), (2, 3)]])
    joined = PackedDiagrams.concatenate([packed.take([2, 1, 2]), packed.take([]), packed.take([0])])
    assert [each.tolist() for each in joined] == [[[1, 2], [2, 3]], [], [[1, 2], [2, 3]], [[0, 1]]]


@pytest.mark.parametrize("metric", [W, W1])
@pytest.mark.parametrize("shortest", [0.9, 0.5, 0.4, 0.1])
def test_full_blocks_of_long_bars_from_zero_equal_the_pairs_alone(metric, shortest):
    """Only a full block has no empty lane, so only there is the table cut to a band."""
    rng = np.random.default_rng(0)
    sizes, longest = rng.integers(3, 10, 50), rng.uniform(max(shortest, 0.7), 1, 50)
    deaths = [rng.uniform(shortest, *each) for each in zip(longest, sizes, strict=True)]
    diagrams = [np.column_stack([0 * each, each]) for each in deaths]
    matrix = distance_matrix(diagrams, metric)
    for i, j in list(combinations(range(50), 2))[::5]:
        a, b = diagrams[i], diagrams[j]
        assert matrix[i, j] == distance(a, b, metric)
        assert matrix[i, j] == pytest.approx(reference_distance(a, b, metric), abs=1e-6)
