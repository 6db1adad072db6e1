"""Sharing an encoder's work among threads: tokenize a block of lines, run the model, store it.

On the CPU each thread takes a block through all three steps. No batch then spans two blocks, so a
block's numbers depend neither on the number of threads nor on which other blocks were cached.

A block is far too small to fill a GPU. There one thread runs the model on many blocks at once,
while the others tokenize the next blocks and finish the last ones.
"""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from replication._compute import Array
from replication._compute.threads import thread_count, thread_map
from replication._terminal import track
from replication.encoders.model import Model
from replication.encoders.tokens import Tokens

if TYPE_CHECKING:
    from replication.encoders.engine import Engine

Block = TypeVar("Block")
Tokenized = list[Tokens | None]  # a block's lines; None for one that cannot be read
_BATCHES_IN_A_GROUP = 2  # more would save padding, but their results wait in memory
_TURN = threading.Lock()


@contextmanager
def turn_of(model: Model, threads: int | None = 1) -> Iterator[None]:
    """Wait until no other model runs, so that this one has the memory and torch's settings.

    Each product runs on `threads`, or with None on as many as the user has given torch.
    """
    from replication.encoders.engine import torch_settings

    with _TURN, torch_settings(model.tf32 and model.device == "cuda", threads):
        yield


def feed(
    engine: "Engine",
    blocks: Sequence[Block],
    read: Callable[[Block], Tokenized],
    forward: Callable[[list[Tokens]], list[Array]],
    finish: Callable[[Block, Tokenized, list[Array]], None],
    label: str,
) -> None:
    """Call `finish` with each block, its tokens, and what `forward` gave for its readable lines."""

    def run(group: list[tuple[Block, Tokenized]]) -> list[tuple[Block, Tokenized, list[Array]]]:
        found = iter(forward([line for _, lines in group for line in lines if line]))
        return [(block, x, list(islice(found, sum(map(bool, x))))) for block, x in group]

    if engine.device == "cpu":
        done = thread_map(lambda block: finish(*run([(block, read(block))])[0]), blocks)
    else:
        ahead = 2 * thread_count()
        tokenized = thread_map(lambda block: (block, read(block)), blocks, held=ahead)
        groups = _groups(tokenized, _BATCHES_IN_A_GROUP * engine.batcher.tokens)
        ready = (each for group in thread_map(run, groups, threads=1, held=2) for each in group)
        done = thread_map(lambda each: finish(*each), ready, held=ahead)
    for _ in track(done, label, len(blocks)):
        pass


def _groups(
    blocks: Iterable[tuple[Block, Tokenized]], size: int
) -> Iterator[list[tuple[Block, Tokenized]]]:
    """Runs of consecutive blocks, each with as many as fit in `size` tokens."""
    group: list[tuple[Block, Tokenized]] = []
    total = 0
    for block, lines in blocks:
        tokens = sum(len(line.ids) for line in lines if line)
        if group and total + tokens > size:
            yield group
            group, total = [], 0
        group.append((block, lines))
        total += tokens
    if group:
        yield group
