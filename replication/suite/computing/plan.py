"""What a run would download and compute, found without the network and without a model."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from replication.corpus.sources import is_table, sources_of
from replication.encoders.checkpoints import is_downloaded
from replication.encoders.devices import describe_device
from replication.suite.computing.pipeline import Pipeline, Text, encoders, lacking, texts
from replication.suite.computing.run import Run
from replication.suite.paper import Input, Part
from replication.suite.profiles import last_name


class Step(NamedTuple):
    what: str
    state: str  # cached, download, compute, missing or passed over
    detail: str = ""


def plan(pipeline: Pipeline) -> list[Step]:
    """It refuses what the run would, as far as that can be told from what is on this machine."""
    workspace, specs = pipeline.workspace, pipeline.profile.encoders
    ready = {x: is_downloaded(specs[x]) for x in pipeline.find_encoders() if x in specs}
    steps = [
        Step("device", describe_device(workspace.device), f"cache in {workspace.cache.folder}"),
        *(
            Step(f"encoder {x}", "cached" if ready[x] else "download", specs[x].source)
            for x in ready
        ),
        *_texts(pipeline),
    ]
    for corpus, files in pipeline.passed_over().items():
        steps += [Step(corpus + name, "passed over", why) for name, why in files.items()]
    steps += [_part(run, part) for run, part in pipeline.parts]
    if any(step.state in ("compute", "download") for step in steps):
        workspace.cache.check_writable()
    return steps


def _texts(pipeline: Pipeline) -> Iterator[Step]:
    steps = [_text(text) for run, read in pipeline.inputs() for text in texts(run, read)]
    for what in dict.fromkeys(step.what for step in steps):
        yield min((step for step in steps if step.what == what), key=lambda x: x.state == "cached")


def _text(text: Text) -> Step:
    corpora, corpus = text.run.corpora, text.run.corpus(text.setting)
    what = f"{text.run.paper} {text.setting.replace('_', ' ')}, {text.language}"
    aligned = text.setting == "parallel_corpus"
    if not (
        text.language in corpora.parallel_languages(corpus)
        if aligned
        else text.run.has_text(text.language, text.setting)
    ):
        return Step(what, "missing", "the corpus has no text for it")
    if is_table(corpus):
        given = text.run.mine([text.language], text.domain, text.setting, record=False)
        return Step(what, "cached", f"{len(given):,} lines of {last_name(corpus)}")
    if aligned and not sources_of(corpus):
        return Step(what, "compute", f"read {last_name(corpus)}")
    names = ", ".join(file.name for file in corpora.files(corpus, text.language))
    remote = corpora.downloads(corpus, text.language)
    seen = [file for file in remote if file.known()]
    held = sum(file.stored_bytes() for file in seen)
    whole = seen == remote and held == sum(file.size or -1 for file in remote)
    # A pinned file is known by its content, so its lines cannot be looked up until it is here.
    if not aligned and (whole or (seen == remote and not any(file.pinned for file in remote))):
        recipe = text.run.recipe(text.language, text.domain)
        if corpora.cache.has(corpora.entry(corpus, recipe)):
            return Step(what, "cached", names)
    if whole:
        return Step(what, "compute", f"read {names}")
    budget = corpora.budget(corpus)
    extent = f"at most {budget:,} bytes" if budget else "whole"
    fetched = ", ".join(file.name for file in remote)
    return Step(what, "download", f"{fetched}: {extent}; {held:,} bytes are here")


def _part(run: Run[Any], part: Part) -> Step:
    what = f"{run.paper} {part.name}"
    if reason := lacking(run, part):
        return Step(what, "missing", reason)
    reads = list(part.reads(run))
    costs = [_cost(run, read) for read in reads if encoders(run, read)]
    return Step(what, "compute", f"unless cached, {'; '.join(costs)}" if costs else "no encoder")


def _cost(run: Run[Any], read: Input) -> str:
    words = (len(run.corpora.words(x.language).words(x.domain)) for x in texts(run, read))
    lines = read.lines or sum(words) * (read.per_word or run.settings.lines_per_word)
    return f"up to {lines:,} lines through {', '.join(encoders(run, read))} {read.note}".rstrip()
