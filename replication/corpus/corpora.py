"""A run's corpora: finding each language's files, and mining them through the cache."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from replication._storage.cache import Cache
from replication._storage.paths import SAMPLE
from replication.corpus import folders
from replication.corpus.download import Downloader, RemoteFile
from replication.corpus.kwic import Line
from replication.corpus.miner import Miner, Recipe
from replication.corpus.reading import File, LocalFile, mine_file
from replication.corpus.records import FileRead
from replication.corpus.settings import Sources
from replication.corpus.text import is_archive
from replication.corpus.words import WordList, load_word_list, word_list_files
from replication.errors import InputError, UnavailableError

REMEDY = "to use text that you have, pass --corpus DIR"
# Raise this whenever a change to the code changes which lines are mined, or what is recorded.
MINING_VERSION = 2


def mining_versions() -> dict[str, object]:
    """The version of everything that shapes the mined lines, for their cache key."""
    libraries = {name: version(name) for name in ("sentencex", "regex")}
    return {"stage": MINING_VERSION, "unicode": unicodedata.unidata_version, **libraries}


@dataclass(frozen=True)
class Mined:
    lines: dict[str, list[Line]]  # by lemma, in the order of the sample
    files: list[FileRead]


class Corpora:
    def __init__(self, store: Cache, sources: Sources, words: str | None = None) -> None:
        """`words` is a folder of word lists that join or replace the bundled ones."""
        self.cache, self._sources, self._words = store, sources, words
        self._downloader = Downloader(store.folder / "downloads", sources)
        self._failed: dict[tuple[str, str], str] = {}
        self.files = cache(self._files)

    @cached_property
    def word_lists(self) -> dict[str, WordList]:
        folder = self._words
        return {code: load_word_list(code, folder) for code in word_list_files(folder)}

    def words(self, language: str) -> WordList:
        return self.word_lists.get(language) or load_word_list(language, self._words)

    def check(self, corpus: str, languages: tuple[str, ...]) -> None:
        """Raise for what is wrong with the user's files; a language without one is no fault."""
        if not any([self.words(code) and self.files(corpus, code) for code in languages]):  # noqa: C419
            raise InputError(
                f"{corpus}: no text for {', '.join(languages)}. "
                "Add <language>.txt, .txt.xz or .txt.gz, or Leipzig archives."
            )

    def entry(self, corpus: str, recipe: Recipe) -> Path:
        files, budget = self.files(corpus, recipe.language), self.budget(corpus)
        if not files:
            raise UnavailableError(f"the corpus has no file for {recipe.language}")
        identities = [file.identity(budget) for file in files]
        return self.cache.entry(
            "lines", mining_versions(), identities, budget, recipe.model_dump_json()
        )

    def mine(self, corpus: str, recipe: Recipe) -> Mined:
        place = corpus, recipe.language
        if place not in self._failed:
            try:
                found = self.cache.once(
                    self.entry(corpus, recipe), lambda: self._read(corpus, recipe)
                )
            except UnavailableError as error:
                remote = any(isinstance(file, RemoteFile) for file in self.files(*place))
                self._failed[place] = f"{error}; {REMEDY}" if remote else str(error)
            else:
                lines = {lemma: [Line(*line) for line in each] for lemma, each in found["lines"]}
                return Mined(lines, [FileRead(**file) for file in found["files"]])
        raise UnavailableError(self._failed[place])

    def budget(self, corpus: str) -> int | None:
        return self._sources.cc100_bytes if corpus == "cc100" else None

    def _read(self, corpus: str, recipe: Recipe, again: bool = False) -> dict[str, Any]:
        miner, read = Miner(recipe), []
        for file in self.files(corpus, recipe.language):
            try:
                check = self._archive_check(file, recipe.language)
                read.append(mine_file(file, miner, self.budget(corpus), check))
            except InputError as error:
                if not isinstance(file, RemoteFile):
                    raise
                # The stored copy may be what is damaged. Start clean, with a clean miner.
                file.discard()
                if again:
                    raise UnavailableError(f"as downloaded, {error}".rstrip(".")) from error
                return self._read(corpus, recipe, again=True)
        return {"lines": list(miner.lines().items()), "files": read}

    def _archive_check(self, file: File, language: str) -> Callable[[str], None] | None:
        """The user's other files were checked when they were found."""
        if not (isinstance(file, LocalFile) and is_archive(file.name)):
            return None
        return lambda text: folders.check_language(text, file.path, language, self.word_lists)

    def _files(self, corpus: str, language: str) -> list[File]:
        sources = self._sources
        if corpus == "cc100":
            return [self._fetched(sources.cc100_url, f"{language}.txt.xz", language)]
        if corpus == "leipzig":
            names = [
                n for n in folders.LEIPZIG["sha256"] if folders.leipzig_language(n) == language
            ]
            return [self._fetched(sources.leipzig_url, name, language) for name in names]
        folder = SAMPLE if corpus == "sample" else Path(corpus)
        return self._local(folders.files_by_language(folder).get(language, []), language)

    def _fetched(self, base: str, name: str, language: str) -> File:
        if (folder := self._sources.folder) is not None:
            held = folders.files_by_language(Path(folder)).get(language, [])
            if same := [path for path in held if path.name.lower() == name.lower()]:
                return self._local(same[:1], language)[0]
        return RemoteFile(f"{base.rstrip('/')}/{name}", self._downloader)

    def _local(self, paths: list[Path], language: str) -> list[File]:
        folders.check_files(paths, language, self.word_lists)
        return [LocalFile(path) for path in paths]
