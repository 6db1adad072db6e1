from functools import cache

import pytest
from support.encoders import PAPER
from support.tiny import other_architectures

from replication._storage.cache import Cache
from replication.encoders.checkpoints import resolve
from replication.encoders.model import Model
from replication.encoders.settings import EncoderSpec
from replication.encoders.tokens import Tokenizer


@pytest.fixture(scope="session")
def checkpoints(tiny, tmp_path_factory):
    """The five tiny encoders, each at the layer that the paper reads, and other kinds of model."""
    folders = tiny | other_architectures(tmp_path_factory.mktemp("others"))
    layers = {name: real.layer for name, real in PAPER.items()}
    return {
        name: resolve(name, EncoderSpec(source=str(folder), layer=layers.get(name, 2)))
        for name, folder in folders.items()
    }


@pytest.fixture(scope="session")
def tokenizer_of(checkpoints):
    return cache(lambda name: Tokenizer(checkpoints[name].source, None))


@pytest.fixture
def model_of(checkpoints, tmp_path):
    def model(name, device="cpu", cache="cache", **options):
        return Model(name, checkpoints[name], Cache(tmp_path / cache), device, False, **options)

    return model
