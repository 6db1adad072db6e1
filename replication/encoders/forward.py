"""The forward pass: hidden states at the targets, or attention weights, for a batch of lines.

`Bert` runs BERT and XLM-R without wasted work. Every step but attention treats each token alone, so
the tokens of a batch are packed into one matrix with no padding, and a layer whose output is wanted
only at the target runs only there. At any precision, the residual stream and its normalisation stay
in float32.

`Generic` runs any other model through transformers' own code. Lines are padded on the right and
masked. A trial shows whether that leaves each line as it would be alone. If it does not, as in a
model with convolutions, lines go one at a time.

Both multiply through `Linear`, which sets the precision and takes the CPU's fastest route.
"""

import os
from collections.abc import Sequence
from functools import partial
from inspect import signature
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention
from transformers.pytorch_utils import Conv1D

from replication._compute.threads import thread_count
from replication.encoders.batches import Batch
from replication.encoders.checkpoints import Checkpoint
from replication.errors import UnavailableError

_ROUNDING = 1e-4  # of a vector's length; float32 alone gives about 1e-6
_TYPICAL_ROWS = 1024
_NARROWEST = 128  # below this width, compiling a batch's product takes longer than running it
_ONEDNN_CALLS = ("_reorder_linear_weight", "_linear_pointwise")
_SHAPES = 16  # of the products in one batch, with room to spare


def is_bert(config: Any) -> bool:
    return config.model_type in ("bert", "xlm-roberta") and not getattr(config, "is_decoder", False)


class Bert:
    """The layers up to `depth`, and the next for its attention. `usual` is the default layer."""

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

    def attention(self, batch: Batch, layers: int | None = None) -> list[Tensor]:
        """The weights of the first `layers`, or of all, each as (line, head, token, token)."""
        padding = ~batch.tokens.mask[:, None, None, :]
        hidden = batch.tokens.pack(self._embeddings(input_ids=batch.ids, **batch.segments))
        weights, wanted = [], self._layers[:layers]
        for layer in wanted:
            query, key, value = layer.project(hidden, batch)
            scores = (query @ key.transpose(2, 3)).mul_(query.shape[-1] ** -0.5)
            weights.append(scores.masked_fill_(padding, -torch.inf).softmax(-1))
            if layer is not wanted[-1]:
                hidden = layer.feed_forward(_join_heads(weights[-1] @ value, batch), hidden)
        return weights


class _Layer:
    def __init__(self, layer: Any, heads: int, dtype: torch.dtype, device: str) -> None:
        own, mixing = layer.attention.self, layer.attention.output
        self._heads, self._dtype = heads, dtype
        linear = partial(Linear, dtype=dtype, device=device)
        self._query, self._key, self._value = map(linear, (own.query, own.key, own.value))
        self._mix = linear(mixing.dense)
        self._widen, self._narrow = linear(layer.intermediate.dense), linear(layer.output.dense)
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
        self._query = Linear(own.query, dtype, device)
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


