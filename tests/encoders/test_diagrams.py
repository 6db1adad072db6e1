"""What the settings do to a line's diagrams, against ripser on graphs built by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from ripser import ripser
from support.encoders import LINES

from replication.corpus.kwic import Line
from replication.encoders.diagram_cache import HeadDiagrams
from replication.encoders.settings import GraphSettings

UNTARGETED = [Line(line.text, 0, 0) for line in LINES[:3]]


def attention_of(model):
    tokens = model.tokenizer(UNTARGETED, 64, "en")
    return dict(model.load(model.checkpoint.layers).attention(tokens))


def deaths(model, **settings):
    """The H0 deaths of each line's first head."""
    diagrams = HeadDiagrams(model, GraphSettings(cutoff=0, **settings), [("en", UNTARGETED)])
    first = diagrams.of(0, 0, np.arange(len(UNTARGETED)))
    return [first[at][:, 1] for at in range(len(UNTARGETED))]


def ripser_deaths(weights):
    weights = weights / weights.sum(1, keepdims=True)
    distances = 1 - np.maximum(weights, weights.T)
    np.fill_diagonal(distances, 0)
    return ripser(distances, 0, distance_matrix=True)["dgms"][0][:-1, 1]


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [("mbert", 1, 1), ("gpt2", 1, 0), ("llama", 1, 0), ("t5", 0, 1), ("xlm", 1, 2)],
)
def test_without_special_tokens_a_graph_loses_those_that_were_added(model_of, name, before, after):
    model = model_of(name)
    whole, bare = deaths(model), deaths(model, special_tokens=False)
    for at, weights in attention_of(model).items():
        written = slice(before, weights.shape[1] - after)
        assert_allclose(whole[at], ripser_deaths(weights[0]), atol=1e-6)
        assert_allclose(bare[at], ripser_deaths(weights[0, written, written]), atol=1e-6)


def test_float16_attention_rounds_the_weights_before_the_graph_is_built(model_of):
    model = model_of("mbert")
    exact, rounded = deaths(model), deaths(model, float16_attention=True)
    for at, weights in attention_of(model).items():
        assert_allclose(rounded[at], ripser_deaths(np.float32(np.float16(weights[0]))), atol=1e-6)
        assert 1e-5 < np.abs(rounded[at] - exact[at]).max() < 1e-3


def test_the_precision_of_word_vectors_does_not_touch_diagrams(model_of):
    exact, rounded = model_of("mbert"), model_of("mbert", cache="other", precision="bfloat16")
    assert (
        len({HeadDiagrams(x, GraphSettings(), [("en", LINES)]).identity for x in (exact, rounded)})
        == 1
    )
    assert_array_equal(*(np.concatenate(deaths(each)) for each in (exact, rounded)))
