"""The Python interface, on the tiny encoders and the bundled sample."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr

import replication as rp
from replication._storage import CHECK, PACKAGE, SAMPLE
from replication.encoders.model import Model
from replication.stats.line_distances import LineDistances
from replication.topology import distance_matrix

QUICK = {"permutations": 199, "resamples": 50}


@pytest.fixture(scope="module", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def lines():
    return rp.mine(SAMPLE, ["en", "ru"], "color", 2)


@pytest.fixture(scope="module")
def encoder():
    return rp.Encoder(CHECK / "xlmr-base")


def table(values, names="abcd"):
    return pd.DataFrame(squareform(values), list(names), list(names))


def test_lines_are_labelled_and_a_smaller_sample_starts_a_larger(lines):
    rows = lines.table
    assert list(rows) == ["id", "language", "concept", "word", "text", "start", "end"]
    assert rows.groupby("language").size().to_dict() == {"en": 22, "ru": 24} and rows.id.is_unique
    assert {x.text[x.start : x.end].lower()[:3] for x in rows[rows.word == "red"].itertuples()} == {
        "red"
    }
    assert (
        rp.mine("sample", ["en", "ru"], per_word=9)
        .first(2)
        .table.reset_index(drop=True)
        .equals(rows)
    )
    assert lines.where(rows.language == "ru").table.id.tolist() == rows.id[22:].tolist()


def test_any_domain_needs_only_a_word_list():
    example = PACKAGE.parent / "examples" / "body-parts" / "body_parts"
    found = rp.mine(example / "text", words=example / "words")
    assert found.languages == ["en", "es"] and set(found.table.groupby("word").size()) == {6}


def test_rdms_are_cosine_distances_between_centred_centroids(lines, encoder):
    vectors = encoder.vectors(lines, layer=3)
    rows = lines.table.assign(vector=list(vectors.values)).query("language == 'ru'")
    words = rows.groupby(["concept", "word"]).vector.apply(lambda each: np.mean(list(each), 0))
    centre = np.mean(list(words), 0)
    concepts = words.groupby("concept").apply(lambda each: np.mean(list(each), 0) - centre)
    expected = squareform(pdist(list(concepts), "cosine"))
    found = vectors.rdms()["ru"].loc[concepts.index, concepts.index]
    np.testing.assert_allclose(found, expected, atol=1e-4)
    assert not np.allclose(encoder.untrained(seed=1).vectors(lines, 3).values, vectors.values)


def test_a_second_call_loads_no_model(lines, encoder, monkeypatch):
    first = encoder.vectors(lines).values
    monkeypatch.setattr(Model, "load", None)
    np.testing.assert_array_equal(rp.Encoder(CHECK / "xlmr-base").vectors(lines).values, first)


def test_distances_are_the_mean_over_the_chosen_heads(lines, encoder):
    diagrams, heads = encoder.diagrams(lines), [(0, 1), (7, 2)]
    each = [
        distance_matrix([diagrams[line, *head][1] for line in range(len(lines))], "bottleneck")
        for head in heads
    ]
    found = diagrams.distances("bottleneck", 1, heads).matrix
    np.testing.assert_allclose(found, np.mean(each, 0), atol=1e-6)
    assert found.index.tolist() == lines.table.id.tolist() and found.to_numpy().any()
    h0, _ = diagrams[lines.table.id[5], 0, 0]
    assert len(h0) == diagrams.table.tokens[5] - 1  # every token but one joins another


def test_a_line_that_cannot_be_read_keeps_the_others_in_place(lines, encoder):
    short = encoder.diagrams(lines, max_tokens=8)
    lost = sorted(set(lines.table.index) - set(short.table.index))
    assert lost and short.table.id.equals(lines.table.id.drop(lost))
    assert np.isnan(encoder.vectors(lines, max_tokens=8).values[:, 0]).nonzero()[0].tolist() == lost
    with pytest.raises(rp.InputError, match="has no diagrams"):
        short[lost[0], 0, 0]


def test_rdms_are_compared_by_label():
    a, b = table([1, 2, 3, 4, 5, 6]), table([1, 2, 3, 4, 6, 5])
    found = rp.compare_rdms(a, b.iloc[::-1, [1, 0, 3, 2]], **QUICK)
    assert found.estimate == pytest.approx(1 - 6 * 2 / (6 * 35))  # two ranks are swapped
    assert found == rp.compare_rdms(a, b, **QUICK) and found.low < found.estimate <= found.high


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.integers(0, 999))
def test_their_correlation_is_scipys(seed):
    a, b = np.random.default_rng(seed).integers(0, 9, (2, 15))
    found = rp.compare_rdms(table(a, "abcdef"), table(b, "abcdef"), **QUICK)
    assert found.estimate == pytest.approx(spearmanr(a, b).statistic)


def on_a_line(places, **labels):
    return LineDistances(pd.DataFrame(labels), pdist(np.array(places, float)[:, None]))


def test_separation_by_hand():
    # Within: 1 and 1. Between: 4, 5, 3 and 4.
    found = rp.separation(on_a_line([0, 1, 4, 5], language=list("aabb")), **QUICK)
    assert found.estimate == pytest.approx((4 - 1) / 1)


def test_length_does_not_pass_for_language_within_token_count():
    rng, language = np.random.default_rng(0), np.arange(120) % 2
    tokens = rng.integers(0, 4, 120) + 2 * language
    distances = on_a_line(tokens + rng.normal(0, 0.3, 120), language=language, tokens=tokens)
    free, held = (rp.separation(distances, within=x, **QUICK) for x in (None, "tokens"))
    assert free.low > 0 and free.p < 0.01
    assert held.low < 0 < held.high and held.p > 0.05


SQUARE = table([1, 2, 3, 4, 5, 6])
MISTAKES = {
    "per_word is 0; give": lambda x, e: rp.mine(SAMPLE, per_word=0),
    "no domain 'body'. Choose from color": lambda x, e: rp.mine(SAMPLE, "en", "body"),
    "no word list for 'xx'": lambda x, e: rp.mine(SAMPLE, ["xx"]),
    "nowhere: No such file": lambda x, e: rp.mine("nowhere", ["en"]),
    "no config.json here": lambda x, e: rp.Encoder("./nowhere"),
    "device is 'gpu'; give one of": lambda x, e: rp.Encoder(CHECK / "mbert", device="gpu"),
    "layer is 13; give a whole number from 0 to 12": lambda x, e: e.vectors(x, 13),
    "give what `mine` or": lambda x, e: e.vectors(["a red car"]),
    "head is 4; give a whole number from 0 to 2": lambda x, e: e.diagrams(x)[0, 0, 4],
    "give (layer, head) pairs": lambda x, e: e.diagrams(x).distances(heads=[3]),
    "metric is 'cosine'": lambda x, e: e.diagrams(x).distances("cosine"),
    "'d', 'e' not once": lambda x, e: rp.compare_rdms(SQUARE, table([1] * 6, "abce")),
    "give distances, not similarities": lambda x, e: rp.compare_rdms(SQUARE, 1 - SQUARE),
    "not symmetric": lambda x, e: rp.compare_rdms(SQUARE, SQUARE * np.tri(4)),
    "give a DataFrame": lambda x, e: rp.compare_rdms(SQUARE, SQUARE.to_numpy()),
    "by is 'genre'; give one of": lambda x, e: rp.separation(on_a_line([0, 1], id=[1, 2]), "genre"),
    "at least two groups": lambda x, e: rp.separation(on_a_line([0, 1, 2], id=[1, 1, 1]), "id"),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named_with_its_remedy(lines, encoder, message):
    with pytest.raises(rp.InputError, match=re.escape(message)):
        MISTAKES[message](lines, encoder)


def test_a_language_that_was_asked_for_is_never_left_out_in_silence(tmp_path):
    shutil.copy(SAMPLE / "en.txt", tmp_path)
    assert rp.mine(tmp_path).languages == ["en"]
    with pytest.raises(rp.InputError, match="no text for ru"):
        rp.mine(tmp_path, ["en", "ru"])
