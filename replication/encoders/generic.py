"""Any other transformers model, through its own forward pass.

Lines are padded on the right and masked, so neither a causal mask nor a missing pad token matters.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from replication.encoders.batch import Batch
from replication.encoders.checkpoints import Checkpoint
from replication.encoders.linear import replace_linear_layers
from replication.errors import UnavailableError


class Generic:
    def __init__(
        self, model: Any, checkpoint: Checkpoint, depth: int, dtype: torch.dtype, device: str
    ) -> None:
        self._model, self._checkpoint = model, checkpoint
        self._stop_after(depth)
        replace_linear_layers(model, dtype, device)
        model.to(device)

    def target_states(self, batch: Batch, layers: Sequence[int]) -> dict[int, Tensor]:
        states = self._run(batch.ids, batch.tokens.mask, output_hidden_states=True).hidden_states
        return {layer: batch.at_targets(batch.tokens.pack(states[layer])) for layer in layers}

    def attention(self, batch: Batch) -> list[Tensor]:
        """Each layer's weights as (line, head, token, token)."""
        output = self._run(batch.ids, batch.tokens.mask, output_attentions=True)
        weights = list(getattr(output, "attentions", None) or ())
        lines, tokens = batch.ids.shape
        if {x.shape for x in weights} != {(lines, self._checkpoint.heads, tokens, tokens)}:
            raise UnavailableError(
                f"{self._checkpoint.source} does not give a token × token matrix of attention for "
                "each head. Read attention from another model."
            )
        return weights

    def _run(self, ids: Tensor, mask: Tensor, **outputs: bool) -> Any:
        return self._model(input_ids=ids, attention_mask=mask.long(), return_dict=True, **outputs)

    def _stop_after(self, depth: int) -> None:
        """Drop the layers that no reading needs, if the model still runs without them.

        One more is kept, because some models normalise their last hidden state.
        """
        for module in self._model.modules():
            if isinstance(module, torch.nn.ModuleList) and len(module) == self._checkpoint.layers:
                dropped = module[depth + 1 :]
                del module[depth + 1 :]
                try:
                    return self._try_out(depth)
                except IndexError:  # it counts its layers from its config
                    module.extend(dropped)
                    break
        return self._try_out(depth)

    @torch.no_grad()
    def _try_out(self, depth: int) -> None:
        ids = torch.arange(8)[None]
        states = self._run(ids, torch.ones_like(ids), output_hidden_states=True).hidden_states
        if any(each.shape[:2] != ids.shape for each in states[: depth + 1]):
            raise ValueError("its layers do not give one vector for each token")
