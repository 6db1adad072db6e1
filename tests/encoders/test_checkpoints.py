"""Naming an encoder's weights. The hub is mocked."""

import errno
import os
import shutil
import socket
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx
import huggingface_hub as hub
import pytest
import torch

from replication._storage import PACKAGE
from replication._storage.cache import Cache
from replication.encoders import checkpoints as module
from replication.encoders.checkpoints import is_downloaded, loading, resolve
from replication.encoders.model import Model
from replication.encoders.settings import EncoderSpec
from replication.errors import InputError, UnavailableError

COMMIT = "a" * 40


def in_folder(folder, layer=2):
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
    assert in_folder(copy, 8).identity == checkpoints["mdeberta"].identity
    shutil.copy(Path(checkpoints["mmbert"].source) / "pytorch_model.bin", copy)
    assert in_folder(copy, 8).identity != checkpoints["mdeberta"].identity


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


@pytest.mark.parametrize("name", ["mbert", "xlmr-base", "mdeberta", "mmbert", "t5"])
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


@pytest.fixture
def snapshot(no_hub, checkpoints, tmp_path):
    """The tiny mBERT, stored as the hub's owner/model."""
    stored = tmp_path / "hub" / "models--owner--model"
    (stored / "refs").mkdir(parents=True)
    (stored / "refs" / "main").write_text(COMMIT)
    return shutil.copytree(checkpoints["mbert"].source, stored / "snapshots" / COMMIT)


@pytest.mark.parametrize(
    ("revision", "offline", "questions"), [(COMMIT, False, 0), (None, False, 1), (None, True, 0)]
)
def test_a_stored_model_needs_no_hub(
    no_hub, snapshot, tmp_path, monkeypatch, revision, offline, questions
):
    monkeypatch.setattr(httpx.Client, "send", lambda _, request, **__: no_hub.append(request))
    found = resolve("own", EncoderSpec(source="owner/model", revision=revision), offline)
    assert (found.hub_revision, found.layers, found.heads) == (COMMIT, 12, 12)
    model = Model("own", found, Cache(tmp_path), "cpu", False)
    tokens = model.tokenizer([("the red", 4, 7)], 64)
    for each in (model, replace(model, seed=0)):
        assert each.load(1).vectors(tokens, [(1, "mean")])[0].shape == (1, 24)
    assert len(no_hub) == questions


def test_a_hub_model_with_an_adapter_is_refused(snapshot, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "_reach", lambda *_: None)
    monkeypatch.setattr(hub.constants, "HF_HUB_OFFLINE", True)
    (snapshot / "adapter_config.json").write_text("{}")
    found = resolve("own", EncoderSpec(source="owner/model", revision=COMMIT))
    with pytest.raises(UnavailableError, match=r"owner/model.+LoRA.+into a new folder\)$"):
        Model("own", found, Cache(tmp_path), "cpu", False).load(1)


def test_weights_that_are_not_stored_cost_one_question(no_hub, snapshot, tmp_path):
    (snapshot / "model.safetensors").unlink()
    found = resolve("own", EncoderSpec(source="owner/model", revision=COMMIT))
    with pytest.raises(UnavailableError, match="no route"):
        Model("own", found, Cache(tmp_path), "cpu", False).load(1)
    assert len(no_hub) == 1


def test_offline_refuses_what_a_run_would_and_asks_nothing(no_hub, snapshot):
    with pytest.raises(InputError, match="layer = 13, but it has 12"):
        resolve("own", EncoderSpec(source="owner/model", layer=13), offline=True)
    with pytest.raises(UnavailableError, match="owner/other has not been downloaded"):
        resolve("own", EncoderSpec(source="owner/other"), offline=True)
    assert not no_hub


@pytest.mark.parametrize(
    ("variable", "value"),
    [("ALL_PROXY", "socks5://{}"), ("all_proxy", "socks://{}"), ("NO_PROXY", "::1/128")],
)
def test_a_proxy_setting_that_breaks_the_client_is_named_and_spares_a_stored_model(
    snapshot, monkeypatch, variable, value
):
    with socket.socket() as closed:  # bound but not listening, so it refuses every connection
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv(variable, value.format(address))
        monkeypatch.setattr(hub, "hf_hub_url", lambda *_, **__: f"http://{address}/config.json")
        monkeypatch.setattr(hub, "get_hf_file_metadata", hub.file_download.get_hf_file_metadata)
        hub.close_session()  # the client reads the variables when it is made
        try:
            with pytest.raises(UnavailableError, match=rf"downloaded \(.+; check {variable}\)$"):
                resolve("own", EncoderSpec(source="owner/other"))
            assert resolve("own", EncoderSpec(source="owner/model")).revision == COMMIT
        finally:
            hub.close_session()


@pytest.fixture
def answers(monkeypatch, tmp_path):
    """A hub on loopback that gives these statuses first, and then a config.json."""
    statuses, body = [], b'{"num_hidden_layers": 3, "num_attention_heads": 2}'
    headers = {"X-Repo-Commit": COMMIT, "ETag": "e", "Retry-After": 0, "Content-Length": len(body)}

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response_only(statuses.pop(0) if statuses else 200)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        url = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", url)
        monkeypatch.setattr(hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield statuses
        server.shutdown()


@pytest.mark.parametrize("statuses", [[429], [503, 503]])
def test_a_busy_hub_is_waited_for(answers, statuses):
    answers += statuses
    assert resolve("own", EncoderSpec(source="owner/model")).layers == 3


def test_a_gated_model_names_the_token(answers):
    answers.append(401)
    with pytest.raises(UnavailableError, match="HF_TOKEN"):
        resolve("own", EncoderSpec(source="owner/model"))


def test_a_source_that_is_no_hub_id_is_refused(no_hub):
    with pytest.raises(InputError, match="not a hub id or a folder"):
        resolve("own", EncoderSpec(source="my models/a/b", layer=1))


@pytest.mark.parametrize("library", ["tokenizers", "torch", "transformers"])
def test_a_librarys_upgrade_changes_the_identity(checkpoints, monkeypatch, library):
    before, real = checkpoints["mbert"].identity, module.version
    monkeypatch.setattr(module, "versions", module.versions.__wrapped__)
    assert checkpoints["mbert"].identity == before
    monkeypatch.setattr(module, "version", lambda name: "99" if name == library else real(name))
    assert checkpoints["mbert"].identity != before


def test_a_cached_run_imports_neither_torch_nor_transformers(checkpoints):
    script = f"""
import sys
from replication.encoders import diagram_cache
from replication.encoders import vector_cache
from replication.encoders import checkpoints, model, settings
checkpoints.resolve("own", settings.EncoderSpec(source={checkpoints["mbert"].source!r})).identity
assert not {{"torch", "transformers"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=PACKAGE.parent)
