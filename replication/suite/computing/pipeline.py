"""Computes the evidence that the selected claims need: checks the input, mines, makes each part.

A part that cannot be had, or that crashes, is recorded as such and costs no other part.
"""

import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from replication import __version__
from replication._compute.threads import thread_count
from replication._storage.cache import Cache
from replication._terminal import plain, say
from replication.corpus.lines import Lines
from replication.corpus.sources import Corpus, FileRead
from replication.encoders.devices import describe_device
from replication.encoders.settings import CrossCheck
from replication.errors import InputError, UnavailableError, is_disk_full
from replication.suite.computing import provenance
from replication.suite.computing.run import Run
from replication.suite.computing.workspace import Workspace
from replication.suite.evidence import Evidence, PaperEvidence, Provenance
from replication.suite.judging.variants import compute_variants
from replication.suite.paper import VARIANTS, Entry, Input, Paper, Part, papers
from replication.suite.profiles import own_paths, portable
from replication.suite.run_folder import check_storable
from replication.suite.settings import Profile

PARALLEL = "parallel_corpus"


class Need(NamedTuple):
    """A part's `Input`, with the paper's settings in place of what that leaves out."""

    run: Run[Any]
    setting: str  # that names the corpus
    languages: Sequence[str]  # none, if it reads no text
    domain: str
    encoders: Sequence[str]
    input: Input

    @property
    def corpus(self) -> Corpus:
        return self.run.corpus(self.setting)

    @property
    def is_main_text(self) -> bool:
        return (self.setting, self.domain) == ("corpus", self.run.settings.domain)

    def mine(self, language: str) -> Lines:
        """The user's own text is refused if it gives no line of the study's words."""
        lines = self.run.mine([language], self.domain, self.setting, record=False)
        if self.is_main_text and not len(lines) and not self.corpus.is_downloaded:
            after = f" with {n} words after it" if (n := self.run.settings.words_after) else ""
            raise InputError(
                f"{_within(self.corpus, lines.files[language][0].name)}: no line has a "
                f"{self.domain} word{after}. Give --corpus other text, or remove the file."
            )
        return lines


def needs_of(run: Run[Any], part: Part) -> Iterator[Need]:
    """Raises UnavailableError if the part reads a corpus that was not given."""
    for read in part.reads(run):
        setting, own = read.corpus or "corpus", run.settings
        run.corpus(setting)
        languages = own.languages if read.languages is None else read.languages
        yield Need(
            run if read.per_word is None else run.varied(lines_per_word=read.per_word),
            setting,
            languages if read.corpus else (),
            read.domain or own.domain,
            own.encoder_names if read.encoders is None else read.encoders,
            read,
        )


