"""A run's folder on disk: finding it, reading its `report.json`, saving and loading its evidence.

The evidence is `evidence.json` and a `.npy` file for each array. `manifest.json` lists their
hashes, and its own hash is the run's seal. A folder may come from a stranger, so every file is
checked before it is used, and nothing is unpickled.
"""

import hashlib
import io
import json
import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from replication._compute import Array
from replication._storage import REFERENCE
from replication._storage.files import Strict, read_plain_file, validate, write_atomically
from replication._storage.records import attach, detach
from replication.errors import InputError
from replication.suite import migrations
from replication.suite.evidence import Evidence, PaperEvidence
from replication.suite.paper import papers
from replication.suite.schema import FORMAT as REPORT_FORMAT
from replication.suite.schema import Report

FORMAT = 2
FOLDER, JSON = "evidence", "report.json"  # in a run's folder
MANIFEST, SEAL, TABLES = "manifest.json", "manifest.sha256", "evidence.json"
MAX_ARRAY_BYTES = 2**30
MAX_JSON_BYTES = 2**26
_REPEAT_FILE = re.compile(r"([\w-]+/)?\w[\w.-]*")
_ARRAY_FILE = re.compile(r"[a-z][a-z0-9_.]*\.npy")


class Manifest(Strict):
    format: int
    files: dict[str, str]  # name → SHA-256


def recorded() -> dict[str, Path]:
    """The runs that ship with the package, by their folders' names."""
    return {path.parent.name: path.parent for path in sorted(REFERENCE.parent.glob(f"*/{JSON}"))}


def run_folder(name: str | os.PathLike[str]) -> Path:
    """A finished run's folder. A user's own run comes before a recorded one of the same name."""
    remedy = f"Name a run's folder, such as runs/latest, or {' or '.join(recorded())}."
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"folder={name!r:.60}: not a path. {remedy}")
    folder = Path(name)
    if isinstance(name, str) and name in recorded() and not holds_a_run(folder):
        return recorded()[name]
    if not folder.is_dir():
        raise InputError(f"{name}: no such folder. {remedy}")
    return folder.parent if folder.name == FOLDER and not (folder / FOLDER).exists() else folder


def holds_a_run(folder: Path) -> bool:
    return (folder / FOLDER).exists() or (folder / JSON).exists()


def read_report(folder: Path) -> Report:
    """From a run's folder, or from the file itself."""
    path = folder if folder.is_file() else folder / JSON
    table = _parse(read_plain_file(path, MAX_JSON_BYTES), path)
    _refuse_newer(table, REPORT_FORMAT, path)
    with _as_stored(path):
        table = migrations.report(table)
    return validate(Report, table, path, stored=True)


def save(evidence: Evidence, folder: Path) -> str:
    """Write the folder and give its seal: the manifest's hash, which covers every file."""
    arrays: dict[str, Array] = {}
    tables = evidence.model_dump()
    tables["papers"] = detach(tables["papers"], arrays)
    files = {TABLES: _write(folder / TABLES, _json(tables))}
    for name, array in arrays.items():
        buffer = io.BytesIO()
        np.save(buffer, np.ascontiguousarray(array), allow_pickle=False)
        files[f"{name}.npy"] = _write(folder / f"{name}.npy", buffer.getvalue())
    seal = _write(folder / MANIFEST, _json({"format": FORMAT, "files": files}))
    _write(folder / SEAL, _seal_line(seal))
    return seal


def load(folder: Path) -> tuple[Evidence, str]:
    """The evidence and its seal. Each part that an installed paper declares becomes its record."""
    evidence, seal = load_plain(folder)
    for paper in evidence.papers.keys() & papers().keys():
        parts, declared = evidence.papers[paper].parts, papers()[paper].parts_by_name
        for name in parts.keys() & declared.keys():
            kind = declared[name].record
            parts[name] = validate(kind, parts[name], folder / TABLES, name, stored=True)
    return evidence, seal


