"""A run's corpora: finding each language's files, and mining them through the cache."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from replication._storage.cache import Cache
from replication._storage.paths import SAMPLE
from replication.corpus import checks, parallel
from replication.corpus.download import RemoteFile
from replication.corpus.folders import LEIPZIG, Folder, leipzig_language
from replication.corpus.hosts import Downloader
from replication.corpus.kwic import Line
from replication.corpus.miner import Miner, Recipe
from replication.corpus.reading import File, LocalFile, label, mine_file, start_of
from replication.corpus.records import FileRead
from replication.corpus.settings import Sources
from replication.corpus.spelling import clean
from replication.corpus.text import is_archive, without_row_number
from replication.corpus.words import WordList, WordLists, load_word_list
from replication.errors import InputError, UnavailableError

DOWNLOADED = ("cc100", "leipzig")
REMEDY = "to use text that you have, pass --corpus DIR"
# Raise this whenever a change to the code changes which lines are mined, or what is recorded.
MINING_VERSION = 3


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
        self._folder = cache(self._survey)

    @cached_property
    def word_lists(self) -> WordLists:
        return WordLists(self._words)

    def words(self, language: str) -> WordList:
        return self.word_lists.get(language) or load_word_list(language, self._words)

    def check(self, corpus: str, languages: Sequence[str]) -> None:
        """Raise for what is wrong with the user's files; a language without one is no fault."""
        if not any([self.words(code) and self.files(corpus, code) for code in languages]):  # noqa: C419
            raise InputError(
                f"{corpus}: no text for {', '.join(languages)}. Add <language>.txt, or Leipzig "
                f"archives.{self._first_passed_over(corpus, languages)}"
            )

    def passed_over(self, corpus: str, languages: Sequence[str]) -> dict[str, str]:
        """Each entry of the user's folder that is not read for these languages, and why."""
        place = self._sources.folder if corpus in DOWNLOADED else corpus
        if place is None or corpus == "sample":
            return {}
        folder = self._folder(place, tuple(languages))
        reasons = dict(folder.passed_over)
        for language, names in folder.files.items():
            if language not in languages:
                reasons |= dict.fromkeys(names, f"{language} is not among the languages in use")
            elif corpus in DOWNLOADED:
                wanted = [name.lower() for name in _downloads(corpus, language)]
                others = [name for name in names if name.lower() not in wanted]
                reasons |= dict.fromkeys(others, f"not the original name of a file of {corpus}")
        return dict(sorted(reasons.items()))

    def parallel(
        self, corpus: str, languages: Sequence[str]
    ) -> tuple[dict[str, list[str]], dict[str, list[FileRead]]]:
        """Each language's rows, aligned line for line, and the file that they came from."""
        files, rows = self._parallel_files(corpus, languages), {}
        for language, file in files.items():
            checks.check_start(start_of(file)[0], file.path, language, self.word_lists)
            tidy = self.word_lists[language].clean if language in self.word_lists else clean
            rows[language] = [tidy(without_row_number(row)) for row in parallel.read_rows(file)]
        read = {code: [parallel.record(files[code], len(rows[code]))] for code in files}
        return parallel.align(rows, files), read

    def check_parallel(self, corpus: str, languages: Sequence[str]) -> None:
        """Raise whatever `parallel` would. Its size limit keeps this quick."""
        self.parallel(corpus, languages)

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
        miner, read, files = Miner(recipe), [], self.files(corpus, recipe.language)
        for file in files:
            try:
                check = self._archive_check(file, recipe.language)
                read.append(mine_file(file, miner, self.budget(corpus), check).model_dump())
            except InputError as error:
                if not isinstance(file, RemoteFile):
                    raise
                # The stored copy may be what is damaged. Start clean, with a clean miner.
                file.discard()
                if again:
                    raise UnavailableError(f"as downloaded, {error}".rstrip(".")) from error
                return self._read(corpus, recipe, again=True)
        if not miner.saw_listed_word:
            if any(isinstance(file, RemoteFile) for file in files):
                raise UnavailableError(f"what was read of {files[0].name} holds no listed word")
            raise InputError(checks.no_listed_word([label(file) for file in files], recipe.words))
        return {"lines": list(miner.lines().items()), "files": read}

    def _archive_check(self, file: File, language: str) -> Callable[[str], None] | None:
        """An archive's text may lie too far in to have been checked when it was found."""
        if not (isinstance(file, LocalFile) and is_archive(file.name)):
            return None
        return lambda text: checks.check_start(text, file.path, language, self.word_lists)

    def _files(self, corpus: str, language: str) -> list[File]:
        if corpus in DOWNLOADED:
            base = self._sources.cc100_url if corpus == "cc100" else self._sources.leipzig_url
            return [self._fetched(base, name, language) for name in _downloads(corpus, language)]
        folder = self._folder(str(SAMPLE) if corpus == "sample" else corpus, (language,))
        return self._checked(_local_files(folder, language), language)

    def _fetched(self, base: str, name: str, language: str) -> File:
        if self._sources.folder is not None:
            folder = self._folder(self._sources.folder, (language,))
            for held, path in folder.files.get(language, {}).items():
                if held.lower() == name.lower():
                    return self._checked([LocalFile(path)], language)[0]
        return RemoteFile(f"{base.rstrip('/')}/{name}", self._downloader)

    def _checked(self, files: list[LocalFile], language: str) -> list[File]:
        """`files`, unless their starts show that mining them would be a mistake."""
        words, empty, may_have_word = self.words(language), True, False
        for file in files:
            text, whole = start_of(file)
            checks.check_start(text, file.path, language, self.word_lists)
            empty = empty and not text.strip()
            may_have_word = may_have_word or not whole or checks.has_listed_word(text, words)
        if files and not may_have_word:
            raise InputError(checks.no_listed_word([file.path for file in files], words, empty))
        return list(files)

    def _parallel_files(self, corpus: str, languages: Sequence[str]) -> dict[str, LocalFile]:
        folder = self._folder(corpus, tuple(languages))
        found = {code: files for code in languages if (files := _local_files(folder, code))}
        for language, files in found.items():
            if len(files) > 1:
                raise InputError(
                    f"{corpus}: {files[0].name} and {files[1].name} are both for {language}. "
                    "Keep one file a language in parallel text."
                )
        if len(found) < 2:
            raise InputError(
                f"{corpus}: parallel text needs two of {', '.join(languages)}. "
                f"Add <language>.txt.{self._first_passed_over(corpus, languages)}"
            )
        return {language: files[0] for language, files in found.items()}

    def _survey(self, path: str, languages: tuple[str, ...]) -> Folder:
        names = {code: words.name for code, words in self.word_lists.heads.items()}
        return Folder(Path(path), {code: code for code in languages} | names)

    def _first_passed_over(self, corpus: str, languages: Sequence[str]) -> str:
        others = [name for name in self.passed_over(corpus, languages) if name[0] != "."]
        more = f" and {len(others) - 3} more" if others[3:] else ""
        return f" Not read: {', '.join(others[:3])}{more}." if others else ""


def _downloads(corpus: str, language: str) -> list[str]:
    if corpus == "cc100":
        return [f"{language}.txt.xz"]
    return [name for name in LEIPZIG["sha256"] if leipzig_language(name) == language]


def _local_files(folder: Folder, language: str) -> list[LocalFile]:
    if language not in folder.files and (name := folder.unreadable.get(language)):
        raise InputError(f"{folder.path / name}: {folder.passed_over[name]}.")
    return [LocalFile(path, name) for name, path in folder.files.get(language, {}).items()]
