"""Gives the lines of any `Corpus`: finds each language's files, checks them, and mines them.

Mined lines are cached by the files' content. Parallel text is not mined, but read whole.
"""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from replication._storage import SAMPLE
from replication._storage.cache import Cache
from replication.corpus import user_files
from replication.corpus.concordance import LineTable
from replication.corpus.download import RemoteFile
from replication.corpus.kwic import Line, Recipe
from replication.corpus.lines import Lines, WordLabel
from replication.corpus.miner import Miner
from replication.corpus.reading import File, is_archive, read_rows, start_of, without_row_number
from replication.corpus.source_files import Extract, SourceFiles
from replication.corpus.sources import ARCHIVES, SOURCES, Corpus, FileRead, Sources
from replication.corpus.tables import RowCounts
from replication.corpus.user_files import Folder, check_start, no_listed_word
from replication.corpus.words import WordList, clean, load_word_list, load_word_lists
from replication.errors import InputError, UnavailableError

REMEDY = "--corpus DIR reads text that you have"
# Raise this whenever a change to the code changes which lines are mined, or what is recorded.
MINING_VERSION = 4


def mining_versions() -> dict[str, object]:
    """The version of everything that shapes the mined lines, for their cache key."""
    libraries = {name: version(name) for name in ("sentencex", "regex")}
    return {"stage": MINING_VERSION, "unicode": unicodedata.unidata_version, **libraries}


class Mined(NamedTuple):
    lines: dict[str, list[Line]]  # by lemma, in the order of the sample
    files: list[FileRead]


