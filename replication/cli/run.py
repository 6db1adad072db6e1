"""`replication run`: computes what the selected claims need, judges them, and writes the folder.

With `--dry-run` it lists that work and its downloads, without the network or a model.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from replication._storage import DATA
from replication._storage.cache import Cache
from replication._storage.files import read_toml
from replication._terminal import plain, say, show_rows, stdout
from replication.cli.compare import beside_recorded
from replication.cli.options import Options
from replication.cli.output_folder import check_out, point_latest_at, reserved, store_evidence
from replication.corpus.download import RemoteFile
from replication.encoders.checkpoints import is_downloaded
from replication.encoders.devices import describe_device
from replication.errors import UnavailableError
from replication.report import terminal
from replication.report.folder import HTML, write_reports
from replication.suite.computing.pipeline import PARALLEL, Need, Pipeline, needs_of
from replication.suite.computing.run import Run
from replication.suite.evidence import Evidence
from replication.suite.judging.plugin import judge, select
from replication.suite.judging.results import exit_status
from replication.suite.paper import Entry, Part
from replication.suite.profiles import load_profile
from replication.suite.run_folder import recorded, save
from replication.suite.schema import Report
from replication.suite.wording import counted

Step = tuple[str, str, str]  # what, its state, and a detail
_SIZES = read_toml(DATA / "download-sizes.toml")
_QUICK_BYTES = 2**20  # a language's text of this size is mined, to count its lines


class Job(ExitStack):
    """One run, from its options to its folder, which is reserved until the job is closed."""

    def __init__(self, options: Options, cache: Cache | None = None) -> None:
        super().__init__()
        self.options, self._cache = options, cache
        self._profile = load_profile(options.profile, options.overrides())
        self._folder: Path
        self._repeat: dict[str, str]

    def wants(self, entry: Entry) -> bool:
        """A claim about one domain is left out of another's run, unless -k has its whole id."""
        applies = entry.domain in ("", self._profile.studies[entry.study].domain)
        return self.options.wants(entry) and (applies or entry.id in self.options.words)

    def checked(self, entries: list[Entry], offline: bool = False) -> Pipeline:
        """What a run and a dry run both refuse is refused here."""
        options = self.options
        pipeline = Pipeline(self._profile, entries, options.robustness, self._cache, offline)
        pipeline.check()
        check_out(options.out)
        for name, run in pipeline.runs.items():
            if options.encoders and not options.study and not hasattr(run.settings, "encoders"):
                own = ", ".join(run.settings.encoder_names)
                say(f"{name} reads {own}: --encoders sets that only with --study {name}")
        return pipeline

    def evidence(self, entries: list[Entry]) -> tuple[Evidence, str]:
        pipeline = self.checked(entries)
        self.enter_context(reserved(self.options.out))
        evidence = pipeline.evidence(self.options.command())
        self._folder, seal = store_evidence(
            partial(save, evidence), self.options.out, self._profile.name
        )
        self._repeat = evidence.repeat
        return evidence, seal

    def keep(self, report: Report) -> None:
        report = report.model_copy(update={"strict": self.options.strict})
        write_reports(report, self._folder, self._repeat)
        if self.options.out is None:
            point_latest_at(self._folder)

    def show(self, report: Report) -> int:
        """Only once the run is kept, so that nothing that befalls the output can lose it."""
        terminal.show(report, console := stdout(), self.options.verbose)
        console.print(f"Report: {self._folder / HTML}", soft_wrap=True)
        if (name := self._profile.name) in recorded():
            console.print(plain(beside_recorded(report, name, self._folder)), soft_wrap=True)
        for paper, study in self._profile.studies.items():
            typed = self.options.study in (None, paper) and self.options.encoders_of(paper)
            if typed and report.provenance.missing_encoders.keys() & study.encoder_names:
                return 3  # whatever the verdicts, they are not about the encoder that was asked for
        return exit_status(report, self.options.strict)


def run(options: Options) -> int:
    with Job(options) as job:
        job.keep(report := judge(job.evidence, job.wants, options.keywords))
    return job.show(report)


def dry_run(options: Options) -> int:
    entries = select((job := Job(options)).wants, options.keywords)
    steps = list(_plan(job.checked(entries, offline=True)))
    show_rows(console := stdout(), ("What", "State", "Detail"), steps)
    console.print(
        f"{len(entries)} to judge. Nothing was downloaded or encoded. A run skips what is cached."
    )
    return 0


def _plan(pipeline: Pipeline) -> Iterator[Step]:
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
    yield from (_part(*each) for each in pipeline.parts)
    yield from (("rows", "read", account) for account in pipeline.rows().values())
    workspace.cache.check_writable()


def _text(study: Run[Any], setting: str, languages: tuple[str, ...]) -> Iterator[Step]:
    corpus, what = study.corpus(setting), f"{study.paper} {setting.replace('_', ' ')}"
    found = [code for code in languages if setting == PARALLEL or study.has_text(code, setting)]
    yield what, "read", f"{corpus.name}, in {' '.join(found)}"
    if absent := [code for code in languages if code not in found]:
        yield what, "missing", f"{corpus.name} has no text for {' '.join(absent)}"
    yield from (_download(file) for code in found for file in study.corpora.downloads(corpus, code))


def _download(file: RemoteFile) -> Step:
    size = f"at most {file.budget / 1e6:,.0f} MB" if file.budget else _SIZES[file.title]
    held = file.stored_bytes()
    state = f"{held / 1e6:,.1f} MB here" if held else "download"
    return file.name, state, f"{file.address} ({size})"


def _part(study: Run[Any], part: Part) -> Step:
    what = f"{study.paper} {part.name}"
    try:
        costs = [_cost(need) for need in needs_of(study, part) if need.encoders]
    except UnavailableError as error:
        return what, "missing", str(error)
    return what, "compute", "; ".join(costs) or "no encoder"


def _cost(need: Need) -> str:
    lines = need.input.lines or sum(_most_lines(need, code) for code in need.languages)
    encoders = ", ".join(need.encoders)
    return f"up to {counted(lines, 'line')} through {encoders} {need.input.note}".rstrip()


def _most_lines(need: Need, language: str) -> int:
    """Counted in the text where that is quick, and else as many as the settings allow."""
    corpora, corpus = need.run.corpora, need.corpus
    per_word: int = need.run.settings.lines_per_word
    if need.setting != PARALLEL and not corpus.is_downloaded:
        files = [] if corpus.is_table else corpora.files(corpus, language)
        if not corpora.has_text(corpus, language):
            return 0
        if sum(file.size or 0 for file in files) <= _QUICK_BYTES:
            return len(need.mine(language).first(per_word))
    return len(corpora.words(language).words(need.domain)) * per_word
