"""Word vectors from real mBERT, beside a plain transformers loop and the machine's own limit."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np
import torch
import transformers

from benchmarks.sample import lines_of, mbert
from benchmarks.timing import Row, best_of, threads
from replication._compute import Array
from replication._compute.threads import thread_count, thread_map
from replication.corpus.kwic import Line
from replication.encoders.engine import Engine
from replication.encoders.linear import pack_linear_layers
from replication.encoders.tokens import Tokenizer, Tokens
from replication.encoders.vectors import blocks_of
from replication.settings import Geometry

_PAPER = Geometry()
_BLOCK_LINES = 100  # as in the studies
_PLAIN_BATCH = 32
_PRODUCT_SIDE = 1536


def rows() -> list[Row]:
    checkpoint = mbert()
    source, revision, layer = checkpoint.source, checkpoint.hub_revision, checkpoint.usual_layer
    lines = _lines(3 * _BLOCK_LINES * thread_count())
    tokenizer, engine = Tokenizer(source, revision), Engine(checkpoint, layer)
    model = transformers.AutoModel.from_pretrained(source, revision=revision).eval()
    plain_tokenizer = transformers.AutoTokenizer.from_pretrained(source, revision=revision)
    answers = []

    def read(block: Sequence[Line]) -> list[Tokens]:
        return [line for line in tokenizer(block, _PAPER.max_tokens) if line]

    def embed(block: Sequence[Line]) -> Array:
        return engine.vectors(read(block), [(layer, "mean")])[0]

    def run() -> None:
        answers.append(np.concatenate(list(thread_map(embed, blocks_of(lines, _BLOCK_LINES)))))

    # Each side takes seconds, so it is warmed up and timed once.
    embed(lines[:_PLAIN_BATCH])
    ours = best_of(run, 1)
    with threads(1):
        alone = best_of(run, 1)
    limit = _operations(read(lines), model.config, layer) / _product_rate()
    torch.set_num_threads(thread_count())
    _plain(model, plain_tokenizer, lines[:_PLAIN_BATCH], layer)
    plain = best_of(lambda: answers.append(_plain(model, plain_tokenizer, lines, layer)), 1)
    torch.set_num_threads(1)
    np.testing.assert_allclose(answers[0], answers[-1], rtol=0, atol=1e-4)
    peers = {
        "plain transformers loop": plain,
        "float32 matrix-product rate": limit,
        "one thread": alone,
    }
    return [
        Row("word vectors, all cores", peer, ours / len(lines), theirs / len(lines), "line")
        for peer, theirs in peers.items()
    ]


def _lines(count: int) -> list[Line]:
    """The sample's lines, a language after another as a study takes them, repeated if too few."""
    lines = [x for code in _PAPER.languages for x in lines_of(code, _PAPER)[:_BLOCK_LINES]]
    return [lines[at % len(lines)] for at in range(count)]


@torch.inference_mode()
def _plain(model: Any, tokenizer: Any, lines: list[Line], layer: int) -> Array:
    vectors = []
    for batch in blocks_of(lines, _PLAIN_BATCH):
        encoded = tokenizer([line.text for line in batch], padding=True, return_tensors="pt")
        states = model(**encoded, output_hidden_states=True).hidden_states[layer]
        for at, line in enumerate(batch):
            first, last = (encoded.char_to_token(at, place) for place in (line.start, line.end - 1))
            vectors.append(states[at, first : last + 1].mean(0))
    return torch.stack(vectors).numpy()


def _operations(lines: list[Tokens], config: Any, layer: int) -> float:
    """The engine's multiplications and additions in matrix products, padding not counted.

    Every layer makes keys and values for all tokens. The last does the rest for the target only.
    """
    width, total = config.hidden_size, 0
    for line in lines:
        tokens = len(line.ids)
        queries = (layer - 1) * tokens + len(line.target)
        per_query = 2 * width * (width + config.intermediate_size + tokens)
        total += layer * tokens * 2 * width**2 + queries * per_query
    return 2.0 * total


def _product_rate() -> float:
    """Operations a second with every core multiplying large matrices, by torch's faster route."""
    square, cores = torch.rand(_PRODUCT_SIDE, _PRODUCT_SIDE), thread_count()
    usual = torch.nn.Sequential(torch.nn.Linear(_PRODUCT_SIDE, _PRODUCT_SIDE)).requires_grad_(False)
    packed = deepcopy(usual)
    pack_linear_layers(packed)

    def seconds(product: torch.nn.Module) -> float:
        return best_of(lambda: list(thread_map(product, [square] * cores)), 10)

    return cores * 2 * _PRODUCT_SIDE**3 / min(seconds(usual), seconds(packed))
