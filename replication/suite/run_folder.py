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


def run_folder(name: str | os.PathLike[str]) -> Path:
    """A finished run's folder. "reference" is the bundled one, unless a folder has that name."""
    folder = Path(name)
    if name == "reference" and not folder.exists():
        return REFERENCE
    if not folder.is_dir():
        raise InputError(f"{name}: no such folder. Name a run's folder, such as runs/latest.")
    return folder.parent if folder.name == FOLDER and not (folder / FOLDER).exists() else folder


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
