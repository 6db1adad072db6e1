"""Finding a finished run, and reading its `report.json`."""

import json
import os
from pathlib import Path

from replication._storage.files import read_plain_file, validate
from replication._storage.paths import REFERENCE
from replication.errors import InputError
from replication.suite.evidence.store import FOLDER, MAX_JSON_BYTES
from replication.suite.schema import FORMAT, Report

JSON = "report.json"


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
    content = read_plain_file(path, MAX_JSON_BYTES)
    try:
        table = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: damaged or cut short. Get a fresh copy.") from error
    if isinstance(table, dict) and isinstance(found := table.get("format"), int) and found > FORMAT:
        raise InputError(f"{path}: format {found} is newer than this release's {FORMAT}. Upgrade.")
    return validate(Report, table, path, stored=True)
