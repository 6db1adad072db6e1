"""Tokenized lines as tensors: how they are padded, and how many of them go into one batch.

A batch is sized by its tokens, not its lines, and is halved when a GPU's memory runs out.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from replication._compute import Array
from replication.encoders.tokens import Tokens
from replication.errors import UnavailableError

Result = TypeVar("Result")
# Only torch's own allocator raises OutOfMemoryError. The driver and cuBLAS say it in these words.
_OUT_OF_MEMORY = ("out of memory", "ALLOC_FAILED")


class Packing:
    """Moves between packed rows, one for each token, and a padded (line, token, …) layout.

    The indices are worked out on the host, so a GPU is never made to wait for them.
    """

    def __init__(self, lengths: list[int], device: str) -> None:
        mask = _prefix_mask(lengths)
        self.mask = torch.as_tensor(mask, device=device)
        self._places = torch.as_tensor(np.flatnonzero(mask), device=device)
        self._rows = torch.as_tensor((mask.cumsum() - 1).clip(0), device=device)

    def pad(self, packed: Tensor) -> Tensor:
        """The padding repeats a line's last row, and must be masked."""
        return packed.index_select(0, self._rows).view(*self.mask.shape, *packed.shape[1:])

    def pack(self, padded: Tensor) -> Tensor:
        return padded.flatten(0, 1).index_select(0, self._places)


class Batch:
    """The tensors of several lines on one device, and where their targets' tokens are."""

    def __init__(self, lines: Sequence[Tokens], pad_id: int, device: str) -> None:
        self.lengths = [len(line.ids) for line in lines]
        self.target_lengths = [len(line.target) for line in lines]
        self.tokens = Packing(self.lengths, device)
        self.targets = Packing(self.target_lengths, device)
        self.ids = _padded([line.ids for line in lines], pad_id, device)
        self.languages = [line.language for line in lines]
        self.segments: dict[str, Tensor] = {}
        if lines[0].segments:
            self.segments["token_type_ids"] = _padded([x.segments for x in lines], 0, device)
        starts = np.cumsum([0, *self.lengths[:-1]])
        rows = [start + at for start, line in zip(starts, lines, strict=True) for at in line.target]
        self._target_rows = torch.as_tensor(np.array(rows, np.int64), device=device)

    def at_targets(self, packed: Tensor) -> Tensor:
        return packed.index_select(0, self._target_rows)


def _padded(rows: Sequence[Sequence[int]], padding: int, device: str) -> Tensor:
    mask = _prefix_mask(list(map(len, rows)))
    table = np.full(mask.shape, padding)
    table[mask] = [each for row in rows for each in row]
    return torch.as_tensor(table, device=device)


def _prefix_mask(lengths: list[int]) -> Array:
    return np.arange(max(lengths)) < np.array(lengths)[:, None]


class Batcher:
    """Cuts lines into batches of at most `tokens` tokens, or of one longer line."""

    def __init__(self, tokens: int, pad_id: int, device: str) -> None:
        self.tokens, self._pad_id, self._device = tokens, pad_id, device

    def run(
        self, lines: Sequence[Tokens], forward: Callable[[Batch], Sequence[Result]]
    ) -> Iterator[tuple[int, Result]]:
        """Each line's index and result, shortest lines first."""
        waiting = sorted(range(len(lines)), key=lambda at: len(lines[at].ids))
        while waiting:
            chosen = waiting[: self._count([len(lines[at].ids) for at in waiting])]
            results = self._attempt([lines[at] for at in chosen], forward)
            if results is not None:
                yield from zip(chosen, results, strict=True)
                waiting = waiting[len(chosen) :]

    def _attempt(
        self, lines: list[Tokens], forward: Callable[[Batch], Sequence[Result]]
    ) -> Sequence[Result] | None:
        """None if memory ran out. Later batches are then half this one's size."""
        try:
            return forward(Batch(lines, self._pad_id, self._device))
        except RuntimeError as error:
            if self._device == "cpu" or not _is_out_of_memory(error):
                raise
        # Only here, past the handler, has the traceback let go of the failed batch's tensors.
        torch.cuda.empty_cache()
        if len(lines) == 1:
            raise UnavailableError("one line does not fit in the GPU's memory; use --device cpu")
        self.tokens = sum(len(line.ids) for line in lines) // 2
        return None

    def _count(self, lengths: list[int]) -> int:
        """How many lines go next. Batches are made even, since a small last one runs slowly."""
        total = sum(lengths)
        share = total / -(-total // self.tokens)
        taken = 0
        for count, length in enumerate(lengths):
            if taken >= share or (count and taken + length > self.tokens):
                return count
            taken += length
        return len(lengths)


def _is_out_of_memory(error: RuntimeError) -> bool:
    return isinstance(error, torch.OutOfMemoryError) or any(x in str(error) for x in _OUT_OF_MEMORY)
