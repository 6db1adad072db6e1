"""An encoder, as a researcher uses it: lines in, vectors or diagrams out."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self, get_args

import numpy as np
import pandas as pd

from replication._compute import Array
from replication._storage.cache import Cache, digest
from replication._storage.files import validate
from replication.corpus.kwic import Line
from replication.corpus.lines import Lines, checked_lines
from replication.encoders.checkpoints import resolve
from replication.encoders.devices import choose_device
from replication.encoders.diagram_cache import HeadDiagrams, tokenization
from replication.encoders.model import Model
from replication.encoders.settings import (
    CrossCheck,
    Device,
    EncoderSpec,
    GraphSettings,
    Pooling,
    Precision,
    bundled_encoders,
)
from replication.encoders.vector_cache import CachedVectors
from replication.encoders.vectors import Vectors
from replication.errors import InputError, one_of, whole_number
from replication.topology.diagrams import Diagrams

_COUNTS = ["tokens", "fertility", "continuations", "target_pieces"]


class Encoder:
    """Any transformers encoder or decoder. Its weights load only when the cache lacks something."""

    def __init__(
        self,
        name: str | os.PathLike[str],
        *,
        revision: str | None = None,
        device: Device = "auto",
        precision: Precision = "float32",
    ) -> None:
        """`name` is a bundled name, a Hugging Face id, or a folder made by `save_pretrained`."""
        if not isinstance(name, str | os.PathLike) or not isinstance(revision, str | None):
            raise InputError(
                f"name is {name!r} and revision is {revision!r}; give a name such as "
                "a bundled name, a Hugging Face id or a folder, and a commit or None."
            )
        one_of("device", device, get_args(Device))
        one_of("precision", precision, get_args(Precision))
        checkpoint = resolve(str(name), _spec(name, revision))
        self.model = Model(str(name), checkpoint, Cache(), choose_device(device), False, precision)
        self.crosschecks: dict[str, CrossCheck] = {}  # by stage, so that none counts twice

    @classmethod
    def of(cls, model: Model, crosschecks: dict[str, CrossCheck]) -> Self:
        encoder = cls.__new__(cls)
        encoder.model, encoder.crosschecks = model, crosschecks
        return encoder

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def layers(self) -> int:
        return self.model.checkpoint.layers

    @property
    def heads(self) -> int:
        """In each layer."""
        return self.model.checkpoint.heads

    @property
    def layer(self) -> int:
        """The layer that `vectors` reads unless it is told another."""
        return self.model.checkpoint.usual_layer

    @property
    def tokenizer_id(self) -> str:
        """Equal for encoders that share a vocabulary, as a model and its student do."""
        return self.model.tokenizer_id

    def untrained(self, seed: int = 0) -> Self:
        """The same architecture and tokenizer, with seeded random weights."""
        seed = whole_number("seed", seed, 0, 2**32 - 1)  # torch ignores any higher bits
        model = replace(self.model, name=f"{self.name}, untrained", seed=seed)
        return self.of(model, self.crosschecks)

    def vectors(
        self,
        lines: Lines,
        layer: int | None = None,
        *,
        pooling: Pooling = "mean",
        max_tokens: int = 256,
        also: Sequence[tuple[int, Pooling]] = (),
    ) -> Vectors:
        """Each target's vector in `hidden_states[layer]`, where 0 is the embeddings.

        `also` lists other (layer, pooling) pairs to put in the cache from the same forward pass.
        """
        asked, readings = [(self.layer if layer is None else layer, pooling), *also], []
        for number, how in asked:
            one_of("pooling", how, get_args(Pooling))
            readings.append((whole_number("layer", number, 0, self.layers), how))
        limit = whole_number("max_tokens", max_tokens, 4, 512)
        stored = CachedVectors(self.model, limit, readings[0], readings[1:])
        return Vectors(checked_lines(lines), self.name, self.tokenizer_id, stored)

    def tokenization(self, lines: Lines, max_tokens: int = 64) -> pd.DataFrame:
        """How each line is cut up. A line that the tokenizer cannot read has NaN.

        The columns are its tokens, its pieces a word, the share of pieces that continue a word,
        and the pieces of its target.
        """
        limit = whole_number("max_tokens", max_tokens, 4, 512)
        counts = [
            self._counts(each, limit) for each in checked_lines(lines).by_word.values() if each
        ]
        return pd.DataFrame(np.concatenate(counts)[lines.places()], lines.table.index, _COUNTS)

    def diagrams(
        self,
        lines: Lines,
        *,
        max_tokens: int = 64,
        special_tokens: bool = True,
        cutoff: float = 0.001,
        float16_attention: bool = False,
    ) -> Diagrams:
        """The persistence diagrams of every attention head over every line.

        A head is a graph on the tokens, whose edges have length 1 − attention. Weights up to
        `cutoff` count as 0. Without `special_tokens`, those that the tokenizer adds are no nodes.
        """
        given = {"max_tokens": max_tokens, "special_tokens": special_tokens, "cutoff": cutoff}
        graph = validate(
            GraphSettings, given | {"float16_attention": float16_attention}, "diagrams"
        )
        counts = self.tokenization(lines, max_tokens).iloc[np.argsort(lines.places())]
        readable = counts["tokens"].notna().to_numpy()
        words = [(word.language, each) for word, each in lines.keeping(readable).by_word.items()]
        table = lines.table.loc[counts.index].assign(**counts)
        stored = HeadDiagrams(self.model, graph, words)
        return Diagrams(table, readable, stored, self.crosschecks, lines.table.index)

    def _counts(self, lines: list[Line], limit: int) -> Array:
        model = self.model.in_float32()
        counts: Array = model.cache.once(
            model.cache.entry("tokens", model.identity, limit, digest(lines)),
            lambda: np.array([tokenization(each) for each in model.tokenizer(lines, limit)], float),
        )
        return counts

    def __repr__(self) -> str:
        return f"<Encoder {self.name}: {self.layers} layers of {self.heads} heads>"


def _spec(name: str | os.PathLike[str], revision: str | None) -> EncoderSpec:
    if isinstance(name, str) and (spec := bundled_encoders().get(name)):
        return spec.model_copy(update={"revision": revision or spec.revision})
    path = Path(name).expanduser()
    if path.exists() or not isinstance(name, str) or name.startswith((".", "/", "~")):
        return EncoderSpec(source=str(path.absolute()))
    return EncoderSpec(source=name, revision=revision)
