"""A fast first pass that finds the few lines worth matching exactly."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np

from replication._compute import Array
from replication._compute.compiling import jit
from replication.corpus.spelling import INVISIBLE, LETTERS, REWRITTEN, skeleton

# Columns of the automaton that are not letters of a form, and its two special states.
_BOUNDARY, _MARK, _UNSURE, _OTHER_LETTER = 0, 1, 2, 3
_START, _DEAD = 0, 1
_PLANES = 0x20000  # characters beyond these planes are rare, and share the last entry


@cache
def _characters() -> tuple[Array, Array]:
    """Every character's default column, and the code point of its skeleton."""
    columns = np.full(_PLANES, _BOUNDARY, np.int32)
    skeletons = np.arange(_PLANES)
    for point in range(_PLANES):
        category = unicodedata.category(character := chr(point))
        if category[0] in "LM":
            columns[point] = _MARK if category[0] == "M" else _OTHER_LETTER
            if category in ("Lu", "Ll", "Lt") or not unicodedata.is_normalized("NFD", character):
                skeletons[point] = ord(skeleton(character) or character)
    invisible = [ord(c) for c in INVISIBLE.findall("".join(map(chr, range(_PLANES))))]
    columns[invisible] = _MARK
    # Only the matcher can tell what a line with one of these holds.
    unsure = [*map(ord, REWRITTEN), _PLANES - 1]
    columns[unsure], skeletons[unsure] = _UNSURE, 0
    return columns, skeletons


class Scanner:
    """A trie over the skeletons of the forms. It may pass a wrong line but misses no right one."""

    def __init__(self, forms: Iterable[str]) -> None:
        # Of a term, one word is enough. Capitals may have more letters, as ß becomes SS.
        words = {max(LETTERS.findall(INVISIBLE.sub("", form)), key=len) for form in forms}
        spellings = {
            skeleton(unicodedata.normalize(kind, spelling))
            for word in words
            for spelling in (word, word.upper())
            for kind in ("NFC", "NFD")
        }
        letters = {c: i for i, c in enumerate(sorted(set("".join(spellings))), _OTHER_LETTER + 1)}
        columns, skeletons = _characters()
        self._columns = columns.copy()
        for letter, column in letters.items():
            self._columns[skeletons == ord(letter)] = column
        prefixes = sorted({word[:n] for word in spellings for n in range(1, len(word) + 1)})
        states = {"": _START} | {prefix: i for i, prefix in enumerate(prefixes, _DEAD + 1)}
        moves = np.full((len(states) + 1, len(letters) + _OTHER_LETTER + 1), _DEAD, np.int32)
        moves[:, _BOUNDARY] = _START
        moves[:, _MARK] = np.arange(len(moves))
        for prefix in prefixes:
            moves[states[prefix[:-1]], letters[prefix[-1]]] = states[prefix]
        # A state is stored as its row's offset, and a finished form as -1.
        moves *= moves.shape[1]
        moves[[states[word] for word in spellings], _BOUNDARY] = -1
        moves[:, _UNSURE] = -1
        self._moves = moves.ravel()

    def candidates(self, block: str) -> Iterator[str]:
        """The lines of `block`, which ends in a newline, that may hold a form."""
        points = np.frombuffer(block.encode("utf-32-le"), np.uint32)
        for start, end in _scan(points, self._columns, self._moves):
            yield block[start:end]


@jit
def _scan(points: Array, columns: Array, moves: Array) -> list[tuple[int, int]]:
    lines = []
    state, end = 0, -1
    for at in range(len(points)):
        column = columns[min(points[at], np.uint32(_PLANES - 1))]
        state = moves[np.uint32(state + column)]
        if state < 0:
            state = 0
            if at > end:
                start = end = at
                while start > 0 and points[start - 1] != 10:
                    start -= 1
                while points[end] != 10:
                    end += 1
                lines.append((start, end))
    return lines
