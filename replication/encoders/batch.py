"""Batches sized by tokens, halved when memory runs out."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import torch
from torch.nn.utils.rnn import pad_sequence

from replication.encoders.tokens import Tokens
from replication.errors import UnavailableError

Result = TypeVar("Result")


class Batch:
    def __init__(self, lines: Sequence[Tokens], pad_id: int, device: str) -> None:
        self.lengths = [len(line.ids) for line in lines]
        self.target_lengths = [len(line.target) for line in lines]
        ids = pad_sequence([torch.tensor(line.ids) for line in lines], True, pad_id)
        target = torch.zeros_like(ids, dtype=torch.bool)
        for row, line in enumerate(lines):
            target[row, line.target] = True
        self.ids, self.target = ids.to(device), target.to(device)
        self.mask = _prefix_mask(self.lengths).to(device)
        self.target_slots = _prefix_mask(self.target_lengths).to(device)


def _prefix_mask(lengths: list[int]) -> torch.Tensor:
    return torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]


class Batcher:
    def __init__(self, tokens: int, pad_id: int, device: str) -> None:
        self.tokens, self._pad_id, self._device = tokens, pad_id, device

    def run(
        self, lines: Sequence[Tokens], forward: Callable[[Batch], Sequence[Result]]
    ) -> Iterator[tuple[int, Result]]:
        """Each line's index and result, shortest lines first."""
        waiting = sorted(range(len(lines)), key=lambda at: len(lines[at].ids))
        while waiting:
            chosen = waiting[: self._count([len(lines[at].ids) for at in waiting])]
            try:
                results = forward(Batch([lines[at] for at in chosen], self._pad_id, self._device))
            except torch.OutOfMemoryError as error:
                if len(chosen) == 1:
                    raise UnavailableError(
                        "one line does not fit in the GPU's memory; use --device cpu"
                    ) from error
                self.tokens = sum(len(lines[at].ids) for at in chosen) // 2
                continue
            yield from zip(chosen, results, strict=True)
            waiting = waiting[len(chosen) :]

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
