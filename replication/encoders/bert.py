"""BERT's and XLM-R's forward pass, without wasted work.

Every step but attention treats each token alone, so the tokens of a batch are packed into one
matrix with no padding, and a layer whose output is wanted only at the target runs only there.
At any precision, the residual stream and its normalisation stay in float32.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from replication.encoders.batch import Batch
from replication.encoders.linear import Linear


def is_bert(config: Any) -> bool:
    return config.model_type in ("bert", "xlm-roberta") and not getattr(config, "is_decoder", False)


class Bert:
    can_batch = True

    def __init__(self, model: Any, depth: int, usual: int, dtype: torch.dtype, device: str) -> None:
        self._embeddings, self._usual = model.embeddings.to(device), usual
        self.widths: list[int] = [model.config.hidden_size] * (depth + 1)
        heads = model.config.num_attention_heads
        self._layers = [_Layer(x, heads, dtype, device) for x in model.encoder.layer[: depth + 1]]
        if 0 < usual <= len(self._layers):
            self._short_cut = _TargetAttention(model.encoder.layer[usual - 1], heads, dtype, device)

    def target_states(self, batch: Batch, layers: Sequence[int]) -> dict[int, Tensor]:
        """Each of `layers` at the target's tokens.

        The usual layer takes the short cut even when deeper ones are wanted too, and no other
        ever does, so that a layer's rounding does not depend on what else was asked for.
        """
        hidden = batch.tokens.pack(self._embeddings(input_ids=batch.ids, **batch.segments))
        states = {0: batch.at_targets(hidden)}
        for number, layer in enumerate(self._layers[: max(layers)], 1):
            if number == self._usual:
                context = self._short_cut(hidden, batch)
                states[number] = layer.feed_forward(context, batch.at_targets(hidden))
            if number != self._usual or number < max(layers):
                visible = batch.tokens.mask[:, None, None, :]
                context = scaled_dot_product_attention(*layer.project(hidden, batch), visible)
                hidden = layer.feed_forward(_join_heads(context, batch), hidden)
                states.setdefault(number, batch.at_targets(hidden))
        return {layer: states[layer] for layer in layers}

    def attention(self, batch: Batch) -> list[Tensor]:
        """Each layer's weights as (line, head, token, token)."""
        padding = ~batch.tokens.mask[:, None, None, :]
        hidden = batch.tokens.pack(self._embeddings(input_ids=batch.ids, **batch.segments))
        weights = []
        for layer in self._layers:
            query, key, value = layer.project(hidden, batch)
            scores = (query @ key.transpose(2, 3)).mul_(query.shape[-1] ** -0.5)
            weights.append(scores.masked_fill_(padding, -torch.inf).softmax(-1))
            if layer is not self._layers[-1]:
                hidden = layer.feed_forward(_join_heads(weights[-1] @ value, batch), hidden)
        return weights


class _Layer:
    def __init__(self, layer: Any, heads: int, dtype: torch.dtype, device: str) -> None:
        own, mixing = layer.attention.self, layer.attention.output
        self._heads, self._dtype = heads, dtype
        self._query, self._key, self._value, self._mix, self._widen, self._narrow = (
            Linear(each.weight, each.bias, dtype, device)
            for each in (
                *(own.query, own.key, own.value),
                *(mixing.dense, layer.intermediate.dense, layer.output.dense),
            )
        )
        self._activation = layer.intermediate.intermediate_act_fn
        if own.config.hidden_act == "gelu":
            self._activation = torch.ops.aten.gelu_  # in place, as this is the largest tensor
        self._norms = mixing.LayerNorm.to(device), layer.output.LayerNorm.to(device)

    def project(self, hidden: Tensor, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """Queries, keys and values, each as (line, head, token, width)."""
        rows = hidden.to(self._dtype)
        query, key, value = (
            batch.tokens.pad(linear(rows)).unflatten(2, (self._heads, -1)).transpose(1, 2)
            for linear in (self._query, self._key, self._value)
        )
        return query, key, value

    def feed_forward(self, context: Tensor, hidden: Tensor) -> Tensor:
        attended = self._norms[0](self._mix(context).float().add_(hidden))
        wide = self._activation(self._widen(attended.to(self._dtype)))
        output: Tensor = self._norms[1](self._narrow(wide).float().add_(attended))
        return output


class _TargetAttention:
    """A layer's attention for the target's few tokens, with no keys or values for all the others.

    Since q·(Kh) = (qK)·h and Σ a(Vh) = V(Σ ah), both matrices can be applied on the target's side.
    The keys' bias adds the same to all of a query's scores, so the softmax removes it.
    """

    def __init__(self, layer: Any, heads: int, dtype: torch.dtype, device: str) -> None:
        own = layer.attention.self
        self._query = Linear(own.query.weight, own.query.bias, dtype, device)
        self._key, self._value, self._value_bias = (
            each.detach().unflatten(0, (heads, -1)).to(device)
            for each in (own.key.weight, own.value.weight, own.value.bias)
        )

    def __call__(self, hidden: Tensor, batch: Batch) -> Tensor:
        heads, width, _ = self._key.shape
        query = self._query(batch.at_targets(hidden)).unflatten(1, (heads, width)) * width**-0.5
        probes = batch.targets.pad(torch.einsum("thw,hwd->thd", query, self._key))
        states = batch.tokens.pad(hidden)
        scores = probes.flatten(1, 2) @ states.transpose(1, 2)
        weights = scores.masked_fill_(~batch.tokens.mask[:, None, :], -torch.inf).softmax(-1)
        means = batch.targets.pack((weights @ states).view(probes.shape))
        return torch.einsum("thd,hwd->thw", means, self._value).add_(self._value_bias).flatten(1)


def _join_heads(context: Tensor, batch: Batch) -> Tensor:
    return batch.tokens.pack(context.transpose(1, 2)).flatten(1)
