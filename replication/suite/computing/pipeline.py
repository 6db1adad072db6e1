"""Computing the parts of the evidence that some claims need."""

import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from replication import __version__
from replication._compute.threads import thread_count
from replication._storage.cache import Cache
from replication._terminal import plain, say
from replication.corpus.sources import FileRead, is_table, sources_of
from replication.encoders.devices import describe_device
from replication.encoders.settings import CrossCheck
from replication.errors import InputError, UnavailableError, ends_the_run
from replication.suite.computing.provenance import (
    cleaned,
    commit,
    has_own_words,
    packages,
    repeat_files,
    source_hash,
)
from replication.suite.computing.run import Run
from replication.suite.computing.variants import variants
from replication.suite.computing.workspace import Workspace
from replication.suite.evidence import Evidence, PaperEvidence, Provenance
from replication.suite.paper import VARIANTS, Entry, Input, Paper, Part, papers
from replication.suite.profiles import last_name, own_paths, portable
from replication.suite.run_folder import check_storable
from replication.suite.settings import Profile


class Text(NamedTuple):
    """One language of one corpus, as a part mines it."""

    run: Run[Any]
    setting: str
    language: str
    domain: str


def texts(run: Run[Any], read: Input) -> list[Text]:
    """Nothing for a part that reads no text, or whose optional corpus was not given."""
    if read.corpus is None or getattr(run.settings, read.corpus) is None:
        return []
    own = run if read.per_word is None else run.varied(lines_per_word=read.per_word)
    languages = run.settings.languages if read.languages is None else read.languages
    return [Text(own, read.corpus, code, read.domain or run.settings.domain) for code in languages]


def encoders(run: Run[Any], read: Input) -> Sequence[str]:
    names: Sequence[str] = run.settings.encoder_names if read.encoders is None else read.encoders
    return names


def lacking(run: Run[Any], part: Part) -> str | None:
    """Why the part cannot be had, if it reads a corpus that was not given."""
    try:
        for read in part.reads(run):
            if read.corpus:
                run.corpus(read.corpus)
    except UnavailableError as error:
        return str(error)
    return None


