"""A model in memory: tokenized lines in, word vectors or attention weights out, as numpy arrays."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
import torch
from transformers import logging

from replication._compute import Array
from replication.encoders.batches import Batch, Batcher, Forward
from replication.encoders.checkpoints import Checkpoint, loading
from replication.encoders.forward import Bert, Generic, is_bert
from replication.encoders.loaders import load_model
from replication.encoders.settings import Precision, Readout
from replication.encoders.tokens import Tokenized
from replication.errors import InputError

BATCH_TOKENS = {"cpu": 1024, "cuda": 16_384}
_ALL = slice(None)
_POOL = {"mean": lambda pieces: pieces.mean(0), "first": lambda pieces: pieces[0]}


class Engine:
    """A loaded model. It runs inside `Model.turn`; on the CPU, on several threads at once."""

    def __init__(
        self,
        checkpoint: Checkpoint,
        depth: int,
        device: str = "cpu",
        precision: Precision = "float32",
        seed: int | None = None,
    ) -> None:
        """Load what the layers up to `depth` need. With a `seed`, the weights are random."""
        self._checkpoint, dtype = checkpoint, getattr(torch, precision)
        with loading(checkpoint):
            model = load_model(checkpoint, seed)
            self.embeddings = len(model.get_input_embeddings().weight)
            self._network = (
                Bert(model, depth, checkpoint.usual_layer, dtype, device)
                if is_bert(model.config)
                else Generic(model, checkpoint, depth, dtype, device)
            )
        self._positions = _positions(model)
        self.batcher = Batcher(BATCH_TOKENS[device] if self._network.can_batch else 1, device)

    def vectors(self, lines: Tokenized, readouts: Sequence[Readout]) -> list[Array]:
        """For each (layer, pooling), the target's vector in each line. NaN if it has none."""
        lines = [line if line and line.target else None for line in lines]
        layers = sorted({layer for layer, _ in readouts})

        def forward(batch: Batch) -> Sequence[Array]:
            states = self._network.target_states(batch, layers)
            cuts = np.cumsum(batch.target_lengths)[:-1]
            pieces = {layer: np.split(states[layer].cpu().numpy(), cuts) for layer in layers}
            pooled = [[_POOL[how](word) for word in pieces[layer]] for layer, how in readouts]
            return list(np.hstack(pooled))

        cuts = np.cumsum([self._network.widths[layer] for layer, _ in readouts])
        found = np.full((len(lines), cuts[-1]), np.nan, np.float32)
        for at, vectors in self._run(lines, forward):
            found[at] = vectors
        return np.hsplit(found, cuts[:-1])

    def attention(self, lines: Tokenized, layers: slice = _ALL) -> Iterator[tuple[int, Array]]:
        """Each line's index and its (layer × head, token, token) weights. Load it in float32."""

        def forward(batch: Batch) -> Sequence[Array]:
            padded = torch.cat(self._network.attention(batch, layers.stop)[layers], 1)
            # The padding is cut off on the device, so that it is neither sent nor kept.
            cut = [padded[at, :, :n, :n].contiguous() for at, n in enumerate(batch.lengths)]
            return [each.cpu().numpy() for each in cut]

        return self._run(lines, forward)

    def _run(self, lines: Tokenized, forward: Forward) -> Iterator[tuple[int, Array]]:
        """`Batcher.run`, but lines that are too long and results that are NaN are refused."""
        source = self._checkpoint.source
        if 0 < self._positions < max((len(line.ids) for line in lines if line), default=0):
            raise InputError(f"{source} reads at most {self._positions} tokens. Lower max_tokens.")

        @torch.inference_mode()
        def checked(batch: Batch) -> Sequence[Array]:
            results = forward(batch)
            self._checkpoint.check_unchanged()  # weights may be mapped from their file, not copied
            if not all(np.isfinite(each).all() for each in results):
                raise InputError(
                    f"{source} gives NaN or infinity. Its weights are damaged or its "
                    "training diverged; use another checkpoint."
                )
            return results

        return self.batcher.run(lines, checked)


def _positions(model: Any) -> int:
    """The longest line that the model reads; not positive if there is no limit."""
    table = getattr(getattr(model, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)  # RoBERTa's positions start after it
    rows = getattr(model.config, "max_position_embeddings", None) or 0
    return int(rows if padding is None else rows - padding - 1)


@contextmanager
def torch_settings(tf32: bool, threads: int | None) -> Iterator[None]:
    """`threads` for each caller, full float32, and no news of unused task heads; then as before.

    With `tf32`, a GPU's products and convolutions may round to TF32. The CPU's never do.
    """
    backends: Any = torch.backends
    cpu = backends.mkldnn.matmul, backends.mkldnn.conv
    with ExitStack() as undo:
        undo.callback(torch.set_num_threads, torch.get_num_threads())
        torch.set_num_threads(threads or torch.get_num_threads())
        # torch will not tell its overall precision while a backend's own differs from it.
        for operation in (backends.cuda.matmul, backends.cudnn.conv, *cpu):
            undo.callback(setattr, operation, "fp32_precision", operation.fp32_precision)
            operation.fp32_precision = "ieee"
        undo.callback(torch.set_float32_matmul_precision, torch.get_float32_matmul_precision())
        torch.set_float32_matmul_precision("high" if tf32 else "highest")
        backends.mkldnn.matmul.fp32_precision = "ieee"  # the overall precision has set it too
        backends.cudnn.conv.fp32_precision = "tf32" if tf32 else "ieee"
        undo.callback(logging.set_verbosity, logging.get_verbosity())
        logging.set_verbosity_error()
        hook = logging.set_tqdm_hook(lambda bar, args, more: bar(*args, **more | {"disable": True}))
        undo.callback(logging.set_tqdm_hook, hook)
        yield
