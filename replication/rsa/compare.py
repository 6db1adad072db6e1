"""A user's own RDMs: checking a table of distances, reading one from a file, and comparing two."""

import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from replication._compute import Array
from replication.corpus.tables import read_table
from replication.errors import InputError, whole_number
from replication.rsa.rdm import FEWEST_CONCEPTS, MOST_CONCEPTS
from replication.stats.bootstrap import spearman_over_concepts
from replication.stats.correlation import mantel, ranks
from replication.stats.effect import Effect, resampled
from replication.stats.groups import checked_draws
from replication.stats.line_distances import square_of
from replication.stats.permutation import generator

MAX_BYTES = 1_000_000
_EMPTY = ("", "na", "nan")  # as R and numpy write a triangle's other half


def compare_rdms(
    a: pd.DataFrame,
    b: pd.DataFrame,
    *,
    name: str = "ρ between the RDMs",
    permutations: int = 10_000,
    resamples: int = 1000,
    seed: int = 0,
) -> Effect:
    """Spearman's ρ between two representational dissimilarity matrices, with a Mantel test.

    The tables are aligned by their labels. The order of their rows and columns changes nothing.

    Args:
        a: A symmetric table of distances, with 4 to 100 concepts as its index and its columns.
        b: Another, of the same concepts.
        name: The effect's name.
        permutations: Shuffles of the concepts, for the one-sided Mantel test. Up to 100,000.
        resamples: Bootstrap resamples of the concepts, for the interval. From 20 to 10,000.
        seed: Decides the shuffles and the resamples.

    Returns:
        ρ, with its 95% interval over concepts and its p. `n` is the number of concepts.

    Examples:
        >>> import replication as rp
        >>> rdms = rp.load_run("open").rdms
        >>> rp.compare_rdms(rdms["en", "mbert"], rdms["en", "xlmr-base"])
        ρ = ...
    """
    draws = checked_draws(seed, permutations, resamples)
    first = condensed_rdm(a, "a")
    second = condensed_rdm(b, "b", sorted(a.index, key=repr))
    test = mantel(ranks(first), ranks(second), draws.permutations, generator(seed, "mantel"))
    both, rng = np.stack([first, second]), generator(seed, "concepts")
    rho = spearman_over_concepts(both, draws.resamples, rng)[:, 0, 1].clip(-1, 1)
    return resampled(name, rho, len(a), test, (-1, 1)).called(name, "ρ")


def condensed_rdm(rdm: pd.DataFrame, name: str, concepts: list[str] | None = None) -> Array:
    """The distances in pdist order, for `concepts` or else for the table's own rows, sorted."""
    if not isinstance(rdm, pd.DataFrame):
        raise InputError(
            f"{name} is a {type(rdm).__name__}; give a DataFrame from pandas, with the concepts "
            "as its index and its columns."
        )
    labels = pd.Index(sorted(rdm.index, key=repr) if concepts is None else concepts)
    square = square_of(rdm, name, labels)
    whole_number(f"the number of concepts in {name}", len(labels), FEWEST_CONCEPTS, MOST_CONCEPTS)
    for a, b in labels.to_numpy(object)[np.argwhere(np.isnan(square))[:1]]:
        raise InputError(f"{name} has a gap between {a!r} and {b!r}; give their distance.")
    distances: Array = squareform(square, checks=False)
    return distances


def read_rdm(path: Path, known: Sequence[str]) -> tuple[list[str], Array]:
    """A CSV file's concepts, in the order of `known`, and their distances in pdist order.

    The concepts stand along the top and down the side. One triangle is enough, and the diagonal
    may be empty.
    """
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: is larger than {MAX_BYTES:,} bytes. Name a table of distances.")
    cells = read_table(path).map(str.strip)
    filled = cells.to_numpy() != ""
    cells = cells.loc[filled.any(1), filled.any(0) | (cells.columns.str.strip() != "")]
    if cells.shape[1] < 2:
        raise InputError(f"{path}: its first row names no concepts. Remove any title above them.")
    columns = _concepts(path, "row", cells.columns[1:].tolist(), known)
    rows = _concepts(path, "column", cells.iloc[:, 0].tolist(), known)
    if odd := set(rows) ^ set(columns):
        raise InputError(f"{path}: {min(odd)!r} has a row or a column but not both. Add the other.")
    numbers = [[_distance(path, at, cell) for cell in row] for at, _, *row in cells.itertuples()]
    square, concepts = pd.DataFrame(numbers, rows, columns), sorted(rows, key=known.index)
    distances = condensed_rdm(square.fillna(square.T), str(path), concepts)
    if np.ptp(distances) == 0:
        raise InputError(f"{path}: all distances are the same, so nothing can correlate with them.")
    return concepts, distances


def _concepts(path: Path, first: str, labels: list[str], known: Sequence[str]) -> list[str]:
    """The concept that each label of the `first` row or column names, in whatever case."""
    by_key, found = {_key(name): name for name in known}, []
    for label in labels:
        if (name := label if label in known else by_key.get(_key(label))) is None:
            close = get_close_matches(_key(label), known, n=1)
            use = f"Remove any title or total, and use {', '.join(known)}."
            remedy = f"Did you mean {close[0]!r}?" if close else use
            raise InputError(f"{path}: {label!r:.40} in the first {first} is no concept. {remedy}")
        if name in found:
            raise InputError(f"{path}: {name!r} is twice in the first {first}. Remove one.")
        found.append(name)
    return found


def _key(label: str) -> str:
    return unicodedata.normalize("NFC", label).strip().casefold()


def _distance(path: Path, row: int, cell: str) -> float:
    if not (value := float(pd.to_numeric(cell, "coerce"))) >= 0 and cell.lower() not in _EMPTY:
        raise InputError(
            f"{path}, row {row}: {cell!r:.40} is not a distance. Give 0 or more, such as 1.5."
        )
    return value