class Pipeline:
    def __init__(
        self,
        profile: Profile,
        entries: Sequence[Entry],
        robustness: bool = False,
        cache: Cache | None = None,
        offline: bool = False,
    ) -> None:
        self.profile, self._entries = profile, entries
        self.workspace = Workspace(profile, cache or Cache(), offline)
        self.runs: dict[str, Run[Any]] = {}
        self.parts: list[tuple[Run[Any], Part]] = []
        for name, paper in papers().items():
            own = [entry for entry in entries if entry.study == name]
            needs = {part for entry in own for part in entry.needs + entry.wants}
            if unknown := needs - paper.parts_by_name.keys():
                raise InputError(f"{paper.claims}: the paper has no part {min(unknown)!r}. Add it.")
            parts = [part for part in paper.parts_by_name.values() if part.name in needs]
            headlines = [entry for entry in own if entry.headline]
            if robustness and headlines and type(paper).variants is not Paper.variants:
                make = partial(variants, headlines=headlines)
                parts.append(Part(VARIANTS, None, make, lambda _: [Input(note="for each variant")]))
            parts += [entry.part for entry in own if entry.part]
            if own:
                run = self.runs[name] = Run(self.workspace, profile, name, {x.name for x in parts})
                self.parts += [(run, part) for part in parts]
        self._seconds: dict[str, float] = {}

    def inputs(self) -> list[tuple[Run[Any], Input]]:
        possible = [(run, part) for run, part in self.parts if not lacking(run, part)]
        return [(run, read) for run, part in possible for read in part.reads(run)]

    def check(self) -> None:
        """Refuse bad input at once, before any download and before any model."""
        for run, setting, languages in self._corpora():
            aligned = setting == "parallel_corpus"
            check = run.corpora.check_parallel if aligned else run.corpora.check
            check(run.corpus(setting), languages)
        for name, run in self.runs.items():
            if any(own is run for own, _, _ in self._corpora()):
                for language in run.settings.languages:
                    run.corpora.words(language).require(run.settings.domain)
            papers()[name].check(run, run.parts)
        _ = self.workspace.device

    def find_encoders(self) -> list[str]:
        names = [name for run, read in self.inputs() for name in encoders(run, read)]
        self.workspace.find_encoders(names)
        return list(dict.fromkeys(names))

    def passed_over(self) -> dict[str, dict[str, str]]:
        """By corpus and file, why it is not read."""
        wanted: dict[str, tuple[Run[Any], set[str]]] = {}
        for run, setting, languages in self._corpora():
            wanted.setdefault(run.corpus(setting), (run, set()))[1].update(languages)
        return {
            last_name(corpus): files
            for corpus, (run, languages) in wanted.items()
            if (files := run.corpora.passed_over(corpus, tuple(languages)))
        }

    def evidence(self, command: list[str]) -> Evidence:
        self.find_encoders()
        say(f"device: {describe_device(self.workspace.device)}")
        found = {name: self._blank(name) for name in self.runs}
        # Threads take whole pieces of work; one inside BLAS would change the order of its sums.
        with threadpool_limits(1):
            with self._timed("mining"):
                self._mine()
            for run, part in self.parts:
                with self._timed(f"{run.paper} {part.name}"):
                    _make(run, part, found[run.paper])
        for name, run in self.runs.items():
            found[name].lines.update(run.log.line_ids)
        repeat = repeat_files(self.profile, self.workspace.used)
        provenance, paths = self._provenance(command), own_paths(self.profile)
        provenance, found = cleaned((provenance, found), [*paths, str(self.workspace.cache.folder)])
        return Evidence(provenance=provenance, papers=found, repeat=repeat)

    def _blank(self, paper: str) -> PaperEvidence:
        claims = [entry.id for entry in self._entries if entry.study == paper]
        return PaperEvidence(claims=claims, version=papers()[paper].version)

    def _corpora(self) -> list[tuple[Run[Any], str, tuple[str, ...]]]:
        """Each paper's corpora, with all the languages that its parts read in them."""
        found: dict[tuple[str, str], dict[str, None]] = {}
        for run, read in self.inputs():
            for text in texts(run, read):
                found.setdefault((run.paper, text.setting), {})[text.language] = None
        return [(self.runs[paper], key, tuple(codes)) for (paper, key), codes in found.items()]

    def _mine(self) -> None:
        """All text is read before any model loads, so that a fault deep in a file comes first."""
        told: set[tuple[str, str]] = set()
        for run, read in self.inputs():
            for corpus, file in _read(texts(run, read)):
                if (corpus, file.name) not in told:
                    told.add((corpus, file.name))
                    say(plain(f"read {_within(corpus, file.name)}: {_counted(file)}"))
        for corpus, files in self.passed_over().items():
            for name, reason in files.items():
                say(plain(f"passed over {_within(corpus, name)}: {reason}"))

    @contextmanager
    def _timed(self, stage: str) -> Iterator[None]:
        start = time.monotonic()
        yield
        self._seconds[stage] = round(time.monotonic() - start, 1)
        say(f"{stage}: {self._seconds[stage]} s")

    def _provenance(self, command: list[str]) -> Provenance:
        settings, logs = portable(self.profile), {x: run.log for x, run in self.runs.items()}
        if not has_own_words(self.profile.words):
            settings["words"] = None
        return Provenance(
            version=__version__,
            code=source_hash(),
            commit=commit(),
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            command=command,
            packages=packages(),
            device=self.workspace.device,
            device_name=describe_device(self.workspace.device),
            threads=thread_count(),
            seed=self.profile.seed,
            settings=settings,
            models=self.workspace.used,
            corpora=[read for log in logs.values() for read in log.corpora.values()],
            passed_over=self.passed_over(),
            departures={name: log.departures for name, log in logs.items() if log.departures},
            crosscheck=sum(self.workspace.crosschecks.values(), CrossCheck()),
            seconds=self._seconds,
        )


def _read(own: list[Text]) -> Iterator[tuple[str, FileRead]]:
    """The files of one input, each with its corpus. Parallel text is read all at once."""
    aligned = any(text.setting == "parallel_corpus" for text in own)
    for text in own[:1] if aligned else own:
        with suppress(UnavailableError):
            corpus = text.run.corpus(text.setting)
            if aligned:
                _, read = text.run.corpora.parallel(corpus, [each.language for each in own])
                yield from ((corpus, file) for files in read.values() for file in files)
            else:
                yield from ((corpus, file) for file in _files(text))


def _files(text: Text) -> list[FileRead]:
    run = text.run
    lines = run.mine([text.language], text.domain, text.setting, record=False)
    files, corpus = lines.files[text.language], run.corpus(text.setting)
    main = (text.setting, text.domain) == ("corpus", run.settings.domain)
    if main and not len(lines) and not any(source.host for source in sources_of(corpus)):
        after = f" with {n} words after it" if (n := run.settings.words_after) else ""
        raise InputError(
            f"{_within(corpus, files[0].name)}: no line has a {text.domain} word{after}. "
            "Give other text, or remove the file."
        )
    return files


def _within(corpus: str, file: str) -> str:
    return file if is_table(corpus) else f"{last_name(corpus).removesuffix('/')}/{file}"


def _counted(file: FileRead) -> str:
    hits = "" if file.hits is None else f", {file.hits:,} hits"
    return f"{file.lines or 0:,} lines{hits}"


def _make(run: Run[Any], part: Part, found: PaperEvidence) -> None:
    try:
        if reason := lacking(run, part):
            raise UnavailableError(reason)
        check_storable(made := part.make(run))
        found.parts[part.name] = made
    except UnavailableError as error:
        found.unavailable[part.name] = str(error)
    except Exception as error:  # one part's crash must not cost the others
        if ends_the_run(error):
            raise
        say(traceback.format_exc())
        found.crashed[part.name] = f"{type(error).__name__}: {error}"
