"""The engine against transformers' own uncut, unbatched forward pass. Lines are model-written."""

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from ripser import ripser

from replication.corpus.kwic import Line
from replication.encoders import bert
from replication.encoders.batch import Batcher
from replication.encoders.checkpoints import resolve
from replication.encoders.engine import Engine
from replication.encoders.tokens import Tokenizer, Tokens
from replication.errors import InputError, UnavailableError
from replication.profiles import paper_encoders

NAMES = list(paper_encoders())
# Float32 rounding, grown through up to 24 layers of large random weights.
CLOSE = {"rtol": 0, "atol": 2e-4}


def marked(text):
    """A line whose target is written between bars."""
    before, target, after = text.split("|")
    return Line(before + target + after, len(before), len(before + target))


LINES = [
    marked("|Red| wine."),
    marked("The walls were painted a pale (|yellow|), and nobody liked them much."),
    marked("На ней было |фиолетовое| платье с длинными рукавами."),
    marked("Mi piace l'|azzurro|"),
    marked("İlk |kırmızısını| dün aldı."),
]
SHORT = marked("She wore a |red| coat to the station.")
LONG = marked("The |blue| door" + " and the old house" * 30)


def uncut(checkpoint):
    model = transformers.AutoModel.from_pretrained(
        checkpoint.source,
        revision=checkpoint.hub_revision,
        dtype=torch.float32,
        attn_implementation="eager",
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(
        checkpoint.source, revision=checkpoint.hub_revision
    )

    @torch.inference_mode()
    def forward(line):
        """The model's output, and the tokens that hold one of the target's letters."""
        encoded = tokenizer(line.text, return_tensors="pt")
        places = {encoded.char_to_token(at) for at in range(line.start, line.end)}
        pieces = encoded.tokens()
        # A bare space piece shares its letter with the piece after it.
        span = sorted({at + (pieces[at] == "▁") for at in places})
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


@pytest.mark.parametrize("name", ["mbert", "xlmr-base"])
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


def test_attention_from_another_kind_of_model_is_refused(checkpoints):
    with pytest.raises(InputError, match="BERT models only"):
        Engine(checkpoints["mmbert"], 1).attention([])


def test_a_float16_checkpoint_runs_in_float32(checkpoints, tokenizer_of):
    checkpoint = checkpoints["mdeberta"]
    saved = torch.load(f"{checkpoint.source}/pytorch_model.bin")
    assert {weights.dtype for weights in saved.values()} == {torch.float16}
    [vectors] = Engine(checkpoint, 8).vectors(tokenizer_of("mdeberta")(LINES, 64), [(8, "first")])
    assert (vectors != vectors.astype(np.float16)).mean() > 0.9


def test_no_lines_give_no_vectors(checkpoints):
    assert Engine(checkpoints["mbert"], 1).vectors([], [(1, "mean")])[0].shape == (0, 24)


@pytest.mark.parametrize(
    ("device", "tf32", "precision"),
    [("cuda", False, "highest"), ("cuda", True, "high"), ("cpu", True, "highest")],
)
def test_tf32_is_off_unless_asked_for_on_a_gpu(checkpoints, monkeypatch, device, tf32, precision):
    monkeypatch.setattr(transformers.BertModel, "to", lambda model, _: model)
    torch.set_float32_matmul_precision("medium")
    try:
        Engine(checkpoints["mbert"], 1, device, tf32)
        assert torch.get_float32_matmul_precision() == precision
    finally:
        torch.set_float32_matmul_precision("highest")


def with_memory_for(monkeypatch, tokens):
    """Makes larger batches run out of memory, and gives the list of batch sizes tried."""
    forward, tried = bert.target_states, []

    def limited(model, batch, *rest):
        tried.append(len(batch.lengths))
        if sum(batch.lengths) > tokens:
            raise torch.OutOfMemoryError
        return forward(model, batch, *rest)

    monkeypatch.setattr(bert, "target_states", limited)
    return tried


def test_batches_halve_until_they_fit_in_memory(checkpoints, tokenizer_of, monkeypatch):
    engine = Engine(checkpoints["mbert"], 8)
    tokens = tokenizer_of("mbert")(
        [LONG._replace(text=LONG.text[:9] + f" the {n}" * 9) for n in "abcdefgh"], 16
    )
    [expected] = engine.vectors(tokens, [(8, "mean")])
    tried = with_memory_for(monkeypatch, 2 * 16)
    assert_allclose(engine.vectors(tokens, [(8, "mean")])[0], expected, **CLOSE)
    assert tried == [8, 4, 2, 2, 2, 2]


def test_a_line_that_never_fits_gives_the_remedy(checkpoints, tokenizer_of, monkeypatch):
    with_memory_for(monkeypatch, 1)
    with pytest.raises(UnavailableError, match="use --device cpu"):
        Engine(checkpoints["mbert"], 8).vectors(tokenizer_of("mbert")(LINES, 64), [(8, "mean")])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.integers(1, 40), max_size=25), st.integers(1, 150))
def test_batches_keep_to_their_size_and_give_every_line_its_own_result(lengths, limit):
    def forward(batch):
        assert sum(batch.lengths) <= limit or len(batch.lengths) == 1
        return [row[mask].tolist() for row, mask in zip(batch.ids, batch.mask, strict=True)]

    lines = [Tokens([at] * length, [], [0]) for at, length in enumerate(lengths)]
    results = Batcher(limit, 0, "cpu").run(lines, forward)
    assert sorted(results) == [(at, line.ids) for at, line in enumerate(lines)]


@pytest.mark.models
@pytest.mark.parametrize("name", ["mbert", "xlmr-base"])
def test_the_real_encoders_spans_and_vectors(name):
    checkpoint = resolve(name, paper_encoders()[name])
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
