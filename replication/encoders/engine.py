"""One extraction engine for both studies."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
import transformers

from replication._compute import Array
from replication.encoders import bert
from replication.encoders.batch import Batch, Batcher
from replication.encoders.checkpoints import Checkpoint, loading
from replication.encoders.linear import pack_linear_layers
from replication.encoders.settings import Pooling
from replication.encoders.tokens import Tokens
from replication.errors import InputError

Reading = tuple[int, Pooling]  # a layer, and how a word's pieces become one vector
_BATCH_TOKENS = {"cpu": 1536, "cuda": 16_384}
_POOL = {"mean": lambda pieces: pieces.mean(0), "first": lambda pieces: pieces[0]}


class Engine:
    """A loaded encoder. Several threads may call it at once; each call runs on one thread."""

    def __init__(
        self, checkpoint: Checkpoint, depth: int, device: str = "cpu", tf32: bool = False
    ) -> None:
        """Load as much of `checkpoint` as the layers up to `depth` need."""
        torch.set_num_threads(1)
        torch.set_float32_matmul_precision("high" if tf32 and device == "cuda" else "highest")
        transformers.logging.set_verbosity_error()  # the unused task head is no news
        transformers.logging.disable_progress_bar()
        # Or loading a pytorch_model.bin asks the hub, in the background, for a converted copy.
        os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
        with loading(checkpoint):
            model, report = transformers.AutoModel.from_pretrained(
                checkpoint.source,
                revision=checkpoint.hub_revision,
                dtype=torch.float32,
                trust_remote_code=False,
                output_loading_info=True,
            )
            if absent := sorted(key for key in report["missing_keys"] if "pooler" not in key):
                raise ValueError(f"it lacks weights such as {absent[0]}")
            self._model: Any = model.to(device).eval()
        self._checkpoint = checkpoint
        self._is_bert = model.config.model_type in bert.MODEL_TYPES and not getattr(
            model.config, "is_decoder", False
        )
        self._stop_after(depth)
        if self._is_bert and device == "cpu":
            pack_linear_layers(model.encoder)
        self.batcher = Batcher(_BATCH_TOKENS[device], model.config.pad_token_id or 0, device)

    def vectors(self, lines: Sequence[Tokens], readings: Sequence[Reading]) -> list[Array]:
        """For each reading, the target's vector in each line."""
        layers = sorted({layer for layer, _ in readings})

        @torch.inference_mode()
        def forward(batch: Batch) -> Sequence[Array]:
            states = self._target_states(batch, layers)
            cuts = np.cumsum(batch.target_lengths)[:-1]
            pieces = {layer: np.split(states[layer].cpu().numpy(), cuts) for layer in layers}
            pooled = [[_POOL[how](word) for word in pieces[layer]] for layer, how in readings]
            return list(np.stack(pooled, axis=1))

        found = np.empty((len(readings), len(lines), self._model.config.hidden_size), np.float32)
        for at, vectors in self.batcher.run(lines, forward):
            found[:, at] = vectors
        return list(found)

    def attention(self, lines: Sequence[Tokens]) -> Iterator[tuple[int, Array]]:
        """Each line's index and its (layer × head, token, token) weights, padding cut off."""
        if not self._is_bert:
            raise InputError(
                f"{self._checkpoint.source}: attention is read from BERT models only. "
                "Point the encoder `mbert` at one."
            )

        @torch.inference_mode()
        def forward(batch: Batch) -> Sequence[Array]:
            weights = bert.attention(self._model, batch).cpu().numpy()
            return [weights[at, :, :n, :n] for at, n in enumerate(batch.lengths)]

        return self.batcher.run(lines, forward)

    def _stop_after(self, layer: int) -> None:
        """Drop the layers that no reading needs.

        One more is kept, because some models normalise their last hidden state.
        """
        for module in self._model.modules():
            if isinstance(module, torch.nn.ModuleList) and len(module) == self._checkpoint.layers:
                del module[layer + 1 :]
                return

    def _target_states(self, batch: Batch, layers: list[int]) -> dict[int, torch.Tensor]:
        if self._is_bert:
            return bert.target_states(self._model, batch, layers, self._checkpoint.usual_layer)
        output = self._model(
            input_ids=batch.ids, attention_mask=batch.mask.long(), output_hidden_states=True
        )
        return {layer: output.hidden_states[layer][batch.target] for layer in layers}
