import pytest
import torch
from transformers.pytorch_utils import Conv1D

from replication.encoders.forward import replace_linear_layers


@pytest.mark.parametrize("processor", ["AVX2", "AVX512"])
@pytest.mark.parametrize("rows", [1, 37])
@pytest.mark.parametrize(("dtype", "error"), [(torch.float32, 1e-5), (torch.bfloat16, 0.02)])
def test_replaced_layers_give_the_same_product(monkeypatch, processor, rows, dtype, error):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: processor)
    torch.manual_seed(0)
    model = torch.nn.Sequential(
        torch.nn.Linear(256, 128, bias=False), Conv1D(24, 128), torch.nn.Linear(24, 8)
    )
    inputs = torch.randn(2, rows, 256)
    expected = model.requires_grad_(False)(inputs)
    replace_linear_layers(model, dtype, "cpu")
    torch.testing.assert_close(model(inputs), expected, rtol=0, atol=error)
    if dtype == torch.float32 and torch.backends.mkl.is_available():
        assert [layer.is_packed for layer in model] == [processor == "AVX512"] * 2 + [False]
