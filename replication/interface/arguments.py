"""Refusing an argument by its name, its value and the remedy."""

from collections.abc import Collection
from numbers import Integral

from replication.errors import InputError


def whole_number(name: str, value: object, least: int, most: int) -> int:
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        raise InputError(f"{name} is {value!r}; give a whole number from {least:,} to {most:,}.")
    return int(value)


def one_of(name: str, value: object, known: Collection[object]) -> None:
    if value not in list(known):
        raise InputError(f"{name} is {value!r}; give one of {', '.join(map(repr, known))}.")
