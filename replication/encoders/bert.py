"""BERT's and XLM-R's forward pass, through the model's own modules, without wasted work.

Every step but attention treats each token alone, so the tokens of a batch are packed into one
matrix with no padding, and a layer whose output is wanted only at the target runs only there.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from replication.encoders.batch import Batch

MODEL_TYPES = ("bert", "xlm-roberta")


class _Packing:
    """Moves between packed rows and the padded (line, head, token, width) layout."""

    def __init__(self, mask: Tensor, heads: int) -> None:
        self._shape = (*mask.shape, heads, -1)
        self._size = mask.numel()
        self._rows = mask.flatten().nonzero()[:, 0]

    def pad(self, packed: Tensor) -> Tensor:
        padded = packed.new_zeros(self._size, packed.shape[1]).index_copy_(0, self._rows, packed)
        return padded.view(self._shape).transpose(1, 2)

    def pack(self, padded: Tensor) -> Tensor:
        return padded.transpose(1, 2).reshape(self._size, -1).index_select(0, self._rows)


def target_states(model: Any, batch: Batch, layers: Sequence[int], usual: int) -> dict[int, Tensor]:
    """Each of `layers` at the target's tokens.

    The `usual` layer takes the short cut even when deeper ones are wanted too, so that its
    rounding does not depend on what else was asked for.
    """
    heads = model.config.num_attention_heads
    everywhere, at_target = _Packing(batch.mask, heads), _Packing(batch.target_slots, heads)
    rows = batch.target[batch.mask]
    visible = batch.mask[:, None, None, :]
    hidden = model.embeddings(input_ids=batch.ids)[batch.mask]
    states = {0: hidden[rows]}
    for number, layer in enumerate(model.encoder.layer[: max(layers)], 1):
        own = layer.attention.self
        key, value = everywhere.pad(own.key(hidden)), everywhere.pad(own.value(hidden))
        if number == usual:
            states[number] = _advance(layer, hidden[rows], at_target, key, value, visible)
        if number != usual or number < max(layers):
            hidden = _advance(layer, hidden, everywhere, key, value, visible)
            states.setdefault(number, hidden[rows])
    return {layer: states[layer] for layer in layers}


def attention(model: Any, batch: Batch) -> Tensor:
    """Attention weights as (line, layer × head, token, token)."""
    packing = _Packing(batch.mask, model.config.num_attention_heads)
    padding = ~batch.mask[:, None, None, :]
    hidden = model.embeddings(input_ids=batch.ids)[batch.mask]
    weights = []
    for layer in model.encoder.layer:
        own = layer.attention.self
        query, key = packing.pad(own.query(hidden)), packing.pad(own.key(hidden))
        scores = query @ key.transpose(2, 3) * query.shape[-1] ** -0.5
        weights.append(scores.masked_fill_(padding, -torch.inf).softmax(-1))
        if layer is not model.encoder.layer[-1]:
            context = weights[-1] @ packing.pad(own.value(hidden))
            hidden = _feed_forward(layer, packing.pack(context), hidden)
    return torch.cat(weights, 1)


def _advance(
    layer: Any, hidden: Tensor, packing: _Packing, key: Tensor, value: Tensor, visible: Tensor
) -> Tensor:
    query = packing.pad(layer.attention.self.query(hidden))
    context = scaled_dot_product_attention(query, key, value, visible)
    return _feed_forward(layer, packing.pack(context), hidden)


def _feed_forward(layer: Any, context: Tensor, hidden: Tensor) -> Tensor:
    attended = layer.attention.output(context, hidden)
    output: Tensor = layer.output(layer.intermediate(attended), attended)
    return output
