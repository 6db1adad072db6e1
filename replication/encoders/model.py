"""`Model`: all that decides an encoder's results, and the running of it over blocks of lines.

Making one loads nothing. Its tokenizer and weights are loaded when the cache lacks a result.

A *block* is some lines of one word, which are tokenized, run and stored together. On the CPU each
thread takes a block through all three steps. No batch then spans two blocks, so a block's numbers
depend neither on the number of threads nor on which other blocks were cached.

A block is far too small to fill a GPU. There one thread runs the model on many blocks at once,
while the others tokenize the next blocks and finish the last ones.
"""

import gc
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from replication._compute.threads import thread_count, thread_map
from replication._storage.cache import Cache, digest
from replication._terminal import track
from replication.encoders.checkpoints import Checkpoint, loading
from replication.encoders.settings import Precision
from replication.encoders.tokens import Span, Tokenized, Tokenizer
from replication.errors import InputError

if TYPE_CHECKING:
    from replication.encoders.engine import Engine

Block = tuple[str, Sequence[Span]]  # a language, and one word's lines or some of them
_Group = list[tuple[Block, Tokenized]]  # the blocks that go through the model together
_BATCHES_IN_A_GROUP = 2  # more would save padding, but their results wait in memory
_TURN = threading.Lock()
_kept: "WeakKeyDictionary[Model, Engine]" = WeakKeyDictionary()


def blocks_of(words: Iterable[Block], size: int) -> list[Block]:
    """Each word's lines, cut into blocks of at most `size`."""
    return [
        (language, lines[at : at + size])
        for language, lines in words
        for at in range(0, len(lines), size)
    ]


@dataclass(eq=False)
class Model:
    """A checkpoint with its device, its precision and the cache of its results."""

    name: str
    checkpoint: Checkpoint
    cache: Cache
    device: str
    tf32: bool
    precision: Precision = "float32"  # of word vectors; attention is always float32
    seed: int | None = None  # of random weights that replace the trained ones

    @property
    def identity(self) -> list[object]:
        """Everything about the model that decides a result, for cache keys."""
        return [*self.checkpoint.identity, self.device, self.tf32, self.precision, self.seed]

    @property
    def tokenizer(self) -> Tokenizer:
        return _tokenizer(self.checkpoint)

    @property
    def tokenizer_id(self) -> str:
        entry = self.cache.entry("vocabulary", self.checkpoint.identity)
        return str(self.cache.once(entry, lambda: digest(self.tokenizer.vocabulary())[:16]))

    def in_float32(self) -> "Model":
        """The model that attention is read from, whatever the precision of word vectors."""
        return replace(self, precision="float32")

    @contextmanager
    def turn(self, threads: int | None = 1) -> Iterator[None]:
        """Wait until no other model runs, so that this one has the memory and torch's settings.

        Each product runs on `threads`, or with None on as many as the user has given torch.
        """
        from replication.encoders.engine import torch_settings

        with _TURN, torch_settings(self.tf32 and self.device == "cuda", threads):
            yield

    def run(
        self,
        depth: int,
        blocks: Sequence[Block],
        max_tokens: int,
        forward: Callable[["Engine", Tokenized], Iterable[Any]],
        finish: Callable[[Block, Tokenized, list[Any]], Any],
        label: str,
    ) -> list[Any]:
        """Load the layers up to `depth`, and give what `finish` makes of each block.

        `forward` gives a result for each line. `finish` gets a block, its tokens and its results.
        """

        def read(block: Block) -> tuple[Block, Tokenized]:
            language, lines = block
            return block, tokenizer(lines, max_tokens, language)

        def compute(group: _Group) -> list[tuple[Block, Tokenized, list[Any]]]:
            found = iter(forward(engine, [line for _, lines in group for line in lines]))
            return [(block, lines, list(islice(found, len(lines)))) for block, lines in group]

        tokenizer, ahead = self.tokenizer, 2 * thread_count()
        with self.turn():
            engine = self.load(depth)
            if self.device == "cpu":
                done = thread_map(lambda block: finish(*compute([read(block)])[0]), blocks)
            else:
                size = _BATCHES_IN_A_GROUP * engine.batcher.tokens
                groups = _groups(thread_map(read, blocks, held=ahead), size)
                ready = chain.from_iterable(thread_map(compute, groups, threads=1, held=2))
                done = thread_map(lambda each: finish(*each), ready, held=ahead)
            return list(track(done, label, len(blocks)))

    def load(self, depth: int) -> "Engine":
        """The layers up to `depth`, for many lines. No other weights stay in memory beside them."""
        _kept.clear()
        return self._engine(depth)

    def kept(self) -> "Engine":
        """All layers in float32, for single sentences. They stay loaded until the next `load`."""
        if self not in _kept:
            _kept[self] = self.in_float32()._engine(self.checkpoint.layers)
        return _kept[self]

    def _engine(self, depth: int) -> "Engine":
        from replication.encoders.engine import Engine

        if self.device == "cuda":
            gc.collect()  # reference cycles may still hold the last model's weights
        engine = Engine(self.checkpoint, depth, self.device, self.precision, self.seed)
        if self.tokenizer.last_id >= engine.embeddings:
            raise InputError(
                f"{self.checkpoint.source} has {self.tokenizer.size:,} tokens but "
                f"{engine.embeddings:,} embeddings. Save it after resize_token_embeddings."
            )
        return engine


@lru_cache(maxsize=8)  # a run's encoders; each may take some hundred megabytes
def _tokenizer(checkpoint: Checkpoint) -> Tokenizer:
    with loading(checkpoint):
        return Tokenizer(checkpoint.source, checkpoint.hub_revision)


def _groups(blocks: Iterable[tuple[Block, Tokenized]], size: int) -> Iterator[_Group]:
    """Runs of consecutive blocks, each with as many as fit in `size` tokens."""
    group: _Group = []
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
