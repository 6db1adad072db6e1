"""Makes the folder that a run is written to. No run overwrites another run, or a user's files."""

import errno
import os
import re
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from replication._terminal import say
from replication.errors import InputError, is_disk_full
from replication.report.folder import JUNIT, NAMES
from replication.suite.judging.results import REPEAT
from replication.suite.run_folder import FOLDER, SEAL

RUNS = Path("runs")


def check_out(out: str | None) -> None:
    """Refuse a folder that cannot take a run, before the long work and without making it."""
    folder = RUNS if out is None else Path(out)
    try:
        nearest = next(
            each for each in (folder, *folder.absolute().parents) if os.path.lexists(each)
        )
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        if is_disk_full(error):
            raise
        raise InputError(f"{folder}: {error.strerror}. Name a writable folder as --out.") from error
    if out is not None and (theirs := [x for x in _held(folder) if not _is_a_runs(x)]):
        raise InputError(
            f"{theirs[0]}: is not part of a run, and would be replaced. Name another --out."
        )


@contextmanager
def reserved(out: str | None) -> Iterator[None]:
    """Keep other runs out of the folder until this one is written."""
    check_out(out)
    if out is None:
        yield
        return
    Path(out).mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(Path(out) / ".lock").acquire(blocking=False)
    except Timeout as error:
        raise InputError(
            f"{out}: another run is writing here. Wait, or name another --out."
        ) from error
    with held:
        yield


def store_evidence(
    write: Callable[[Path], str], out: str | None, profile: str = ""
) -> tuple[Path, str]:
    """The run's folder and its seal. The evidence appears there whole or not at all."""
    name = re.sub(r"\W+", "-", profile)[:40]
    folder = _fresh(RUNS, f"-{name}") if out is None else Path(out)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as draft:
        seal = write(Path(draft) / FOLDER)
        _set_aside(folder)
        (Path(draft) / FOLDER).rename(folder / FOLDER)
    return folder, seal


def _held(folder: Path) -> list[Path]:
    return [folder / name for name in NAMES if os.path.lexists(folder / name)]


def _is_a_runs(path: Path) -> bool:
    """A run's evidence has a seal, and its reports quote it."""
    sealed = path.parent / FOLDER / SEAL
    if not sealed.is_file():
        return False
    if path.name == REPEAT:
        return (path / "profile.toml").is_file()
    quoted = b'<testsuites name="replication"' if path.name == JUNIT else sealed.read_bytes()[:64]
    return path.name == FOLDER or (path.is_file() and quoted in path.read_bytes())


def _set_aside(folder: Path) -> None:
    """Files that appeared while the run was computing move too: that loses nothing of either."""
    if earlier := _held(folder):
        aside = _fresh(folder / "earlier")
        for path in earlier:
            path.rename(aside / path.name)
        say(f"{folder} held a run, which is now in {aside}")


def _fresh(parent: Path, suffix: str = "") -> Path:
    name = time.strftime("%Y%m%d-%H%M%S") + suffix
    parent.mkdir(parents=True, exist_ok=True)
    for attempt in count(1):
        folder = parent / (name if attempt == 1 else f"{name}-{attempt}")
        with suppress(FileExistsError):
            folder.mkdir()
            break
    return folder


def point_latest_at(folder: Path) -> None:
    latest, draft = folder.with_name("latest"), folder.with_name(f".latest.{uuid.uuid4().hex}")
    try:
        if latest.exists() and not latest.is_symlink():
            raise FileExistsError(errno.EEXIST, "it is not a link, so it is left alone")
        draft.symlink_to(folder.name, target_is_directory=True)
        draft.replace(latest)
    except OSError as error:  # the run is whole without the link
        draft.unlink(missing_ok=True)
        say(f"{latest} was not updated: {error.strerror}")
