"""Linear layers with their weights laid out once for the CPU, not again for every batch."""

import os

import torch
from torch import Tensor, nn

from replication._compute.threads import thread_count

_TYPICAL_ROWS = 1024
_NARROWEST = 128  # below this width, compiling a batch's product takes longer than running it
_SHAPES = 16  # of the products in one batch, with room to spare


class PackedLinear(nn.Module):
    """The float32 product of `nn.Linear`, through the oneDNN calls that torch.compile uses."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self._packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight.data, _TYPICAL_ROWS)
        self._bias = linear.bias

    def forward(self, rows: Tensor) -> Tensor:
        product = torch.ops.mkldnn._linear_pointwise
        output: Tensor = product(rows, self._packed, self._bias, "none", [], "")
        return output


def pack_linear_layers(model: nn.Module) -> None:
    if not (torch.backends.mkldnn.is_available() and torch.backends.mkl.is_available()):
        return  # not an x86 build
    # oneDNN and torch each keep 1,024 compiled products, one for each batch size. Batches hardly
    # ever repeat a size, so in a long run those would only fill gigabytes.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", str(_SHAPES * thread_count()))
    os.environ.setdefault("LRU_CACHE_CAPACITY", str(_SHAPES))
    for module in list(model.modules()):
        for name, child in module.named_children():
            if isinstance(child, nn.Linear) and child.in_features >= _NARROWEST:
                setattr(module, name, PackedLinear(child))
