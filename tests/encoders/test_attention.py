"""`Encoder.attention`: one head over one sentence."""

import pickle
import weakref
from functools import partial

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from numpy.testing import assert_allclose, assert_array_equal
from torch.nn.modules.module import register_module_forward_hook

import replication as rp
from replication.encoders import engine

SENTENCE = "The walls were painted a pale yellow, and nobody liked them much."  # model-written


@pytest.fixture
def encoder_of(model_of):
    return lambda name, **options: rp.Encoder.of(model_of(name, **options), {})


@pytest.fixture
def lines():
    row = {"text": SENTENCE, "start": 30, "end": 36, "concept": "yellow"}
    return rp.Lines.from_table(pd.DataFrame([row]), language="en")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("mbert", {}),
        ("mbert", {"special_tokens": False}),
        ("xlmr-base", {"cutoff": 0.1}),
        ("mbert", {"float16_attention": True}),
        ("gpt2", {"special_tokens": False}),
        ("xlm", {}),
    ],
)
def test_the_bars_are_those_of_diagrams_under_the_same_options(encoder_of, lines, name, options):
    encoder, loops = encoder_of(name, precision="bfloat16"), 0
    diagrams = encoder.diagrams(lines, **options)
    for layer in (0, 2, encoder.layers - 1):
        for head in (0, encoder.heads - 1):
            h0, h1 = diagrams[0, layer, head]
            graph = encoder.attention(SENTENCE, layer, head, language="en", threads=1, **options)
            assert_array_equal(graph.h0, h0)
            assert_array_equal(graph.h1, h1)
            loops += len(graph.loops)
    assert loops or name == "gpt2"  # its heads here have components alone


@pytest.mark.parametrize("name", ["mbert", "mdeberta"])
def test_tokens_and_distances_are_those_of_plain_transformers(encoder_of, checkpoints, name):
    folder = checkpoints[name].source
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModel.from_pretrained(
        folder, attn_implementation="eager", dtype=torch.float32
    )
    given = tokenizer(SENTENCE, return_tensors="pt")
    with torch.no_grad():
        weights = model(**given, output_attentions=True).attentions[3][0, 1].numpy()
    expected = (1 - np.maximum(weights, weights.T)) * (1 - np.eye(len(weights)))
    encoder = encoder_of(name)
    graph = encoder.attention(SENTENCE, layer=3, head=1, cutoff=0)
    assert graph.tokens == list(graph.distances) == given.tokens()
    assert_allclose(graph.distances, expected, atol=1e-5)
    assert encoder.attention(SENTENCE, 3, 1, special_tokens=False).tokens == given.tokens()[1:-1]


@pytest.mark.parametrize(("threads", "used"), [(None, 3), (1, 1)])
def test_the_model_runs_on_the_users_threads_unless_told(encoder_of, request, threads, used):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(3)
    seen = set()
    hook = register_module_forward_hook(lambda *_: seen.add(torch.get_num_threads()))
    request.addfinalizer(hook.remove)
    encoder_of("mbert").attention("a", 0, 0, threads=threads)
    assert (seen, torch.get_num_threads()) == ({used}, 3)


def test_one_token_is_a_graph_without_bars(encoder_of):
    graph = encoder_of("mbert").attention("a", 0, 0, special_tokens=False)
    assert (graph.tokens, len(graph.h0), len(graph.loops)) == (["a"], 0, 0)


def test_the_model_is_loaded_once_and_is_let_go(encoder_of, lines, monkeypatch):
    loads, load = [], engine.load_model
    monkeypatch.setattr(engine, "load_model", lambda *given: loads.append(given) or load(*given))
    trained = encoder_of("mbert")
    untrained = trained.untrained()
    for layer, sentence in [(0, SENTENCE), (11, "Red wine."), (5, SENTENCE)]:
        first, second = (each.attention(sentence, layer, 3) for each in (trained, untrained))
        assert not first.distances.equals(second.distances)
    assert len(loads) == 2
    assert pickle.loads(pickle.dumps(trained)).layers == 12
    kept = [weakref.ref(each.model.kept()) for each in (trained, untrained)]
    del untrained
    assert kept[0]() and not kept[1]()
    assert encoder_of("gpt2").vectors(lines).values.any()
    assert not kept[0]()


@pytest.mark.parametrize(
    ("given", "told"),
    [
        ({"layer": 12}, "layer is 12; .+ from 0 to 11"),
        ({"layer": -1}, "layer is -1; .+ from 0 to 11"),
        ({"head": 12}, "head is 12; .+ from 0 to 11"),
        ({"head": "7"}, "head is '7'; .+ from 0 to 11"),
        *(({"sentence": x}, "at least one word") for x in ("", " \n", "\u200b", None, ["red"])),
        ({"sentence": "red \ud83d"}, "valid Unicode"),
        ({"sentence": "a " * 63}, "65 tokens, and max_tokens is 64; .+ 4 to 512"),
        ({"sentence": "a " * 900, "max_tokens": 512}, "902 tokens"),
        ({"max_tokens": 513}, "max_tokens.+512"),
        ({"threads": 0}, "threads is 0"),
        ({"cutoff": 1}, "cutoff"),
    ],
)
def test_a_bad_argument_is_named_with_the_valid_choices(encoder_of, given, told):
    with pytest.raises(rp.InputError, match=told):
        encoder_of("mbert").attention(**{"sentence": SENTENCE, "layer": 0, "head": 0} | given)


def test_a_sentence_of_just_max_tokens_is_whole(encoder_of):
    assert len(encoder_of("mbert").attention("a " * 62, 0, 0).tokens) == 64
