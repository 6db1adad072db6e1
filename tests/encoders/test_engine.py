"""The engine against transformers' own uncut, unbatched forward pass. Lines are model-written."""

import numpy as np
import pytest
import torch
import transformers
from numpy.testing import assert_allclose, assert_array_equal
from ripser import ripser
from support.encoders import LINES, OTHERS, PAPER, marked

from replication.encoders.checkpoints import resolve
from replication.encoders.engine import Engine
from replication.encoders.tokens import Tokenizer
from replication.errors import InputError

NAMES = [*PAPER, *OTHERS]
# Float32 rounding, grown through up to 24 layers of large random weights.
CLOSE = {"rtol": 0, "atol": 2e-4}


SHORT = marked("She wore a |red| coat to the station.")
LONG = marked("The |blue| door" + " and the old house" * 30)


def uncut(checkpoint):
    model = transformers.AutoModel.from_pretrained(
        checkpoint.source,
        revision=checkpoint.hub_revision,
        dtype=torch.float32,
        attn_implementation="eager",
    )
    if model.config.is_encoder_decoder:
        model = model.get_encoder()
    tokenizer = transformers.AutoTokenizer.from_pretrained(
        checkpoint.source, revision=checkpoint.hub_revision
    )

    @torch.inference_mode()
    def forward(line):
        """The model's output, and the tokens that hold one of the target's letters."""
        encoded = tokenizer(line.text, return_tensors="pt")
        pieces, letters = encoded.tokens(), set(range(line.start, line.end))
        covered = [range(*encoded.token_to_chars(at) or (0, 0)) for at in range(len(pieces))]
        # A bare space piece shares its letter with the piece after it.
        span = [at for at, x in enumerate(covered) if letters & set(x) and pieces[at] != "▁"]
        output = model(encoded.input_ids, output_hidden_states=True, output_attentions=True)
        return output, span

    return forward


@pytest.mark.parametrize("name", NAMES)
def test_vectors_equal_the_uncut_hidden_states_over_the_span(checkpoints, tokenizer_of, name):
    checkpoint = checkpoints[name]
    expected = list(map(uncut(checkpoint), LINES))
    tokens = tokenizer_of(name)(LINES, 64)
    assert any(len(line.target) > 1 for line in tokens)
    for layer in (0, checkpoint.usual_layer, checkpoint.layers - 1, checkpoint.layers):
        mean, first = Engine(checkpoint, layer).vectors(tokens, [(layer, "mean"), (layer, "first")])
        states = [output.hidden_states[layer][0, span].numpy() for output, span in expected]
        assert_allclose(mean, [each.mean(0) for each in states], **CLOSE)
        assert_allclose(first, [each[0] for each in states], **CLOSE)


@pytest.mark.parametrize("name", NAMES)
def test_a_vector_does_not_depend_on_what_else_is_asked_for(checkpoints, tokenizer_of, name):
    checkpoint = checkpoints[name]
    layer, last = checkpoint.usual_layer, checkpoint.layers
    tokens = tokenizer_of(name)([SHORT, LONG], 60)
    assert len(tokens[1].ids) == 60
    shallow, deep = Engine(checkpoint, layer), Engine(checkpoint, last)
    [alone], [batched] = (shallow.vectors(each, [(layer, "mean")]) for each in (tokens[:1], tokens))
    assert_allclose(batched[0], alone[0], **CLOSE)
    assert_array_equal(deep.vectors(tokens, [(layer, "mean"), (last, "first")])[0], batched)


@pytest.mark.parametrize("name", NAMES)
def test_attention_equals_eager_attention(checkpoints, tokenizer_of, name):
    checkpoint = checkpoints[name]
    found = dict(Engine(checkpoint, checkpoint.layers).attention(tokenizer_of(name)(LINES, 64)))
    for at, (output, _) in enumerate(map(uncut(checkpoint), LINES)):
        assert len(found[at]) == checkpoint.layers * checkpoint.heads
        assert_allclose(found[at], torch.cat(output.attentions, 1)[0].numpy(), **CLOSE)


