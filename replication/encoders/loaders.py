"""Loading a model or its tokenizer with transformers, and refusing one that would be misread.

A model comes on the CPU and in float32, with its trained weights or with seeded random ones.
"""

import json
import os
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers.models.auto import modeling_auto

from replication.encoders.checkpoints import HOLDS_ADAPTER, Checkpoint, stored_first

# Only eager attention returns its weights.
_OPTIONS = {"dtype": torch.float32, "attn_implementation": "eager", "trust_remote_code": False}
_FEWEST_PIECES = 20
_TRIAL = "The RED café, Ёж и İyi ﬁn."
# These two can generate text, but read a line in both directions.
_DECODERS = (
    set(modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES)
    - set(modeling_auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES)
    - {"bert-generation", "xlnet"}
)


def load_model(checkpoint: Checkpoint, seed: int | None) -> Any:
    """With a `seed`, the weights are drawn from it. An encoder-decoder gives its encoder.

    torch has one random generator for all threads, so this is called within `Model.turn`.
    """
    place = checkpoint.source, checkpoint.hub_revision
    # A trained model draws too: the weights that its files lack, such as an unused pooler's.
    with torch.random.fork_rng(devices=[]):
        if seed is None:
            model = stored_first(*place, _trained)
        else:
            model = _untrained(stored_first(*place, _config), seed)
    if model.main_input_name != "input_ids":
        raise ValueError("it does not read text")
    if _has_a_decoder(model):
        model = model.get_encoder()
    model.config.use_cache = False  # a decoder would keep keys and values for a next token
    return model.eval().requires_grad_(False)


def _config(source: str, revision: str | None) -> Any:
    return transformers.AutoConfig.from_pretrained(
        source, revision=revision, trust_remote_code=False
    )


def _file(source: str, revision: str | None, name: str) -> str | None:
    """The path of a file that the model may lack."""
    path: str | None = transformers.utils.cached_file(
        source, name, revision=revision, _raise_exceptions_for_missing_entries=False
    )
    return path


def _trained(source: str, revision: str | None) -> Any:
    if _file(source, revision, "adapter_config.json"):
        raise ValueError(HOLDS_ADAPTER)
    # Or loading a pytorch_model.bin asks the hub, in the background, for a converted copy.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    model, report = transformers.AutoModel.from_pretrained(
        source, revision=revision, output_loading_info=True, **_OPTIONS
    )
    unused = ("pooler", "decoder") if _has_a_decoder(model) else ("pooler",)
    if absent := sorted(key for key in report["missing_keys"] if not key.startswith(unused)):
        raise ValueError(f"it lacks weights such as {absent[0]}")
    # A task head lies outside the model's own parts. Old files also hold masks and other tables.
    parts = tuple(f"{name}." for name, _ in model.named_children() if name not in unused)
    weights = dict(model.named_parameters())
    for key in sorted(report["unexpected_keys"]):
        name = key.removeprefix(f"{model.base_model_prefix}.")
        is_learnt = name.endswith(".weight") or name.removesuffix("bias") + "weight" in weights
        if (is_learnt or ".lora_" in name) and name.startswith(parts):
            raise ValueError(f"transformers would leave out its weights such as {name}")
    return model


def _has_a_decoder(model: Any) -> bool:
    """The config of an encoder that was saved without its decoder no longer says so."""
    return model.config.is_encoder_decoder or (
        hasattr(model, "encoder") and hasattr(model, "decoder")
    )


def _untrained(config: Any, seed: int) -> Any:
    """All layers are drawn, and on the CPU, so the weights depend on neither depth nor device."""
    torch.default_generator.manual_seed(seed)
    # Built without storage first, or torch would draw every weight before transformers does.
    with torch.device("meta"):
        model = transformers.AutoModel.from_config(config, **_OPTIONS)
    model.to_empty(device="cpu").requires_grad_(False)
    for tensor in _reals(model):
        tensor.fill_(torch.nan)
    model.init_weights()
    if any(tensor.sum().isnan() for tensor in _reals(model)):
        # This architecture sets some of its weights only as it is built.
        return transformers.AutoModel.from_config(config, **_OPTIONS)
    return model


def _reals(model: Any) -> list[torch.Tensor]:
    return [each for each in (*model.parameters(), *model.buffers()) if each.is_floating_point()]


def load_tokenizer(source: str, revision: str | None) -> tuple[Any, list[int]]:
    """The tokenizer, and the start token that a line needs in front of what it gives, if any."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(
        source,
        revision=revision,
        split_special_tokens=True,
        truncation_side="right",
        trust_remote_code=False,
    )
    # Without its files, transformers builds a tokenizer to which every word is unknown.
    if len(tokenizer) - len(tokenizer.added_tokens_decoder) < _FEWEST_PIECES:
        raise ValueError("it lacks its tokenizer's files")
    if not tokenizer.is_fast:
        raise ValueError("its tokenizer does not tell which characters a token covers")
    if hasattr(tokenizer, "src_lang"):
        raise ValueError("its tokenizer marks each line's language, which is not supported")
    if getattr(tokenizer.backend_tokenizer.model, "dropout", None):  # meant for training alone
        tokenizer.backend_tokenizer.model.dropout = None
    if _is_misread(tokenizer, source, revision):
        raise ValueError(
            "transformers would not cut text as its files say; "
            "add the tokenizer_config.json that save_pretrained writes"
        )
    return tokenizer, _start_token(tokenizer, _config(source, revision))


def _is_misread(tokenizer: Any, source: str, revision: str | None) -> bool:
    """Where tokenizer_config.json is silent, transformers takes its own defaults for the class."""

    def cut(by: Any) -> Any:
        return by(_TRIAL, add_special_tokens=False).input_ids

    settings = _file(source, revision, "tokenizer_config.json")
    if not settings and (saved := _file(source, revision, "tokenizer.json")):
        return bool(cut(tokenizer) != cut(transformers.TokenizersBackend(tokenizer_file=saved)))
    if settings and "do_lower_case" in json.loads(Path(settings).read_bytes()):
        return False
    is_cased = tokenizer.backend_tokenizer.token_to_id("A") is not None
    return is_cased and bool(getattr(tokenizer, "do_lower_case", False))


def _start_token(tokenizer: Any, config: Any) -> list[int]:
    """A decoder's first position has an outsize state, whatever its word, so none may be there."""
    is_decoder = config.model_type in _DECODERS or getattr(config, "is_decoder", False)
    if config.is_encoder_decoder or not is_decoder:
        return []
    if tokenizer("a").encodings[0].special_tokens_mask[0]:
        return []
    known = [each for each in (tokenizer.bos_token_id, tokenizer.eos_token_id) if each is not None]
    if not known:
        raise ValueError("it is a decoder, and its tokenizer has no bos_token or eos_token")
    return known[:1]
