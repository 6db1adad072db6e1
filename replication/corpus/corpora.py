"""A run's corpora: finding each language's files, and mining them through the cache."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from replication._storage import SAMPLE
from replication._storage.cache import Cache
from replication.corpus import folders, reading
from replication.corpus.download import RemoteFile
from replication.corpus.folders import Folder, language_of, language_tags
from replication.corpus.kwic import Line
from replication.corpus.local_downloads import Extract, Shelf
from replication.corpus.miner import Miner, Recipe
from replication.corpus.reading import File, mine_file, start_of
from replication.corpus.sources import ARCHIVES, SOURCES, FileRead, Sources, is_table, sources_of
from replication.corpus.text import is_archive, without_row_number
from replication.corpus.words import WordList, clean, load_word_list, load_word_lists
from replication.errors import InputError, UnavailableError

REMEDY = "to use text that you have, pass --corpus DIR"
# Raise this whenever a change to the code changes which lines are mined, or what is recorded.
MINING_VERSION = 3


def mining_versions() -> dict[str, object]:
    """The version of everything that shapes the mined lines, for their cache key."""
    libraries = {name: version(name) for name in ("sentencex", "regex")}
    return {"stage": MINING_VERSION, "unicode": unicodedata.unidata_version, **libraries}


class Mined(NamedTuple):
    lines: dict[str, list[Line]]  # by lemma, in the order of the sample
    files: list[FileRead]


class Corpora:
    def __init__(self, store: Cache, sources: Sources, words: str | None = None) -> None:
        """`words` is a folder of word lists that join or replace the bundled ones."""
        self.cache, self._sources, self._words = store, sources, words
        self._shelf = Shelf(store.folder / "downloads", sources)
        self._given: dict[str, dict[str, list[File]]] = {}
        self._failed: dict[tuple[str, str], str] = {}
        self.files = cache(self._files)
        self._folder = cache(self._survey)

    @cached_property
    def word_lists(self) -> dict[str, WordList]:
        return load_word_lists(self._words)

    def words(self, language: str) -> WordList:
        return self.word_lists.get(language) or load_word_list(language, self._words)

    def add(self, corpus: str, files: dict[str, list[File]]) -> None:
        """Make a corpus of text that is in no folder. `files` are by language."""
        self._given[corpus] = files

    def language_of(self, file: str) -> str:
        if code := language_of(file, self._names(())):
            return code
        raise InputError(f"{file}: its name gives no language. Name one, as in languages='en'.")

    def check(self, corpus: str, languages: Sequence[str]) -> None:
        """Raise for what is wrong with the user's files; a language without one is no fault."""
        for code in languages:
            self.words(code)  # raises if there is no list
        if not any([self.files(corpus, code) for code in languages]):  # noqa: C419
            raise InputError(
                f"{corpus}: no text for {', '.join(languages)}. Add <language>.txt, or Leipzig "
                f"archives.{self._first_passed_over(corpus, languages)}"
            )

    def passed_over(self, corpus: str, languages: Sequence[str]) -> dict[str, str]:
        """Each entry of the user's folder that is not read for these languages, and why."""
        if sources := sources_of(corpus):
            fetched = any(source.host for source in sources)
            return self._shelf.passed_over({*languages, *self.word_lists}) if fetched else {}
        if corpus in self._given or is_table(corpus):
            return {}
        folder = self._folder(corpus, tuple(languages))
        reasons = dict(folder.passed_over)
        for language in folder.files.keys() - set(languages):
            unused = f"{language} is not among the languages in use"
            reasons |= dict.fromkeys(folder.files[language], unused)
        return dict(sorted(reasons.items()))

    def departures(self, corpus: str, language: str, read: Sequence[FileRead]) -> Iterator[str]:
        """Why what was read may not be the text that its name promises."""
        recorded = {k: v for each in SOURCES.values() for k, v in each.hashes(language).items()}
        for file in read:
            if recorded.get(file.name, file.sha256) != file.sha256:
                yield f"{file.name} does not have the hash that was recorded for it."
        for source in sources_of(corpus):
            if source.sha256 and not source.hashes(language):
                yield f"No hash is recorded for {source.title} in {language}, so it is unchecked."
            for taken in self._shelf.files(source, language) if not source.sha256 else ():
                if not isinstance(taken, RemoteFile):
                    yield f"Files that were already on disk are taken for {source.title}."
                elif taken.host.is_mirror:
                    yield f"{source.title} is read from a mirror."

    def downloads(self, corpus: str, language: str) -> list[RemoteFile]:
        files = self.files(corpus, language)
        files = [file.original.file if isinstance(file, Extract) else file for file in files]
        return [file for file in files if isinstance(file, RemoteFile)]

    def parallel_languages(self, corpus: str) -> tuple[str, ...]:
        """Every code that the text has, with a word list or without. Nothing is fetched."""
        if not (sources := sources_of(corpus)):
            return tuple(self._folder(corpus, tuple(language_tags(Path(corpus)))).files)
        if sources[1:] or not sources[0].parallel:
            known = " or ".join(name for name, source in SOURCES.items() if source.parallel)
            raise InputError(f"{corpus} is not parallel text. Give {known}, or a folder.")
        return tuple(sources[0].files)

    def parallel(
        self, corpus: str, languages: Sequence[str]
    ) -> tuple[dict[str, list[str]], dict[str, list[FileRead]]]:
        """Each language's rows, aligned line for line, and the file that they came from."""
        files, rows = self._parallel_files(corpus, languages), {}
        for language, file in files.items():
            if not isinstance(file, Extract):
                folders.check_start(start_of(file)[0], file.path, language, self.word_lists)
            tidy = self.word_lists[language].clean if language in self.word_lists else clean
            rows[language] = [tidy(without_row_number(row)) for row in reading.read_rows(file)]
        read = {code: [reading.record(files[code], len(rows[code]))] for code in files}
        try:
            return reading.align(rows, files), read
        except InputError as error:
            if not (fetched := self._discard_altered(corpus, read)):
                raise
            raise UnavailableError(
                f"as downloaded, {fetched[0].name} is not in line with the other languages; "
                "the next run fetches it again"
            ) from error

    def check_parallel(self, corpus: str, languages: Sequence[str]) -> None:
        """Raise what `parallel` would, short of a download. Its size limit keeps this quick."""
        (self._parallel_files if sources_of(corpus) else self.parallel)(corpus, languages)

    def entry(self, corpus: str, recipe: Recipe) -> Path:
        if not (files := self.files(corpus, recipe.language)):
            raise UnavailableError(f"the corpus has no file for {recipe.language}")
        text = [file.identity for file in files], self.budget(corpus)
        return self.cache.entry("lines", mining_versions(), *text, recipe.model_dump_json())

    def mine(self, corpus: str, recipe: Recipe) -> Mined:
        place = corpus, recipe.language
        if place not in self._failed:
            try:
                found = self.cache.once(
                    self.entry(corpus, recipe), lambda: self._read(corpus, recipe)
                )
            except UnavailableError as error:
                self._failed[place] = f"{error}; {REMEDY}" if self.downloads(*place) else str(error)
            else:
                lines = {lemma: [Line(*line) for line in each] for lemma, each in found["lines"]}
                return Mined(lines, [FileRead(**file) for file in found["files"]])
        raise UnavailableError(self._failed[place])

    def budget(self, corpus: str) -> int | None:
        keys = [source.budget for source in sources_of(corpus) if source.budget]
        return min((getattr(self._sources, key) for key in keys), default=None)

    def _read(self, corpus: str, recipe: Recipe, again: bool = False) -> dict[str, Any]:
        miner, read, files = Miner(recipe), [], self.files(corpus, recipe.language)
        for file in files:
            # An archive's text may lie too far in to have been checked when it was found.
            if is_archive(file.name) and not isinstance(file, RemoteFile):
                text, _ = start_of(file, quick=False)
                folders.check_start(text, file.path, recipe.language, self.word_lists)
            try:
                read.append(mine_file(file, miner))
            except InputError as error:
                if not isinstance(file, RemoteFile):
                    raise
                # The stored copy may be what is damaged. Start clean, with a clean miner.
                file.discard()
                if again:
                    raise UnavailableError(f"as downloaded, {error}".rstrip(".")) from error
                return self._read(corpus, recipe, again=True)
        if not miner.saw_listed_word:
            if self.downloads(corpus, recipe.language):
                self._discard_altered(corpus, {recipe.language: read})
                raise UnavailableError(f"what was read of {files[0].name} holds no listed word")
            raise InputError(folders.no_listed_word([file.path for file in files], recipe.words))
        return {"lines": list(miner.lines().items()), "files": [x.model_dump() for x in read]}

    def _discard_altered(self, corpus: str, read: dict[str, list[FileRead]]) -> list[RemoteFile]:
        """A pinned file that is of no use, such as a login page, would else stay for good."""
        altered = [code for code in read if any(self.departures(corpus, code, read[code]))]
        fetched = [x for code in altered for x in self.downloads(corpus, code) if x.pinned]
        for download in fetched:
            download.discard()
        return fetched

    def _files(self, corpus: str, language: str) -> list[File]:
        if corpus in self._given:
            return self._checked(self._given[corpus].get(language, []), language)
        if not (sources := sources_of(corpus)):
            if is_table(corpus):  # whoever reads it knows its languages
                return [File(Path(corpus))]
            return self._in_folder(corpus, language)
        parts = [
            self._shelf.files(source, language)
            if source.host
            else self._in_folder(SAMPLE, language)
            for source in sources
        ]
        # A language that one of the sources lacks would have another mixture of text.
        files = [file for part in parts for file in part] if all(parts) else []
        for file in files:
            if not isinstance(file, RemoteFile | Extract):
                self._checked([file], language)
        return files

    def _in_folder(self, folder: str | Path, language: str) -> list[File]:
        files = _local_files(self._folder(str(folder), (language,)), language)
        return self._checked(files, language)

    def _checked(self, files: list[File], language: str) -> list[File]:
        """`files`, unless their starts show that mining them would be a mistake."""
        if not files:
            return []
        words, empty, may_have_word = self.words(language), True, False
        for file in files:
            text, whole = start_of(file)
            folders.check_start(text, file.path, language, self.word_lists)
            empty = empty and not text.strip()
            may_have_word = may_have_word or not whole or folders.has_listed_word(text, words)
        if not may_have_word:
            raise InputError(folders.no_listed_word([file.path for file in files], words, empty))
        return files

    def _parallel_files(self, corpus: str, languages: Sequence[str]) -> dict[str, File]:
        every = self.parallel_languages(corpus)
        if sources_of(corpus):
            found = {code: self.files(corpus, code) for code in languages if code in every}
        else:
            # es-mx.txt stands for es only if no other file does, and es-mx was not asked for.
            apart, plain = (self._folder(corpus, (*x, *languages)) for x in (every, ()))
            found = {x: _local_files(apart, x) or _local_files(plain, x) for x in languages}
            found = {code: files for code, files in found.items() if files}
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
        return Folder(Path(path), self._names(languages))

    def _names(self, languages: Sequence[str]) -> dict[str, str]:
        """The code of each language, by every name that its files may start with."""
        names = {words.name.lower(): code for code, words in self.word_lists.items()}
        names |= ARCHIVES["codes"]
        return names | {code: code for code in (*languages, *self.word_lists)}

    def _first_passed_over(self, corpus: str, languages: Sequence[str]) -> str:
        others = [name for name in self.passed_over(corpus, languages) if name[0] != "."]
        more = f" and {len(others) - 3} more" if others[3:] else ""
        return f" Not read: {', '.join(others[:3])}{more}." if others else ""


def _local_files(folder: Folder, language: str) -> list[File]:
    if language not in folder.files and (name := folder.unreadable.get(language)):
        raise InputError(f"{folder.path / name}: {folder.passed_over[name]}.")
    return [File(path, name) for name, path in folder.files.get(language, {}).items()]
