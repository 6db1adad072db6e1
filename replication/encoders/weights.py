"""A transformers model on the CPU and in float32, with its trained weights or with random ones."""

import os
import threading
from typing import Any

import torch
import transformers

from replication.encoders.checkpoints import Checkpoint, stored_first

# Only eager attention returns its weights.
_OPTIONS = {"dtype": torch.float32, "attn_implementation": "eager", "trust_remote_code": False}
_GENERATOR = threading.Lock()


def load_model(checkpoint: Checkpoint, seed: int | None) -> Any:
    """With a `seed`, the weights are drawn from it. An encoder-decoder gives its encoder."""
    place = checkpoint.source, checkpoint.hub_revision
    if seed is None:
        model = stored_first(*place, _trained)
    else:
        model = _untrained(stored_first(*place, load_config), seed)
    if model.main_input_name != "input_ids":
        raise ValueError("it does not read text")
    if _has_a_decoder(model):
        model = model.get_encoder()
    model.config.use_cache = False  # a decoder would keep keys and values for a next token
    return model.eval().requires_grad_(False)


def load_config(source: str, revision: str | None) -> Any:
    return transformers.AutoConfig.from_pretrained(
        source, revision=revision, trust_remote_code=False
    )


def _trained(source: str, revision: str | None) -> Any:
    # Or loading a pytorch_model.bin asks the hub, in the background, for a converted copy.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    # Weights that the files lack, such as an unused pooler's, are drawn at random.
    with _GENERATOR, torch.random.fork_rng(devices=[]):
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
        if is_learnt and name.startswith(parts):
            raise ValueError(f"transformers would leave out its weights such as {name}")
    return model


def _has_a_decoder(model: Any) -> bool:
    """The config of an encoder that was saved without its decoder no longer says so."""
    return model.config.is_encoder_decoder or (
        hasattr(model, "encoder") and hasattr(model, "decoder")
    )


def _untrained(config: Any, seed: int) -> Any:
    """All layers are drawn, and on the CPU, so the weights depend on neither depth nor device."""
    with _GENERATOR, torch.random.fork_rng(devices=[]):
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
