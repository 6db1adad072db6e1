"""The engine against transformers' own uncut, unbatched forward pass. Lines are model-written."""

import numpy as np
import pytest
import torch
import transformers
from numpy.testing import assert_allclose, assert_array_equal
from support.encoders import LINES, PAPER, marked
from support.tiny import OTHERS, model_class

from replication.encoders.checkpoints import resolve
from replication.encoders.engine import Engine
from replication.encoders.tokens import Tokenizer
from replication.encoders.vector_cache import CachedVectors

NAMES = [name for name in (*PAPER, *OTHERS) if name != "xlmr-large"]  # a deeper xlmr-base
# Float32 rounding, grown through up to 22 layers of large random weights.
CLOSE = {"rtol": 0, "atol": 2e-4}


SHORT = marked("She wore a |red| coat to the station.")
LONG = marked("The |blue| door" + " and the old house" * 30)


def uncut(checkpoint, name):
    place = {
        "pretrained_model_name_or_path": checkpoint.source,
        "revision": checkpoint.hub_revision,
    }
    model = model_class(name).from_pretrained(
        **place, dtype=torch.float32, attn_implementation="eager"
    )
    if model.config.is_encoder_decoder:
        model = model.get_encoder()
    tokenizer = transformers.AutoTokenizer.from_pretrained(**place)
    if name in OTHERS:
        tokenizer.backend_tokenizer.model.dropout = None
    start = "<s>" if name == "gpt2" else ""  # the one departure from the makers' own use

    @torch.inference_mode()
    def forward(line, language):
        """The model's output, and the tokens that hold one of the target's letters."""
        encoded = tokenizer(start + line.text, return_tensors="pt")
        pieces = encoded.tokens()
        letters = {len(start) + at for at in range(line.start, line.end)}
        covered = [range(*encoded.token_to_chars(at) or (0, 0)) for at in range(len(pieces))]
        # A bare space piece shares its letter with the piece after it.
        span = [at for at, x in enumerate(covered) if letters & set(x) and pieces[at] != "▁"]
        if name == "xlm":
            encoded["langs"] = torch.full_like(encoded.input_ids, model.config.lang2id[language])
        return model(**encoded, output_hidden_states=True, output_attentions=True), span

    return forward


@pytest.mark.parametrize("name", NAMES)
def test_each_line_is_read_as_transformers_reads_it_alone(model_of, name):
    model = model_of(name)
    checkpoint, alone = model.checkpoint, uncut(model.checkpoint, name)
    words = [("en", LINES), ("ru", LINES[1:3])]
    expected = [alone(line, language) for language, lines in words for line in lines]
    assert any(len(span) > 1 for _, span in expected)

    last, pool = checkpoint.layers, {"mean": lambda x: x.mean(0), "first": lambda x: x[0]}
    # Each group is one forward pass, of a model that is cut after the group's deepest layer.
    for group in [(0, "mean")], [(checkpoint.usual_layer, "mean")], [(last, "mean"), (1, "first")]:
        CachedVectors(model, 64, group[0], group).prepare(words)
        for layer, how in group:
            found = [CachedVectors(model, 64, (layer, how)).of(*word)[0] for word in words]
            states = [output.hidden_states[layer][0, span].numpy() for output, span in expected]
            assert_allclose(np.concatenate(found), list(map(pool[how], states)), **CLOSE)

    tokens = [x for language, lines in words for x in model.tokenizer(lines, 64, language)]
    engine = model.load(last)
    assert (engine.batcher.tokens == 1) == (name in ("convbert", "nystromformer"))
    found = dict(engine.attention(tokens))
    for at, (output, _) in enumerate(expected):
        assert_allclose(found[at], torch.cat(output.attentions, 1)[0].numpy(), **CLOSE)


@pytest.mark.parametrize("name", ["gpt2", "roberta"])
def test_a_target_whose_last_letter_is_cut_among_its_bytes_is_dropped(tokenizer_of, name):
    line, tokenize = marked("the |red龍| door"), tokenizer_of(name)
    [whole] = tokenize([line], 64)
    enough = whole.target[-1] + len(whole.ids) - whole.written[-1]
    assert tokenize([line], enough)[0].target == whole.target
    assert tokenize([line], enough - 1) == [None]


@pytest.mark.parametrize("name", ["mbert", "mmbert", "gpt2", "albert"])
def test_a_vector_does_not_depend_on_what_else_is_asked_for(checkpoints, tokenizer_of, name):
    checkpoint = checkpoints[name]
    layer, last = checkpoint.usual_layer, checkpoint.layers
    tokens = tokenizer_of(name)([SHORT, LONG], 60)
    assert len(tokens[1].ids) == 60
    shallow, deep = Engine(checkpoint, layer), Engine(checkpoint, last)
    [alone], [batched] = (shallow.vectors(each, [(layer, "mean")]) for each in (tokens[:1], tokens))
    assert_allclose(batched[0], alone[0], **CLOSE)
    assert_array_equal(deep.vectors(tokens, [(layer, "mean"), (last, "first")])[0], batched)


@pytest.mark.parametrize("name", ["mbert", "mmbert", "gpt2"])
def test_bfloat16_rounds_the_vectors(checkpoints, tokenizer_of, name):
    checkpoint, tokens = checkpoints[name], tokenizer_of(name)(LINES, 64)
    exact, rounded = (Engine(checkpoint, 2, precision=each) for each in ("float32", "bfloat16"))
    [expected], [found] = (each.vectors(tokens, [(2, "mean")]) for each in (exact, rounded))
    assert 1e-4 < np.linalg.norm(found - expected) / np.linalg.norm(expected) < 0.05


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
        for output, span in map(uncut(checkpoint, name), lines, [""] * len(lines))
    ]
    assert_allclose(vectors, expected, **CLOSE)
