import numpy as np
import pytest
from support.synthetic import ENCODERS, LANGUAGES

from replication.claims.geometry.study.analysis import PublishedGeometry
from replication.claims.topology.study import published
from replication.claims.topology.study.published import Measure
from replication.rsa.cells import Cells

STATISTICS = Cells.same_language, Cells.same_encoder, Cells.language_hits, Cells.encoder_hits


def figure(encoders=ENCODERS, languages=LANGUAGES):
    return PublishedGeometry([(a, b) for a in languages for b in encoders], encoders, 70)


def test_the_whole_matrix():
    values = [figure().of(each) for each in STATISTICS]
    assert [round(each.value, 4) for each in values] == [0.4946, 0.2314, 27, 10]
    assert (values[0].n, values[0].whole_grid) == (70 * 1200, None)
    assert round(figure().english_pair().value, 2) == 0.61


def test_three_encoders_are_shown_beside_the_whole():
    values = [figure(ENCODERS[:3]).of(each) for each in STATISTICS[:3]]
    assert [round(each.value, 3) for each in values] == [0.590, 0.212, 17]
    assert [round(each.whole_grid, 4) for each in values] == [0.4946, 0.2314, 27]


def test_the_order_of_cells_does_not_matter():
    turned = figure(ENCODERS[::-1], LANGUAGES[::-1])
    for each in STATISTICS:
        assert turned.of(each).value == pytest.approx(figure().of(each).value)


def test_a_grid_with_an_encoder_of_its_own_is_set_against_the_whole_matrix():
    other = figure(("mbert", "own"))
    assert (other.has_all_cells, len(other.shared)) == (False, 6)
    assert other.of(Cells.advantage).value == figure().of(Cells.advantage).value


def test_mmberts_lag():
    others = figure(ENCODERS[:4]).of(Cells.same_language).value  # 36 of the 60 pairs
    own = (60 * figure().of(Cells.same_language).value - 36 * others) / 24
    assert figure().mmbert_lead().value == pytest.approx(others - own)


def test_without_mmbert_its_lag_is_the_whole_matrixs():
    assert figure(ENCODERS[:3]).mmbert_lead().value == figure().mmbert_lead().value


def test_the_topology_tables():
    cell = Measure("wasserstein", 1)
    matched = published.separation("color", cell, "matched")
    assert (matched.value, matched.n, matched.z) == (0.0151, 282, 34.11)
    assert published.separation("adjective", cell, "all").value is None
    beta = published.beta("color", cell, "all")
    assert (beta.value, beta.p, beta.n) == (-0.0249, 0.034, 680)
    assert published.table1("triples-siniy", Measure("bottleneck", 1)).p == 0.0439
    assert published.head_map("significant").sum((1, 2)).tolist() == [41, 85]
    assert np.bincount(published.figure1_bars()[:, 0].astype(int)).tolist() == [11, 4]
    assert published.fertility("en").range == pytest.approx((1.2, 1.3))
    assert published.fertility_gap("es").value == pytest.approx(0.55)
    assert published.excess().range == (0.02, 0.04)
