"""An encoder with the weights that its training would start from."""

from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from numpy.testing import assert_array_equal
from support.encoders import LINES

from replication import Encoder
from replication.encoders.loaders import load_model
from replication.encoders.model import Model
from replication.encoders.vector_cache import CachedVectors
from replication.errors import InputError

NAMES = ["mbert", "xlmr-base", "mdeberta", "mmbert", "gpt2", "llama", "t5", "bart", "albert", "xlm"]


@pytest.mark.parametrize("name", ["mbert", "mmbert", "t5", "xlm"])
def test_the_seed_alone_decides_the_vectors(model_of, name):
    model = model_of(name)
    tokens, state = model.tokenizer(LINES, 64, "en"), torch.get_rng_state()

    def vectors(model, depth):
        return model.load(depth).vectors(tokens, [(1, "mean")])[0]

    shallow = vectors(replace(model, seed=3), 1)
    assert torch.equal(torch.get_rng_state(), state)
    torch.rand(1)
    assert np.isfinite(shallow).all()
    assert_array_equal(vectors(replace(model, seed=3), model.checkpoint.layers), shallow)
    for other in (model, replace(model, seed=4)):
        assert np.abs(vectors(other, 1) - shallow).max() > 0.01


@pytest.mark.parametrize("name", NAMES)
def test_weights_are_distributed_as_the_librarys_own(checkpoints, name):
    torch.manual_seed(0)
    config = transformers.AutoConfig.from_pretrained(checkpoints[name].source)
    library = transformers.AutoModel.from_config(config, dtype=torch.float32)
    library = library.get_encoder() if config.is_encoder_decoder else library
    ours = load_model(checkpoints[name], 0)
    torch.testing.assert_close(dict(ours.named_buffers()), dict(library.named_buffers()))
    for found, expected in zip(ours.parameters(), library.parameters(), strict=True):
        if expected.std() == 0:
            assert torch.equal(found, expected)
        else:  # five standard errors of the ratio of two samples' deviations
            assert abs(found.std() / expected.std() - 1) < 5 / expected.numel() ** 0.5


def test_each_seed_and_precision_has_its_own_cache_entries(model_of, monkeypatch):
    loaded, load = [], Model.load
    monkeypatch.setattr(Model, "load", lambda own, depth: loaded.append(own) or load(own, depth))
    model = model_of("mbert")
    models = [
        model,
        replace(model, seed=0),
        replace(model, seed=1),
        model_of("mbert", precision="bfloat16"),
    ]
    for each in [*models, replace(model, seed=1)]:
        CachedVectors(each, 64, (1, "mean")).prepare([("en", LINES)])
    assert loaded == models
    assert replace(model, seed=1).tokenizer is model.tokenizer


@pytest.mark.parametrize("seed", [-1, 2**32])
def test_a_seed_that_torch_would_confuse_with_another_is_refused(model_of, seed):
    with pytest.raises(InputError, match=f"seed is {seed}"):
        Encoder.of(model_of("mbert"), {}).untrained(seed)
