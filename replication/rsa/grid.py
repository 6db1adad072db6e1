"""The geometry of some concepts in a grid of languages by encoders."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
import pandas as pd

from replication._compute import Array
from replication._terminal import say
from replication.corpus.lines import Lines, checked_lines
from replication.encoders.vectors import Vectors
from replication.errors import InputError, UnavailableError, one_of, whole_number
from replication.rsa import Centring, Method
from replication.rsa.analysis import Analysis, Geometry
from replication.rsa.compare import condensed_rdm
from replication.rsa.sample import GridSample
from replication.rsa.signature import SignatureCondition, SplitHalfRdms
from replication.stats.correlation import cross_pearson, ranks
from replication.stats.effect import Effect

if TYPE_CHECKING:
    from replication.encoders.encoder import Encoder

    Reader = str | os.PathLike[str] | Encoder | Vectors
    Reading = Reader | Iterable[Reader] | Mapping[str, pd.DataFrame] | SplitHalfRdms

_MOST = 100  # languages, encoders or concepts


def grid(
    lines: Lines,
    encoders: "Iterable[Reader]",
    *,
    centring: Centring = "words",
    resamples: int = 500,
    permutations: int = 10_000,
    seed: int = 0,
) -> "Grid":
    """An RDM for each language and encoder, and how far they agree.

    `encoders` are two or more names, Encoders or Vectors. All use the lines that all can read.
    """
    one_of("centring", centring, get_args(Centring))
    method = Method(centring, whole_number("resamples", resamples, 20, 10_000))
    method = method._replace(seed=whole_number("seed", seed, 0, 2**32 - 1))
    whole_number("permutations", permutations, 1, 100_000)
    whole_number("the number of languages in lines", len(checked_lines(lines).languages), 2, _MOST)
    whole_number("the number of concepts", len({x.concept for x in lines.by_word}), 4, _MOST)
    given = _readers("encoders", encoders, fewest=2)
    sample = _sample(lines, [_vectors(each, lines) for each in given], method)
    return Grid(sample.headline(), sample, permutations, given)


class Grid(Analysis):
    """The analysis of a run, with the vectors at hand for what a run does not store."""

    def __init__(
        self,
        data: Geometry,
        sample: GridSample,
        permutations: int,
        given: "Sequence[Encoder | Vectors]" = (),
    ) -> None:
        super().__init__(data, sample.method.seed, permutations)
        self.sample, self._given = sample, given

    @cached_property
    def complete(self) -> Geometry:
        return (
            self.data
            if self.data.split_half_correlations is not None
            else self.sample.completed(self.data)
        )

    @cached_property
    def split_half_rdms(self) -> SplitHalfRdms:
        return self.sample.split_half_rdms()

    def carried_by(self, reading: "Reading") -> Effect:
        """The signature of another reading: encoders, Vectors, or {language: RDM}.

        RDMs cannot be split in halves, so they must not be made from the grid's own lines.
        """
        return self.reading(reading).model_copy(update={"full": None}).contrast().value

    def reading(self, reading: "Reading") -> SignatureCondition:
        """The same, as a control stores it: beside this grid's encoders on as many lines."""
        if isinstance(reading, SplitHalfRdms | Mapping):
            own = reading if isinstance(reading, SplitHalfRdms) else self._of_tables(reading)
            return SignatureCondition(
                reading=own, against=self.split_half_rdms, full=self.split_half_rdms
            )
        readers = [_vectors(each, self.sample.lines) for each in _readers("reading", reading)]
        lines = readers[0].lines.of_words(
            lambda word: word.language in self.data.languages and word.concept in self.data.concepts
        )
        return self.reading_of(_sample(lines, readers, self.sample.method, self.sample))

    def reading_of(self, sample: GridSample) -> SignatureCondition:
        return SignatureCondition(
            reading=sample.split_half_rdms(),
            against=self.split_half_rdms,
            full=self.sample.split_half_rdms(sample),
        )

    @cached_property
    def by_layer(self) -> pd.DataFrame:
        """Δ at each layer of the deepest encoder. Others are read as deep, and Vectors as given."""
        depth = max((x.layers for x in self._given if not isinstance(x, Vectors)), default=0)
        if not depth:
            raise InputError("the grid has only Vectors, which have no layers; give it an encoder.")
        lines, rows = self.sample.lines, {}
        for layer in reversed(range(depth + 1)):  # the deepest pass stores all the others
            readers = [_at_depth(each, lines, layer / depth) for each in self._given]
            found = Analysis(GridSample(lines, readers, self.sample.method).headline())
            terms = {"same_language": found.cells.same_language(found.rho[0])}
            terms["same_encoder"] = found.cells.same_encoder(found.rho[0])
            delta = found.delta
            rows[layer] = {"delta": delta.estimate, "low": delta.low, "high": delta.high} | terms
        return pd.DataFrame.from_dict(rows, "index").sort_index().rename_axis("layer")

    @cached_property
    def influence(self) -> pd.DataFrame:
        """`lines.table`, with Δ minus Δ without each line. A line that is not used has NaN."""
        sample, delta = self.sample, self.cells.advantage(self.rho[0])
        found = {word: np.full(len(own), np.nan) for word, own in sample.lines.by_word.items()}
        for number, language in enumerate(sample.languages):
            cells = list(sample.cells(language))
            for at, word in enumerate(sample.words(language)):
                own = ranks(np.stack([cell.without_each_line(at) for cell in cells], 1))
                found[word][sample.rows[word]] = delta - self._delta_with(number, own)
        values = np.concatenate(list(found.values()))[sample.lines.places()]
        return sample.lines.table.assign(influence=values)

    def _delta_with(self, language: int, own: Array) -> Array:
        """Δ with each of some (draw, encoder, pair) ranks in the place of one language's."""
        ranked = np.repeat(self.ranks[:1], len(own), 0)
        ranked[:, self.cells.language == language] = own
        return self.cells.advantage(cross_pearson(ranked, ranked))

    def _of_tables(self, tables: Mapping[str, pd.DataFrame]) -> SplitHalfRdms:
        languages = [code for code in self.data.languages if code in tables]
        if len(languages) < 2 or not all(isinstance(tables[x], pd.DataFrame) for x in languages):
            raise InputError(
                f"reading has the keys {list(tables)}; give a DataFrame for each of two or more of "
                f"{', '.join(self.data.languages)}."
            )
        shared = [x for x in self.data.concepts if all(x in tables[y].index for y in languages)]
        if lacking := [
            x for x in self.data.concepts + self.data.languages if x not in shared + languages
        ]:
            say(f"left out, as the reading lacks them: {', '.join(lacking)}")
        cut = {x: tables[x].filter(shared, axis=0).filter(shared, axis=1) for x in languages}
        rdms = [[condensed_rdm(cut[x], f"reading[{x!r}]", shared)] for x in languages]
        labels = self.split_half_rdms.model_copy(
            update={"languages": languages, "concepts": shared}
        )
        return labels.with_rdms(ranks(np.array(rdms)), ["own RDMs"])

    def __repr__(self) -> str:
        data = self.data
        return (
            f"<grid of {len(data.languages)} languages by {', '.join(data.encoders)}: {self.delta}>"
        )