class Pipeline:
    """The parts that `entries` need, in the order in which they are computed."""

    def __init__(
        self,
        profile: Profile,
        entries: Sequence[Entry],
        robustness: bool = False,
        store: Cache | None = None,
        offline: bool = False,
    ) -> None:
        self.profile, self._entries = profile, entries
        self.workspace = Workspace(profile, store or Cache(), offline)
        self.runs: dict[str, Run[Any]] = {}
        self.parts: list[tuple[Run[Any], Part]] = []
        self._found: dict[str, PaperEvidence] = {}
        for name, paper in papers().items():
            own = [entry for entry in entries if entry.study == name]
            needs = {part for entry in own for part in entry.needs + entry.wants}
            if unknown := needs - paper.parts_by_name.keys():
                raise InputError(f"{paper.claims}: the paper has no part {min(unknown)!r}. Add it.")
            parts = [part for part in paper.parts_by_name.values() if part.name in needs]
            headlines = [entry for entry in own if entry.headline]
            if robustness and headlines and type(paper).variants is not Paper.variants:
                make = partial(compute_variants, headlines=headlines)
                parts.append(Part(VARIANTS, None, make, lambda _: [Input(note="for each variant")]))
            parts += [entry.part for entry in own if entry.part]
            if own:
                run = self.runs[name] = Run(self.workspace, profile, name, {x.name for x in parts})
                self.parts += [(run, part) for part in parts]
                self._found[name] = PaperEvidence(claims=[x.id for x in own], version=paper.version)
        self._seconds: dict[str, float] = {}

    @cached_property
    def needs(self) -> list[tuple[Need, bool]]:
        """What the parts read, each with whether a claim depends on it, or only a control."""
        found = []
        for run, part in self.parts:
            with suppress(UnavailableError):
                found += [(need, self._for_a_claim(run, part)) for need in needs_of(run, part)]
        return found

    @cached_property
    def texts(self) -> list[tuple[Run[Any], str, tuple[str, ...]]]:
        """Each paper's corpus settings, with all the languages that its parts read in them."""
        found: dict[tuple[str, str], dict[str, None]] = {}
        for need, _ in self.needs:
            for language in need.languages:
                found.setdefault((need.run.paper, need.setting), {})[language] = None
        return [(self.runs[paper], key, tuple(codes)) for (paper, key), codes in found.items()]

    def check(self) -> None:
        """Refuse bad input at once, before any download and before any model."""
        for run, setting, languages in self.texts:
            check = run.corpora.check_parallel if setting == PARALLEL else run.corpora.check
            check(run.corpus(setting), languages)
            for language in run.settings.languages:
                run.corpora.words(language).require(run.settings.domain)
        for name, run in self.runs.items():
            papers()[name].check(run, run.parts)
        _ = self.workspace.device

    def find_encoders(self) -> list[str]:
        names = list(dict.fromkeys(name for need, _ in self.needs for name in need.encoders))
        self.workspace.find_encoders(names)
        return names

    def passed_over(self) -> dict[Corpus, dict[str, str]]:
        """By corpus and file, why it is not read."""
        wanted: dict[Corpus, tuple[Run[Any], set[str]]] = {}
        for run, setting, languages in self.texts:
            wanted.setdefault(run.corpus(setting), (run, set()))[1].update(languages)
        return {
            corpus: files
            for corpus, (run, languages) in wanted.items()
            if (files := run.corpora.passed_over(corpus, tuple(languages)))
        }

    def rows(self) -> dict[str, str]:
        """By table, one line on what became of its rows."""
        return {x.name: str(x) for run in self.runs.values() for x in run.corpora.row_counts()}

    def evidence(self, command: list[str]) -> Evidence:
        """Compute every part. `command` is recorded as the one that made the run."""
        self.find_encoders()
        say(f"device: {describe_device(self.workspace.device)}")
        for name, reason in self._missing_encoders().items():
            say(plain(f"the encoder {name} is left out: {reason}"))
        # Threads take whole pieces of work; one inside BLAS would change the order of its sums.
        with threadpool_limits(1):
            with self._timed("mining"):
                self._mine()
            for run, part in self.parts:
                with self._timed(f"{run.paper} {part.name}"):
                    self._make(run, part, self._found[run.paper])
        for name, run in self.runs.items():
            self._found[name].lines.update(run.log.line_ids)
        repeat = provenance.repeat_files(self.profile, self.workspace.used)
        paths = [*own_paths(self.profile), str(self.workspace.cache.folder)]
        made, found = provenance.cleaned((self._provenance(command), self._found), paths)
        return Evidence(provenance=made, papers=found, repeat=repeat)

    def _for_a_claim(self, run: Run[Any], part: Part) -> bool:
        claims = (x for x in self._entries if x.study == run.paper and not x.probe)
        return any(part.name in claim.needs + claim.wants for claim in claims)

    def _missing_encoders(self) -> dict[str, str]:
        """Those that only a control asks for are optional, and do not count."""
        return {
            name: self.workspace.unavailable[name]
            for need, for_a_claim in self.needs
            for name in need.encoders
            if name in self.workspace.unavailable
            and (for_a_claim or name in need.run.settings.encoder_names)
        }

    def _mine(self) -> None:
        """All text is read before any model loads, so that a fault deep in a file comes first."""
        tell = cache(lambda message: say(plain(message)))
        for need, for_a_claim in self.needs:
            # A control meets the fault in its own text again when it is made, and is NOT RUN.
            with suppress(*[] if for_a_claim or need.is_main_text else [InputError]):
                for message in _read(need):
                    tell(message)
        for account in self.rows().values():
            tell(account)
        for corpus, files in self.passed_over().items():
            for name, reason in files.items():
                tell(f"passed over {_within(corpus, name)}: {reason}")

    def _make(self, run: Run[Any], part: Part, found: PaperEvidence) -> None:
        try:
            list(needs_of(run, part))  # raises if its corpus was not given
            check_storable(made := part.make(run))
            found.parts[part.name] = made
        except Exception as error:  # one part's crash must not cost the others
            bad_input = isinstance(error, InputError)
            if is_disk_full(error) or (bad_input and self._for_a_claim(run, part)):
                raise
            if bad_input or isinstance(error, UnavailableError):
                found.unavailable[part.name] = str(error).removesuffix(".")
            else:
                say(traceback.format_exc())
                found.crashed[part.name] = f"{type(error).__name__}: {error}"

    @contextmanager
    def _timed(self, stage: str) -> Iterator[None]:
        start = time.monotonic()
        yield
        self._seconds[stage] = round(time.monotonic() - start, 1)
        say(f"{stage}: {self._seconds[stage]} s")

    def _provenance(self, command: list[str]) -> Provenance:
        settings, logs = portable(self.profile), {x: run.log for x, run in self.runs.items()}
        if not provenance.has_own_words(self.profile.words):
            settings["words"] = None
        return Provenance(
            version=__version__,
            code=provenance.source_hash(),
            commit=provenance.commit(),
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            command=command,
            packages=provenance.packages(),
            device=self.workspace.device,
            device_name=describe_device(self.workspace.device),
            threads=thread_count(),
            seed=self.profile.seed,
            settings=settings,
            models=self.workspace.used,
            corpora=[read for log in logs.values() for read in log.corpora.values()],
            passed_over={corpus.name: files for corpus, files in self.passed_over().items()},
            rows=self.rows(),
            missing_encoders=self._missing_encoders(),
            departures={name: log.departures for name, log in logs.items() if log.departures},
            crosscheck=sum(self.workspace.crosschecks.values(), CrossCheck()),
            seconds=self._seconds,
        )


def _read(need: Need) -> Iterator[str]:
    """Read the text, and say what was read and why it may not be what its name promises."""
    corpora, corpus = need.run.corpora, need.corpus
    for codes in [need.languages] if need.setting == PARALLEL else zip(need.languages):
        with suppress(UnavailableError):
            if need.setting == PARALLEL:
                _, read = corpora.parallel(corpus, codes)
            else:
                read = need.mine(*codes).files
            for language, files in read.items() if not corpus.is_table else ():
                yield from (f"read {_within(corpus, x.name)}: {_counted(x)}" for x in files)
                yield from corpora.departures(corpus, language, files)


def _within(corpus: Corpus, file: str) -> str:
    return file if corpus.is_table else f"{corpus.name.removesuffix('/')}/{file}"


def _counted(file: FileRead) -> str:
    hits = "" if file.hits is None else f", {file.hits:,} hits"
    return f"{file.lines or 0:,} lines{hits}"
