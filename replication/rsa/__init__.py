"""Representational similarity analysis (RSA) of word vectors, across languages and encoders.

A representational dissimilarity matrix (RDM) holds the distances between some concepts, such as
the terms for relatives. A grid has one RDM for each language and encoder, and each is a cell.

- `rdm`: from word vectors to one RDM.
- `cells`: what a run stores of a grid, and the statistics of agreement between its cells.
- `signature`: how much better an RDM fits its own language than the others.
- `sample`: computes a grid's RDMs, and their resamples, from lines and their vectors.
- `analysis`: `Grid`, which gives the results. It needs no model and no text.
- `grid` and `compare`: `rp.grid` and `rp.compare_rdms`.
"""

from typing import Literal, NamedTuple

Centring = Literal["words", "concepts", "none"]


class Method(NamedTuple):
    """The settings that decide a grid's RDMs and their resamples."""

    centring: Centring = "words"
    resamples: int = 500
    splits: int = 50  # of the lines into halves, for reliability
    seed: int = 0
