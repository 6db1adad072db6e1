"""Tokenizing a line, and finding the target's pieces in it."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

Span = tuple[str, int, int]  # a text, and the target's first and past-the-last characters, if any
_BARE_SPACES = ("▁", "Ġ")
_FEWEST_PIECES = 20


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    pieces: list[str]  # without the special tokens
    target: list[int]  # positions in `ids`


class Tokenizer:
    def __init__(self, folder_or_id: str, revision: str | None) -> None:
        from transformers import AutoTokenizer  # slow to import, and a cached run needs none

        self._tokenizer: Any = AutoTokenizer.from_pretrained(
            folder_or_id, revision=revision, split_special_tokens=True, trust_remote_code=False
        )
        # Without its files, transformers builds a tokenizer to which every word is unknown.
        if self._tokenizer.vocab_size < _FEWEST_PIECES:
            raise ValueError("it lacks its tokenizer's files")
        self._special = set(self._tokenizer.all_special_ids) - {self._tokenizer.unk_token_id}
        self._lock = threading.Lock()  # setting the length limit changes the tokenizer

    def __call__(self, spans: Sequence[Span], max_tokens: int) -> list[Tokens | None]:
        """None for a line that cannot be read as it is written.

        Either its target is not wholly within `max_tokens`, or its text spells a special token
        that the tokenizer will not treat as text.
        """
        with self._lock:
            batch = self._tokenizer(
                [text for text, _, _ in spans], truncation=True, max_length=max_tokens
            )
        return [self._locate(*pair) for pair in zip(batch.encodings, spans, strict=True)]

    def _locate(self, encoding: Any, span: Span) -> Tokens | None:
        _, start, end = span
        ids, pieces, offsets = encoding.ids, encoding.tokens, encoding.offsets
        words = [at for at, added in enumerate(encoding.special_tokens_mask) if not added]
        # Overlap, not containment: some offsets include the leading space. A bare space piece
        # takes the next letter's offsets but is no part of the word.
        target = [
            at
            for at in words
            if offsets[at][0] < end and offsets[at][1] > start and pieces[at] not in _BARE_SPACES
        ]
        if start < end and (not target or offsets[target[-1]][1] < end):
            return None
        if any(ids[at] in self._special for at in words):
            return None
        return Tokens(ids, [pieces[at] for at in words], target)
