"""What a run would download and compute, found without the network and without a model."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from replication.corpus.corpora import Corpora
from replication.corpus.download import RemoteFile
from replication.corpus.miner import Recipe
from replication.corpus.words import Domain
from replication.encoders.checkpoints import is_downloaded
from replication.encoders.head_distances import distances_entry
from replication.errors import UnavailableError
from replication.studies.gather import Gathering
from replication.studies.heads import measures
from replication.studies.topology import DOMAINS, ENCODER


class Step(NamedTuple):
    what: str
    state: str  # cached, download, compute or missing
    detail: str = ""


def plan(run: Gathering) -> Iterator[Step]:
    profile, library = run.profile, run.bench.library
    yield Step("device", run.bench.device, f"cache in {run.bench.cache.folder}")
    ready = {name: is_downloaded(profile.encoders[name]) for name in run.encoders}
    for name, held in ready.items():
        source = profile.encoders[name].source
        absent = "missing" if source.startswith("/") else "download"
        yield Step(f"encoder {name}", "cached" if held else absent, source)
    if run.reads_geometry:
        recipes = map(run.geometry.recipe, profile.geometry.languages)
        text = [_text(library, "geometry", profile.geometry.corpus, each) for each in recipes]
        yield from text
        for name in profile.geometry.encoders:
            yield _vectors(run, name, ready[name] and _mined(text))
    if run.reads_topology:
        recipes = map(run.topology.recipe, profile.topology.languages)
        text = [_text(library, "topology", profile.topology.corpus, each) for each in recipes]
        yield from text
        for domain in DOMAINS:
            if domain in run.needs:
                yield _distances(run, domain, ready[ENCODER] and _mined(text))
    if others := [name for name in run.needs if name not in ("geometry", *DOMAINS)]:
        yield Step("other evidence", "compute", f"unless cached: {', '.join(others)}")


def _mined(text: list[Step]) -> bool:
    return all(step.state in ("cached", "missing") for step in text)


def _text(library: Corpora, study: str, corpus: str, recipe: Recipe) -> Step:
    what, files = f"{study} lines, {recipe.language}", library.files(corpus, recipe.language)
    if not files:
        return Step(what, "missing", "the corpus has no file for it")
    names = ", ".join(file.name for file in files)
    remote = [file for file in files if isinstance(file, RemoteFile)]
    unseen = [file for file in remote if not file.known()]
    if not unseen and library.cache.has(library.entry(corpus, recipe)):
        return Step(what, "cached", names)
    held = sum(file.stored_bytes() for file in remote if file not in unseen)
    if not unseen and held == sum(file.size or -1 for file in remote):
        return Step(what, "compute", f"mine {names}")
    budget = library.budget(corpus)
    extent = f"at most {budget:,} bytes" if budget else "whole"
    return Step(what, "download", f"{names}: {extent}; {held:,} bytes are here")


def _vectors(run: Gathering, name: str, known: bool) -> Step:
    what = f"word vectors, {name}"
    if not known:
        return Step(what, "compute", f"up to {run.profile.geometry.lines_per_word:,} lines a word")
    words = [lines for language in run.geometry.mined.values() for lines in language.values()]
    try:
        missing = sum(map(len, run.geometry.vectors(run.bench.model(name)).missing(words)))
    except UnavailableError as error:
        return Step(what, "missing", str(error))
    detail = f"{missing:,} of {sum(map(len, words)):,} lines to encode"
    return Step(what, "compute" if missing else "cached", detail)


def _distances(run: Gathering, domain: Domain, known: bool) -> Step:
    what = f"diagrams and distances, {domain}"
    if not known:
        return Step(what, "compute", f"up to {run.profile.topology.lines_per_word} lines a word")
    try:
        selection = run.topology.select(domain)
    except UnavailableError as error:
        return Step(what, "missing", str(error))
    diagrams, size = run.topology.diagrams(selection), len(selection.word)
    saved = run.bench.cache.get(
        distances_entry(diagrams, np.arange(size), measures(run.profile.topology))
    ) or {"done": 0}
    left = diagrams.heads - saved["done"]
    detail = f"{diagrams.missing_lines():,} of {size:,} lines to encode; {left} heads to go"
    return Step(what, "compute" if left else "cached", detail)
