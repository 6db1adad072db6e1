from functools import cache

import pytest
from support.tiny import tiny_encoders

from replication.encoders.checkpoints import resolve
from replication.encoders.tokens import Tokenizer
from replication.profiles import paper_encoders
from replication.settings import Encoder


@pytest.fixture(scope="session")
def checkpoints(tmp_path_factory):
    """The five tiny encoders, each at the layer that the paper reads."""
    folders = tiny_encoders(tmp_path_factory.mktemp("encoders"))
    return {
        name: resolve(name, Encoder(source=str(folders[name]), layer=real.layer))
        for name, real in paper_encoders().items()
    }


@pytest.fixture(scope="session")
def tokenizer_of(checkpoints):
    return cache(lambda name: Tokenizer(checkpoints[name].source, None))
