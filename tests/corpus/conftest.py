import os

import pytest

from replication._storage.cache import Cache
from replication.corpus.corpora import Corpora
from replication.corpus.kwic import Recipe
from replication.corpus.sources import Corpus, Sources


@pytest.fixture(autouse=True)
def no_proxy_settings(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def library(tmp_path):
    """Makes a new run's library. All of a test's runs share one cache."""

    def make(url=None, words=None, **sources):
        sources = {
            "cc100_url": url,
            "leipzig_url": url,
            "github_url": url,
            "backoff_seconds": 0,
        } | sources
        return Corpora(
            Cache(tmp_path / "cache"),
            Sources(**{k: v for k, v in sources.items() if v is not None}),
            words and str(words),
        )

    return make


@pytest.fixture
def mine(library):
    """Mines a corpus's colour words as a new run would. `how` sets other fields of the recipe."""

    def run(corpus, url=None, language="en", lines=1000, seed=0, using=None, how=(), **sources):
        using = using or library(url, **sources)
        cut = {"lines_per_word": lines, "window": 10, "words_after": 0, "seed": seed}
        words = {"language": language, "words": using.words(language), "domains": ("color",)}
        return using.mine(Corpus(str(corpus)), Recipe(**words | cut | dict(how)))

    return run


@pytest.fixture
def folder(tmp_path):
    """Makes a corpus folder from file names and their text or bytes."""

    def make(files, name="corpus"):
        (path := tmp_path / name).mkdir(exist_ok=True)
        for file, content in files.items():
            (path / file).parent.mkdir(parents=True, exist_ok=True)
            (path / file).write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return make