def lifetimes(weights):
    """Each dimension's longest bars, from ripser. Rounding may add or remove a vanishing one."""
    distances = 1 - np.maximum(weights, weights.T)
    np.fill_diagonal(distances, 0)
    diagrams = ripser(distances, distance_matrix=True)["dgms"]
    return [np.sort([*np.diff(bars).ravel(), *[0] * 20])[-20:] for bars in diagrams]


def test_a_short_line_has_the_same_diagrams_beside_a_long_one(checkpoints, tokenizer_of):
    engine, tokens = Engine(checkpoints["mbert"], 12), tokenizer_of("mbert")([LONG, SHORT], 60)
    alone, batched = dict(engine.attention(tokens[1:]))[0], dict(engine.attention(tokens))[1]
    assert batched.shape == (144, len(tokens[1].ids), len(tokens[1].ids))
    assert_allclose(batched, alone, **CLOSE)
    bars = np.array([list(map(lifetimes, heads)) for heads in (alone, batched)])
    assert bars[0, :, 1].any()
    assert_allclose(bars[1], bars[0], **CLOSE)


def test_a_decoders_token_attends_only_to_those_before_it(checkpoints, tokenizer_of):
    for _, weights in Engine(checkpoints["gpt2"], 4).attention(tokenizer_of("gpt2")(LINES, 64)):
        assert not np.triu(weights, 1).any()
        assert_allclose(weights.sum(2), 1, atol=1e-6)


def test_a_line_longer_than_the_models_positions_is_refused(checkpoints, tokenizer_of):
    with pytest.raises(InputError, match=r"at most 80 tokens\. Lower max_tokens"):
        Engine(checkpoints["gpt2"], 1).vectors(tokenizer_of("gpt2")([LONG], 81), [(1, "mean")])


@pytest.mark.parametrize("name", ["mbert", "mmbert", "gpt2"])
def test_bfloat16_rounds_the_vectors_and_leaves_attention_alone(checkpoints, tokenizer_of, name):
    checkpoint, tokens = checkpoints[name], tokenizer_of(name)(LINES, 64)
    exact, rounded = (Engine(checkpoint, 2, precision=each) for each in ("float32", "bfloat16"))
    [expected], [found] = (each.vectors(tokens, [(2, "mean")]) for each in (exact, rounded))
    assert 1e-4 < np.linalg.norm(found - expected) / np.linalg.norm(expected) < 0.05
    np.testing.assert_equal(dict(rounded.attention(tokens)), dict(exact.attention(tokens)))


def test_a_float16_checkpoint_runs_in_float32(checkpoints, tokenizer_of):
    checkpoint = checkpoints["mdeberta"]
    saved = torch.load(f"{checkpoint.source}/pytorch_model.bin")
    assert {weights.dtype for weights in saved.values()} == {torch.float16}
    [vectors] = Engine(checkpoint, 8).vectors(tokenizer_of("mdeberta")(LINES, 64), [(8, "first")])
    assert (vectors != vectors.astype(np.float16)).mean() > 0.9


def test_no_lines_give_no_vectors(checkpoints):
    assert Engine(checkpoints["mbert"], 1).vectors([], [(1, "mean")])[0].shape == (0, 24)


@pytest.mark.models
@pytest.mark.parametrize("name", ["mbert", "xlmr-base"])
def test_the_real_encoders_spans_and_vectors(name):
    checkpoint = resolve(name, PAPER[name])
    lines = [*LINES, marked("Это |синий| дом."), marked("Ένα |γκρίζο| σπίτι.")]
    tokens = Tokenizer(checkpoint.source, checkpoint.hub_revision)(lines, 64)
    spelt = ["".join(line.pieces[at - 1].lstrip("#▁") for at in line.target) for line in tokens]
    assert spelt == [line.form for line in lines]
    [vectors] = Engine(checkpoint, 8).vectors(tokens, [(8, "mean")])
    expected = [
        output.hidden_states[8][0, span].mean(0).numpy()
        for output, span in map(uncut(checkpoint), lines)
    ]
    assert_allclose(vectors, expected, **CLOSE)
