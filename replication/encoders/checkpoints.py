"""Which exact weights an encoder's name stands for, found without loading them.

A model on the Hugging Face hub is known by its commit, and a folder by the hash of its files. Files
that are already stored are used first, so that a run needs no network once it has its models.
"""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import huggingface_hub as hub

from replication._storage.cache import digest
from replication._storage.files import sha256
from replication.encoders.settings import EncoderSpec
from replication.errors import InputError, UnavailableError, is_disk_full

Loaded = TypeVar("Loaded")

# Raise this whenever a change to the code changes a line's tokens, vectors or attention.
STAGE_VERSION = 3
_LIBRARIES = ("numpy", "sentencepiece", "tokenizers", "torch", "transformers")
_WEIGHTS = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)
_COUNTS = ("num_hidden_layers", "num_attention_heads")
_COMMIT = re.compile(r"[0-9a-f]{40}")
_BUSY = (429, 500, 502, 503, 504)
_GATED = ": check its name; if it is gated or private, get access on the hub and set HF_TOKEN"
HOLDS_ADAPTER = (
    "it holds a PEFT adapter, such as LoRA, which would be ignored; "
    "merge it with peft's merge_and_unload(), and save_pretrained into a new folder"
)


@dataclass(frozen=True)
class Checkpoint:
    """One exact set of weights, and the shape of its model."""

    source: str
    revision: str  # a hub commit, or the hash of a folder's files
    usual_layer: int  # that word vectors come from by default
    layers: int
    heads: int

    @property
    def hub_revision(self) -> str | None:
        return None if Path(self.source).is_absolute() else self.revision

    @property
    def identity(self) -> list[object]:
        return [self.revision, self.usual_layer, STAGE_VERSION, versions(*_LIBRARIES)]

    def check_unchanged(self) -> None:
        """A folder's files must not change, or one model's results are cached as another's."""
        if not self.hub_revision and _revision(Path(self.source)) != self.revision:
            raise UnavailableError(
                f"the files in {self.source} have changed since the encoder was made; make it again"
            )


@cache
def versions(*libraries: str) -> dict[str, str]:
    return {library: version(library) for library in libraries}


def resolve(name: str, encoder: EncoderSpec, offline: bool = False) -> Checkpoint:
    """With `offline`, the hub is never asked, and a model that is not stored is unavailable."""
    if Path(encoder.source).is_absolute():
        config, revision = _in_folder(Path(encoder.source))
    else:
        config = _config_file(encoder.source, encoder.revision or "main", offline)
        revision = config.parent.name
    layers, heads = _layers_and_heads(config)
    layer = round(2 * layers / 3) if encoder.layer is None else encoder.layer
    if layer > layers:
        raise InputError(
            f"encoder {name!r}: layer = {encoder.layer}, but it has {layers}. Lower it."
        )
    return Checkpoint(encoder.source, revision, layer, layers, heads)


def is_downloaded(encoder: EncoderSpec) -> bool:
    if Path(encoder.source).is_absolute():
        return Path(encoder.source).is_dir()
    return any(_stored_file(encoder.source, name, encoder.revision or "main") for name in _WEIGHTS)


@contextmanager
def loading(checkpoint: Checkpoint) -> Iterator[None]:
    """A model that cannot be fetched or read is unavailable. The loaders raise many types."""
    try:
        yield
    except Exception as error:
        if is_disk_full(error):
            raise
        raise UnavailableError(f"{checkpoint.source} could not be loaded ({why(error)})") from error
    checkpoint.check_unchanged()


def _in_folder(folder: Path) -> tuple[Path, str]:
    if folder.is_file():
        raise InputError(
            f"{folder} is a file, and an encoder is a folder made by save_pretrained. "
            "For vectors of your own, use Vectors.from_array."
        )
    if any(folder.glob("adapter_config.json")) or any(folder.glob("adapter_model.*")):
        raise InputError(f"{folder}: {HOLDS_ADAPTER}. For the base model, move the adapter out.")
    if not (folder / "config.json").is_file():
        raise InputError(f"{folder}: no config.json here. Name a folder made by save_pretrained.")
    return folder / "config.json", _revision(folder)


def _revision(folder: Path) -> str:
    files = {path: path.stat() for path in folder.glob("*") if path.is_file()}
    return digest({path.name: _hash(path, x.st_size, x.st_ctime_ns) for path, x in files.items()})


@cache
def _hash(file: Path, _size: int, _changed: int) -> str:
    """A file is read again only once it has been written to."""
    return sha256(file)


def _layers_and_heads(config: Path) -> tuple[int, int]:
    """Of an encoder-decoder, those of its encoder."""
    try:
        written = json.loads(config.read_bytes())
        if all(name in written for name in _COUNTS):
            layers, heads = (int(written[name]) for name in _COUNTS)
        else:
            # It knows each architecture's own names for them, but takes seconds to import.
            from transformers import AutoConfig

            mapped = AutoConfig.from_pretrained(config.parent, trust_remote_code=False)
            layers, heads = (int(getattr(mapped, name)) for name in _COUNTS)
    except Exception as error:  # transformers validates a config with errors of many types
        raise InputError(
            f"{config}: gives no layer and head counts. "
            "Name a text encoder or decoder that transformers knows."
        ) from error
    return layers, heads


def _stored_file(source: str, name: str, revision: str) -> Path | None:
    try:
        path = hub.try_to_load_from_cache(source, name, revision=revision)
    except ValueError as error:
        raise InputError(f"encoder source {source!r}: not a hub id or a folder. Fix it.") from error
    return Path(path) if isinstance(path, str) else None


def _config_file(source: str, revision: str, offline: bool) -> Path:
    """The model's config.json, in a folder named after its commit.

    A branch may have moved, so the hub is asked about it unless `offline`.
    """
    stored = _stored_file(source, "config.json", revision)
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
    if config := _stored_file(source, "config.json", revision or "main"):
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
