"""What a run records about itself, so that it can be shared, checked and repeated.

That is the software that made it, its messages without private paths, and the files of `repeat/`.
"""

import json
import platform
import re
import subprocess
from collections.abc import Iterable, Mapping
from importlib.metadata import distribution, version
from itertools import chain, count
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import BaseModel

from replication._storage import CLAIMS, PACKAGE
from replication._storage.cache import digest
from replication.corpus.sources import Corpus
from replication.corpus.words import lenient_text, whole_text, word_list_files
from replication.suite.evidence import ModelUsed
from replication.suite.profiles import Table, file_places, folder_places, portable
from replication.suite.settings import CORPUS_KEYS, Profile

_PACKAGES = [
    *("numba", "numpy", "persim", "pytest", "ripser", "scipy"),
    *("sentencex", "tokenizers", "torch", "transformers"),
]
_ADDRESS = re.compile(r"(\b\w+://)(?:[^\s/]*@)?([^\s?#]*)(?:[?#][^\s'\")]*)?")
_FOLDERS = r"(?:/[^\s/'\"]+)+/(?=[^\s/'\"])"
_START = r"(?<![\w:/.~<])"
PROFILE = "profile.toml"
_HEADING = """\
# Every setting of this run. Text and local encoders are not stored with it: put the folders that
# are named below beside report.html, or change the names.

"""


def source_hash() -> str:
    """Of the code, the claims and their data. A checkout and an installed copy have the same."""
    # A checkout links to its claims, which `rglob` does not follow. A wheel adds the fixtures.
    paths = {x.relative_to(PACKAGE) for top in (PACKAGE, CLAIMS) for x in top.rglob("[!.]*")}
    own = (x for x in paths if x.suffix in (".py", ".toml", ".csv") and x.parts[0] != "fixtures")
    return digest({x.as_posix(): lenient_text(PACKAGE / x) for x in own})


def packages() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES}


def commit() -> str | None:
    """Of a checkout with no change to its code, or the one that pip installed from."""
    if (PACKAGE.parent / ".git").exists() and (PACKAGE.parent / "claims").is_dir():
        changed = _git("status", "--porcelain", "--", str(PACKAGE), str(CLAIMS.resolve()))
        return _git("rev-parse", "HEAD") if changed == "" else None
    origin = json.loads(distribution("replication").read_text("direct_url.json") or "{}")
    found: str | None = origin.get("vcs_info", {}).get("commit_id")
    return found


def _git(*arguments: str) -> str | None:
    try:
        done = subprocess.run(["git", *arguments], cwd=PACKAGE, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return done.stdout.decode(errors="replace").strip()


def cleaned(tree: Any, paths: Iterable[str]) -> Any:
    """In the strings of `tree`, a path keeps only its last name, and an address no secret.

    `paths` are the run's own, which are recognised even if they have spaces in them.
    """
    above = {str(Path(path).parent) for path in paths if Path(path).is_absolute()}
    known = sorted((above | {str(Path.home())}) - {"/"}, key=len, reverse=True)
    folders = re.compile(
        _START + "(?:" + "".join(f"{re.escape(x)}(?:{_FOLDERS}|/)|" for x in known) + _FOLDERS + ")"
    )

    def clean(node: Any) -> Any:
        if isinstance(node, str):
            return folders.sub("", _ADDRESS.sub(r"\1\2", node)) if "/" in node else node
        if isinstance(node, BaseModel):
            return node.model_copy(update={key: clean(value) for key, value in node})
        if isinstance(node, dict):
            return {key: clean(value) for key, value in node.items()}
        return type(node)(map(clean, node)) if type(node) in (list, tuple) else node

    return clean(tree)


def repeat_files(profile: Profile, used: Mapping[str, ModelUsed]) -> dict[str, str]:
    """Each file's text, by its name in the run's `repeat` folder."""
    whole, table, files = profile.table(), portable(profile), {}
    for name, study in profile.studies.items():
        for key in (*CORPUS_KEYS, "words"):
            if table[name][key] != whole[name][key] == getattr(type(study)(), key):
                table[name][key] = whole[name][key] = None  # it comes with the paper's package
    beside: dict[str, str] = {}
    for (source, key), (holder, _) in zip(folder_places(whole), folder_places(table), strict=True):
        if Path(source[key]).is_absolute() and key != "words":
            holder[key] = _place(source[key], beside)
    for name, encoder in table["encoders"].items():
        if encoder["source"].endswith("/"):
            encoder["source"] = _place(whole["encoders"][name]["source"], beside)
        elif name in used:
            encoder["revision"] = used[name].revision
    for (source, key), (holder, _) in zip(file_places(whole), file_places(table), strict=True):
        holder[key] = "files/" + re.sub(r"^\W|[^\w.-]", "_", holder[key])
        files[holder[key]] = lenient_text(Path(source[key]))
    places = [("words", whole, table)]
    places += [(f"words-{x}", whole[x], table[x]) for x in profile.studies if whole[x]["words"]]
    for folder, source, holder in places:
        holder["words"] = folder
        for language, path in word_list_files(source["words"]).items():
            if source is whole or language in source["languages"]:
                files[f"{folder}/" + re.sub(r"\W", "-", language) + ".toml"] = whole_text(path)
    return {PROFILE: _HEADING + tomlkit.dumps(_without_unset(table))} | files


def _place(folder: str, placed: dict[str, str]) -> str:
    """Where a folder goes beside the report. Of two with one name, the second is numbered."""
    if folder not in placed:
        ending = Corpus(folder).ending
        name = Path(folder).name.removesuffix(ending)
        names = chain([f"../{name}{ending}"], (f"../{name}-{n}{ending}" for n in count(2)))
        placed[folder] = next(each for each in names if each not in placed.values())
    return placed[folder]


def has_own_words(folder: str | None) -> bool:
    """A folder that only copies the bundled lists, as a repeated run's does, is no departure."""
    bundled, own = word_list_files(), word_list_files(folder)
    return any(
        code not in bundled or lenient_text(own[code]) != lenient_text(bundled[code])
        for code in own
    )


def _without_unset(table: Table) -> dict[str, Any]:
    return {
        key: _without_unset(value) if isinstance(value, dict) else value
        for key, value in table.items()
        if value is not None
    }
