"""Tokenizing lines, and finding which subword pieces spell each line's target word."""

import math
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from replication.encoders.checkpoints import stored_first
from replication.errors import InputError

Span = tuple[str, int, int]  # a text, and the target's first and past-the-last characters, if any
COUNTS = ["tokens", "fertility", "continuations", "target_pieces"]
_BARE_SPACES = ("▁", "Ġ")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_NO_LIMIT = 2**30


@dataclass(frozen=True)
class Tokens:
    """One tokenized line."""

    ids: list[int]
    pieces: list[str]  # without the special tokens that were added
    target: list[int]  # positions in `ids`
    written: list[int]  # the positions of `pieces` in `ids`
    words: int  # as the tokenizer cut the text, before it cut words into pieces
    language: str = ""
    segments: Sequence[int] = ()  # each token's type, if the model is given them


Tokenized = Sequence[Tokens | None]  # None for a line that cannot be read


def tokenization(tokens: Tokens | None) -> list[float]:
    """A line's `COUNTS`, as `Encoder.tokenization` defines them. NaN if it cannot be read."""
    if tokens is None:
        return [math.nan] * len(COUNTS)
    pieces, words = len(tokens.pieces), tokens.words
    return [len(tokens.ids), pieces / words, 1 - words / pieces, len(tokens.target)]


class Tokenizer:
    """A model's tokenizer. It puts a start token first if a decoder would have none."""

    def __init__(self, folder_or_id: str, revision: str | None) -> None:
        from replication.encoders.loaders import load_tokenizer  # imports torch

        self._tokenizer, self._start = stored_first(folder_or_id, revision, load_tokenizer)
        self._unknown = self._tokenizer.unk_token_id
        self._special = set(self._tokenizer.all_special_ids) - {self._unknown}
        example = self._tokenizer("a")
        self._has_segments = any(example.get("token_type_ids", ()))
        never_given = self._special - {*self._start, *example.input_ids}
        self.size = len(self._tokenizer)
        self.last_id = next(at for at in reversed(range(self.size)) if at not in never_given)
        self._lock = threading.Lock()  # setting the length limit changes the tokenizer

    def __call__(self, spans: Sequence[Span], max_tokens: int, language: str = "") -> Tokenized:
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

    def sentence(self, text: str, max_tokens: int, language: str) -> tuple[Tokens, list[str]]:
        """A whole sentence with no target, and all its tokens as the tokenizer spells them."""
        is_text = isinstance(text, str) and text.strip() and not _SURROGATE.search(text)
        line = self([(text, 0, 0)], _NO_LIMIT, language)[0] if is_text else None
        if line is None:
            raise InputError(
                f"sentence is {text!r}; give a string of valid Unicode with at least one word, "
                "and with none of the tokenizer's special tokens."
            )
        if len(line.ids) > max_tokens:
            raise InputError(
                f"sentence has {len(line.ids):,} tokens, and max_tokens is {max_tokens}; "
                "shorten it, or raise max_tokens, which may be 4 to 512."
            )
        return line, self._tokenizer.convert_ids_to_tokens(line.ids)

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
