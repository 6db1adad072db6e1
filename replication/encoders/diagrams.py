"""Every head's persistence diagrams for some lines. Attention itself is never stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import entr

from replication._compute import Array
from replication._storage.cache import digest
from replication.encoders.checkpoints import versions
from replication.encoders.feeding import feed, turn_of
from replication.encoders.model import Model
from replication.encoders.records import CrossCheck
from replication.encoders.settings import GraphSettings
from replication.encoders.tokens import Tokens
from replication.encoders.vectors import Block, blocks_of
from replication.errors import UnavailableError
from replication.stats.seeds import generator
from replication.topology.crosscheck import diagram_disagreement
from replication.topology.diagrams import Diagrams
from replication.topology.graphs import attention_diagrams, attention_graph

TOLERANCE = 1e-4  # of a cross-check; float32 alone gives about 1e-6
# Raise this whenever a change to the code changes the diagrams of the same attention.
STAGE_VERSION = 2
_LIBRARIES = ("llvmlite", "numba", "ripser", "scipy")  # besides the model's own
_BLOCK_LINES = 20


def tokenization(tokens: Tokens | None) -> list[float]:
    """Token count, fertility, share of pieces that continue a word, and the target's pieces.

    All are NaN for an unreadable line.
    """
    if tokens is None:
        return [np.nan] * 4
    pieces, words = len(tokens.pieces), tokens.words
    return [len(tokens.ids), pieces / words, 1 - words / pieces, len(tokens.target)]


def verify(what: str, error: float) -> float:
    if not error <= TOLERANCE:
        raise ArithmeticError(f"{what} differs from the reference library's by {error:.3g}")
    return error


@dataclass
class HeadDiagrams:
    """The diagrams of each word's lines, computed or read when first asked for."""

    model: Model
    settings: GraphSettings
    words: Sequence[Block]

    @property
    def heads(self) -> int:
        return self.model.checkpoint.layers * self.model.checkpoint.heads

    @cached_property
    def identity(self) -> str:
        return digest([self._entry(block).name for block in self._blocks])

    def missing_lines(self) -> int:
        has = self.model.cache.has
        return sum(len(block[1]) for block in self._blocks if not has(self._entry(block)))

    def load(self) -> list[Diagrams]:
        """H0 and H1, by line and then by head."""
        return self._diagrams

    def of(self, head: int, dim: int, lines: Array) -> Diagrams:
        return self.load()[dim].take(lines * self.heads + head)

    def entropy(self) -> Array:
        """(line, head): the mean entropy of a head's rows."""
        return np.concatenate([block["entropy"] for block in self._stored])

    def crosscheck(self) -> CrossCheck:
        errors = [block["error"] for block in self._stored]
        return CrossCheck(diagrams=len(errors), diagram_error=max(errors))

    @cached_property
    def _blocks(self) -> list[Block]:
        return blocks_of(self.words, _BLOCK_LINES)

    @cached_property
    def _diagrams(self) -> list[Diagrams]:
        stored = [block["diagrams"] for block in self._stored]
        return [Diagrams.concatenate([Diagrams(**each[dim]) for each in stored]) for dim in (0, 1)]

    @cached_property
    def _stored(self) -> list[dict[str, Any]]:
        stored = [self.model.cache.get(self._entry(block)) for block in self._blocks]
        if not (missing := [at for at, block in enumerate(stored) if block is None]):
            return stored

        def read(at: int) -> list[Tokens | None]:
            language, lines = self._blocks[at]
            tokens = tokenizer(lines, self.settings.max_tokens, language)
            if not all(tokens):
                raise UnavailableError("the tokenizer cannot read one of the lines")
            return tokens

        def forward(lines: list[Tokens]) -> list[Array]:
            found = dict(engine.attention(lines))
            return [found[at] for at in range(len(lines))]

        def store(at: int, tokens: list[Tokens | None], weights: list[Array]) -> None:
            entry = self._entry(self._blocks[at])
            stored[at] = self._compute([*filter(None, tokens)], weights, generator(0, entry.name))
            self.model.cache.put(entry, stored[at])

        tokenizer = self.model.tokenizer
        with turn_of(self.model):
            engine = self.model.in_float32().load(self.model.checkpoint.layers)
            feed(engine, missing, read, forward, store, "attention and diagrams")
        return stored

    def _entry(self, block: Block) -> Path:
        stage = STAGE_VERSION, versions(*_LIBRARIES), self.settings.model_dump()
        model = self.model.in_float32()
        return model.cache.entry("diagrams", model.identity, stage, digest(block))

    def _compute(
        self, lines: list[Tokens], weights: list[Array], rng: np.random.Generator
    ) -> dict[str, Any]:
        diagrams, entropy = [], np.empty((len(lines), self.heads), np.float32)
        checked_line, checked_head = rng.integers([len(lines), self.heads]).tolist()
        for at, (line, attention) in enumerate(zip(lines, weights, strict=True)):
            entropy[at] = entr(attention).sum(2).mean(1)
            if self.settings.float16_attention:
                attention = attention.astype(np.float16).astype(np.float32)
            if not self.settings.special_tokens:
                attention = attention.take(line.written, 1).take(line.written, 2)
            h0, h1 = attention_diagrams(attention, self.settings.cutoff, threads=1)
            diagrams.append((h0, h1))
            if at == checked_line:
                graph = attention_graph(attention[checked_head], self.settings.cutoff)
                error = diagram_disagreement(graph, h0[checked_head], h1[checked_head])
        by_dim = zip(*diagrams, strict=True)
        return {
            "diagrams": [vars(Diagrams.concatenate(each)) for each in by_dim],
            "entropy": entropy,
            "error": verify("a diagram", error),
        }