def _readers(name: str, given: Any, fewest: int = 1) -> "list[Encoder | Vectors]":
    every = list(given) if np.iterable(given) and not isinstance(given, str) else [given]
    whole_number(f"the number of {name}", len(every), fewest, _MOST)
    found = [each if isinstance(each, Vectors) else _encoder(name, each) for each in every]
    names = [each.name for each in found]
    if twice := [each for each in names if names.count(each) > 1]:
        raise InputError(f"{name} has {twice[0]!r} twice; set the `name` of one to another.")
    return found


def _encoder(name: str, given: object) -> "Encoder":
    from replication.encoders.encoder import Encoder  # arrays need no model library

    if not isinstance(given, Encoder | str | os.PathLike):
        raise InputError(
            f"{name} holds a {type(given).__name__}; give names, Encoders, or arrays through "
            "Vectors.from_array."
        )
    return given if isinstance(given, Encoder) else Encoder(given)


def _vectors(reader: "Encoder | Vectors", lines: Lines) -> Vectors:
    return reader if isinstance(reader, Vectors) else reader.vectors(lines)


def _at_depth(reader: "Encoder | Vectors", lines: Lines, depth: float) -> Vectors:
    if isinstance(reader, Vectors):
        return reader
    layer = int(depth * reader.layers + 0.5)
    return reader.vectors(lines, layer, also=[(below, "mean") for below in range(layer)])


def _sample(
    lines: Lines, readers: list[Vectors], method: Method, like: GridSample | None = None
) -> GridSample:
    try:
        sample = GridSample(lines, readers, method, like)
    except UnavailableError as error:
        raise InputError(f"lines: {error}. Give more lines.") from error
    for told in [f"{sample.unread:,} unread line(s) dropped"] * bool(
        sample.unread
    ) + sample.left_out:
        say(told)
    return sample
