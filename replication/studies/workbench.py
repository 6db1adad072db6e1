"""What the stages of one run share, and what they record about themselves."""

from functools import cached_property
from pathlib import Path

from replication._compute.threads import thread_map
from replication._storage.cache import Cache, digest
from replication.corpus.corpora import Corpora
from replication.corpus.folders import LEIPZIG
from replication.corpus.records import FileRead
from replication.encoders.checkpoints import choose_device, resolve
from replication.encoders.model import Model
from replication.encoders.records import CrossCheck
from replication.errors import UnavailableError
from replication.evidence.provenance import CorpusRead, ModelUsed, StudyName
from replication.settings import Profile

FEWEST_LINES = 2  # of a word: one for each half


class Log:
    """Goes into the provenance. A variant gets one of its own, which is thrown away."""

    def __init__(self) -> None:
        self.models: dict[str, ModelUsed] = {}
        self.corpora: dict[tuple[StudyName, str], CorpusRead] = {}
        self.departures: dict[StudyName, list[str]] = {}

    def depart(self, study: StudyName, text: str) -> None:
        if text not in self.departures.setdefault(study, []):
            self.departures[study].append(text)

    def used(self, model: Model) -> None:
        checkpoint = model.checkpoint
        source = checkpoint.source if checkpoint.hub_revision else Path(checkpoint.source).name
        self.models[model.name] = ModelUsed(
            source=source, revision=checkpoint.revision, layer=checkpoint.usual_layer
        )

    def read(self, record: CorpusRead) -> None:
        place = record.study, record.language
        earlier = self.corpora[place].lines if place in self.corpora else {}
        self.corpora[place] = record.model_copy(update={"lines": earlier | record.lines})
        for file in record.files:
            if LEIPZIG["sha256"].get(file.name, file.sha256) != file.sha256:
                self.depart(
                    record.study, f"{file.name} does not have the hash the author recorded."
                )


class Workbench:
    def __init__(self, profile: Profile, cache: Cache) -> None:
        self.cache, self._profile = cache, profile
        self.library = Corpora(cache, profile.sources, profile.words)
        self.crosschecks: dict[str, CrossCheck] = {}  # by stage, so that none counts twice
        self._models: dict[str, Model | str] = {}

    @cached_property
    def device(self) -> str:
        return choose_device(self._profile.device)

    def find_models(self, names: list[str]) -> None:
        """All at once, so that a dead network is waited for only once."""
        new = [name for name in dict.fromkeys(names) if name not in self._models]
        self._models |= zip(new, thread_map(self._find, new, max(len(new), 1)), strict=True)

    def model(self, name: str) -> Model:
        self.find_models([name])
        if isinstance(model := self._models[name], str):
            raise UnavailableError(model)
        return model

    def lose_model(self, name: str, reason: str) -> None:
        self._models[name] = reason

    def corpus_read(
        self, study: StudyName, language: str, files: list[FileRead], lines: dict[str, int]
    ) -> CorpusRead:
        words = digest(self.library.words(language).model_dump_json())
        return CorpusRead(study=study, language=language, files=files, word_list=words, lines=lines)

    def _find(self, name: str) -> Model | str:
        try:
            checkpoint = resolve(name, self._profile.encoders[name])
        except UnavailableError as error:
            return str(error)
        return Model(name, checkpoint, self.cache, self.device, self._profile.tf32)


def too_few_lines(lemmas: list[str]) -> str:
    return f"fewer than {FEWEST_LINES} usable lines of {', '.join(lemmas)}"


def unreadable_lines(count: int) -> str:
    return (
        f"{count} line(s) dropped: the target lies past the token limit, "
        "or the text spells a special token."
    )
