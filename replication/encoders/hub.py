"""Files from the Hugging Face hub. What is already stored never waits for the network."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import huggingface_hub as hub

from replication.errors import InputError, UnavailableError, is_disk_full

Loaded = TypeVar("Loaded")
_COMMIT = re.compile(r"[0-9a-f]{40}")
_BUSY = (429, 500, 502, 503, 504)
_GATED = ": check its name; if it is gated or private, get access on the hub and set HF_TOKEN"


def stored_file(source: str, name: str, revision: str) -> Path | None:
    try:
        path = hub.try_to_load_from_cache(source, name, revision=revision)
    except ValueError as error:
        raise InputError(f"encoder source {source!r}: not a hub id or a folder. Fix it.") from error
    return Path(path) if isinstance(path, str) else None


def config_file(source: str, revision: str, offline: bool) -> Path:
    """The model's config.json, in a folder named after its commit.

    A branch may have moved, so the hub is asked about it unless `offline`.
    """
    stored = stored_file(source, "config.json", revision)
    if stored and (offline or _COMMIT.fullmatch(revision)):
        return stored
    if offline:
        raise UnavailableError(f"{source} has not been downloaded yet")
    try:
        _reach(source, revision, patient=not stored)
        return Path(hub.hf_hub_download(source, "config.json", revision=revision))
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        if is_disk_full(error):
            raise
        if stored:
            return stored
        raise UnavailableError(f"{source} could not be downloaded ({why(error)})") from error


def stored_first(
    source: str, revision: str | None, load: Callable[[str, str | None], Loaded]
) -> Loaded:
    """Call `load(folder, None)` on the stored files, or `load(id, revision)` if they fall short."""
    if Path(source).is_dir() and revision is None:
        return load(source, None)
    if config := stored_file(source, "config.json", revision or "main"):
        with suppress(Exception):  # each loader has its own way to say that a file is missing
            return load(str(config.parent), None)
    _reach(source, revision)
    return load(source, revision)


def why(error: Exception) -> str:
    """An error's cause in one short line."""
    if status := _status(error) or _status(error.__cause__):
        return f"HTTP {status}{_GATED if status in (401, 403) else ''}"
    cause = (str(error).strip().splitlines() or [type(error).__name__])[0].split(". ")[0][:160]
    return "; ".join([cause, *getattr(error, "__notes__", [])])


def _status(error: BaseException | None) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _reach(source: str, revision: str | None, patient: bool = True) -> None:
    """Ask one quick question, because a download would retry a dead network for minutes.

    A hub that answers that it is busy is alive, and a `patient` caller waits for it.
    """
    url = hub.hf_hub_url(source, "config.json", revision=revision)
    try:
        hub.get_hf_file_metadata(url, timeout=10)
    except Exception as error:
        if patient and _status(error) in _BUSY:
            hub.get_hf_file_metadata(url, timeout=10, retry_on_errors=True)
            return
        # Only the names are given, since a proxy's address may hold a password.
        if proxies := sorted(name for name in os.environ if name.lower().endswith("_proxy")):
            error.add_note(f"check {', '.join(proxies)}")
        raise
