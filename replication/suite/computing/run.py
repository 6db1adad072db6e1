"""`Run`: what a paper's code is given to compute its evidence with.

It hands out the paper's settings, lines and encoders, and notes what was used for the provenance.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, cast

from replication import __version__
from replication._storage.cache import Cache, digest
from replication.corpus.kwic import Recipe
from replication.corpus.lines import Lines
from replication.corpus.sources import Corpus, FileRead
from replication.errors import UnavailableError
from replication.suite.evidence import CorpusRead
from replication.suite.settings import Profile, Study

if TYPE_CHECKING:  # judging imports the papers too, and must load no model or network library
    from replication.corpus.corpora import Corpora
    from replication.encoders.encoder import Encoder
    from replication.suite.computing.workspace import Workspace

Settings = TypeVar("Settings", bound=Study)
Shared = TypeVar("Shared")

_WANTED = {
    "second_corpus": "this run has no second genre; --second-corpus DIR gives one",
    "parallel_corpus": "this run has no translated text; --parallel-corpus DIR gives it",
}


@dataclass
class Log:
    """What a paper's parts record about themselves, for the provenance."""

    corpora: dict[str, CorpusRead] = field(default_factory=dict)
    line_ids: dict[str, dict[str, str]] = field(default_factory=dict)
    departures: list[str] = field(default_factory=list)

    @property
    def lines(self) -> set[str]:
        return {
            x for words in self.line_ids.values() for ids in words.values() for x in ids.split()
        }


