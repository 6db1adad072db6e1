from functools import cache

import pytest

from replication.encoders.checkpoints import resolve
from replication.encoders.settings import EncoderSpec
from replication.encoders.tokens import Tokenizer
from replication.profiles import paper_encoders


@pytest.fixture(scope="session")
def checkpoints(tiny):
    """The five tiny encoders, each at the layer that the paper reads."""
    return {
        name: resolve(name, EncoderSpec(source=str(tiny[name]), layer=real.layer))
        for name, real in paper_encoders().items()
    }


@pytest.fixture(scope="session")
def tokenizer_of(checkpoints):
    return cache(lambda name: Tokenizer(checkpoints[name].source, None))
