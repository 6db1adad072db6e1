"""Tokenizing a line, and finding the target's pieces in it."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from replication.encoders.hub import stored_first

Span = tuple[str, int, int]  # a text, and the target's first and past-the-last characters, if any
_BARE_SPACES = ("▁", "Ġ")
_FEWEST_PIECES = 20


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    pieces: list[str]  # without the special tokens that the tokenizer added
    target: list[int]  # positions in `ids`
    written: list[int]  # the positions of `pieces` in `ids`
    words: int  # as the tokenizer cut the text, before it cut words into pieces
    language: str = ""


class Tokenizer:
    def __init__(self, folder_or_id: str, revision: str | None) -> None:
        self._tokenizer = stored_first(folder_or_id, revision, _load)
        self._unknown = self._tokenizer.unk_token_id
        self._special = set(self._tokenizer.all_special_ids) - {self._unknown}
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
        with self._lock:
            batch = self._tokenizer(
                [text for text, _, _ in spans], truncation=True, max_length=max_tokens
            )
        return [self._locate(*pair, language) for pair in zip(batch.encodings, spans, strict=True)]

    def vocabulary(self) -> list[str]:
        """Its ordinary pieces, sorted: no special ones, and none added in fine-tuning."""
        backend = self._tokenizer.backend_tokenizer
        pieces = backend.get_vocab(with_added_tokens=False)
        return sorted(set(pieces) - set(self._tokenizer.all_special_tokens))

    def _locate(self, encoding: Any, span: Span, language: str) -> Tokens | None:
        _, start, end = span
        ids, pieces, offsets = encoding.ids, encoding.tokens, encoding.offsets
        written = [at for at, added in enumerate(encoding.special_tokens_mask) if not added]
        # Overlap, not containment: some offsets include the leading space. A bare space piece
        # takes the next letter's offsets but is no part of the word.
        target = [
            at
            for at in written
            if offsets[at][0] < end and offsets[at][1] > start and pieces[at] not in _BARE_SPACES
        ]
        if start < end and (not target or offsets[target[-1]][1] < end):
            return None
        if any(ids[at] == self._unknown for at in target):
            return None
        if not written or any(ids[at] in self._special for at in written):
            return None
        words = len(set(encoding.word_ids) - {None})
        return Tokens(ids, [pieces[at] for at in written], target, written, words, language)


def _load(source: str, revision: str | None) -> Any:
    from transformers import AutoTokenizer  # slow to import, and a cached run needs none

    tokenizer = AutoTokenizer.from_pretrained(
        source,
        revision=revision,
        split_special_tokens=True,
        truncation_side="right",
        trust_remote_code=False,
    )
    # Without its files, transformers builds a tokenizer to which every word is unknown.
    if tokenizer.vocab_size < _FEWEST_PIECES:
        raise ValueError("it lacks its tokenizer's files")
    if not tokenizer.is_fast:
        raise ValueError("its tokenizer does not tell which characters a token covers")
    return tokenizer