@dataclass(frozen=True)
class Run(Generic[Settings]):
    """One paper's view of a run. A part's `make` and a control's function are given one.

    Examples:
        A part that counts each language's lines:

        >>> from replication.authoring import Run
        >>> def make(run: Run) -> dict[str, int]:
        ...     return run.mine().table.language.value_counts().to_dict()
    """

    workspace: "Workspace"
    profile: Profile
    paper: str
    parts: Collection[str] = ()  # those that the run will compute
    log: Log = field(default_factory=Log)
    _shared: dict[object, Any] = field(default_factory=dict)
    main: "Run[Any] | None" = None  # the run that this one is a variant of

    @property
    def settings(self) -> Settings:
        """The paper's `Study`, with the profile and the options laid over its defaults."""
        return cast(Settings, self.profile.studies[self.paper])

    @property
    def seed(self) -> int:
        """The seed from which every sample, shuffle and resample must follow."""
        return self.profile.seed

    @property
    def cache(self) -> Cache:
        return self.workspace.cache

    @property
    def corpora(self) -> "Corpora":
        return self.workspace.corpora(self.settings.words or self.profile.words)

    def varied(self, seed: int | None = None, **settings: Any) -> Self:
        """The same run with other settings. What it records is thrown away."""
        profile = self.profile.varied(self.paper, seed, **settings)
        return replace(
            self, profile=profile, parts=(), log=Log(), _shared={}, main=self.main or self
        )

    def shared(self, kind: "Callable[[Run[Any]], Shared]") -> Shared:
        """One `kind(run)` for all the parts that ask for it."""
        if kind not in self._shared:
            self._shared[kind] = kind(self)
        return cast(Shared, self._shared[kind])

    def entry(self, stage: str, *inputs: object) -> Path:
        """A place in the cache for a stage that a paper computes with the numeric libraries."""
        libraries = [version(name) for name in ("numba", "numpy", "scipy")]
        return self.cache.entry(stage, __version__, libraries, *inputs)

    def encoder(self, name: str) -> "Encoder":
        """An encoder on the run's device. Its revision goes into the provenance.

        Args:
            name: Its name in the profile, as the paper's `encoder` or `encoders` gives it.

        Returns:
            The encoder.

        Raises:
            UnavailableError: If it cannot be had. The claims that need it are then NOT RUN.
        """
        return self.workspace.encoder(name)

    def check_encoders(self, setting: str, names: Iterable[str]) -> None:
        self.profile.check_encoders(f"{self.paper}.{setting}", names)

    def corpus(self, setting: str = "corpus") -> Corpus:
        if (corpus := getattr(self.settings, setting)) is None:
            raise UnavailableError(_WANTED[setting])
        return Corpus(corpus)

    def has_text(self, language: str, corpus: str = "corpus") -> bool:
        return self.corpora.has_text(self.corpus(corpus), language)

    def languages_with_text(self) -> list[str]:
        found = [code for code in self.settings.languages if self.has_text(code)]
        for code in (code for code in self.settings.languages if code not in found):
            name = self.corpora.words(code).name
            self.depart(f"{name} is left out: the corpus has no text for {code}.")
        if not found:
            raise UnavailableError("the corpus has no text for these languages")
        return found

    def mine(
        self,
        languages: Sequence[str] | None = None,
        domain: str | None = None,
        corpus: str = "corpus",
        record: bool = True,
    ) -> Lines:
        """Sample each word's lines, as `replication.mine` does, by the paper's settings.

        Args:
            languages: Their codes; by default, the settings' `languages`.
            domain: The group of words; by default, the settings' `domain`.
            corpus: The setting that names the text: "corpus" or "second_corpus".
            record: Whether the lines' files, counts and ids go into the evidence.

        Returns:
            The lines.

        Raises:
            UnavailableError: If a language's text cannot be had.
        """
        source, domain = self.corpus(corpus), domain or self.settings.domain
        if source.is_table and self.main and self.main._cut() != self._cut():
            raise UnavailableError("the lines are given in a table, so they cannot be mined anew")
        lines = Lines.joined(
            self.corpora.lines(source, self.recipe(language, domain), domain)
            for language in languages or self.settings.languages
        )
        lines = lines.first(self.settings.mined_lines) if self.main else lines
        if record:
            self.record(lines, corpus)
        return lines

    def recipe(self, language: str, domain: str | None = None) -> Recipe:
        settings, domains = self.settings, self.settings.mined_domains
        return Recipe(
            language=language,
            words=self.corpora.words(language),
            domains=domains if domain is None or domain in domains else (domain,),
            # A smaller sample is the start of a larger one, so it needs no pass of its own.
            lines_per_word=max(settings.mined_lines, (self.main or self).settings.mined_lines),
            seed=self.seed,
            **settings.model_dump(
                include={"window", "words_after", "compounds", "split_sentences", "matcher"}
            ),
        )

    def _cut(self) -> dict[str, Any]:
        """What decides which lines a text gives, however many are taken."""
        recipe = self.recipe(self.settings.languages[0])
        return recipe.model_dump(exclude={"language", "words", "domains", "lines_per_word"})

    def record(self, lines: Lines, corpus: str = "corpus") -> None:
        """Put the lines' files, counts and ids in the evidence. Their text never goes there."""
        for language in lines.languages:
            own = {w.lemma: each for w, each in lines.by_word.items() if w.language == language}
            counts = {lemma: len(each) for lemma, each in own.items()}
            label = self.record_files(language, lines.files[language], counts, corpus)
            ids = {lemma: " ".join(line.id for line in each) for lemma, each in own.items()}
            self.log.line_ids.setdefault(label, {}).update(ids)

    def record_files(
        self, language: str, files: list[FileRead], lines: dict[str, int], corpus: str = "corpus"
    ) -> str:
        """Gives the label that they stand under, such as "en (second corpus)"."""
        words = self.corpora.word_lists.get(language)  # parallel text needs none
        label = language if corpus == "corpus" else f"{language} ({corpus.replace('_', ' ')})"
        earlier = self.log.corpora[label].lines if label in self.log.corpora else {}
        self.log.corpora[label] = CorpusRead(
            study=self.paper,
            language=label,
            files=files,
            word_list=digest(words.model_dump_json()) if words else "",
            lines=earlier | lines,
        )
        for sentence in self.corpora.departures(self.corpus(corpus), language, files):
            self.depart(sentence)
        return label

    def depart(self, sentence: str) -> None:
        """Report a departure from the paper that only computing could find.

        Args:
            sentence: As the report shows it, such as "Greek is left out: it has too few lines."
        """
        if sentence not in self.log.departures:
            self.log.departures.append(sentence)
