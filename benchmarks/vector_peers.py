"""Other ways to run mBERT up to a layer. Each gives a function from token ids to hidden states.

Every call runs on one thread, so that the peers use the cores as our engine does.
"""

import warnings
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import torch

from replication._compute import Array
from replication._compute.threads import thread_count

Forward = Callable[[list[list[int]]], Array]  # to (line, token, width)


def with_transformers(model: Any, tokenizer: Any, folder: Path) -> Forward:
    @torch.inference_mode()
    def forward(ids: list[list[int]]) -> Array:
        states: Array = _States(model)(*map(torch.from_numpy, _padded(ids))).numpy()
        return states

    return forward


def with_onnx_runtime(model: Any, tokenizer: Any, folder: Path) -> Forward:
    runtime, names, path = import_module("onnxruntime"), ["ids", "mask"], folder / "model.onnx"
    import_module("onnx")  # torch's exporter needs it
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _States(model).eval(),
            tuple(map(torch.from_numpy, _padded([[1, 2, 3], [1, 2]]))),
            path,
            input_names=names,
            dynamic_axes={name: {0: "line", 1: "token"} for name in names},
            dynamo=False,
        )
    options = runtime.SessionOptions()  # all its graph optimisations are on by default
    options.intra_op_num_threads = 1
    session = runtime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return lambda ids: session.run(None, dict(zip(names, _padded(ids), strict=True)))[0]


def with_ctranslate2(model: Any, tokenizer: Any, folder: Path) -> Forward:
    library, saved, converted = import_module("ctranslate2"), folder / "saved", str(folder / "ct2")
    model.save_pretrained(saved)
    tokenizer.save_pretrained(saved)
    library.converters.TransformersConverter(str(saved)).convert(converted)
    encoder = library.Encoder(
        converted, compute_type="float32", inter_threads=thread_count(), intra_threads=1
    )
    return lambda ids: np.array(encoder.forward_batch(ids).last_hidden_state)


PEERS = {
    "transformers": with_transformers,
    "ONNX Runtime": with_onnx_runtime,
    "CTranslate2": with_ctranslate2,
}


class _States(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> Any:
        return self.model(input_ids=ids, attention_mask=mask).last_hidden_state


def _padded(ids: list[list[int]]) -> tuple[Array, Array]:
    lengths = np.array([len(line) for line in ids])
    mask = np.arange(lengths.max()) < lengths[:, None]
    padded = np.zeros(mask.shape, np.int64)
    padded[mask] = np.concatenate(ids)
    return padded, mask.astype(np.int64)
