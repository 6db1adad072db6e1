"""`Encoder`: a transformer that gives word vectors, and persistence diagrams of its attention.

This is the public face of the package's model code. It checks arguments and labels results; the
forward passes and their cache are in `vector_cache` and `diagram_cache`.
"""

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
from replication._terminal import say
from replication.corpus.kwic import Line
from replication.corpus.lines import Lines, checked_lines
from replication.encoders import settings
from replication.encoders.checkpoints import resolve
from replication.encoders.devices import choose_device
from replication.encoders.diagram_cache import HeadDiagrams
from replication.encoders.diagrams import Diagrams
from replication.encoders.model import Model
from replication.encoders.settings import CrossCheck, Device, Pooling, Precision, bundled_encoders
from replication.encoders.tokens import COUNTS, tokenization
from replication.encoders.vector_cache import CachedVectors
from replication.encoders.vectors import Vectors
from replication.errors import InputError, one_of, whole_number
from replication.topology.attention import AttentionGraph, attention_graph


class Encoder:
    """Any transformers encoder or decoder. Its weights load only when the cache lacks something.

    Args:
        name: A bundled name such as "mbert", a Hugging Face id, or a folder made by
            `save_pretrained`.
        revision: A commit of the Hugging Face repository. A bundled name has a pinned one.
        device: Where it runs. "auto" takes a GPU if there is one.
        precision: The floating-point type in which word vectors are computed.

    Examples:
        >>> import replication as rp
        >>> rp.Encoder("mbert")
        <Encoder mbert: 12 layers of 12 heads>
    """

    def __init__(
        self,
        name: str | os.PathLike[str],
        *,
        revision: str | None = None,
        device: Device = "auto",
        precision: Precision = "float32",
    ) -> None:
        if not isinstance(name, str | os.PathLike):
            raise InputError(
                f"name is {name!r:.60}; give a bundled name such as "
                f"{next(iter(bundled_encoders()))!r}, a Hugging Face id, or a folder."
            )
        if not isinstance(revision, str | None):
            raise InputError(f"revision is {revision!r:.60}; give a commit as a string, or None.")
        one_of("device", device, get_args(Device))
        one_of("precision", precision, get_args(Precision))
        checkpoint = resolve(str(name), _spec(name, revision))
        self.model = Model(str(name), checkpoint, Cache(), choose_device(device), False, precision)
        self.crosschecks: dict[str, CrossCheck] = {}  # by stage, so that none counts twice

    @classmethod
    def of(cls, model: Model, crosschecks: dict[str, CrossCheck]) -> Self:
        """Around a model that a run has already found."""
        encoder = cls.__new__(cls)
        encoder.model, encoder.crosschecks = model, crosschecks
        return encoder

    @property
    def name(self) -> str:
        """What results call it. Set it to tell two revisions of one model apart."""
        return self.model.name

    @name.setter
    def name(self, name: str) -> None:
        self.model = replace(self.model, name=str(name))

    @property
    def layers(self) -> int:
        """The number of transformer layers."""
        return self.model.checkpoint.layers

    @property
    def heads(self) -> int:
        """The number of attention heads in each layer."""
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
        """The same architecture and tokenizer with random weights: a baseline for training.

        Args:
            seed: It decides the weights.

        Returns:
            An encoder whose name gives the seed.

        Examples:
            >>> import replication as rp
            >>> rp.Encoder("mbert").untrained(1).name
            'mbert, untrained (seed 1)'
        """
        seed = whole_number("seed", seed, 0, 2**32 - 1)  # torch ignores any higher bits
        model = replace(self.model, name=f"{self.name}, untrained (seed {seed})", seed=seed)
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
        """Contextual embeddings: the hidden state of each line's target word.

        Args:
            lines: What `mine` or `Lines.from_table` gives.
            layer: An index into `hidden_states`, where 0 is the embeddings. By default `.layer`.
            pooling: The "mean" of the target's subword pieces, or the "first" piece.
            max_tokens: Where a line is cut. One whose target lies past that is unread.
            also: Other (layer, pooling) pairs to put in the cache from the same forward pass.

        Returns:
            The vectors, which are computed when first used.

        Examples:
            >>> import replication as rp
            >>> lines = rp.mine("sample", ["en"], per_word=2)
            >>> len(rp.Encoder("mbert").vectors(lines, layer=4).values)
            22
        """
        asked, outputs = [(self.layer if layer is None else layer, pooling), *also], []
        for number, how in asked:
            one_of("pooling", how, get_args(Pooling))
            outputs.append((whole_number("layer", number, 0, self.layers), how))
        limit = whole_number("max_tokens", max_tokens, 4, 512)
        stored = CachedVectors(self.model, limit, outputs[0], outputs[1:])
        return Vectors(checked_lines(lines), self.name, self.tokenizer_id, stored)

    def tokenization(self, lines: Lines, max_tokens: int = 64) -> pd.DataFrame:
        """Each line's length in tokens, and its subword fertility.

        Args:
            lines: What `mine` or `Lines.from_table` gives.
            max_tokens: Where a line is cut.

        Returns:
            With the index of `lines.table`: `tokens`, `fertility` (pieces a word),
            `continuations` (the share of pieces that continue a word) and `target_pieces`. A line
            that the tokenizer cannot read has NaN.

        Examples:
            >>> import replication as rp
            >>> list(rp.Encoder("mbert").tokenization(rp.mine("sample", ["en"], per_word=2)))
            ['tokens', 'fertility', 'continuations', 'target_pieces']
        """
        limit = whole_number("max_tokens", max_tokens, 4, 512)
        counts = [self._counts(x, limit) for x in checked_lines(lines).by_word.values() if x]
        by_row = np.concatenate(counts)[np.argsort(lines.order())]
        return pd.DataFrame(by_row, lines.table.index, COUNTS)

    def diagrams(
        self,
        lines: Lines,
        *,
        max_tokens: int = 64,
        special_tokens: bool = True,
        cutoff: float = 0.001,
        float16_attention: bool = False,
    ) -> Diagrams:
        """The Vietoris–Rips persistence diagrams of every attention head over every line.

        A head is a graph on the line's tokens, whose edges have length 1 − attention.

        Args:
            lines: What `mine` or `Lines.from_table` gives.
            max_tokens: Where a line is cut. One that cannot be read is left out and counted.
            special_tokens: Whether tokens such as [CLS] and [SEP] are nodes of the graph.
            cutoff: Attention weights up to this count as 0.
            float16_attention: Whether the weights are first rounded to float16.

        Returns:
            The diagrams, which are computed when first used.

        Examples:
            >>> import replication as rp
            >>> lines = rp.mine("sample", ["en"], per_word=1)
            >>> "tokens" in rp.Encoder("mbert").diagrams(lines).table
            True
        """
        graph = _graph_settings("diagrams", max_tokens, special_tokens, cutoff, float16_attention)
        counts = self.tokenization(lines, max_tokens)
        table, readable = lines.table.assign(**counts), counts["tokens"].notna().to_numpy()
        if dropped := (~readable).sum():
            say(f"{dropped} line(s) cannot be read within max_tokens, and have no diagrams")
        read = lines.keeping(readable[lines.order()])
        words = [(word.language, each) for word, each in read.by_word.items()]
        stored = HeadDiagrams(self.model, graph, words, self.crosschecks)
        return Diagrams(table[readable], read.order(), stored)

    def attention(
        self,
        sentence: str,
        layer: int,
        head: int,
        *,
        max_tokens: int = 64,
        special_tokens: bool = True,
        cutoff: float = 0.001,
        float16_attention: bool = False,
        language: str = "",
        threads: int | None = None,
    ) -> AttentionGraph:
        """One attention head over any sentence: its graph, its bars, and each loop's tokens.

        The bars are those that `diagrams` gives under the same options, up to float32 rounding.
        The model stays in memory for the next call, until any encoder computes vectors or diagrams.

        Args:
            sentence: The text, which is tokenized as it is written. It needs no target word.
            layer: Counted from 0, up to `.layers - 1`.
            head: Counted from 0, up to `.heads - 1`.
            max_tokens: At most 512. A longer sentence is refused, and not cut.
            special_tokens: Whether tokens such as [CLS] and [SEP] are nodes of the graph.
            cutoff: Attention weights up to this count as 0.
            float16_attention: Whether the weights are first rounded to float16.
            language: The sentence's language code. Only a model such as XLM needs it.
            threads: How many CPU threads run the model; by default as many as torch is set to use.
                On some processors the last digit may depend on it.

        Returns:
            The graph, with its `tokens`, `distances`, `h0`, `h1` and `loops`.

        Examples:
            >>> import replication as rp
            >>> head = rp.Encoder("mbert").attention("They are blue.", layer=2, head=7)
            >>> head.tokens[0], list(head.loops)
            ('[CLS]', ['birth', 'death', 'edges', 'tokens'])
        """
        graph = _graph_settings("attention", max_tokens, special_tokens, cutoff, float16_attention)
        layer = whole_number("layer", layer, 0, self.layers - 1)
        head = whole_number("head", head, 0, self.heads - 1)
        threads = None if threads is None else whole_number("threads", threads, 1, 1024)
        line, tokens = self.model.tokenizer.sentence(sentence, graph.max_tokens, language)
        with self.model.turn(threads):
            ((_, heads),) = self.model.kept().attention([line], slice(layer, layer + 1))
        distances = attention_graph(graph.weights(heads, line.written)[head], graph.cutoff)
        nodes = tokens if graph.special_tokens else [tokens[at] for at in line.written]
        return AttentionGraph(nodes, distances)

    def _counts(self, lines: list[Line], limit: int) -> Array:
        model = self.model.in_float32()
        counts: Array = model.cache.once(
            model.cache.entry("tokens", model.identity, limit, digest(lines)),
            lambda: np.array([tokenization(each) for each in model.tokenizer(lines, limit)], float),
        )
        return counts

    def __repr__(self) -> str:
        return f"<Encoder {self.name}: {self.layers} layers of {self.heads} heads>"


def _graph_settings(
    method: str, max_tokens: int, special_tokens: bool, cutoff: float, float16_attention: bool
) -> settings.GraphSettings:
    given = {"max_tokens": max_tokens, "special_tokens": special_tokens, "cutoff": cutoff}
    given |= {"float16_attention": float16_attention}
    return validate(settings.GraphSettings, given, method)


def _spec(name: str | os.PathLike[str], revision: str | None) -> settings.EncoderSpec:
    if isinstance(name, str) and (spec := bundled_encoders().get(name)):
        return spec.model_copy(update={"revision": revision or spec.revision})
    path = Path(name).expanduser()
    if path.exists() or not isinstance(name, str) or name.startswith((".", "/", "~")):
        return settings.EncoderSpec(source=str(path.absolute()))
    return settings.EncoderSpec(source=name, revision=revision)
