"""`replication run`: computes what the selected claims need, judges them, and writes the folder."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

from replication._storage.cache import Cache
from replication._terminal import plain, say, show_rows, stdout
from replication.cli.compare import beside_recorded
from replication.cli.options import Options
from replication.cli.output_folder import check_out, point_latest_at, reserved, store_evidence
from replication.report import terminal
from replication.report.folder import HTML, write_reports
from replication.suite.computing.pipeline import Pipeline
from replication.suite.computing.plan import plan
from replication.suite.evidence import Evidence
from replication.suite.judging.plugin import judge, select
from replication.suite.judging.results import exit_status
from replication.suite.paper import Entry
from replication.suite.profiles import load_profile
from replication.suite.run_folder import recorded, save
from replication.suite.schema import Report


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
    steps = list(plan(job.checked(entries, offline=True)))
    show_rows(console := stdout(), ("What", "State", "Detail"), steps)
    console.print(
        f"{len(entries)} to judge. Nothing was downloaded or encoded. A run skips what is cached."
    )
    return 0
