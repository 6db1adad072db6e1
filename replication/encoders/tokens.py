"""Tokenizing a line, and finding the target's pieces in it."""

import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import transformers
from transformers.models.auto import modeling_auto

from replication.encoders.checkpoints import stored_first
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


Span = tuple[str, int, int]  # a text, and the target's first and past-the-last characters, if any
_BARE_SPACES = ("▁", "Ġ")


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    pieces: list[str]  # without the special tokens that were added
    target: list[int]  # positions in `ids`
    written: list[int]  # the positions of `pieces` in `ids`
    words: int  # as the tokenizer cut the text, before it cut words into pieces
    language: str = ""
    segments: Sequence[int] = ()  # each token's type, if the model is given them


class Tokenizer:
    def __init__(self, folder_or_id: str, revision: str | None) -> None:

        self._tokenizer, self._start = stored_first(folder_or_id, revision, load_tokenizer)
        self._unknown = self._tokenizer.unk_token_id
        self._special = set(self._tokenizer.all_special_ids) - {self._unknown}
        example = self._tokenizer("a")
        self._has_segments = any(example.get("token_type_ids", ()))
        never_given = self._special - {*self._start, *example.input_ids}
        self.size = len(self._tokenizer)
        self.last_id = next(at for at in reversed(range(self.size)) if at not in never_given)
        self._lock = threading.Lock()  # setting the length limit changes the tokenizer

    def __call__(
        self, spans: Sequence[Span], max_tokens: int, language: str = ""
    ) -> list[Tokens | None]:
        """None for a line that cannot be read as it is written.

        Its target is not wholly within `max_tokens` or is read as the unknown token, or its text
        gives no token or spells a special one that the tokenizer will not treat as text.
        """
        if not spans:
            return []
        texts, room = [text for text, _, _ in spans], max_tokens - len(self._start)
        with self._lock:
            kept = self._tokenizer(texts, truncation=True, max_length=room).encodings
        return [self._locate(*pair, language) for pair in zip(kept, spans, strict=True)]

    def vocabulary(self) -> list[str]:
        """Its ordinary pieces, sorted: no special ones, and none added in fine-tuning."""
        backend = self._tokenizer.backend_tokenizer
        pieces = backend.get_vocab(with_added_tokens=False)
        return sorted(set(pieces) - set(self._tokenizer.all_special_tokens))

    def _locate(self, encoding: Any, span: Span, language: str) -> Tokens | None:
        _, start, end = span
        ids, pieces, target = encoding.ids, encoding.tokens, _covering(encoding, start, end)
        written = [at for at, added in enumerate(encoding.special_tokens_mask) if not added]
        if start < end and (not target or encoding.offsets[target[-1]][1] < end):
            return None
        # The bytes of one letter all have its offsets, so the cut may have fallen among them.
        if any(_covering(rest, start, end) for rest in encoding.overflowing[:1]):
            return None
        if any(ids[at] == self._unknown for at in target):
            return None
        if not written or any(ids[at] in self._special for at in written):
            return None
        shift = len(self._start)
        return Tokens(
            ids=self._start + ids,
            pieces=[pieces[at] for at in written],
            target=[at + shift for at in target],
            written=[at + shift for at in written],
            words=len(set(encoding.word_ids) - {None}),
            language=language,
            segments=[0] * shift + encoding.type_ids if self._has_segments else (),
        )


def _covering(encoding: Any, start: int, end: int) -> list[int]:
    """Overlap, not containment: some offsets include the leading space.

    A bare space piece takes the next letter's offsets but is no part of the word.
    """
    tokens = zip(encoding.offsets, encoding.tokens, encoding.special_tokens_mask, strict=True)
    return [
        at
        for at, ((first, last), piece, added) in enumerate(tokens)
        if first < end and last > start and not added and piece not in _BARE_SPACES
    ]
