"""Tokenized lines as tensors: how they are padded, and how many of them go into one batch.

A batch is sized by its tokens, not its lines, and is halved when a GPU's memory runs out.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from replication._compute import Array
from replication.encoders.tokens import Tokenized, Tokens
from replication.errors import UnavailableError

Forward = Callable[["Batch"], Sequence[Array]]  # a result for each line
# Only torch's own allocator raises OutOfMemoryError. The driver and cuBLAS say it in these words.
_OUT_OF_MEMORY = ("out of memory", "ALLOC_FAILED")


class Packing:
    """Moves between packed rows, one for each token, and a padded (line, token, …) layout.

    The indices are worked out on the host, so a GPU is never made to wait for them.
    """

    def __init__(self, lengths: list[int], device: str) -> None:
        mask = np.arange(max(lengths)) < np.array(lengths)[:, None]
        self.mask = torch.as_tensor(mask, device=device)
        self._places = torch.as_tensor(np.flatnonzero(mask), device=device)
        self._rows = torch.as_tensor((mask.cumsum() - 1).clip(0), device=device)

    def pad(self, packed: Tensor) -> Tensor:
        """The padding repeats a line's last row, and must be masked."""
        return packed.index_select(0, self._rows).view(*self.mask.shape, *packed.shape[1:])

    def pack(self, padded: Tensor) -> Tensor:
        return padded.flatten(0, 1).index_select(0, self._places)


class Batch:
    """The tensors of several lines on one device, and where their targets' tokens are.

    Padding is masked, so any token serves as padding, and a model needs no pad token.
    """

    def __init__(self, lines: Sequence[Tokens], device: str) -> None:
        self.lengths = [len(line.ids) for line in lines]
        self.target_lengths = [len(line.target) for line in lines]
        self.tokens = Packing(self.lengths, device)
        self.targets = Packing(self.target_lengths, device)
        self.ids = self._padded([line.ids for line in lines], device)
        self.languages = [line.language for line in lines]
        self.segments: dict[str, Tensor] = {}
        if lines[0].segments:
            self.segments["token_type_ids"] = self._padded([x.segments for x in lines], device)
        starts = np.cumsum([0, *self.lengths[:-1]])
        rows = [start + at for start, line in zip(starts, lines, strict=True) for at in line.target]
        self._target_rows = torch.as_tensor(np.array(rows, np.int64), device=device)

    def at_targets(self, packed: Tensor) -> Tensor:
        return packed.index_select(0, self._target_rows)

    def _padded(self, rows: list[Sequence[int]], device: str) -> Tensor:
        return self.tokens.pad(torch.as_tensor(np.concatenate(rows), device=device))


class Batcher:
    """Cuts lines into batches of at most `tokens` tokens, or of one longer line."""

    def __init__(self, tokens: int, device: str) -> None:
        self.tokens, self._device = tokens, device

    def run(self, lines: Tokenized, forward: Forward) -> Iterator[tuple[int, Array]]:
        """Each readable line's index and result, shortest lines first."""
        readable = {at: line for at, line in enumerate(lines) if line}
        waiting = sorted(readable, key=lambda at: len(readable[at].ids))
        while waiting:
            chosen = waiting[: self._count([len(readable[at].ids) for at in waiting])]
            results = self._attempt([readable[at] for at in chosen], forward)
            if results is not None:
                yield from zip(chosen, results, strict=True)
                waiting = waiting[len(chosen) :]

    def _attempt(self, lines: list[Tokens], forward: Forward) -> Sequence[Array] | None:
        """None if memory ran out. Later batches are then half this one's size."""
        try:
            return forward(Batch(lines, self._device))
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
        ends = np.cumsum(lengths)
        share = ends[-1] / np.ceil(ends[-1] / self.tokens)
        enough, fitting = (ends < share).sum() + 1, (ends <= self.tokens).sum()
        return int(max(min(enough, fitting), 1))


def _is_out_of_memory(error: RuntimeError) -> bool:
    return isinstance(error, torch.OutOfMemoryError) or any(x in str(error) for x in _OUT_OF_MEMORY)
