"""Where a run is kept. No run ever overwrites another."""

import re
import tempfile
import time
import uuid
from itertools import count
from pathlib import Path

from replication._storage.paths import REFERENCE
from replication._terminal.progress import say
from replication.errors import InputError, is_disk_full
from replication.evidence.store import FOLDER
from replication.report.folder import NAMES

RUNS = Path("runs")


def check_writable(out: str | None) -> None:
    """Before the long work, not after it."""
    folder = RUNS if out is None else Path(out)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        if is_disk_full(error):
            raise
        raise InputError(f"{folder}: {error.strerror}. Name a writable folder as --out.") from error


def new_run_folder(out: str | None, profile: str) -> Path:
    if out is None:
        return _fresh(RUNS, "-" + re.sub(r"\W+", "-", profile)[:40])
    folder = Path(out)
    if earlier := [folder / name for name in (*NAMES, FOLDER) if (folder / name).exists()]:
        aside = _fresh(folder / "earlier")
        for path in earlier:
            path.rename(aside / path.name)
        say(f"{folder} held a run, which is now in {aside}")
    return folder


def _fresh(parent: Path, suffix: str = "") -> Path:
    name = time.strftime("%Y%m%d-%H%M%S") + suffix
    for attempt in count(1):
        folder = parent / (name if attempt == 1 else f"{name}-{attempt}")
        try:
            folder.mkdir(parents=True)
            break
        except FileExistsError:
            continue
    return folder


def point_latest_at(folder: Path) -> None:
    draft = folder.with_name(f".latest.{uuid.uuid4().hex}")
    try:
        draft.symlink_to(folder.name, target_is_directory=True)
        draft.replace(folder.with_name("latest"))
    except OSError as error:  # the run is whole without the link
        draft.unlink(missing_ok=True)
        say(f"{folder.with_name('latest')} was not updated: {error.strerror}")


def run_folder(name: str) -> Path:
    """A finished run's folder. "reference" is the bundled one, unless a folder has that name."""
    folder = Path(name)
    if name == "reference" and not folder.exists():
        return REFERENCE
    if not folder.is_dir():
        raise InputError(f"{name}: no such folder. Name a run's folder, such as runs/latest.")
    return folder.parent if folder.name == FOLDER and not (folder / FOLDER).exists() else folder
