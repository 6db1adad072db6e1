"""Naming an encoder's weights, and choosing a device. The hub is mocked."""

import errno
import json
import shutil
from pathlib import Path

import huggingface_hub as hub
import pytest
import torch

from replication._storage.cache import Cache
from replication.encoders import checkpoints as module
from replication.encoders.checkpoints import choose_device, is_downloaded, loading, resolve
from replication.encoders.model import Model
from replication.encoders.settings import EncoderSpec
from replication.errors import InputError, UnavailableError

COMMIT = "a" * 40


def in_folder(folder, layer=8):
    return resolve("own", EncoderSpec(source=str(folder), layer=layer))


@pytest.fixture
def copy(checkpoints, tmp_path):
    return Path(shutil.copytree(checkpoints["mdeberta"].source, tmp_path / "copy"))


@pytest.fixture
def no_hub(monkeypatch, tmp_path):
    """An empty model cache, and a hub that cannot be reached. Gives what it was asked for."""
    asked = []

    def refuse(url, **_):
        asked.append(url)
        raise ConnectionError("no route\nand a long trace")

    monkeypatch.setattr(hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(hub, "get_hf_file_metadata", refuse)
    return asked


def test_a_folder_is_known_by_its_contents(checkpoints, copy):
    assert in_folder(copy).identity == checkpoints["mdeberta"].identity
    shutil.copy(Path(checkpoints["mmbert"].source) / "pytorch_model.bin", copy)
    assert in_folder(copy).identity != checkpoints["mdeberta"].identity


def test_a_layer_past_the_last_is_refused(copy):
    assert in_folder(copy, 12).layers == 12
    with pytest.raises(InputError, match="layer = 13, but it has 12"):
        in_folder(copy, 13)


@pytest.mark.parametrize("config", [None, "{", "{}", "[]"])
def test_a_folder_that_is_no_encoder_is_named(tmp_path, config):
    if config:
        (tmp_path / "config.json").write_text(config)
    with pytest.raises(InputError, match=str(tmp_path)):
        in_folder(tmp_path)


@pytest.mark.parametrize("damage", ["cut", "absent", "incomplete"])
def test_bad_weights_make_the_encoder_unavailable_and_not_random(copy, tmp_path, damage):
    weights = copy / "pytorch_model.bin"
    if damage == "cut":
        weights.write_bytes(weights.read_bytes()[:9999])
    elif damage == "absent":
        weights.unlink()
    else:
        torch.save(dict(list(torch.load(weights).items())[1:]), weights)
    with pytest.raises(UnavailableError, match="could not be loaded") as caught:
        Model("own", in_folder(copy), Cache(tmp_path), "cpu", False).load(8)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("name", ["mbert", "xlmr-base", "mdeberta", "mmbert"])
def test_a_folder_without_its_tokenizer_is_unavailable(checkpoints, tmp_path, name):
    without = shutil.ignore_patterns("tokenizer*", "spm.model")
    folder = shutil.copytree(checkpoints[name].source, tmp_path / "copy", ignore=without)
    with pytest.raises(UnavailableError, match="could not be loaded"):
        _ = Model("own", in_folder(folder), Cache(tmp_path), "cpu", False).tokenizer


def test_a_full_disk_is_not_blamed_on_the_model(checkpoints):
    with pytest.raises(OSError, match="full"), loading(checkpoints["mbert"]):
        raise OSError(errno.ENOSPC, "full")


def test_a_model_that_cannot_be_fetched_is_unavailable_after_one_question(no_hub):
    encoder = EncoderSpec(source="owner/model", layer=1)
    assert not is_downloaded(encoder)
    with pytest.raises(
        UnavailableError, match=r"^owner/model could not be downloaded \(no route\)$"
    ):
        resolve("own", encoder)
    assert len(no_hub) == 1


@pytest.mark.parametrize(("revision", "questions"), [(COMMIT, 0), (None, 1)])
def test_a_stored_model_needs_no_hub(no_hub, tmp_path, revision, questions):
    stored = tmp_path / "hub" / "models--owner--model"
    (snapshot := stored / "snapshots" / COMMIT).mkdir(parents=True)
    (stored / "refs").mkdir()
    (stored / "refs" / "main").write_text(COMMIT)
    shape = {"num_hidden_layers": 2, "num_attention_heads": 3}
    (snapshot / "config.json").write_text(json.dumps(shape))
    found = resolve("own", EncoderSpec(source="owner/model", layer=1, revision=revision))
    assert (found.hub_revision, found.layers, found.heads) == (COMMIT, 2, 3)
    assert len(no_hub) == questions


def test_a_source_that_is_no_hub_id_is_refused(no_hub):
    with pytest.raises(InputError, match="not a hub id or a folder"):
        resolve("own", EncoderSpec(source="my models/a/b", layer=1))


def test_cuda_without_a_gpu_is_an_error_and_auto_takes_the_cpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_device("auto") == "cpu"
    with pytest.raises(InputError, match=r"sees no GPU. Use --device cpu"):
        choose_device("cuda")


def test_a_gpu_is_used_when_there_is_one(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(module, "version", lambda _: "2.13.0+cu126")
    assert [choose_device(each) for each in ("auto", "cuda", "cpu")] == ["cuda", "cuda", "cpu"]