class Generic:
    """Any transformers model, cut short after `depth` if it allows that."""

    def __init__(
        self, model: Any, checkpoint: Checkpoint, depth: int, dtype: torch.dtype, device: str
    ) -> None:
        if "lang_ids" in signature(model.forward).parameters:
            raise ValueError("it has other weights for each language, which is not supported")
        self._model, self._checkpoint, self._depth = model, checkpoint, depth
        line = torch.arange(5, 10)[None]
        alone = self._stop_after_depth(line)
        self.widths = [each.shape[-1] for each in alone]
        self.can_batch = _agree(alone, self._beside_a_longer_line(line))
        if not self.can_batch and not _agree(alone, self._states(line, line > 0)):
            raise ValueError("it gives the same line other vectors each time")
        replace_linear_layers(model, dtype, device)
        model.to(device)

    def target_states(self, batch: Batch, layers: Sequence[int]) -> dict[int, Tensor]:
        states = self._read(batch, output_hidden_states=True).hidden_states
        return {layer: batch.at_targets(batch.tokens.pack(states[layer])) for layer in layers}

    def attention(self, batch: Batch, layers: int | None = None) -> list[Tensor]:
        """The weights of the first `layers`, or of all, each as (line, head, token, token)."""
        output = self._read(batch, output_attentions=True)
        weights = list(getattr(output, "attentions", None) or ())
        lines, tokens = batch.ids.shape
        if {x.shape for x in weights} != {(lines, self._checkpoint.heads, tokens, tokens)}:
            raise UnavailableError(
                f"{self._checkpoint.source} does not give a token × token matrix of attention for "
                "each head. Read attention from another model."
            )
        return weights[:layers]

    def _read(self, batch: Batch, **outputs: bool) -> Any:
        inputs = batch.segments | self._languages(batch)
        return self._run(batch.ids, batch.tokens.mask, **inputs, **outputs)

    def _run(self, ids: Tensor, mask: Tensor, **more: Any) -> Any:
        return self._model(input_ids=ids, attention_mask=mask.long(), return_dict=True, **more)

    def _languages(self, batch: Batch) -> dict[str, Tensor]:
        """Each token's language, for a model that was trained with an embedding of it."""
        if not hasattr(self._model, "lang_embeddings"):
            return {}
        known = getattr(self._model.config, "lang2id", None) or {}
        if lacking := sorted(set(batch.languages) - set(known)):
            raise UnavailableError(
                f"{self._checkpoint.source} must be told each line's language, and its lang2id "
                f"lacks {lacking[0]!r}. Give only languages that it has, or use another encoder."
            )
        numbers = batch.ids.new_tensor([known[language] for language in batch.languages])
        return {"langs": numbers[:, None].expand_as(batch.ids)}

    def _stop_after_depth(self, line: Tensor) -> list[Tensor]:
        """Drop the layers that are not needed, if the model still gives the line's states.

        One more is kept, because some models normalise their last hidden state.
        """
        for module in self._model.modules():
            if isinstance(module, torch.nn.ModuleList) and len(module) == self._checkpoint.layers:
                dropped = module[self._depth + 1 :]
                del module[self._depth + 1 :]
                try:
                    return self._states(line, line > 0)
                except IndexError:  # it counts its layers from its config
                    module.extend(dropped)
                    break
        return self._states(line, line > 0)

    def _beside_a_longer_line(self, line: Tensor) -> list[Tensor]:
        ids = torch.arange(5, 17).repeat(2, 1)
        mask = torch.ones_like(ids)
        ids[0, : line.shape[1]], mask[0, line.shape[1] :] = line, 0
        return [each[:1, : line.shape[1]] for each in self._states(ids, mask)]

    @torch.no_grad()
    def _states(self, ids: Tensor, mask: Tensor) -> list[Tensor]:
        states = self._run(ids, mask, output_hidden_states=True).hidden_states[: self._depth + 1]
        if any(each.shape[:2] != ids.shape for each in states):
            raise ValueError("its layers do not give one vector for each token")
        return list(states)


def _agree(first: list[Tensor], second: list[Tensor]) -> bool:
    pairs = zip(first, second, strict=True)
    return not any(((a - b).norm(dim=-1) > _ROUNDING * a.norm(dim=-1)).any() for a, b in pairs)


class Linear(nn.Module):
    """`nn.Linear` that multiplies in `dtype`, and answers in the type that it was given.

    On an x86 CPU with AVX-512 it goes through the oneDNN calls that torch.compile uses.
    """

    def __init__(self, layer: Any, dtype: torch.dtype, device: str) -> None:
        super().__init__()
        # Conv1D is GPT-2's name for a transposed linear layer.
        weight = layer.weight.T if type(layer) is Conv1D else layer.weight
        self.weight = weight.detach()  # some models look at its type or shape
        self._dtype = dtype
        self._bias = None if layer.bias is None else layer.bias.detach().to(device, dtype)
        self._matrix = self.weight.to(device, dtype).contiguous()
        self.is_packed = device == "cpu" and weight.shape[1] >= _NARROWEST and _use_onednn(dtype)
        if self.is_packed:
            _keep_few_products()
            self._matrix = torch.ops.mkldnn._reorder_linear_weight(self._matrix, _TYPICAL_ROWS)

    def forward(self, rows: Tensor) -> Tensor:
        inputs = rows.to(self._dtype), self._matrix, self._bias
        if not self.is_packed:
            return nn.functional.linear(*inputs).to(rows.dtype)
        output: Tensor = torch.ops.mkldnn._linear_pointwise(*inputs, "none", [], "")
        return output.to(rows.dtype)


def replace_linear_layers(model: Any, dtype: torch.dtype, device: str) -> None:
    for module in list(model.modules()):
        for name, child in module.named_children():
            if type(child) in (nn.Linear, Conv1D):
                setattr(module, name, Linear(child, dtype, device))


def _use_onednn(dtype: torch.dtype) -> bool:
    if not (torch.backends.mkldnn.is_available() and torch.backends.mkl.is_available()):
        return False  # not an x86 build
    if not all(hasattr(torch.ops.mkldnn, name) for name in _ONEDNN_CALLS):
        return False  # they are private, so a later torch may drop them
    if dtype == torch.float32:  # with AVX2 alone, torch's plain product measured a fifth faster
        return torch.backends.cpu.get_cpu_capability() == "AVX512"
    return bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())


def _keep_few_products() -> None:
    # oneDNN and torch each keep 1,024 compiled products, one for each batch size. Batches hardly
    # ever repeat a size, so in a long run those would only fill gigabytes.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", str(_SHAPES * thread_count()))
    os.environ.setdefault("LRU_CACHE_CAPACITY", str(_SHAPES))
