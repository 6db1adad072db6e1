"""Which lines are cut from one sentence, and split halves of lines that share no sentence."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from replication._compute import Array
from replication.stats.abx import linked

_FEWEST_SHARED_WORDS, _MOST_SHARED_WORDS = 4, 50


def sentences(texts: Sequence[str]) -> Array:
    """A number that lines share if they are cut from one sentence.

    Two targets' windows are the same text, or else the end of one is the start of the other.
    """
    starts, ends = [], []
    for at, words in enumerate(map(str.split, texts)):
        most = min(len(words), _MOST_SHARED_WORDS)
        for size in {*range(_FEWEST_SHARED_WORDS, most), len(words)}:
            starts.append((at, " ".join(words[:size])))
            ends.append((at, " ".join(words[-size:])))
    joints = {text for _, text in starts} & {text for _, text in ends}
    first: dict[str, int] = {}
    links = [(at, first.setdefault(text, at)) for at, text in starts + ends if text in joints]
    i, j = np.array(links, int).reshape(-1, 2).T
    return linked(i, j, len(texts))


def same_sentence(table: pd.DataFrame) -> Array:
    """A number that lines share if their `text` overlaps, or they have one value of `sentence`.

    Either column may be absent. A blank value links its line to no other.
    """
    lines = np.arange(len(table))
    links = [lines]
    for name, column in table.filter(["text", "sentence"]).items():
        written = [*map(str, column)]
        keys = sentences(written) if name == "text" else pd.factorize(column)[0]
        _, first, key = np.unique(keys, return_index=True, return_inverse=True)
        blank = column.isna().to_numpy() | np.array([not x.strip() for x in written], bool)
        links.append(np.where(blank, lines, first[key]))
    return linked(np.tile(lines, len(links)), np.concatenate(links), len(lines))


def deal(
    words: Sequence[Sequence[str]], rng: np.random.Generator, settled: Mapping[str, int]
) -> list[Array]:
    """For each word, its lines' halves, 0 or 1. Sentences that are `settled` keep their half.

    The words take turns, and a sentence goes where its words have fewer lines so far. So the start
    of each word's lines is as evenly dealt as the whole.
    """
    sizes = list(map(len, words))
    word, turn = np.repeat(range(len(sizes)), sizes), np.concatenate([np.arange(n) for n in sizes])
    sentence, earlier = np.split(
        sentences([*(x for own in words for x in own), *settled]), [len(word)]
    )
    half = dict(zip(earlier.tolist(), settled.values(), strict=True))
    targets: dict[int, list[int]] = {}
    for at in np.argsort(turn, kind="stable"):
        targets.setdefault(int(sentence[at]), []).append(int(word[at]))
    lead = [0] * len(sizes)  # of each word's first half over its second
    for (number, own), coin in zip(targets.items(), rng.random(len(targets)) - 0.5, strict=True):
        side = half.setdefault(number, int(sum(lead[each] for each in own) + coin > 0))
        for each in own:
            lead[each] += 1 - 2 * side
    return np.split(np.array([half[x] for x in sentence.tolist()]), np.cumsum(sizes)[:-1])
