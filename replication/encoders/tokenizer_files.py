"""A tokenizer as its makers saved it, or the reason that it cannot be had."""

import json
from pathlib import Path
from typing import Any

import transformers
from transformers.models.auto import modeling_auto

from replication.encoders.weights import load_config

_FEWEST_PIECES = 20
_TRIAL = "The RED café, Ёж и İyi ﬁn."
# These two can generate text, but read a line in both directions.
_DECODERS = (
    set(modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES)
    - set(modeling_auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES)
    - {"bert-generation", "xlnet"}
)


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
    return tokenizer, _start_token(tokenizer, load_config(source, revision))


def _is_misread(tokenizer: Any, source: str, revision: str | None) -> bool:
    """Where tokenizer_config.json is silent, transformers takes its own defaults for the class."""

    def file(name: str) -> Any:
        return transformers.utils.cached_file(
            source, name, revision=revision, _raise_exceptions_for_missing_entries=False
        )

    def cut(by: Any) -> Any:
        return by(_TRIAL, add_special_tokens=False).input_ids

    settings = file("tokenizer_config.json")
    if not settings and (saved := file("tokenizer.json")):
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
