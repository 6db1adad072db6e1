"""Which exact weights an encoder's name stands for, found without loading them."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import huggingface_hub as hub

from replication._storage.cache import digest
from replication._storage.files import sha256
from replication.encoders.settings import Device, EncoderSpec
from replication.errors import InputError, UnavailableError, is_disk_full

_COMMIT = re.compile(r"[0-9a-f]{40}")
_WEIGHTS = ("model.safetensors", "pytorch_model.bin", "model.safetensors.index.json")


@dataclass(frozen=True)
class Checkpoint:
    source: str
    revision: str  # a hub commit, or the hash of a folder's files
    usual_layer: int
    layers: int
    heads: int

    @property
    def hub_revision(self) -> str | None:
        return None if Path(self.source).is_absolute() else self.revision

    @property
    def identity(self) -> list[object]:
        return [self.revision, self.usual_layer, version("torch"), version("transformers")]


def resolve(name: str, encoder: EncoderSpec) -> Checkpoint:
    if Path(encoder.source).is_absolute():
        config, revision = _in_folder(Path(encoder.source))
    else:
        config = _on_hub(encoder.source, encoder.revision or "main")
        revision = config.parent.name
    try:
        shape = json.loads(config.read_bytes())
        layers = shape.get("num_hidden_layers") or shape["n_layers"]
        heads = shape.get("num_attention_heads") or shape["n_heads"]
    except (ValueError, KeyError, AttributeError) as error:
        raise InputError(f"{config}: gives no layer and head counts. Name an encoder.") from error
    layer = round(2 * layers / 3) if encoder.layer is None else encoder.layer
    if layer > layers:
        raise InputError(
            f"encoder {name!r}: layer = {encoder.layer}, but it has {layers}. Lower it."
        )
    return Checkpoint(encoder.source, revision, layer, layers, heads)


def is_downloaded(encoder: EncoderSpec) -> bool:
    if Path(encoder.source).is_absolute():
        return Path(encoder.source).is_dir()
    return any(_stored(encoder.source, name, encoder.revision or "main") for name in _WEIGHTS)


def choose_device(device: Device) -> str:
    if device == "cpu" or (device == "auto" and version("torch").endswith("+cpu")):
        return "cpu"
    import torch

    if torch.cuda.is_available():
        return "cuda"
    if device == "cuda":
        raise InputError(
            f"--device cuda: torch {torch.__version__} sees no GPU. Use --device cpu, or check "
            "the driver and, in a container, --gpus all."
        )
    return "cpu"


@contextmanager
def loading(checkpoint: Checkpoint) -> Iterator[None]:
    """A model that cannot be fetched or read is unavailable. The loaders raise many types."""
    try:
        yield
    except Exception as error:
        if is_disk_full(error):
            raise
        raise UnavailableError(
            f"{checkpoint.source} could not be loaded ({_why(error)})"
        ) from error


def _in_folder(folder: Path) -> tuple[Path, str]:
    if not (folder / "config.json").is_file():
        raise InputError(f"{folder}: no config.json here. Name a folder made by save_pretrained.")
    files = {path.name: sha256(path) for path in folder.iterdir() if path.is_file()}
    return folder / "config.json", digest(files)


def _on_hub(source: str, revision: str) -> Path:
    stored = _stored(source, "config.json", revision)
    if stored and _COMMIT.fullmatch(revision):
        return stored
    try:
        # One quick question first: the download itself would retry a dead network for minutes.
        url = hub.hf_hub_url(source, "config.json", revision=revision)
        hub.get_hf_file_metadata(url, timeout=10)
        return Path(hub.hf_hub_download(source, "config.json", revision=revision))
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        if is_disk_full(error):
            raise
        if stored:
            return stored
        raise UnavailableError(f"{source} could not be downloaded ({_why(error)})") from error


def _stored(source: str, name: str, revision: str) -> Path | None:
    try:
        path = hub.try_to_load_from_cache(source, name, revision=revision)
    except ValueError as error:
        raise InputError(f"encoder source {source!r}: not a hub id or a folder. Fix it.") from error
    return Path(path) if isinstance(path, str) else None


def _why(error: Exception) -> str:
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return f"HTTP {status}"
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:160]
