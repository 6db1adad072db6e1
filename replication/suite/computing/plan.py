"""What a run would download and compute, found without the network and without a model."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from replication.corpus.download import RemoteFile
from replication.encoders.checkpoints import is_downloaded
from replication.encoders.devices import describe_device
from replication.errors import UnavailableError
from replication.suite.computing.gather import Gathering
from replication.suite.computing.inputs import Text, encoders, lacking, texts
from replication.suite.computing.run import Run
from replication.suite.paper import Input, Part


class Step(NamedTuple):
    what: str
    state: str  # cached, download, compute, missing or passed over
    detail: str = ""


def plan(gathering: Gathering) -> list[Step]:
    """It refuses what the run would, as far as that can be told from what is on this machine."""
    workspace, specs = gathering.workspace, gathering.profile.encoders
    ready = {x: is_downloaded(specs[x]) for x in gathering.find_encoders() if x in specs}
    steps = [
        Step("device", describe_device(workspace.device), f"cache in {workspace.cache.folder}"),
        *(
            Step(f"encoder {x}", "cached" if ready[x] else "download", specs[x].source)
            for x in ready
        ),
        *_texts(gathering),
    ]
    for corpus, files in gathering.passed_over().items():
        steps += [Step(corpus + name, "passed over", why) for name, why in files.items()]
    steps += [_part(run, part, ready) for run, part in gathering.parts]
    if any(step.state in ("compute", "download") for step in steps):
        workspace.cache.check_writable()
    return steps


def _texts(gathering: Gathering) -> Iterator[Step]:
    steps = [_text(text) for run, read in gathering.inputs() for text in texts(run, read)]
    for what in dict.fromkeys(step.what for step in steps):
        yield min((step for step in steps if step.what == what), key=lambda x: x.state == "cached")


def _text(text: Text) -> Step:
    corpora, corpus = text.run.corpora, text.run.corpus(text.setting)
    what = f"{text.run.paper} {text.setting.replace('_', ' ')}, {text.language}"
    if not (files := corpora.files(corpus, text.language)):
        return Step(what, "missing", "the corpus has no file for it")
    names = ", ".join(file.name for file in files)
    remote = [file for file in files if isinstance(file, RemoteFile)]
    unseen = [file for file in remote if not file.known()]
    recipe = text.run.recipe(text.language, text.domain)
    if not unseen and corpora.cache.has(corpora.entry(corpus, recipe)):
        return Step(what, "cached", names)
    held = sum(file.stored_bytes() for file in remote if file not in unseen)
    if not unseen and held == sum(file.size or -1 for file in remote):
        return Step(what, "compute", f"read {names}")
    budget = corpora.budget(corpus)
    extent = f"at most {budget:,} bytes" if budget else "whole"
    return Step(what, "download", f"{names}: {extent}; {held:,} bytes are here")


def _part(run: Run[Any], part: Part, ready: dict[str, bool]) -> Step:
    what = f"{run.paper} {part.name}"
    if reason := lacking(run, part):
        return Step(what, "missing", reason)
    reads = list(part.reads(run))
    mined = all(_text(x).state in ("cached", "missing") for read in reads for x in texts(run, read))
    if (
        part.remaining
        and mined
        and all(ready.get(x) for each in reads for x in encoders(run, each))
    ):
        try:
            done, detail = part.remaining(run)
        except UnavailableError as error:
            return Step(what, "missing", str(error))
        return Step(what, "cached" if done else "compute", detail)
    costs = [_cost(run, read) for read in reads if encoders(run, read)]
    return Step(what, "compute", f"unless cached, {'; '.join(costs)}" if costs else "no encoder")


def _cost(run: Run[Any], read: Input) -> str:
    words = sum(len(run.corpora.words(x.language).words(x.domain)) for x in texts(run, read))
    lines = read.lines or words * (read.per_word or run.settings.lines_per_word)
    return f"up to {lines:,} lines through {', '.join(encoders(run, read))} {read.note}".rstrip()