class Corpora:
    """The corpora of one run, as read with one set of word lists."""

    def __init__(
        self, store: Cache, sources: Sources, words: str | None = None, dry: bool = False
    ) -> None:
        """`words` is a folder of word lists. A `dry` run keeps its lines out of the cache."""
        self._cache, self._words = store, words
        self._once = partial(_in_memory, {}) if dry else store.once
        self._sources = SourceFiles(store.folder / "downloads", sources)
        self.given: dict[Corpus, dict[str, list[File]]] = {}  # text in no folder, by language
        self._failed: dict[tuple[Corpus, str], str] = {}
        self.files = cache(self._files)
        self._tables: dict[Corpus, LineTable] = {}
        self._parallel_rows: dict[str, RowCounts] = {}
        self._folder = cache(lambda path, languages: Folder(Path(path), self.codes(languages)))

    @cached_property
    def word_lists(self) -> dict[str, WordList]:
        return load_word_lists(self._words)

    def words(self, language: str) -> WordList:
        return self.word_lists.get(language) or load_word_list(language, self._words)

    def codes(self, languages: Sequence[str] = ()) -> dict[str, str]:
        """The code of each language, by every name that its files may start with."""
        names = {words.name.lower(): code for code, words in self.word_lists.items()}
        names |= ARCHIVES["codes"]
        return names | {code: code for code in (*languages, *self.word_lists)}

    def has_text(self, corpus: Corpus, language: str) -> bool:
        if corpus.is_table:
            return language in self._table(corpus).languages
        return bool(self.files(corpus, language))

    def check(self, corpus: Corpus, languages: Sequence[str]) -> None:
        """Raise for what is wrong with the user's files; a language without one is no fault."""
        for code in languages:
            self.words(code)  # raises if there is no list
        if not any([self.has_text(corpus, code) for code in languages]):  # noqa: C419 (checks all)
            remedy = (
                f"Its rows are in {', '.join(self._table(corpus).languages)}. Relabel them."
                if corpus.is_table
                else f"Add <language>.txt, or Leipzig archives.{self._unread(corpus, languages)}"
            )
            raise InputError(f"{corpus}: no text for {', '.join(languages)}. {remedy}")

    def passed_over(self, corpus: Corpus, languages: Sequence[str]) -> dict[str, str]:
        """Each entry of the user's folder that is not read for these languages, and why."""
        if corpus.is_downloaded:
            return self._sources.passed_over({*languages, *self.word_lists})
        if corpus.sources or corpus.is_table or corpus in self.given:
            return {}
        folder = self._folder(corpus.setting, tuple(languages))
        reasons = dict(folder.passed_over)
        for language in folder.files.keys() - set(languages):
            unused = f"{language} is not among the languages in use"
            reasons |= dict.fromkeys(folder.files[language], unused)
        return dict(sorted(reasons.items()))

    def row_counts(self) -> list[RowCounts]:
        """What has become of the rows of each table, and of each parallel text, that was read."""
        return [*(table.rows for table in self._tables.values()), *self._parallel_rows.values()]

    def departures(self, corpus: Corpus, language: str, read: Sequence[FileRead]) -> Iterator[str]:
        """Why what was read may not be the text that its name promises."""
        recorded = {k: v for each in SOURCES.values() for k, v in each.hashes(language).items()}
        for file in read:
            if recorded.get(file.name, file.sha256) != file.sha256:
                yield f"{file.name} does not have the hash that was recorded for it."
        for source in corpus.sources:
            if source.sha256 and not source.hashes(language):
                yield f"No hash is recorded for {source.title} in {language}, so it is unchecked."
            for taken in self._sources.files(source, language) if not source.sha256 else ():
                if not isinstance(taken, RemoteFile):
                    yield f"Files that were already on disk are taken for {source.title}."
                elif taken.host.is_mirror:
                    yield f"{source.title} is read from a mirror."

    def downloads(self, corpus: Corpus, language: str) -> list[RemoteFile]:
        files = self.files(corpus, language) if corpus.is_downloaded else []
        files = [file.original.file if isinstance(file, Extract) else file for file in files]
        return [file for file in files if isinstance(file, RemoteFile)]

    def lines(self, corpus: Corpus, recipe: Recipe, domain: str) -> Lines:
        """One of the recipe's domains. All of them are mined in one pass, and cached together."""
        language, words = recipe.language, recipe.words.words(domain)
        if not words:
            raise UnavailableError(f"the {recipe.words.name} word list has no {domain} words")
        if corpus.is_table:
            lines, files = self._table(corpus).take(recipe, domain)
        else:
            lines, files = self.mine(corpus, recipe)
        by_word = {
            WordLabel(language=language, concept=word.concept, lemma=word.lemma): lines[word.lemma]
            for word in words
        }
        return Lines(by_word, {language: files})

    def mine(self, corpus: Corpus, recipe: Recipe) -> Mined:
        """Text that cannot be had is sought only once in a run."""
        place, how = (corpus, recipe.language), recipe.model_dump_json()
        if not (files := self.files(*place)):
            raise UnavailableError(f"the corpus has no text for {recipe.language}")
        if place not in self._failed:
            try:
                text = [(file.identity, file.budget) for file in files]
                entry = self._cache.entry("lines", mining_versions(), text, how)
                found = self._once(entry, partial(self._read, corpus, recipe))
            except UnavailableError as error:
                self._failed[place] = f"{error}; {REMEDY}" if self.downloads(*place) else str(error)
            else:
                lines = {lemma: [Line(*line) for line in each] for lemma, each in found["lines"]}
                return Mined(lines, [FileRead(**file) for file in found["files"]])
        raise UnavailableError(self._failed[place])

    def parallel_languages(self, corpus: Corpus) -> tuple[str, ...]:
        """Every code that the text has, with a word list or without. Nothing is fetched."""
        if not (sources := corpus.sources):
            tags = tuple(user_files.language_tags(Path(corpus.setting)))
            return tuple(self._folder(corpus.setting, tags).files)
        if sources[1:] or not sources[0].parallel:
            known = " or ".join(name for name, source in SOURCES.items() if source.parallel)
            raise InputError(f"{corpus} is not parallel text. Give {known}, or a folder.")
        return tuple(sources[0].files)

    def parallel(
        self, corpus: Corpus, languages: Sequence[str]
    ) -> tuple[dict[str, list[str]], dict[str, list[FileRead]]]:
        """Each language's rows, aligned line for line, and the file that they came from."""
        files, rows, read = self._parallel_files(corpus, languages), {}, {}
        for language, file in files.items():
            if not isinstance(file, Extract):
                check_start(start_of(file)[0], file.path, language, self.word_lists)
            tidy = self.word_lists[language].clean if language in self.word_lists else clean
            own, record = read_rows(file)
            rows[language], read[language] = [tidy(without_row_number(x)) for x in own], [record]
        kept, name = _aligned(rows, files), f"{corpus.name} in {' '.join(files)}"
        total = min(map(len, rows.values()))
        counts = RowCounts(name, total).without("empty in some language", total - len(kept))
        self._parallel_rows[name] = counts
        return {language: [own[at] for at in kept] for language, own in rows.items()}, read

    def check_parallel(self, corpus: Corpus, languages: Sequence[str]) -> None:
        """Raise what `parallel` would, short of a download. Its size limit keeps this quick."""
        (self._parallel_files if corpus.sources else self.parallel)(corpus, languages)

    def _read(self, corpus: Corpus, recipe: Recipe, again: bool = False) -> dict[str, Any]:
        miner, read, files = Miner(recipe), [], self.files(corpus, recipe.language)
        for file in files:
            # An archive's text may lie too far in to have been checked when it was found.
            if is_archive(file.name) and not isinstance(file, RemoteFile):
                text, _ = start_of(file, quick=False)
                check_start(text, file.path, recipe.language, self.word_lists)
            try:
                read.append(miner.read_file(file))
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
                raise UnavailableError(f"what was read of {files[0].name} holds no listed word")
            raise InputError(no_listed_word([file.path for file in files], recipe.words))
        return {"lines": list(miner.lines().items()), "files": [x.model_dump() for x in read]}

    def _files(self, corpus: Corpus, language: str) -> list[File]:
        if corpus in self.given:
            return self._checked(self.given[corpus].get(language, []), language)
        if not corpus.sources:
            return self._checked(self._in_folder(corpus.setting, language), language)
        parts = [
            self._sources.files(each, language) if each.host else self._in_folder(SAMPLE, language)
            for each in corpus.sources
        ]
        # A language that one of the sources lacks would have another mixture of text.
        files = [file for part in parts for file in part] if all(parts) else []
        for file in files:
            if not isinstance(file, RemoteFile | Extract):
                self._checked([file], language)
        return files

    def _in_folder(self, folder: str | Path, language: str) -> list[File]:
        return self._folder(folder, (language,)).files_of(language)

    def _checked(self, files: list[File], language: str) -> list[File]:
        """`files`, unless their starts show that mining them would be a mistake."""
        if not files:
            return []
        words, empty, may_have_word = self.words(language), True, False
        for file in files:
            text, whole = start_of(file)
            check_start(text, file.path, language, self.word_lists)
            empty = empty and not text.strip()
            may_have_word = may_have_word or not whole or user_files.has_listed_word(text, words)
        if not may_have_word:
            raise InputError(no_listed_word([file.path for file in files], words, empty))
        return files

    def _parallel_files(self, corpus: Corpus, languages: Sequence[str]) -> dict[str, File]:
        every = self.parallel_languages(corpus)
        if corpus.sources:
            found = {code: self.files(corpus, code) for code in languages if code in every}
        else:
            # es-mx.txt stands for es only if no other file does, and es-mx was not asked for.
            apart, plain = (self._folder(corpus.setting, (*x, *languages)) for x in (every, ()))
            found = {x: apart.files_of(x) or plain.files_of(x) for x in languages}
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
                f"Add <language>.txt.{self._unread(corpus, languages)}"
            )
        return {language: files[0] for language, files in found.items()}

    def _table(self, corpus: Corpus) -> LineTable:
        if corpus not in self._tables:
            self._tables[corpus] = LineTable(Path(corpus.setting), self.word_lists)
        return self._tables[corpus]

    def _unread(self, corpus: Corpus, languages: Sequence[str]) -> str:
        others = [name for name in self.passed_over(corpus, languages) if name[0] != "."]
        more = f" and {len(others) - 3} more" if others[3:] else ""
        return f" Not read: {', '.join(others[:3])}{more}." if others else ""


def _in_memory(kept: dict[Path, Any], entry: Path, compute: Any) -> Any:
    return kept[entry] if entry in kept else kept.setdefault(entry, compute())


def _aligned(rows: Mapping[str, list[str]], files: Mapping[str, File]) -> list[int]:
    """The numbers of the rows that have text in every language. Files may end in empty lines."""
    shortest = min(rows, key=lambda language: len(rows[language]))
    count = len(rows[shortest])
    for language, own in rows.items():
        if any(own[count:]):
            raise InputError(
                f"{files[language].path} has {len(own):,} lines, but {files[shortest].name} has "
                f"{count:,}. Put each translation on the same line of its file."
            )
    kept = [at for at in range(count) if all(own[at] for own in rows.values())]
    if not kept:
        raise InputError(
            f"{files[shortest].path.parent}: no line has text in every language. "
            "Put each translation on the same line of its file."
        )
    return kept