def load_plain(folder: Path) -> tuple[Evidence, str]:
    """The same, but the parts stay plain trees, so that no paper's analysis is imported."""
    if folder.is_symlink() or not folder.is_dir():
        raise InputError(f"{folder}: not a folder of evidence. Name a finished run's folder.")
    manifest, seal = _manifest(folder)

    def checked(name: str, limit: int) -> bytes:
        content = read_plain_file(folder / name, limit)
        if hashlib.sha256(content).hexdigest() != manifest.files.get(name):
            raise _altered(folder / name)
        return content

    arrays = {
        name.removesuffix(".npy"): _array(checked(name, MAX_ARRAY_BYTES), folder / name)
        for name in manifest.files
        if name != TABLES
    }
    tables = _parse(checked(TABLES, MAX_JSON_BYTES), folder / TABLES)
    with _as_stored(folder / TABLES):
        tree = migrations.evidence(attach(tables, arrays.__getitem__), manifest.format)
    evidence = validate(Evidence, tree, folder / TABLES, stored=True)
    if odd := [name for name in evidence.repeat if not _REPEAT_FILE.fullmatch(name)]:
        raise InputError(f"{folder / TABLES}: lists {odd[0]!r}, which is not a file of a run.")
    return evidence, seal


def copy(source: Path, folder: Path) -> str:
    """The sealed files as they are, in whatever format, so that the copy has the same seal."""
    manifest, seal = _manifest(source)
    for name in (*manifest.files, MANIFEST, SEAL):
        write_atomically(folder / name, read_plain_file(source / name, MAX_ARRAY_BYTES))
    return seal


def check_storable(part: object) -> None:
    """Raise now for a part that `save` could not write, or `load` would not read."""
    arrays: dict[str, Array] = {}
    _json(detach(PaperEvidence(parts={"part": part}).model_dump(), arrays))
    for name, array in arrays.items():
        if array.dtype.kind not in "biuf":
            raise TypeError(f"{name} is an array of {array.dtype}, and evidence holds numbers only")


@contextmanager
def _as_stored(path: Path) -> Iterator[None]:
    """Migration comes before validation, so it may be the first to meet a malformed file."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: malformed ({error!r}). Get a fresh copy.") from error


def _refuse_newer(table: Any, known: int, path: Path) -> None:
    if isinstance(table, dict) and isinstance(found := table.get("format"), int) and found > known:
        raise InputError(f"{path}: format {found} is newer than this release's {known}. Upgrade.")


def _manifest(folder: Path) -> tuple[Manifest, str]:
    path = folder / MANIFEST
    content = read_plain_file(path, MAX_JSON_BYTES)
    table = _parse(content, path)
    _refuse_newer(table, FORMAT, path)  # first, as a later format may be sealed in another way
    seal = hashlib.sha256(content).hexdigest()
    if read_plain_file(folder / SEAL, MAX_JSON_BYTES) != _seal_line(seal):
        raise InputError(f"{path}: it or {SEAL} was changed after the run. Get a fresh copy.")
    manifest = validate(Manifest, table, path, stored=True)
    for name in manifest.files:
        if name != TABLES and not _ARRAY_FILE.fullmatch(name):
            raise InputError(f"{path}: lists {name!r}, which is not a file of the evidence.")
    return manifest, seal


def _array(content: bytes, path: Path) -> Array:
    """Plain numbers only, and never more of them than the file holds."""
    stream = io.BytesIO(content)
    try:
        np.lib.format.read_magic(stream)
        shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
        if dtype.kind not in "biuf" or not dtype.isnative:
            raise ValueError(f"its type is {dtype}")
        if math.prod(shape) * dtype.itemsize != len(content) - stream.tell():
            raise ValueError("its size is not what its header says")
        array: Array = np.load(io.BytesIO(content), allow_pickle=False)
    except (ValueError, EOFError, SyntaxError) as error:
        raise InputError(f"{path}: not a plain array of numbers ({error}).") from error
    return array


def _parse(content: bytes, path: Path) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise _altered(path) from error


def _altered(path: Path) -> InputError:
    return InputError(f"{path}: changed or cut short after the run. Get a fresh copy.")


def _seal_line(seal: str) -> bytes:
    return f"{seal}  {MANIFEST}\n".encode()


def _json(tree: Any) -> bytes:
    return json.dumps(tree, indent=1, ensure_ascii=False, allow_nan=False).encode() + b"\n"


def _write(path: Path, content: bytes) -> str:
    write_atomically(path, content)
    return hashlib.sha256(content).hexdigest()
