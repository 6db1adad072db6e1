"""Any other transformers model, through its own forward pass.

Lines are padded on the right and masked. A trial shows whether that leaves each line as it would
be alone. If it does not, as in a model with convolutions, lines are read one at a time.
"""

from collections.abc import Sequence
from inspect import signature
from typing import Any

import torch
from torch import Tensor

from replication.encoders.batch import Batch
from replication.encoders.checkpoints import Checkpoint
from replication.encoders.linear import replace_linear_layers
from replication.errors import UnavailableError

_ROUNDING = 1e-4  # of a vector's length; float32 alone gives about 1e-6


class Generic:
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

    def attention(self, batch: Batch) -> list[Tensor]:
        """Each layer's weights as (line, head, token, token)."""
        output = self._read(batch, output_attentions=True)
        weights = list(getattr(output, "attentions", None) or ())
        lines, tokens = batch.ids.shape
        if {x.shape for x in weights} != {(lines, self._checkpoint.heads, tokens, tokens)}:
            raise UnavailableError(
                f"{self._checkpoint.source} does not give a token × token matrix of attention for "
                "each head. Read attention from another model."
            )
        return weights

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
                f"lacks {lacking[0]!r}. Leave that language out, or use another encoder."
            )
        numbers = batch.ids.new_tensor([known[language] for language in batch.languages])
        return {"langs": numbers[:, None].expand_as(batch.ids)}

    def _stop_after_depth(self, line: Tensor) -> list[Tensor]:
        """Drop the layers that no reading needs, if the model still gives the line's states.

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
