"""An RDM in a CSV file: a square table, with the concepts along its top and down its side."""

import csv
import io
import math
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

from replication._compute import Array
from replication.errors import InputError, whole_number
from replication.stats.bootstrap import spearman_over_concepts
from replication.stats.correlation import mantel, ranks
from replication.stats.effect import Effect, effect
from replication.stats.groups import checked_draws, without_gaps
from replication.stats.line_distances import square_of
from replication.stats.permutation import generator

MAX_BYTES = 1_000_000
FEWEST_CONCEPTS = 4
_MOST_FIELDS = 256  # of a row or a column. No domain has as many concepts.
_EMPTY = ("", "na", "nan")  # as R and numpy write a triangle's other half


def read_rdm(path: Path, known: Sequence[str]) -> tuple[list[str], Array]:
    """The concepts that it has, in the order of `known`, and their distances in pdist order.

    One triangle is enough, and the diagonal may be empty.
    """
    try:
        header, *rows = _rows(path) or [[]]
        if not rows or len(set(map(_key, header)) & set(map(_key, known))) < 2:
            raise InputError(
                f"does not start with a row of concepts, such as {', '.join(known[:3])}. "
                "Remove any title, and give a row for each concept."
            )
        names = _concepts([row[0] for row in rows], known, "first column")
        has_corner = _key(header[0]) not in map(_key, known)  # R writes none above the row names
        columns = _concepts(header[has_corner:], known, "first row")
        if odd := set(names) ^ set(columns):
            raise InputError(f"{min(odd)!r} has a row or a column but not both. Add the other.")
        if len(names) < FEWEST_CONCEPTS:
            raise InputError(f"has {len(names)} concepts. Give at least {FEWEST_CONCEPTS}.")
        table = {name: _numbers(row, columns) for name, row in zip(names, rows, strict=True)}
        concepts = [name for name in known if name in table]
        square = np.array([[table[a].get(b, np.nan) for b in concepts] for a in concepts])
        return concepts, _condensed(square, concepts)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _rows(path: Path) -> list[list[str]]:
    """Without empty rows and columns, or empty fields at a row's end."""
    try:
        if not path.is_file():
            raise InputError("no such file. Check the path.")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"larger than {MAX_BYTES:,} bytes. Name a table of distances.")
        # pandas takes the separator from the first line, even if that is blank.
        lines = path.read_text(encoding="utf-8-sig").split("\n")
        text = "\n".join(line for line in lines if any(map(str.isalnum, line)))
        table = pd.read_csv(
            io.StringIO(text or ","),
            sep=None,
            engine="python",
            names=range(_MOST_FIELDS),  # a triangle's rows differ in length
            nrows=_MOST_FIELDS,
            dtype=str,
            keep_default_na=False,
            skipinitialspace=True,
        )
    except OSError as error:
        raise InputError(f"{error.strerror}. Check the path.") from error
    except (UnicodeDecodeError, csv.Error, pd.errors.ParserError) as error:
        raise InputError("not a CSV file in UTF-8. Save it as one.") from error
    fields = table.fillna("").map(str.strip).to_numpy(object)
    fields = fields[:, (fields != "").any(axis=0)]
    return [row[: np.flatnonzero(row)[-1] + 1].tolist() for row in fields if any(row)]


def _concepts(labels: Sequence[str], known: Sequence[str], where: str) -> list[str]:
    by_key = {_key(name): name for name in known}
    found: list[str] = []
    for label in labels:
        if not label:
            raise InputError(f"the {where} has a gap. Name a concept in each of its places.")
        if (name := label if label in known else by_key.get(_key(label))) is None:
            close = get_close_matches(_key(label), known, n=1)
            remedy = f"Did you mean {close[0]!r}?" if close else f"Use {', '.join(known)}."
            raise InputError(f"{label!r:.40} in the {where} is no concept of the run. {remedy}")
        if name in found:
            raise InputError(f"{name!r} is twice in the {where}. Remove one.")
        found.append(name)
    return found


def _key(label: str) -> str:
    return unicodedata.normalize("NFC", label).casefold()


def _numbers(row: list[str], columns: list[str]) -> dict[str, float]:
    name, *fields = row
    if len(fields) > len(columns):
        raise InputError(
            f"the row of {name!r} has {len(fields)} values for {len(columns)} concepts. "
            "Remove the others, and write decimals with a point."
        )
    given = zip(columns, fields, strict=False)
    return {b: _number(x, name, b) for b, x in given if x.lower() not in _EMPTY}


def _number(field: str, a: str, b: str) -> float:
    try:
        if 0 <= (value := float(field)) < math.inf:
            return value
    except ValueError:
        pass
    raise InputError(
        f"{field!r:.40}, between {a!r} and {b!r}, is not a distance. "
        "Give a plain number of 0 or more, with a decimal point."
    )


def _condensed(square: Array, concepts: list[str]) -> Array:
    def refuse(wrong: Array, fault: str) -> None:
        for a, b in np.argwhere(wrong)[:1]:
            raise InputError(f"the distance between {concepts[a]!r} and {concepts[b]!r} {fault}")

    diagonal, filled = np.eye(len(square), dtype=bool), np.fmax(square, square.T)
    rounding = 1e-5 * np.nan_to_num(square).max()
    refuse(diagonal & (square > rounding), "is not 0. Give distances, not similarities.")
    refuse(~diagonal & np.isnan(filled), "is missing. Add it.")
    refuse(np.abs(square - square.T) > rounding, "has two values. Make the table symmetric.")
    distances: Array = squareform(filled, checks=False)
    if np.ptp(distances) == 0:
        raise InputError("all distances are the same, so nothing can correlate with them.")
    return distances


_FEWEST_CONCEPTS, _MOST_CONCEPTS = 4, 100


def compare_rdms(
    a: pd.DataFrame,
    b: pd.DataFrame,
    *,
    name: str = "ρ between the RDMs",
    permutations: int = 10_000,
    resamples: int = 1000,
    seed: int = 0,
) -> Effect:
    """Spearman's ρ between two tables of distances over the same concepts, aligned by label.

    p is from a one-sided Mantel test. The 95% interval comes from resampling the concepts.
    """
    draws = checked_draws(seed, permutations, resamples)
    first = condensed_rdm(a, "a")
    second = condensed_rdm(b, "b", list(a.index))
    test = mantel(ranks(first), ranks(second), draws.permutations, generator(seed, "mantel"))
    both, rng = np.stack([first, second]), generator(seed, "concepts")
    rho = spearman_over_concepts(both, draws.resamples, rng)[:, 0, 1].clip(-1, 1)
    defined = rho[1:][np.isfinite(rho[1:])]  # a resample of two concepts has no correlation
    se = defined.std(ddof=1) if len(defined) > 1 else np.nan
    return effect(name, rho[0], se, len(a), test, (-1, 1)).called(name, "ρ")


def condensed_rdm(rdm: pd.DataFrame, name: str, concepts: list[str] | None = None) -> Array:
    """The distances in pdist order, for `concepts` or for the table's own rows."""
    if not isinstance(rdm, pd.DataFrame):
        raise InputError(
            f"{name} is a {type(rdm).__name__}; give a DataFrame with the concepts as its index "
            "and its columns."
        )
    labels = rdm.index if concepts is None else pd.Index(concepts)
    square = square_of(rdm, name, labels)
    whole_number(f"the number of concepts in {name}", len(labels), _FEWEST_CONCEPTS, _MOST_CONCEPTS)
    return without_gaps(squareform(square, checks=False), name)
