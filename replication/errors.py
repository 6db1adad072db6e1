"""The exceptions that the package raises on purpose, and checks of arguments that raise them."""

import errno
from collections.abc import Collection
from numbers import Integral


class ReplicationError(Exception):
    """The base of every exception that the package raises on purpose.

    Examples:
        >>> import replication as rp
        >>> issubclass(rp.InputError, rp.ReplicationError)
        True
    """


class InputError(ReplicationError, ValueError):
    """A file, setting or argument cannot be used. The message gives the cause and the remedy.

    On the command line it gives status 2.

    Examples:
        >>> import replication as rp
        >>> try:
        ...     rp.load_run("nowhere")
        ... except rp.InputError as error:
        ...     print(str(error).split(".")[0])
        nowhere: no such folder
    """


class UnavailableError(ReplicationError):
    """A model, a corpus or enough lines could not be had.

    A claim that needs them is NOT RUN, with this message as the reason.

    Examples:
        >>> import replication as rp
        >>> isinstance(rp.UnavailableError("it needs Russian lines"), rp.InputError)
        False
    """


class CrashedError(ReplicationError):
    """Computing a part of the evidence crashed: what needs it is ERROR."""


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def whole_number(name: str, value: object, least: int, most: int) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    raise InputError(f"{name} is {value!r}; give a whole number from {least:,} to {most:,}.")


def one_of(name: str, value: object, known: Collection[object]) -> None:
    if value not in list(known):
        raise InputError(f"{name} is {value!r}; give one of {', '.join(map(repr, known))}.")
