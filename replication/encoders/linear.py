"""Linear layers at a chosen precision, with their weights laid out once and not for every batch."""

import os
from typing import Any

import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from replication._compute.threads import thread_count

_TYPICAL_ROWS = 1024
_NARROWEST = 128  # below this width, compiling a batch's product takes longer than running it
_SHAPES = 16  # of the products in one batch, with room to spare


class Linear(nn.Module):
    """`nn.Linear` that multiplies in `dtype`, and answers in the type that it was given.

    On an x86 CPU with AVX-512 it goes through the oneDNN calls that torch.compile uses.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None, dtype: torch.dtype, device: str):
        super().__init__()
        self.weight = weight.detach()  # some models look at its type or shape
        self._dtype = dtype
        self._bias = None if bias is None else bias.detach().to(device, dtype)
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
            if type(child) is nn.Linear:
                setattr(module, name, Linear(child.weight, child.bias, dtype, device))
            elif type(child) is Conv1D:  # GPT-2's name for a transposed linear layer
                setattr(module, name, Linear(child.weight.T, child.bias, dtype, device))


def _use_onednn(dtype: torch.dtype) -> bool:
    if not (torch.backends.mkldnn.is_available() and torch.backends.mkl.is_available()):
        return False  # not an x86 build
    if not all(
        hasattr(torch.ops.mkldnn, x) for x in ("_reorder_linear_weight", "_linear_pointwise")
    ):
        return False  # they are private, so a later torch may drop them
    if dtype == torch.float32:  # with AVX2 alone, torch's plain product measured a fifth faster
        return torch.backends.cpu.get_cpu_capability() == "AVX512"
    return bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())


def _keep_few_products() -> None:
    # oneDNN and torch each keep 1,024 compiled products, one for each batch size. Batches hardly
    # ever repeat a size, so in a long run those would only fill gigabytes.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", str(_SHAPES * thread_count()))
    os.environ.setdefault("LRU_CACHE_CAPACITY", str(_SHAPES))
