"""The cache on disk: each finished stage of a computation, under a hash of all its inputs.

A stage's value is a tree of JSON values and arrays. Runs can share the cache, and resume from it.
"""

import hashlib
import io
import json
import os
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from replication._compute import Array
from replication._storage.files import write_atomically
from replication._storage.records import attach, detach
from replication._terminal import track
from replication.errors import InputError, is_disk_full

# Raise this whenever a change to the code changes what any stage computes.
CACHE_VERSION = 1
_SEAL = hashlib.sha256().digest_size
_CHECKPOINT_SHARE = 0.05


def digest(*inputs: object) -> str:
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()


def fingerprint(tree: Any) -> str:
    """Like `digest`, for a value that holds arrays."""
    arrays: dict[str, Array] = {}
    plain = detach(tree, arrays)
    return digest(plain, [hashlib.sha256(each.tobytes()).hexdigest() for each in arrays.values()])


def default_folder() -> Path:
    # platformdirs follows XDG_CACHE_HOME on some systems only.
    home = os.environ.get("XDG_CACHE_HOME")
    return Path(home) / "replication" if home else user_cache_path("replication")


class Cache:
    """Entries are sealed with their own hash, so a damaged one reads as absent."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or default_folder()

    def entry(self, stage: str, *inputs: object) -> Path:
        key = digest(CACHE_VERSION, stage, *inputs)
        return self.folder / stage / key[:2] / key

    def check_writable(self) -> None:
        with _writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.folder).close()

    def get(self, entry: Path) -> Any:
        if (payload := _payload(entry)) is None:
            return None
        with np.load(io.BytesIO(payload), allow_pickle=False) as arrays:
            return attach(json.loads(arrays["$tree"].tobytes()), arrays.__getitem__)

    def put(self, entry: Path, tree: Any) -> None:
        arrays: dict[str, Array] = {}
        plain = json.dumps(detach(tree, arrays)).encode()
        arrays["$tree"] = np.frombuffer(plain, np.uint8)
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, **arrays)
        with _writing(self.folder):
            write_atomically(entry, _seal(entry, buffer.getbuffer()), buffer.getbuffer())

    def once(self, entry: Path, compute: Callable[[], Any]) -> Any:
        """The entry's value. Of two runs that need it, one computes and the other waits."""
        if (found := self.get(entry)) is not None:
            return found
        with lock(entry):
            if (found := self.get(entry)) is None:
                self.put(entry, found := compute())
        return found

    def fold(
        self,
        entry: Path,
        label: str,
        steps: int,
        start: Any,
        step: Callable[[Any, Any], None],
        items: Callable[[range], Iterable[Any]] = iter,
    ) -> Any:
        """Apply `step` to a state `steps` times, saving as it goes so that a killed run resumes.

        `items` turns the numbers of the steps that are left into what each is given.
        """
        if (saved := self.get(entry)) and saved["done"] == steps:
            return saved["state"]  # without the lock, which a read-only cache cannot give
        with lock(entry):
            saved = self.get(entry) or {"done": 0, "state": start}
            due = 0.0
            for item in track(items(range(saved["done"], steps)), label, steps - saved["done"]):
                step(saved["state"], item)
                saved["done"] += 1
                if (now := time.monotonic()) >= due or saved["done"] == steps:
                    self.put(entry, saved)
                    due = now + (time.monotonic() - now) / _CHECKPOINT_SHARE
        return saved["state"]


@contextmanager
def lock(path: Path) -> Iterator[None]:
    held = FileLock(f"{path}.lock")
    with _writing(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        held.acquire()
    try:
        yield
    finally:
        held.release()


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if is_disk_full(error):
            raise
        raise InputError(
            f"{folder}: the cache cannot be written ({error.strerror}). "
            "Set XDG_CACHE_HOME to a folder that can."
        ) from error


def _payload(entry: Path) -> memoryview | None:
    try:
        content = memoryview(entry.read_bytes())
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return None
    return content[_SEAL:] if content[:_SEAL] == _seal(entry, content[_SEAL:]) else None


def _seal(entry: Path, payload: memoryview) -> bytes:
    seal = hashlib.sha256(entry.name.encode())
    seal.update(payload)
    return seal.digest()
