"""A model that cannot be read as its makers would read it is refused, with the cause."""

import json
import shutil

import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file
from support.encoders import LINES, marked

from replication._storage.cache import Cache
from replication.encoders.checkpoints import resolve
from replication.encoders.diagram_cache import HeadDiagrams
from replication.encoders.model import Model
from replication.encoders.settings import EncoderSpec, GraphSettings
from replication.encoders.vector_cache import CachedVectors
from replication.errors import InputError, ReplicationError

LAYER = "encoder.layer.0.attention.self"


def weights(change):
    def edit(folder):
        saved = load_file(folder / "model.safetensors")
        save_file(saved | change(saved), folder / "other")
        (folder / "other").replace(folder / "model.safetensors")

    return edit


def settings(file, **changes):
    def edit(folder):
        (folder / file).write_text(json.dumps(json.loads((folder / file).read_text()) | changes))

    return edit


def one_nan_row(saved):
    name = "embeddings.word_embeddings.weight"
    return {name: saved[name].index_fill(0, torch.tensor(2), torch.nan)}


def add_tokens(folder):
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    tokenizer.add_tokens(["wine.", "mauve"])
    tokenizer.save_pretrained(folder)


def tokenizer_config(text):
    def edit(folder):
        file = folder / "tokenizer_config.json"
        file.write_text(text) if text else file.unlink()

    return edit


def as_model(kind, **shape):
    def edit(folder):
        usual = {"hidden_size": 24, "num_hidden_layers": 2, "num_attention_heads": 2}
        config = transformers.AutoConfig.for_model(kind, vocab_size=600, **usual, **shape)
        transformers.AutoModel.from_config(config).save_pretrained(folder)

    return edit


def model_in(folder):
    checkpoint = resolve("own", EncoderSpec(source=str(folder)))
    return Model("own", checkpoint, Cache(folder.with_name("cache")), "cpu", False)


def vectors(model, lines=LINES, max_tokens=64):
    return CachedVectors(model, max_tokens, (1, "mean")).of("en", lines)[0]


@pytest.fixture
def copy(checkpoints, tmp_path):
    return lambda name: shutil.copytree(checkpoints[name].source, tmp_path / "my-model")


@pytest.mark.parametrize(
    ("name", "edit", "cause"),
    [
        ("mbert", weights(one_nan_row), "NaN"),
        (
            "mbert",
            weights(lambda _: {f"{LAYER}.distance_embedding.weight": torch.ones(9, 2)}),
            "distance_embedding",
        ),
        ("llama", weights(lambda _: {"layers.0.mlp.up_proj.bias": torch.ones(48)}), "up_proj.bias"),
        ("mbert", weights(lambda _: {f"{LAYER}.query.lora_A": torch.ones(2, 24)}), "lora_A"),
        ("llama", add_tokens, "602 .+ 600"),
        ("mbert", tokenizer_config(None), "tokenizer_config.json"),
        ("mbert", tokenizer_config('{"model_max_length": 512}'), "tokenizer_config.json"),
        ("xlm", settings("config.json", lang2id={"de": 0, "ru": 1}), "'en'"),
        ("gpt2", settings("tokenizer_config.json", bos_token=None, eos_token=None), "bos_token"),
        ("albert", as_model("xmod", default_language="en_XX"), "each language"),
    ],
)
def test_the_refusal_names_the_encoder_and_the_cause(copy, name, edit, cause):
    edit(folder := copy(name))
    model = model_in(folder)
    for read in (
        lambda: vectors(model),
        HeadDiagrams(model, GraphSettings(), [("en", LINES)]).load,
    ):
        with pytest.raises(ReplicationError, match=f"my-model.+{cause}"):
            read()


@pytest.mark.parametrize("has_base", [True, False])
@pytest.mark.parametrize(
    "file", ["adapter_config.json", "adapter_model.safetensors", "adapter_model.bin"]
)
def test_a_folder_with_an_adapter_is_refused_with_the_remedy(copy, file, has_base):
    folder = copy("mbert")
    (folder / file).write_text("{}")
    if not has_base:
        (folder / "config.json").unlink()
    with pytest.raises(InputError, match=r"my-model.+LoRA.+merge_and_unload"):
        model_in(folder)


@pytest.mark.parametrize("pad", [600, 50257, -1])
def test_a_pad_token_without_an_embedding_changes_nothing(copy, pad):
    plain = model_in(folder := copy("gpt2"))
    expected = vectors(plain), HeadDiagrams(plain, GraphSettings(), [("en", LINES)]).entropy()
    settings("config.json", pad_token_id=pad)(folder)
    if pad == 600:  # as after add_special_tokens, with no resize_token_embeddings
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        tokenizer.add_special_tokens({"pad_token": "[PAD]"})
        tokenizer.save_pretrained(folder)
    padded = model_in(folder)
    assert (vectors(padded) == expected[0]).all()
    assert (HeadDiagrams(padded, GraphSettings(), [("en", LINES)]).entropy() == expected[1]).all()


def test_task_heads_poolers_and_stored_masks_are_harmless(copy):
    expected = vectors(model_in(folder := copy("mbert")))
    extra = ["cls.predictions.decoder.weight", "pooler.other.weight", f"{LAYER}.masked_bias"]
    weights(lambda _: {name: torch.ones(2) for name in extra})(folder)
    assert (vectors(model_in(folder)) == expected).all()


@pytest.mark.parametrize(("name", "limit"), [("gpt2", 80), ("roberta", 62)])
def test_a_line_is_read_up_to_the_models_last_position(model_of, name, limit):
    lines = [marked("The |blue| door" + " and the old house" * 30)]
    assert vectors(model_of(name), lines, limit).any()
    with pytest.raises(ReplicationError, match=f"at most {limit} tokens"):
        vectors(model_of(name), lines, limit + 1)


def test_new_weights_in_the_folder_are_never_cached_as_the_old_ones(copy, checkpoints):
    before = model_in(folder := copy("mbert"))
    weights(lambda saved: {name: 2 * each for name, each in saved.items()})(folder)
    with pytest.raises(ReplicationError, match="changed"):
        vectors(before)
    new = vectors(model_in(folder))
    shutil.copy(f"{checkpoints['mbert'].source}/model.safetensors", folder)
    assert abs(vectors(before) - new).max() > 0.1
