"""The examples in the docstrings run, offline, with tiny encoders under the real ones' names."""

import doctest
from importlib import import_module

import pytest

from replication._storage import CHECK, PACKAGE
from replication.encoders import encoder
from replication.encoders.settings import EncoderSpec
from replication.suite.judging.plugin import Judge

FILES = [*PACKAGE.rglob("*.py"), *(PACKAGE / "claims").rglob("*.py")]
MODULES = sorted(
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in FILES
    if ">>> " in path.read_text("utf-8")
)


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_run(name, cache, tmp_path, monkeypatch, pytestconfig):
    Judge(None, bool).pytest_configure(pytestconfig)  # the markers that `claim` sets
    tiny = {x: EncoderSpec(source=str(CHECK / x)) for x in ("mbert", "xlmr-base")}
    monkeypatch.setattr(encoder, "bundled_encoders", lambda: tiny)
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    monkeypatch.chdir(tmp_path)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    failed, tried = doctest.testmod(import_module(name), optionflags=flags)
    assert tried and not failed
