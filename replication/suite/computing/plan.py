"""The dry run: what a run would download and compute, found without the network or a model."""

from collections.abc import Iterator
from typing import Any

from replication._storage import DATA
from replication._storage.files import read_toml
from replication.corpus.download import RemoteFile
from replication.encoders.checkpoints import is_downloaded
from replication.encoders.devices import describe_device
from replication.errors import UnavailableError
from replication.suite.computing.pipeline import PARALLEL, Need, Pipeline, needs_of
from replication.suite.computing.run import Run
from replication.suite.paper import Part

Step = tuple[str, str, str]  # what, its state, and a detail
_SIZES = read_toml(DATA / "download-sizes.toml")
_QUICK_BYTES = 2**20  # a language's text of this size is mined, to count its lines


def plan(pipeline: Pipeline) -> Iterator[Step]:
    """It refuses what the run would, as far as that can be told from what is on this machine."""
    workspace, specs = pipeline.workspace, pipeline.profile.encoders
    yield "device", describe_device(workspace.device), f"cache in {workspace.cache.folder}"
    for name in filter(specs.__contains__, pipeline.find_encoders()):
        source, here = specs[name].source, is_downloaded(specs[name])
        address = f"https://huggingface.co/{source} ({_SIZES.get(source, 'size unknown')})"
        yield f"encoder {name}", "here" if here else "download", source if here else address
    yield from dict.fromkeys(step for text in pipeline.texts for step in _text(*text))
    for corpus, files in pipeline.passed_over().items():
        yield from ((corpus.name + name, "passed over", why) for name, why in files.items())
    yield from (_part(run, part) for run, part in pipeline.parts)
    workspace.cache.check_writable()


def _text(run: Run[Any], setting: str, languages: tuple[str, ...]) -> Iterator[Step]:
    corpus, what = run.corpus(setting), f"{run.paper} {setting.replace('_', ' ')}"
    found = [code for code in languages if setting == PARALLEL or run.has_text(code, setting)]
    yield what, "read", f"{corpus.name}, in {' '.join(found)}"
    if absent := [code for code in languages if code not in found]:
        yield what, "missing", f"{corpus.name} has no text for {' '.join(absent)}"
    yield from (_download(file) for code in found for file in run.corpora.downloads(corpus, code))


def _download(file: RemoteFile) -> Step:
    size = f"at most {file.budget / 1e6:,.0f} MB" if file.budget else _SIZES[file.title]
    held = file.stored_bytes()
    state = f"{held / 1e6:,.1f} MB here" if held else "download"
    return file.name, state, f"{file.address} ({size})"


def _part(run: Run[Any], part: Part) -> Step:
    what = f"{run.paper} {part.name}"
    try:
        costs = [_cost(need) for need in needs_of(run, part) if need.encoders]
    except UnavailableError as error:
        return what, "missing", str(error)
    return what, "compute", "; ".join(costs) or "no encoder"


def _cost(need: Need) -> str:
    lines = need.input.lines or sum(_most_lines(need, code) for code in need.languages)
    return f"up to {lines:,} lines through {', '.join(need.encoders)} {need.input.note}".rstrip()


def _most_lines(need: Need, language: str) -> int:
    """Counted in the text where that is quick, and else as many as the settings allow."""
    corpora, corpus, per_word = need.run.corpora, need.corpus, need.run.settings.lines_per_word
    if need.setting != PARALLEL and not corpus.is_downloaded:
        files = [] if corpus.is_table else corpora.files(corpus, language)
        if not corpora.has_text(corpus, language):
            return 0
        if sum(file.size or 0 for file in files) <= _QUICK_BYTES:
            return len(need.mine(language).first(per_word))
    return len(corpora.words(language).words(need.domain)) * per_word
