import pytest
import torch

from replication.encoders.linear import PackedLinear, pack_linear_layers


@pytest.mark.skipif(not torch.backends.mkl.is_available(), reason="not an x86 build")
@pytest.mark.parametrize("rows", [1, 37])
def test_wide_layers_are_packed_and_give_the_same_product(rows):
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(256, 24), torch.nn.Linear(24, 8))
    inputs = torch.randn(rows, 256)
    expected = model.requires_grad_(False)(inputs)
    pack_linear_layers(model)
    assert list(map(type, model)) == [PackedLinear, torch.nn.Linear]
    torch.testing.assert_close(model(inputs), expected)
