import pytest

from replication.cache import Cache
from replication.profiles import load_profile
from replication.studies.library import Library


@pytest.fixture
def library(tmp_path):
    """Makes a new run's library. All of a test's runs share one cache."""

    def make(url=None, **sources):
        sources = {"cc100_url": url, "leipzig_url": url, "backoff_seconds": 0} | sources
        return Library(load_profile("paper", {"sources": sources}), Cache(tmp_path / "cache"))

    return make


@pytest.fixture
def mine(library):
    """Mines a corpus's colour words as a new run would."""

    def run(corpus, url=None, language="en", lines=1000, seed=0, using=None, **sources):
        using = using or library(url, **sources)
        study = load_profile("paper").geometry
        return using.mine(str(corpus), using.recipe(study, language, ("color",), lines, seed))

    return run


@pytest.fixture
def folder(tmp_path):
    """Makes a corpus folder from file names and their text or bytes."""

    def make(files, name="corpus"):
        (path := tmp_path / name).mkdir(exist_ok=True)
        for file, content in files.items():
            (path / file).write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return make
