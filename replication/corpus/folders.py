"""A user's corpus folder: which files belong to which language, and whether they look right."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from replication._storage.files import read_toml
from replication._storage.paths import DATA
from replication.corpus.text import blocks, is_archive, is_leipzig
from replication.corpus.words import WordList
from replication.errors import InputError

LEIPZIG = read_toml(DATA / "corpora.toml")["leipzig"]
_PLAIN = re.compile(r"([\w-]+)\.txt(\.xz|\.gz)?")
_SNIFFED_CHARACTERS = 2**18
_FEWEST_WORDS = 200  # to tell a language by


def leipzig_language(name: str) -> str:
    code = re.split(r"[_-]", name.lower())[0]
    return str(LEIPZIG["codes"].get(code, code))


def files_by_language(folder: Path) -> dict[str, list[Path]]:
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}. Name a folder of corpus files.") from error
    found: dict[str, list[Path]] = {}
    for path in paths:
        if is_leipzig(path.name):
            found.setdefault(leipzig_language(path.name), []).append(path)
        elif plain := _PLAIN.fullmatch(path.name.lower()):
            found.setdefault(plain[1], []).append(path)
    return found


def check_files(paths: list[Path], language: str, word_lists: Mapping[str, WordList]) -> None:
    """Refuse, from their first lines, files that cannot be this language's text."""
    if len(paths) > 1 and not all(is_leipzig(path.name) for path in paths):
        names = " and ".join(path.name for path in paths)
        raise InputError(f"{paths[0].parent}: {names} are all for {language}. Keep one.")
    for path in paths:
        if not is_archive(path.name):  # its text may lie a long way in, so mining checks it
            check_language(_start_of(path), path, language, word_lists)


def check_language(
    text: str, origin: object, language: str, word_lists: Mapping[str, WordList]
) -> None:
    if "\0" in text[:100]:
        raise InputError(f"{origin}: not UTF-8 text (UTF-16?). Convert it to UTF-8.")
    words = Counter(re.findall(r"[^\W\d_]+", text.lower()))
    if not words:
        raise InputError(f"{origin}: holds no text. Fill it or remove it.")
    if words.total() < _FEWEST_WORDS or not word_lists[language].common:
        return
    share = {
        code: sum(words[word.lower()] for word in set(each.common)) / words.total()
        for code, each in word_lists.items()
    }
    likeliest = max(share, key=share.__getitem__)
    if share[likeliest] > max(3 * share[language], 0.04):
        raise InputError(
            f"{origin}: reads as {word_lists[likeliest].name}, not {word_lists[language].name}. "
            "Rename it or replace it."
        )


def _start_of(path: Path) -> str:
    text = ""
    try:
        with path.open("rb") as file:
            for block in blocks(file, str(path)):
                text += block
                if len(text) > _SNIFFED_CHARACTERS:
                    break
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Make it a readable file.") from error
    return text
